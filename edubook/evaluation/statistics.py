"""Ranges and paired comparisons over repeated splits."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.special import stdtr, stdtrit

from edubook.evaluation.metrics import METRICS

MINIMUM_REPEATS = 3

_DERIVED_KINDS = {"p": "proportion", "SD": "error", "SD over folds": "error"}


class Range(NamedTuple):
    """A mean with a 95% range, whose ends are NaN when there are too few values for one."""

    mean: float
    low: float
    high: float

    def within_bounds_of(self, metric: str) -> "Range":
        """Cut off what the metric cannot reach, such as an accuracy or a p-value above 1."""
        bounds = {"proportion": (0, 1), "signed": (-np.inf, 1), "error": (0, np.inf)}
        kind = METRICS[metric].kind if metric in METRICS else _DERIVED_KINDS.get(metric)
        return Range(*map(float, np.clip(self, *bounds[kind]))) if kind else self


class PairedTest(NamedTuple):
    mean: float
    low: float
    high: float
    p_value: float


def prediction_range(values: ArrayLike) -> Range:
    """Where one more repeat would land 95% of the time. It doesn't shrink to zero with repeats."""
    mean, spread, count = _describe(values)
    half = stdtrit(count - 1, 0.975) * spread * np.sqrt(1 + 1 / count)
    return Range(mean, float(mean - half), float(mean + half))


def corrected_t_test(differences: ArrayLike, test_to_train: float) -> PairedTest:
    """The corrected resampled t-test of paired differences, one a split, with a 95% interval.

    Splits share training rows, so their scores are not independent. Nadeau and Bengio's
    correction adds the ratio of test rows to training rows to the usual 1/n.
    """
    mean, spread, count = _describe(differences)
    error = spread * np.sqrt(1 / count + test_to_train)
    half = stdtrit(count - 1, 0.975) * error
    p_value = float(mean == 0) if error == 0 else 2 * stdtr(count - 1, -abs(mean) / error)
    return PairedTest(mean, float(mean - half), float(mean + half), float(p_value))


def summarise(scores: pd.DataFrame) -> pd.DataFrame:
    """`experiment, model, metric, mean, low, high`: the range of each repeat's mean over folds."""
    keys = ["experiment", "model", "metric"]
    repeats = scores.groupby([*keys, "repeat"], sort=False)["value"].mean(skipna=False)
    rows = [
        (*key, *prediction_range(values).within_bounds_of(key[-1]))
        for key, values in repeats.groupby(keys, sort=False)
    ]
    return pd.DataFrame(rows, columns=[*keys, *Range._fields])


def column_ranges(draws: pd.DataFrame) -> pd.DataFrame:
    """`mean, low, high` for each column of a table that has one row a repeat."""
    return pd.DataFrame([prediction_range(draws[name]) for name in draws], draws.columns)


def _describe(values: ArrayLike) -> tuple[float, float, int]:
    array = np.asarray(values, dtype=float)
    spread = array.std(ddof=1) if array.size >= MINIMUM_REPEATS else np.nan
    return float(array.mean()), float(spread), array.size
