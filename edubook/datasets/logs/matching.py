"""Decide whose each row of the log is, and count those that are nobody's on the roster."""

from collections.abc import Iterator
from dataclasses import dataclass

import pandas as pd

from edubook.datasets.logs.files import Log
from edubook.datasets.logs.roster import (
    Roster,
    keys_of,
    quoted,
    require_told_apart,
    student_columns,
)
from edubook.datasets.table.cells import folded
from edubook.errors import EdubookError

MOST_NAMED = 3


@dataclass(frozen=True, repr=False)
class Matched:
    students: pd.DataFrame  # the roster's `student` and `course`, as written and numbered from 0
    rows: pd.DataFrame  # the log's rows that are theirs, with `id_student`: a row of `students`
    notes: list[str]


def match(rows: pd.DataFrame, log: Log, roster: Roster) -> Matched:
    """`rows` are those of the log that count, so nothing after the cutoff has a say."""
    by_user = rows.groupby(["student", "course"], observed=True)
    users = by_user.size().rename("rows").reset_index().astype({"student": "str", "course": "str"})
    columns = student_columns(roster, log.columns.student, users["student"])
    students = pd.DataFrame({"student": roster.names(columns), "course": _courses(log, roster)})
    require_told_apart(students["student"], keys_of(students["course"]).fillna(""))
    students = students.reset_index(drop=True)
    users["place"] = _keys(students).get_indexer(_keys(users))
    places = users["place"].to_numpy("int32")[by_user.ngroup()]
    own = rows.assign(id_student=places)[places >= 0]
    if own.empty:
        raise EdubookError(f"No student has the same {log.columns.course!r} in both files.")
    _require_one_account_each(own, students["student"])
    notes = [f"Students were matched to the log by the roster's {quoted(columns)}."]
    return Matched(students, own, [*notes, *_unmatched(users, students)])


def _keys(people: pd.DataFrame) -> pd.MultiIndex:
    return pd.MultiIndex.from_frame(people[["student", "course"]].apply(keys_of).fillna(""))


def _courses(log: Log, roster: Roster) -> pd.Series | str:
    if not (heading := log.columns.course):
        return ""
    courses = next((c for name, c in roster.cells.items() if name.lower() == heading.lower()), None)
    if courses is None or courses.hasnans:
        raise EdubookError(
            f"With `course`, the roster needs a column {heading!r} too, filled in every row: the "
            "log can't show the course of a student who never clicked."
        )
    return courses


def _require_one_account_each(rows: pd.DataFrame, names: pd.Series) -> None:
    """A namesake may be a teacher, or have left. Where most have one, the numbers are scrambled."""
    pairs = rows[["id_student", "account"]].drop_duplicates()
    accounts = pairs[pairs["account"].astype("str").str.fullmatch(r"[1-9]\d*")]["id_student"]
    shared = accounts[accounts.duplicated()]
    if 0 < 2 * shared.nunique() <= accounts.nunique():
        raise EdubookError(
            f"Two users in the log are called {names[shared.iloc[0]]!r}, so that student's clicks "
            "can't be told apart. Give them different names and export both files again, or "
            "leave the student's row out with `skip_rows`."
        )


def _unmatched(users: pd.DataFrame, students: pd.DataFrame) -> Iterator[str]:
    others = users[users["place"] < 0].groupby("student")["rows"].sum().sort_values(ascending=False)
    silent = students["student"].drop(users["place"], errors="ignore")
    if len(others):
        busiest = ", ".join(f"{name!r} ({n:,})" for name, n in others.head(MOST_NAMED).items())
        yield (
            "Rows of staff and others who are not on the roster, left out: "
            f"{others.sum():,}. The busiest: {busiest}."
        )
    if len(silent):
        yield f"Students with no click by then, who still get a row: {len(silent):,}."
    yield from _near_misses(silent, others.index.to_series())


def _near_misses(silent: pd.Series, others: pd.Series) -> Iterator[str]:
    """A student whom the log gives a middle name, or no accents, would seem never to have come."""
    ends = [
        folded(names).str.replace(" .* ", " ", regex=True).to_frame("ends").assign(name=names)
        for names in (silent, others)
    ]
    pairs = ends[0].merge(ends[1], on="ends").query("name_x != name_y")
    for _, listed, logged in pairs.head(MOST_NAMED).itertuples(index=False):
        yield f"Is {logged!r} the roster's {listed!r}? If so, spell it in the roster as in the log."
