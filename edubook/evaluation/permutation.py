"""Permutation importance: how much worse a fitted model does when one column is shuffled."""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
import pandas as pd

from edubook.evaluation.block import HeldOut

Predict = Callable[[pd.DataFrame], np.ndarray]


def permutation_importance(
    predict: Predict,
    data: pd.DataFrame,
    loss: Callable[[np.ndarray], Any],
    *,
    seed: int,
    columns: Iterable[str] | None = None,
    groups: np.ndarray | None = None,
) -> dict[str, Any]:
    """For each column, the rise in `loss(predictions)`, which may be a number or one a row."""
    generator = np.random.default_rng(seed)
    intact = predict(data)
    before, rises = loss(intact), {}
    for name in data if columns is None else columns:
        donors = donor_rows(data[name], groups, generator)
        rises[name] = loss(_predict_shuffled(predict, data, name, donors, intact)) - before
    return rises


def group_importance(fitted: Any, test: HeldOut) -> pd.DataFrame:
    """An `inspect` function: the rise in MAE, with a row a group and a column a predictor."""
    if test.groups is None:
        raise ValueError("Group-aware importance needs groups, but there are none.")

    def errors(predicted: np.ndarray) -> np.ndarray:
        return np.abs(predicted - test.target)

    rises = permutation_importance(
        fitted.predict, test.data, errors, seed=test.split.seed, groups=test.groups
    )
    return pd.DataFrame(rises).groupby(test.groups).mean().rename_axis("group")


def donor_rows(
    column: pd.Series, groups: np.ndarray | None, generator: np.random.Generator
) -> np.ndarray:
    """For each row, the position of the row whose value it takes.

    With groups, a column is shuffled within each, which keeps the group's own spread of values.
    One that is constant within groups describes the group, so the groups pass their values round.
    """
    if groups is None:
        return generator.permutation(len(column))
    codes, _ = pd.factorize(groups, sort=True)
    if column.groupby(codes).nunique(dropna=False).max() == 1:
        _, first_rows = np.unique(codes, return_index=True)
        circle = generator.permutation(len(first_rows))
        return first_rows[np.roll(circle, 1)[circle.argsort()][codes]]
    donors = np.empty(len(codes), dtype=np.intp)
    donors[codes.argsort(kind="stable")] = np.lexsort((generator.random(len(codes)), codes))
    return donors


def _predict_shuffled(
    predict: Predict, data: pd.DataFrame, name: str, donors: np.ndarray, intact: np.ndarray
) -> np.ndarray:
    """Only the rows whose value changed are predicted again."""
    codes = pd.factorize(data[name])[0]
    changed = np.flatnonzero(codes[donors] != codes)
    predictions = intact.copy()
    if changed.size:
        shuffled = data.iloc[changed]
        shuffled[name] = data[name].array[donors[changed]]
        predictions[changed] = predict(shuffled)
    return predictions
