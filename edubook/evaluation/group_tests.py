"""Intervals and tests whose unit is a group of rows, such as a course, rather than a row."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.stats import wilcoxon
from statsmodels.stats.multitest import multipletests

from edubook.evaluation.fitting import Fits


def errors_by_group(predictions: pd.DataFrame, groups: ArrayLike) -> pd.DataFrame:
    """Mean absolute errors: a row for each (repeat, group), and a column a model."""
    errors = predictions.assign(
        group=np.asarray(groups)[predictions["row"]],
        error=(predictions["truth"] - predictions["predicted"]).abs(),
    )
    table = errors.pivot_table("error", ["repeat", "group"], "model")
    return table[predictions["model"].unique()]


def inspections_by_group(fits: Fits, model: str) -> pd.DataFrame:
    """A model's inspections, which have a row a group, joined: a row for each (repeat, group)."""
    repeats = [split.repeat for split in fits.splits]
    return pd.concat(fits.inspections[model], keys=repeats, names=["repeat"])


def pooled_by_repeat(values: pd.DataFrame, sizes: pd.Series) -> pd.DataFrame:
    """From means for each (repeat, group), the mean over all of a repeat's rows."""
    rows = sizes.loc[values.index.get_level_values("group")].set_axis(values.index)
    totals = values.mul(rows, axis=0).groupby("repeat").sum()
    return totals.div(rows.groupby("repeat").sum(), axis=0)


def levelled(predictions: pd.DataFrame, groups: pd.Series) -> pd.DataFrame:
    """Each group's predictions, all moved by their median miss.

    This uses the true values, so it is no model. It shows what is left once the level is right.
    """
    misses = predictions["truth"] - predictions["predicted"]
    group = pd.factorize(groups)[0][predictions["row"]]
    keys = [predictions["model"], predictions["repeat"], group]
    moved = predictions["predicted"] + misses.groupby(keys).transform("median")
    return predictions.assign(predicted=moved)


def bootstrap_counts(groups: int, draws: int, seed: int) -> np.ndarray:
    """(1 + draws, groups): how often each group counts.

    The first row has each group once. Every later one draws whole groups, with replacement.
    """
    drawn = np.random.default_rng(seed).multinomial(groups, [1 / groups] * groups, draws)
    return np.vstack([np.ones(groups), drawn])


def intervals(resampled: pd.DataFrame) -> pd.DataFrame:
    """`mean, low, high` for each column: its first row, and the middle 95% of the others."""
    low, high = np.quantile(resampled.iloc[1:], [0.025, 0.975], axis=0)
    return pd.DataFrame({"mean": resampled.iloc[0], "low": low, "high": high})


def group_bootstrap(
    values: pd.DataFrame, sizes: pd.Series | None = None, *, draws: int = 5000, seed: int = 0
) -> pd.DataFrame:
    """The mean of each column of `values`, whose rows are groups, with its bootstrap interval.

    With `sizes`, a group counts for its number of rows, which gives the mean pooled over rows.
    """
    weights = bootstrap_counts(len(values), draws, seed)
    if sizes is not None:
        weights *= sizes.loc[values.index].to_numpy()
    means = weights @ values.to_numpy() / weights.sum(axis=1, keepdims=True)
    return intervals(pd.DataFrame(means, columns=values.columns))


def wilcoxon_holm(differences: pd.DataFrame) -> pd.DataFrame:
    """`p, adjusted`: a two-sided signed-rank test of each column, then Holm's correction."""
    p_values = [_signed_rank(column.to_numpy()) for _, column in differences.items()]
    return pd.DataFrame({"p": p_values, "adjusted": holm(p_values)}, differences.columns)


def holm(p_values: ArrayLike) -> np.ndarray:
    """Holm's correction. A test that gave no p-value still counts, as one of 1."""
    return multipletests(np.nan_to_num(np.asarray(p_values, dtype=float), nan=1), method="holm")[1]


def mean_and_test(values: pd.DataFrame, seed: int = 0) -> pd.DataFrame:
    """`mean, low, high, p, adjusted` for each column of a table that has a row a group."""
    return group_bootstrap(values, seed=seed).join(wilcoxon_holm(values))


def _signed_rank(differences: np.ndarray) -> float:
    # Zeros carry no sign. With them dropped here, SciPy's exact distribution still applies.
    signed = differences[differences != 0]
    return float(wilcoxon(signed).pvalue) if signed.size else 1.0
