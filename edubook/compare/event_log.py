"""Notice a table whose rows are clicks, which `edubook features` must first turn into students."""

import pandas as pd

from edubook.compare.question import Question
from edubook.datasets.logs import moodle_columns
from edubook.datasets.table import Table
from edubook.datasets.table.kinds import Kind
from edubook.errors import EdubookError
from edubook.evaluation.checks import group_codes, is_number, student_columns

LOOKS_LIKE_LOG = (
    "This table looks like an event log, with a row for each click and not for each student. "
    "edubook features turns a log and a roster into a table of students."
)
FEWEST_EVENTS, MOST_MEASURES = 5, 2  # for each student; beside the time, such as an item's number
UNIX_TIMES = (5e8, 4e12)  # in seconds or milliseconds


def log_notes(source: Table, question: Question) -> list[str]:
    """A log is refused, unless the question shows that its single rows are meant."""
    is_moodle = bool(moodle_columns(source.data))
    varying = [] if is_moodle else _varying_in_log(source)
    if not (is_moodle or varying):
        return []
    if question.group or question.time or question.target in varying:
        return [LOOKS_LIKE_LOG]
    raise EdubookError(f"{LOOKS_LIKE_LOG} To score single rows, name the student with `group`.")


def _varying_in_log(source: Table) -> list[str]:
    """The columns that change within a student, or none if this is no log.

    In a log each student has many rows, at times of their own, and few numbers to a row.
    """
    rows = source.data
    times = [name for name in rows if _is_time(rows[name], source.read[name].kind)]
    student = student_columns(rows.drop(columns=times)) if times else ()
    if not student:
        return []
    by_student = rows.groupby(group_codes(rows[list(student)]))
    usual = by_student.size().median()
    if usual < FEWEST_EVENTS:
        return []
    varying = list(rows.columns[by_student.nunique().median() > 1])
    measures = [name for name in varying if name not in times and is_number(rows[name])]
    is_timed = any(rows[name].nunique() > 3 * usual for name in times if name in varying)
    return varying if is_timed and len(measures) <= MOST_MEASURES else []


def _is_time(column: pd.Series, kind: Kind) -> bool:
    if kind == Kind.NUMBER:
        return bool(column.between(*UNIX_TIMES).all() and column.nunique() > len(column) / 2)
    return kind in (Kind.DATE, Kind.YEARLESS)
