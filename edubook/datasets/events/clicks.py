"""Features of the click log, from the totals that DuckDB gives."""

import numpy as np
import pandas as pd

from edubook.datasets.events.database import Events, total_clicks

OTHER = "other"  # every kind of site that has no columns of its own
RECENT = [
    f"{count}_{days}" for count in ("clicks_last", "active_days_last") for days in (7, 14, 28)
]
UNDEFINED_WITHOUT_CLICKS = ["first_day", "last_day", "longest_gap"]
RANKED = ["clicks", "active_days", "sites_visited", "clicks_last_7", "clicks_last_28"]


def click_features(events: Events) -> dict[str, pd.DataFrame]:
    """The groups engagement, activity, before_course, coverage, trend and peers."""
    course, today = events.enrolments["course"], events.enrolments["today"]
    totals, rows = total_clicks(events), course.index
    days = _day_totals(totals["by_enrolment"], rows)
    sites = totals["by_site_type"].groupby("enrolment").sum().reindex(rows, fill_value=0)
    open_sites = totals["by_course"].set_index("course").reindex(course).set_axis(rows)
    visited = _by_kind(totals["by_site_type"], "sites", events)
    before = _by_kind(totals["by_activity"], "early_clicks", events)
    engagement, trend = _engagement(days, sites, before), _trend(days, today)
    return {
        "engagement": engagement,
        "activity": _by_kind(totals["by_activity"], "clicks", events).add_prefix("clicks_"),
        "before_course": before.add_prefix("before_"),
        "coverage": _coverage(sites, open_sites).join(visited.add_prefix("visited_")),
        "trend": trend,
        "peers": _percentiles(engagement.join(trend)[RANKED], course),
    }


def _day_totals(totals: pd.DataFrame, enrolments: pd.Index) -> pd.DataFrame:
    days = totals.set_index("enrolment").astype(float).reindex(enrolments)
    return days.fillna(dict.fromkeys(days.columns.difference(UNDEFINED_WITHOUT_CLICKS), 0))


def _by_kind(activities: pd.DataFrame, total: str, events: Events) -> pd.DataFrame:
    rows, kinds = events.enrolments.index, [*events.kinds, OTHER]
    table = np.zeros((len(rows), len(kinds)))
    table[activities["enrolment"], activities["activity"]] = activities[total]
    return pd.DataFrame(table, rows, kinds)


def _engagement(days: pd.DataFrame, sites: pd.DataFrame, before: pd.DataFrame) -> pd.DataFrame:
    return days[["clicks", "active_days", "first_day", "last_day"]].assign(
        clicks_before_course=before.sum(axis=1),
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
