"""OULAD's click log as a plain table of events, and the features that the book takes from it."""

import pandas as pd

from edubook.datasets.events import OTHER, Events, click_features, site_pace
from edubook.datasets.oulad.cutoff import Cutoff
from edubook.datasets.oulad.tables import ACTIVITY_TYPES, COURSE, Tables

COMMON_TYPES = ["forumng", "oucontent", "quiz", "resource", "subpage", "url"]


def activity_features(cutoff: Cutoff) -> dict[str, pd.DataFrame]:
    """A type of site that OULAD doesn't have counts in the totals, and under no other type."""
    groups = click_features(_as_events(cutoff.tables, cutoff.today))
    unused = [f"visited_{kind}" for kind in ACTIVITY_TYPES if kind not in COMMON_TYPES]
    unused += [f"{count}_{OTHER}" for count in ("clicks", "before", "visited")]
    return {name: group.drop(columns=unused, errors="ignore") for name, group in groups.items()}


def pace_features(tables: Tables, day: int) -> pd.DataFrame:
    """Each enrolment's use of sites beside its peers', from the clicks up to the end of `day`."""
    return site_pace(_as_events(tables, Cutoff(tables, day).horizon.astype(int)))


def _as_events(tables: Tables, today: pd.Series) -> Events:
    course = pd.factorize(tables.enrolments["course"])[0]
    rows = tables.enrolments.assign(course=course, today=today)
    sites = tables.vle.merge(rows.drop_duplicates("course"), on=COURSE)
    return Events(
        tables.clicks,
        sites[["id_site", "course"]].assign(kind=sites["activity_type"]),
        rows[["course", "id_student", "today"]],
        ACTIVITY_TYPES,
    )
