"""How a student's use of each site compares with that of the others on the course."""

import pandas as pd
import pyarrow.dataset

from edubook.datasets.oulad.cutoff import Cutoff
from edubook.datasets.oulad.tables import COURSE, Tables

NEW_DAYS, JUST_OPENED_DAYS = 14, 5


def pace_features(tables: Tables, day: int) -> pd.DataFrame:
    """One row an enrolment, from the clicks up to the end of `day`. NaN where there are none.

    A site's age counts from the day on which its median visitor first came.
    """
    rows = Cutoff(tables, day).today.index
    visits = _with_peers(_visits(tables, day), day)
    pace = visits.groupby("enrolment").agg(
        days_per_site=("days", "mean"),
        site_popularity=("popularity", "mean"),
        site_clicks_rank=("clicks_rank", "mean"),
        first_visit_rank=("first_day_rank", "mean"),
        new_site_share=("newness", "sum"),
        just_opened_sites=("just_opened", "sum"),
    )
    pace = pace.reindex(rows).astype(float)
    keenest = pace["new_site_share"].groupby(tables.enrolments["course"]).transform("max")
    return pace.assign(new_site_share=pace["new_site_share"] / keenest)


def _visits(tables: Tables, day: int) -> pd.DataFrame:
    """One row for each site that each enrolment has visited."""
    keys = ["id_student", "id_site"]
    log = tables.clicks.to_table([*keys, "date", "sum_click"], pyarrow.dataset.field("date") <= day)
    totals = [("date", "min"), ("date", "count_distinct"), ("sum_click", "sum")]
    visits = log.group_by(keys).aggregate(totals).to_pandas()
    names = {"date_min": "first_day", "date_count_distinct": "days", "sum_click_sum": "clicks"}
    enrolments = tables.enrolments.reset_index(names="enrolment")
    enrolments["course"] = pd.factorize(enrolments["course"])[0]
    sites = tables.vle.merge(enrolments.drop_duplicates("course"), on=COURSE)
    visits = visits.rename(columns=names).merge(sites[["id_site", "course"]])
    # Sorted, so that no sum depends on the order in which threads finished.
    visits = visits.merge(enrolments[["course", "id_student", "enrolment"]])
    return visits.sort_values(["enrolment", "id_site"])


def _with_peers(visits: pd.DataFrame, day: int) -> pd.DataFrame:
    by_site = visits.groupby("id_site")
    students = visits.groupby("course")["enrolment"].transform("nunique")
    popularity = by_site["enrolment"].transform("size") / students
    age = day - by_site["first_day"].transform("median")
    return visits.assign(
        popularity=popularity,
        clicks_rank=by_site["clicks"].rank(pct=True),
        first_day_rank=by_site["first_day"].rank(pct=True),
        newness=popularity * (age < NEW_DAYS),
        just_opened=age < JUST_OPENED_DAYS,
    )
