"""Refit on all the old rows, and give each new student a prediction, a rank and reasons."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator

from edubook.compare import reasons
from edubook.compare.new_rows import NewRows
from edubook.compare.problem import Problem
from edubook.compare.risk import calibrated, margins, probability_columns
from edubook.compare.target import Classes
from edubook.evaluation.block import Fit, Inspect, Rows, fit_block
from edubook.evaluation.splits import Split

Columns = dict[str, Any]


def predict(
    model: BaseEstimator,
    problem: Problem,
    new: NewRows,
    out_of_fold: pd.DataFrame,
    strongest: Sequence[str],
) -> pd.DataFrame:
    """The rows of `predictions.csv`. The model's `out_of_fold` errors set its risks and intervals.

    Reasons are looked for among the first of the `strongest` columns.
    """
    typical = reasons.typical_values(problem.data[list(strongest[: reasons.MOST_COLUMNS])])
    inspect = partial(reasons.effects, typical=typical, classes=problem.classes)
    fit = _refit(model, problem, new.data, inspect)
    if problem.classes:
        columns = _risks(fit.predictions[None], problem.classes, out_of_fold)
    else:
        columns = _numbers(fit.predictions[None]["predicted"], out_of_fold)
    scale = 1 if problem.classes else problem.target.std()
    columns["reasons"] = reasons.in_words(fit.inspection / scale, new, typical)
    return pd.concat([new.identifiers, pd.DataFrame(columns)], axis="columns")


def _risks(answers: Columns, classes: Classes, out_of_fold: pd.DataFrame) -> Columns:
    raw = np.column_stack([answers[name] for name in probability_columns(out_of_fold)])
    chances = calibrated(raw, out_of_fold)
    columns: Columns = {"risk": classes.risk(chances), "risk_of": classes.risk_of}
    if len(classes.names) > 2:
        columns |= {f"p_{name}": chances[:, code] for code, name in enumerate(classes.names)}
    return columns | {"rank": _ranks(-columns["risk"])}


def _numbers(predicted: np.ndarray, out_of_fold: pd.DataFrame) -> Columns:
    low, high = (predicted + margin for margin in margins(out_of_fold))
    return {"predicted": predicted, "low": low, "high": high, "rank": _ranks(predicted)}


def _ranks(values: np.ndarray) -> pd.Series:
    return pd.Series(values).rank(method="min").astype(int)


def _refit(model: BaseEstimator, problem: Problem, new: pd.DataFrame, inspect: Inspect) -> Fit:
    """As one more split, which trains on every old row and tests on the new. It isn't cached."""
    data, padding = pd.concat([problem.data, new], ignore_index=True), (0, len(new))
    groups = None if problem.groups is None else np.pad(problem.groups, padding)
    train, test = np.split(np.arange(len(data)), [len(problem.data)])
    rows = Rows(data, np.pad(problem.target, padding), groups)
    (fit,) = fit_block(model, rows, [Split(0, 0, train, test, problem.question.seed)], inspect)
    return fit
