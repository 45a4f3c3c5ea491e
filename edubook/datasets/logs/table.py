"""From a log and a roster to the table that `edubook compare` reads."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import timedelta

import pandas as pd

from edubook.datasets.events import (
    Events,
    click_dataset,
    click_features,
    relative_to_course,
    site_pace,
)
from edubook.datasets.logs.days import Period, course_days
from edubook.datasets.logs.files import Log
from edubook.datasets.logs.kinds import KINDS, kinds_of
from edubook.datasets.logs.matching import Matched, match
from edubook.datasets.logs.roster import Roster
from edubook.errors import EdubookError

BEHAVIOUR = ["engagement", "activity", "coverage", "trend"]
AS_COUNTED = ["clicks", "active_days", "days_since_last_click"]
AUTOMATIC = ["cli", "restore"]  # Moodle's origins for what it does by itself, in anyone's name
EARLIEST_DAY = -90  # before this, a repeating student's clicks belong to an earlier course
DECIMALS = 4


@dataclass(frozen=True, repr=False)
class Features:
    """`notes` say what was left out or assumed. They may name people."""

    table: pd.DataFrame
    notes: list[str]


def student_features(
    log: Log, roster: Roster, period: Period, day_first: bool | None = None
) -> Features:
    """One row for each student of the roster, in its order, as known at the period's end."""
    matched, notes = _rows_that_count(log, roster, period, day_first)
    events, kind_notes = _as_events(matched, period, log.is_moodle)
    names = matched.students[["student", "course"] if log.columns.course else ["student"]]
    notes += [*matched.notes, *kind_notes, f"Students' clicks counted: {len(matched.rows):,}."]
    del matched  # a long log is not held twice
    ours = names.join(_features(events))
    if clashes := [name for name in roster.taken if name in ours]:
        raise EdubookError(f"The table has its own column {clashes[0]!r}. Rename the roster's.")
    table = ours.join(roster.taken.reset_index(drop=True))
    return Features(table, [*log.notes, *(f"In the roster: {n}" for n in roster.notes), *notes])


def _rows_that_count(
    log: Log, roster: Roster, period: Period, day_first: bool | None
) -> tuple[Matched, list[str]]:
    days, notes = course_days(log.rows["day"], period, day_first)
    notes += _span(days, period)
    left_out = {
        "without a time": days.isna(),
        f"after {period.end}": days > period.today,
        f"more than {-EARLIEST_DAY} days before the start": days < EARLIEST_DAY,
    }
    in_time, is_automatic = (
        days.between(EARLIEST_DAY, period.today),
        log.rows["origin"].isin(AUTOMATIC),
    )
    left_out["of the system's own tasks"] = in_time & is_automatic
    notes += [f"Rows {why}, left out: {r.sum():,}." for why, r in left_out.items() if r.any()]
    return match(log.rows.assign(date=days)[in_time & ~is_automatic], log, roster), notes


def _span(days: pd.Series, period: Period) -> Iterator[str]:
    first, last = (period.start + timedelta(int(day)) for day in (days.min(), days.max()))
    span = f"The log runs from {first} to {last}"
    if not days.between(0, period.today).any():
        raise EdubookError(
            f"{span}, with no row from {period.start} to {period.end}. Check `start`."
        )
    yield f"{span}, and week {period.week} ends with {period.end}."
    if last < period.end:
        yield (
            "Warning: the log ends before that week does. If it was exported too early, everyone "
            "seems to have gone quiet: export it again, or use an earlier `week` for both years."
        )


def _as_events(matched: Matched, period: Period, is_moodle: bool) -> tuple[Events, list[str]]:
    rows = matched.rows
    course = pd.Series(pd.factorize(matched.students["course"].str.casefold())[0], dtype="int32")
    keys = rows[["item", "kind"]].assign(course=course.to_numpy()[rows["id_student"]])
    by_spelling = keys.groupby(["course", "item", "kind"], observed=True)
    sites = by_spelling.size().index.to_frame(index=False).astype({"item": "str"})
    sites["kind"], notes = kinds_of(sites, is_moodle)
    # Numbered by name, so that no value depends on the order of the rows.
    sites["id_site"] = sites.groupby(["course", "item", "kind"]).ngroup().astype("int32")
    clicks = rows[["id_student", "date"]].astype("int32")
    clicks = clicks.assign(id_site=sites["id_site"].to_numpy()[by_spelling.ngroup()], sum_click=1)
    enrolments = course.to_frame("course").assign(id_student=course.index, today=period.today)
    return Events(click_dataset(clicks), sites.drop_duplicates("id_site"), enrolments, KINDS), notes


def _features(events: Events) -> pd.DataFrame:
    """As in the early-warning chapter, each is set against the class, since courses change."""
    groups = click_features(events)
    behaviour = pd.concat(
        [*(groups[name] for name in BEHAVIOUR), site_pace(events)], axis="columns"
    )
    behaviour = behaviour.astype(float)
    relative = relative_to_course(behaviour, events.enrolments["course"]).add_suffix("_vs_class")
    measures = groups["peers"].join(relative).round(DECIMALS) + 0  # no minus zero
    return behaviour[AS_COUNTED].astype("Int64").join(measures)
