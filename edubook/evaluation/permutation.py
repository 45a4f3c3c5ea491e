"""Permutation importance on held-out rows that come in groups."""

from typing import Any

import numpy as np
import pandas as pd

from edubook.evaluation.block import HeldOut


def group_importance(fitted: Any, test: HeldOut) -> pd.DataFrame:
    """An `inspect` function: how much each group's MAE rises when one column is shuffled.

    The result has a row a group and a column a predictor.
    """
    if test.groups is None:
        raise ValueError("Group-aware importance needs groups, but there are none.")
    generator = np.random.default_rng(test.split.seed)
    errors = np.abs(fitted.predict(test.data) - test.target)
    rises = {
        name: _rise(fitted, test, errors, name, donor_rows(column, test.groups, generator))
        for name, column in test.data.items()
    }
    return pd.DataFrame(rises).groupby(test.groups).mean().rename_axis("group")


def donor_rows(column: pd.Series, groups: np.ndarray, generator: np.random.Generator) -> np.ndarray:
    """For each row, the position of the row whose value it takes.

    A column is shuffled within each group, which keeps the group's own spread of values. One that
    is constant within groups describes the group, so the groups pass their values round instead.
    """
    _, first_rows, codes = np.unique(groups, return_index=True, return_inverse=True)
    if column.groupby(codes).nunique(dropna=False).max() == 1:
        circle = generator.permutation(len(first_rows))
        return first_rows[np.roll(circle, 1)[circle.argsort()][codes]]
    donors = np.empty(len(codes), dtype=np.intp)
    donors[codes.argsort(kind="stable")] = np.lexsort((generator.random(len(codes)), codes))
    return donors


def _rise(
    fitted: Any, test: HeldOut, errors: np.ndarray, name: str, donors: np.ndarray
) -> np.ndarray:
    """Each row's rise in absolute error. Only rows whose value changed are predicted again."""
    codes = pd.factorize(test.data[name])[0]
    changed = np.flatnonzero(codes[donors] != codes)
    rise = np.zeros(len(errors))
    if changed.size:
        shuffled = test.data.iloc[changed]
        shuffled[name] = test.data[name].array[donors[changed]]
        rise[changed] = np.abs(fitted.predict(shuffled) - test.target[changed]) - errors[changed]
    return rise
