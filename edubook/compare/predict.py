"""Read the new students as the old ones were read, refit on all rows, and predict."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.types import is_datetime64_any_dtype, is_string_dtype
from sklearn.base import BaseEstimator

from edubook.compare.problem import Problem
from edubook.compare.risk import calibrator, probability_columns
from edubook.datasets.table import read_table, require_columns
from edubook.datasets.table.cells import GAPS as MISSING
from edubook.datasets.table.cells import NO_MARK as MISSING_NUMBER
from edubook.datasets.table.cells import tidy
from edubook.errors import EdubookError
from edubook.evaluation.block import Rows, fit_block
from edubook.evaluation.checks.columns import as_features, is_number
from edubook.evaluation.checks import student_columns
from edubook.evaluation.checks.headings import names_student as is_personal
from edubook.evaluation.splits import Split


@dataclass(frozen=True, repr=False)
class NewRows:
    identifiers: pd.Series
    data: pd.DataFrame
    notes: list[str]


def require_no_giveaway(problem: Problem) -> None:
    kept = set(problem.question.keep)
    found = [each for each in problem.findings if each.gives_away and set(each.columns) - kept]
    if found:
        lines = "".join(f"\n  {each.listed}: {each.detail}" for each in found)
        raise EdubookError(
            f"No predictions, because these columns give {problem.question.target!r} away:{lines}\n"
            "Leave such a column out with `drop`. If it really is known when the prediction is "
            "made, say so with `keep`."
        )


def read_new_rows(
    path: str, old: pd.DataFrame, problem: Problem, identifier: str, reading: Mapping[str, Any]
) -> NewRows:
    """`old` is the table that `problem` came from, and `reading` the keywords of `read_table`."""
    require_no_giveaway(problem)
    try:
        return _read(path, old, problem, identifier, dict(reading))
    except EdubookError as error:
        reason = str(error).replace("`sheet`", "`predict_sheet`")
        raise EdubookError(f"In {Path(path).name}, the file to predict: {reason}") from error


def _read(
    path: str, old: pd.DataFrame, problem: Problem, identifier: str, reading: dict[str, Any]
) -> NewRows:
    # A few rows can't show that "1" and "2" are categories, so the old table decides.
    words = [name for name, column in problem.data.items() if not is_number(column)]
    text = {*words, *reading.pop("text")} - {problem.question.target}
    text |= {identifier} - {"", *problem.data}
    new = read_table(path, text=sorted(text), **reading)
    require_columns(new.data, problem.data)
    columns = {name: _like(old[name], new.data[name], reading["missing"]) for name in problem.data}
    data = as_features(pd.DataFrame(columns))
    unseen = [name for name in words if not data[name].dropna().isin(problem.data[name]).all()]
    notes = [f"{name!r} has categories that the model never saw." for name in unseen]
    notes += [f"{name!r} is empty in every new row." for name in data if data[name].isna().all()]
    identifiers = pd.Series(range(1, len(data) + 1), name="row")
    if name := identifier or _likeliest_identifier(new.data, problem):
        identifiers = read_table(path, text=sorted({*text, name}), **reading).data[name]
    return NewRows(identifiers, data, [*new.notes, *notes])


def _likeliest_identifier(new: pd.DataFrame, problem: Problem) -> str:
    others = new.drop(columns=[*problem.data, problem.question.target], errors="ignore")
    names = [*problem.identifiers, *student_columns(others), *filter(is_personal, others)]
    names.insert(0 if is_personal(problem.question.group) else len(names), problem.question.group)
    return next((name for name in names if name in new), "")


def _like(old: pd.Series, new: pd.Series, missing: Collection[str]) -> pd.Series:
    """The new column in the old one's type and spellings."""
    if not is_number(old) and not is_datetime64_any_dtype(old):
        new, known = tidy(new), old.dropna().drop_duplicates().astype("str")
        is_gap = new.str.casefold().isin(MISSING | {word.casefold() for word in missing})
        spellings = dict(zip(_folded(known), known, strict=True))
        return _folded(new).map(spellings).astype("str").fillna(new).mask(is_gap)
    if is_string_dtype(new):
        new = new.mask(new.str.fullmatch(MISSING_NUMBER, case=False))
    if new.isna().all():
        return pd.Series(np.nan, new.index)
    if (is_number(new), is_datetime64_any_dtype(new)) != (is_number(old), not is_number(old)):
        kind = "numbers" if is_number(old) else "dates"
        raise EdubookError(f"Column {old.name!r} should hold {kind}, as it does in the first file.")
    return new


def _folded(words: pd.Series) -> pd.Series:
    return words.str.normalize("NFKD").str.replace("[\u0300-\u036f]", "", regex=True).str.casefold()


def predict(
    model: BaseEstimator, problem: Problem, new: NewRows, out_of_fold: pd.DataFrame, seed: int
) -> pd.DataFrame:
    """The rows of `predictions.csv`. The model's `out_of_fold` predictions calibrate its risks."""
    answers = _refit(model, problem, new.data, seed)
    if problem.regression:
        columns: dict[str, Any] = {"predicted": answers["predicted"]}
    else:
        raw = np.column_stack([answers[name] for name in probability_columns(out_of_fold)])
        chances = calibrator(out_of_fold).predict_proba(raw)
        columns = {"risk": chances[:, -1], "risk_of": problem.classes[-1]}
        if len(problem.classes) > 2:
            columns |= {f"p_{name}": chances[:, i] for i, name in enumerate(problem.classes)}
    return pd.concat([new.identifiers, pd.DataFrame(columns)], axis="columns")


def _refit(
    model: BaseEstimator, problem: Problem, new: pd.DataFrame, seed: int
) -> dict[str, np.ndarray]:
    """As one more split, which trains on every old row and tests on the new. It isn't cached."""
    data, padding = pd.concat([problem.data, new], ignore_index=True), (0, len(new))
    groups = None if problem.groups is None else np.pad(problem.groups, padding)
    train, test = np.split(np.arange(len(data)), [len(problem.data)])
    rows = Rows(data, np.pad(problem.target, padding), groups)
    (fit,) = fit_block(model, rows, [Split(0, 0, train, test, seed)], None)
    return fit.predictions[None]
