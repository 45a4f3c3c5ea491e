"""How a student's use of each site compares with that of the others on the course."""

import pandas as pd

from edubook.datasets.events.database import Events, opened

NEW_DAYS, JUST_OPENED_DAYS = 14, 5
# Sorted, so that no sum depends on the order in which threads finished.
VISITS = """
    SELECT enrolment, course, id_site, today, first_day, days, clicks
    FROM (
        SELECT
            course, id_student, id_site,
            min(date) AS first_day,
            count(DISTINCT date)::INTEGER AS days,
            sum(sum_click)::INTEGER AS clicks
        FROM clicks JOIN sites USING (id_site)
        WHERE date <= today
        GROUP BY ALL
    )
    JOIN enrolments USING (course, id_student)
    ORDER BY enrolment, id_site
"""


def site_pace(events: Events) -> pd.DataFrame:
    """One row an enrolment, NaN where it has no clicks.

    A site's age counts from the day on which its median visitor first came.
    """
    with opened(events) as database:
        visits = database.sql(VISITS).df()
    pace = (
        _with_peers(visits)
        .groupby("enrolment")
        .agg(
            days_per_site=("days", "mean"),
            site_popularity=("popularity", "mean"),
            site_clicks_rank=("clicks_rank", "mean"),
            first_visit_rank=("first_day_rank", "mean"),
            new_site_share=("newness", "sum"),
            just_opened_sites=("just_opened", "sum"),
        )
    )
    pace = pace.reindex(events.enrolments.index).astype(float)
    keenest = pace["new_site_share"].groupby(events.enrolments["course"]).transform("max")
    return pace.assign(new_site_share=pace["new_site_share"] / keenest)


def _with_peers(visits: pd.DataFrame) -> pd.DataFrame:
    by_site = visits.groupby("id_site")
    students = visits.drop_duplicates("enrolment")["course"].value_counts()
    popularity = by_site["enrolment"].transform("size") / visits["course"].map(students)
    age = visits["today"] - by_site["first_day"].transform("median")
    return visits.assign(
        popularity=popularity,
        clicks_rank=by_site["clicks"].rank(pct=True),
        first_day_rank=by_site["first_day"].rank(pct=True),
        newness=popularity * (age < NEW_DAYS),
        just_opened=age < JUST_OPENED_DAYS,
    )
