"""Features of the click log. DuckDB totals the log, and pandas turns totals into ratios."""

import tempfile
from pathlib import Path

import duckdb
import numpy as np
import pandas as pd

from edubook.datasets.oulad_cutoff import Cutoff
from edubook.datasets.oulad_tables import ACTIVITY_TYPES, COURSE

QUERIES = Path(__file__).with_suffix(".sql")
MEMORY_LIMIT = "2GB"  # beyond this DuckDB spills to disk
COMMON_TYPES = ["forumng", "oucontent", "quiz", "resource", "subpage", "url"]
RECENT = [
    f"{count}_{days}" for count in ("clicks_last", "active_days_last") for days in (7, 14, 28)
]
UNDEFINED_WITHOUT_CLICKS = ["first_day", "last_day", "longest_gap"]
RANKED = ["clicks", "active_days", "sites_visited", "clicks_last_7", "clicks_last_28"]


def click_features(cutoff: Cutoff) -> dict[str, pd.DataFrame]:
    """The groups engagement, activity, before_course, coverage, trend and peers."""
    course = pd.Series(pd.factorize(cutoff.tables.enrolments["course"])[0])
    days, activities, courses = _total(cutoff, course)
    sites = activities.groupby("enrolment").sum().reindex(course.index, fill_value=0)
    engagement, trend = _engagement(days, sites), _trend(days, cutoff.today)
    coverage = _coverage(sites, courses.reindex(course).set_axis(course.index))
    visited = _by_type(activities, "sites", course.index)[COMMON_TYPES]
    return {
        "engagement": engagement,
        "activity": _by_type(activities, "clicks", course.index).add_prefix("clicks_"),
        "before_course": _by_type(activities, "early_clicks", course.index).add_prefix("before_"),
        "coverage": coverage.join(visited.add_prefix("visited_")),
        "trend": trend,
        "peers": _percentiles(engagement.join(trend)[RANKED], course),
    }


def _total(cutoff: Cutoff, course: pd.Series) -> tuple[pd.DataFrame, pd.DataFrame, pd.DataFrame]:
    """Totals by enrolment, by enrolment and activity type, and by course."""
    with (
        tempfile.TemporaryDirectory() as spill,
        duckdb.connect(config={"memory_limit": MEMORY_LIMIT, "temp_directory": spill}) as database,
    ):
        database.execute("SET enable_progress_bar = false")
        _register(database, cutoff, course)
        database.execute(QUERIES.read_text(encoding="utf-8"))
        days = database.table("by_enrolment").df().set_index("enrolment").astype(float)
        activities = database.table("by_activity").df()
        courses = database.table("by_course").df().set_index("course")
    counts = dict.fromkeys(days.columns.difference(UNDEFINED_WITHOUT_CLICKS), 0)
    return days.reindex(course.index).fillna(counts), activities, courses


def _register(database: duckdb.DuckDBPyConnection, cutoff: Cutoff, course: pd.Series) -> None:
    tables = cutoff.tables
    rows = tables.enrolments.assign(course=course, today=cutoff.today).reset_index(
        names="enrolment"
    )
    sites = tables.vle.merge(rows.drop_duplicates("course"), on=COURSE)
    sites["activity"] = pd.Index(ACTIVITY_TYPES).get_indexer(sites["activity_type"])
    database.register("sites", sites[["id_site", "course", "activity", "today"]].astype("int32"))
    database.register("enrolments", rows[["enrolment", "course", "id_student"]].astype("int32"))
    database.register("clicks", tables.clicks)


def _by_type(activities: pd.DataFrame, total: str, enrolments: pd.Index) -> pd.DataFrame:
    table = np.zeros((len(enrolments), len(ACTIVITY_TYPES)))
    table[activities["enrolment"], activities["activity"]] = activities[total]
    return pd.DataFrame(table, enrolments, ACTIVITY_TYPES)


def _engagement(days: pd.DataFrame, sites: pd.DataFrame) -> pd.DataFrame:
    return days[["clicks", "active_days", "first_day", "last_day", "clicks_before_course"]].assign(
        sites_visited=sites["sites"],
        clicks_per_active_day=days["clicks"] / days["active_days"],
        busiest_day_clicks=days["busiest_day_clicks"],
    )


def _coverage(sites: pd.DataFrame, course: pd.DataFrame) -> pd.DataFrame:
    """A share is 0 while the course has no such site."""
    return pd.DataFrame(
        {
            "site_share": (sites["sites"] / course["sites"]).fillna(0),
            "core_site_share": (sites["core_sites"] / course["core_sites"]).fillna(0),
            "popularity_share": (sites["visitors"] / course["visitors"]).fillna(0),
            "rare_sites_visited": sites["rare_sites"],
            "days_ahead_of_peers": sites["days_ahead"] / sites["sites"],
        }
    )


def _trend(days: pd.DataFrame, today: pd.Series) -> pd.DataFrame:
    week_before = days["clicks_last_14"] - days["clicks_last_7"]
    fortnight_before = days["clicks_last_28"] - days["clicks_last_14"]
    gaps, span = days["active_days"] - 1, days["last_day"] - days["first_day"]
    return days[[*RECENT, "active_weeks", "longest_gap"]].assign(
        week_on_week=np.log((1 + days["clicks_last_7"]) / (1 + week_before)),
        fortnight_on_fortnight=np.log((1 + days["clicks_last_14"]) / (1 + fortnight_before)),
        days_since_last_click=today - days["last_day"],
        mean_click_age=days["click_ages"] / days["clicks"],
        week_concentration=days["squared_weeks"] / days["clicks"] ** 2,
        mean_gap=span / gaps,
        gap_spread=np.sqrt(gaps * days["squared_gaps"] - span**2) / gaps,
    )


def _percentiles(measures: pd.DataFrame, course: pd.Series) -> pd.DataFrame:
    """Each measure's rank, up to 1, among those in the course who have clicked; 0 for the rest."""
    ranks = measures[measures["clicks"] > 0].groupby(course).rank(pct=True)
    return ranks.reindex(course.index, fill_value=0).add_suffix("_percentile")
