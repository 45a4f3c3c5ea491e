"""The students to predict for, read as the old ones were."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import pandas as pd

from edubook.compare.problem import Problem
from edubook.datasets.table import Table, parse_rows, read_like, require_columns
from edubook.errors import EdubookError
from edubook.evaluation.checks import as_features, student_columns


@dataclass(frozen=True, repr=False)
class NewRows:
    table: Table
    identifiers: pd.DataFrame
    notes: list[str]

    @cached_property
    def data(self) -> pd.DataFrame:
        return as_features(self.table.data).reset_index(drop=True)


def read_new_rows(old: Table, problem: Problem) -> NewRows:
    _require_bad_outcome(problem)
    question = problem.question
    try:
        new = read_like(
            old,
            question.predict_path,
            list(problem.data),
            sheet=question.predict_sheet or None,
            skip_rows=parse_rows(question.predict_skip_rows),
            keep=question.keep,
        )
        identifiers = _identifiers(old, new, problem)
    except EdubookError as error:
        reason = str(error).replace("`sheet`", "`predict_sheet`")
        reason = reason.replace("`skip_rows`", "`predict_skip_rows`")
        name = Path(question.predict_path).name
        raise EdubookError(f"In {name}, the file to predict: {reason}") from error
    notes = [f"In the file to predict: {note}" for note in new.notes]
    return NewRows(new, identifiers, [*notes, _naming(identifiers)])


def _require_bad_outcome(problem: Problem) -> None:
    if problem.classes and problem.classes.assumed:
        raise EdubookError(
            f"Which value of {problem.question.target!r} is the bad outcome? A risk needs to know. "
            f"Name it with `positive`: {' or '.join(map(repr, sorted(problem.classes.names)))}."
        )


def _identifiers(old: Table, new: Table, problem: Problem) -> pd.DataFrame:
    """As they are written, with each row's number unless they tell every row from the others."""
    given = problem.question.identifier
    names = [given] if given else _student_columns(old, new, problem)
    require_columns(new.written, names)
    named = new.written[names]
    if not names or named.isna().all(axis="columns").any() or named.duplicated().any():
        named.insert(len(names), "row", named.index, allow_duplicates=True)
    return named.reset_index(drop=True)


def _student_columns(old: Table, new: Table, problem: Problem) -> list[str]:
    """A few rows say little about a column, so the old table is asked first."""
    used = [problem.question.target, *problem.data, *problem.left_out]
    others = new.written.drop(columns=used, errors="ignore").dropna(how="all", axis="columns")
    return list(student_columns(old.data.filter(others.columns)) or student_columns(others))


def _naming(identifiers: pd.DataFrame) -> str:
    note = f"Predictions are listed under {' and '.join(map(repr, identifiers))}."
    return note + (" Row 1 is the first under the header." if "row" in identifiers else "")
