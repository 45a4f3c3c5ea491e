"""`edubook features`: an activity log and a roster as the table that `edubook compare` reads."""

import re
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from edubook.cli.options import Several, option
from edubook.errors import EdubookError
from edubook.folders import staged, writable

if TYPE_CHECKING:
    import pandas as pd

MOST_WEEKS, YEARS = 520, range(1970, 2100)
_FLAGS = (
    "start|week|student|time|item|kind|course|roster_student|sheet|skip_rows|encoding|day_first"
)


def features(
    log: Annotated[Path, typer.Argument(metavar="LOG", help="One row for each click.")],
    roster: Annotated[Path, option("FILE", "One row for each student, such as a gradebook.")],
    start: Annotated[str, option("DATE", "The course's first day, such as 2026-09-28.")],
    week: Annotated[int, option("N", "Use the log up to the end of this week.")],
    out: Annotated[Path, option("FILE", "The table to write, as .csv or .parquet.")],
    outcome: Annotated[str, option("COL", "The roster's column to predict.")] = "",
    known: Annotated[Several, option("COL", "A roster's column known by then. Repeatable.")] = None,
    student: Annotated[str, option("COL", "In a log that isn't Moodle's: who clicked.")] = "",
    time: Annotated[str, option("COL", "When.")] = "",
    item: Annotated[str, option("COL", "On which page, file or quiz.")] = "",
    kind: Annotated[str, option("COL", "What kind of thing that is.")] = "",
    course: Annotated[str, option("COL", "The course, in both files, if there are several.")] = "",
    roster_student: Annotated[
        Several, option("COL", "Names students as the log does. Twice for two. Default: found.")
    ] = None,
    day_first: Annotated[str, option("True|False", "Whether the log's 01/02 is in February.")] = "",
    sheet: Annotated[str, option("NAME", "The roster's worksheet, if several hold data.")] = "",
    skip_rows: Annotated[str, option("ROWS", "The roster's rows to pass over: 1,3-5.")] = "",
    encoding: Annotated[str, option("NAME", "Of both files. For example cp1251.")] = "",
) -> None:
    """Turn an activity log and a roster into one row a student, for `edubook compare`."""
    from edubook.cli.terminal import say
    from edubook.datasets import logs
    from edubook.datasets.table import parse_day_first, parse_rows

    log, roster, out = log.expanduser(), roster.expanduser(), out.expanduser()
    try:
        period, order = logs.Period(_first_day(start), _week(week)), parse_day_first(day_first)
        _require_room(out, log, roster)
        students = logs.read_roster(
            roster,
            _taken(known or [], outcome),
            roster_student or [],
            sheet=sheet or None,
            encoding=encoding or None,
            skip_rows=parse_rows(skip_rows),
        )
        columns = logs.LogColumns(student, time, item, kind, course)
        clicks = logs.read_log(log, columns, encoding=encoding or None)
        made = logs.student_features(clicks, students, period, order)
    except EdubookError as error:
        raise EdubookError(_with_flags(str(error))) from None
    _write(made.table, out)
    wrote = f"Wrote {out}: {len(made.table):,} rows. It names students, so keep it as you do marks."
    say([*map(_with_flags, made.notes), wrote])


def _first_day(text: str) -> date:
    """Only the year first, since 01/02 is January to some and February to others."""
    try:
        day = date.fromisoformat(text.strip())
    except ValueError:
        day = date.min
    if day.year not in YEARS:
        raise EdubookError(f"`start` takes a year, month and day, as in 2026-09-28, not {text!r}.")
    return day


def _week(week: int) -> int:
    if not 1 <= week <= MOST_WEEKS:
        raise EdubookError(f"`week` must be from 1 to {MOST_WEEKS}, not {week}.")
    return week


def _taken(known: list[str], outcome: str) -> list[str]:
    if outcome in known:
        raise EdubookError(f"{outcome!r} can't be both the --outcome and --known before it.")
    return [*dict.fromkeys(known), *([outcome] if outcome else [])]


def _require_room(out: Path, *inputs: Path) -> None:
    if out.is_dir() or out.suffix.lower() not in (".csv", ".parquet"):
        raise EdubookError(f"--out must be a file whose name ends in .csv or .parquet, not {out}.")
    if out.exists() and any(each.exists() and out.samefile(each) for each in inputs):
        raise EdubookError(f"The table would overwrite {out}. Choose another --out.")
    writable(out.parent)


def _write(table: "pd.DataFrame", out: Path) -> None:
    from edubook.results import write_csv

    try:
        with staged(out) as draft:
            if out.suffix.lower() == ".csv":
                write_csv(table, draft)
            else:
                table.to_parquet(draft, index=False)
    except OSError as error:
        raise EdubookError(f"Cannot write {out}: {error.strerror}.") from error


def _with_flags(message: str) -> str:
    return re.sub(f"`({_FLAGS})`", lambda found: "--" + found[1].replace("_", "-"), message)
