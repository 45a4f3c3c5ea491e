"""The Diebold-Mariano test, the ways to apply it to resplits, and how often each cries wolf."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.special import expit, ndtr

from edubook.evaluation.experiment import Experiment
from edubook.evaluation.statistics import corrected_t_test

ONE_RUN = "Diebold-Mariano, on one run's pupils"
OVER_RUNS = "Diebold-Mariano, on the runs' mean errors"
POOLED = "Diebold-Mariano, on all runs' pupils together"
CORRECTED = "Corrected resampled t-test"


def diebold_mariano(differences: ArrayLike, horizon: int = 1) -> np.ndarray:
    """Two-sided p-values for a mean of zero, along the last axis of two models' loss differences.

    As in Diebold and Mariano's paper, the variance counts autocovariances up to `horizon - 1`,
    and an estimate below zero is taken as zero. Identical losses give p = 1.
    """
    values = np.asarray(differences, dtype=float)
    count = values.shape[-1]
    if not 1 <= horizon <= count:
        raise ValueError(f"horizon must be from 1 to the {count} differences, not {horizon}.")
    mean = values.mean(axis=-1)
    centred = values - mean[..., None]
    lagged = sum(np.vecdot(centred[..., lag:], centred[..., :-lag]) for lag in range(1, horizon))
    error = np.sqrt(np.maximum(np.vecdot(centred, centred) + 2 * lagged, 0)) / count
    with np.errstate(divide="ignore", invalid="ignore"):
        return np.where(mean == 0, 1.0, 2 * ndtr(-np.abs(mean) / error))


def squared_errors(predictions: pd.DataFrame, column: str = "p_1") -> dict[str, np.ndarray]:
    """Each model's (runs, test rows) squared errors, for a 0/1 target and test sets of one size."""
    ordered = predictions.sort_values(["repeat", "fold", "row"])
    errors = (ordered["truth"] - ordered[column]) ** 2
    runs = len(ordered[["repeat", "fold"]].drop_duplicates())
    by_model = errors.groupby(ordered["model"])
    return {str(model): own.to_numpy(dtype=float).reshape(runs, -1) for model, own in by_model}


def p_values(differences: np.ndarray, test_to_train: float) -> dict[str, np.ndarray]:
    """Four tests of (runs, test rows) loss differences. The first gives a p-value for each run."""
    means = differences.mean(axis=1)
    return {
        ONE_RUN: diebold_mariano(differences),
        OVER_RUNS: diebold_mariano(means),
        POOLED: diebold_mariano(differences.ravel()),
        CORRECTED: np.array(corrected_t_test(means, test_to_train).p_value),
    }


def pairwise_p_values(experiment: Experiment, models: Sequence[str]) -> pd.DataFrame:
    """A row for each pair of models, and a column a test. `ONE_RUN` shows its median run."""
    errors = squared_errors(experiment.predictions)
    rows = {}
    for one, other in combinations(models, 2):
        tests = p_values(errors[one] - errors[other], experiment.test_to_train)
        rows[one, other] = {test: np.median(p) for test, p in tests.items()}
    return pd.DataFrame(rows).T.rename_axis(["Model", "Against"])


def beats_all(differences: np.ndarray) -> np.ndarray:
    """Whether losses are significantly below every rival's, from (rivals, ..., cases) gaps."""
    return ((diebold_mariano(differences) < 0.05) & (differences.mean(axis=-1) < 0)).all(axis=0)


def false_alarms(
    schools: int, pupils: int, runs: int, test_share: float = 0.25, seed: int = 0
) -> pd.DataFrame:
    """(schools, ways of testing): whether each test finds p < 0.05 between two equal models.

    A simulated pupil has two marks that bear equally on passing. One model is a straight line
    through the first mark and the other through the second, so neither is truly better.
    """
    generator = np.random.default_rng(seed)
    tested = round(test_share * pupils)
    order = generator.permuted(np.tile(np.arange(pupils), (runs, 1)), axis=1)
    test, in_training = order[:, :tested], (order.argsort(axis=1) >= tested).astype(float)
    alarms = []
    for _ in range(schools):
        marks = generator.normal(size=(2, pupils))
        passed = (generator.random(pupils) < expit(1 + 1.5 * marks.sum(axis=0))).astype(float)
        one, other = (_line_errors(mark, passed, in_training, test) for mark in marks)
        tests = p_values(one - other, tested / (pupils - tested))
        alarms.append({way: p.flat[0] < 0.05 for way, p in tests.items()})
    return pd.DataFrame(alarms)


def _line_errors(
    x: np.ndarray, y: np.ndarray, in_training: np.ndarray, test: np.ndarray
) -> np.ndarray:
    """(runs, test rows) squared errors of a least-squares line, fitted on each run's other rows."""
    moments = np.stack([x, y, x * x, x * y]) @ in_training.T / in_training[0].sum()
    mean_x, mean_y, mean_xx, mean_xy = moments[..., None]
    slope = (mean_xy - mean_x * mean_y) / (mean_xx - mean_x**2)
    return (y[test] - (mean_y + slope * (x[test] - mean_x)).clip(0, 1)) ** 2
