"""Read the list of students, and find the columns by which the log knows them."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import permutations
from pathlib import Path

import pandas as pd

from edubook.datasets.logs.files import moodle_columns
from edubook.datasets.table import require_columns
from edubook.datasets.table.cells import column_as_text, tidy
from edubook.datasets.table.columns import Given, read_columns
from edubook.datasets.table.layout import lay_out
from edubook.errors import EdubookError

HEADINGS = ["First name", "Last name", "Surname", "Name", "Student", "ID", "Email address"]
NAME_COLUMNS = 5  # a name's two parts are looked for among this many columns of words
_NAMES_A_CODE = re.compile(r"(?i)(?<![a-z])s?id(?![a-z])|student|user|learner|pupil")
_UNSPACED = " ?([\u3040-\ud7af]) ?"  # Chinese, Japanese and Korean names are often run together


@dataclass(frozen=True, repr=False)
class Roster:
    """Rows are numbered as a spreadsheet numbers them."""

    cells: pd.DataFrame  # as text
    taken: pd.DataFrame  # the columns that go into the table
    student: Sequence[str]  # the columns that name a student as the log does, if the user has said
    notes: list[str]

    def names(self, columns: Sequence[str]) -> pd.Series:
        first, *others = (self.cells[name].fillna("") for name in columns)
        return tidy(first.str.cat(others, sep=" ") if others else first).replace("-", None)


def read_roster(
    path: Path,
    taken: Sequence[str] = (),
    student: Sequence[str] = (),
    *,
    sheet: str | None = None,
    encoding: str | None = None,
    skip_rows: Collection[int] = (),
) -> Roster:
    """A column that is hard to read is passed on as text, for `edubook compare` to ask about."""
    if not path.is_file():
        raise EdubookError(f"There is no file {path}.")
    layout = lay_out(path, sheet, encoding, skip_rows, [*HEADINGS, *taken, *student])
    if moodle_columns(layout.cells):
        raise EdubookError(f"{path.name} is a log, where the roster needs a row for each student.")
    require_columns(layout.cells, [*taken, *student])
    read = read_columns(layout.cells[list(taken)], Given(unused=taken), layout.delimiter)
    data = pd.DataFrame({name: each.data for name, each in read.items()}, layout.cells.index)
    notes = [*layout.notes, *(each.note for each in read.values() if each.note)]
    return Roster(layout.cells.apply(column_as_text), data, student, notes)


def keys_of(names: pd.Series) -> pd.Series:
    """Equal for two spellings of one name or number: "Lee, Ann" and "lee ann", or 007 and 7.0."""
    words = names.astype("str").str.normalize("NFKC").str.casefold().str.replace(",", " ")
    words = tidy(words).str.replace(_UNSPACED, r"\1", regex=True)
    return words.str.replace(r"^0*(\d+)(?:\.0)?$", r"\1", regex=True)


def student_columns(roster: Roster, heading: str, in_log: pd.Series) -> Sequence[str]:
    """Those that were named; or else the one headed as in the log, or those that match it best."""
    keys = set(keys_of(in_log).dropna())
    namesake = [(name,) for name in roster.cells if name.casefold() == heading.casefold()]
    found = {}
    for columns in [tuple(roster.student)] if roster.student else [*namesake, *_candidates(roster)]:
        own = keys_of(roster.names(columns))
        found[columns] = own[own.isin(keys)]
        if len(found[columns]) and (roster.student or columns in namesake):
            return columns
    best = max(found, key=lambda columns: len(found[columns]), default=None)
    if best is None or 2 * len(found[best]) < max(1, min(len(keys), len(roster.cells))):
        raise EdubookError(_no_match(roster, heading, in_log))
    _require_no_rival(best, found)
    return best


def _candidates(roster: Roster) -> Iterator[tuple[str, ...]]:
    """Marks and row numbers can match by luck, so short numbers need a heading that says more."""
    worded = [name for name, column in roster.cells.items() if _mostly(column, r"[^\d\s.,%-]")]
    for name, column in roster.cells.items():
        if name in worded or _mostly(column, r"^\d{4}") or _NAMES_A_CODE.search(name):
            yield (name,)
    yield from permutations(worded[:NAME_COLUMNS], 2)


def _mostly(column: pd.Series, pattern: str) -> bool:
    return bool(column.dropna().str.contains(pattern).mean() > 0.5)


def _no_match(roster: Roster, heading: str, in_log: pd.Series) -> str:
    example = next(iter(in_log[in_log != ""]), "")
    tried = f"the roster's {quoted(roster.student)}" if roster.student else "the roster"
    return (
        f"Few or none of the students in the log's {heading!r}, such as {example!r}, were found in "
        f"{tried}. Check that both files are of one course and year, or name the column that "
        "matches with `roster_student`."
    )


def _require_no_rival(best: tuple[str, ...], found: dict[tuple[str, ...], pd.Series]) -> None:
    for columns, matched in found.items():
        differs = matched != found[best].reindex(matched.index)
        if 2 * differs.sum() > len(found[best]):
            raise EdubookError(
                f"The log's students could be the roster's {quoted(best)}, or its "
                f"{quoted(columns)}. Name the right one with `roster_student`."
            )


def require_told_apart(names: pd.Series, courses: pd.Series) -> None:
    if names.hasnans:
        raise EdubookError(
            f"Row {names.isna().idxmax()} of the roster doesn't say who the student is. Fill it "
            "in, or list the row in `skip_rows`."
        )
    keys = pd.DataFrame({"key": keys_of(names), "course": courses})
    if (repeated := keys.duplicated()).any():
        rows = keys.index[keys.eq(keys[repeated].iloc[0]).all(axis="columns")]
        raise EdubookError(
            f"Rows {rows[0]} and {rows[1]} of the roster are both {names[rows[0]]!r}, so the log "
            "can't tell them apart. Give them different names and export both files again, or "
            "leave them out with `skip_rows`."
        )


def quoted(names: Sequence[str]) -> str:
    return " and ".join(map(repr, names))
