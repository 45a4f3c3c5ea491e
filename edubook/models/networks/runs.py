"""One run: a network, its rows, its random numbers and the record of its training."""

import math
from dataclasses import dataclass, field

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from torch import Tensor, nn

Rows = NDArray[np.intp]


@dataclass(eq=False)
class TrainingRun:
    """`inputs` is (rows, ...) and `target` (rows,). `generator` shuffles, and `seed` drops out."""

    network: nn.Module
    inputs: Tensor
    target: Tensor
    training_rows: Rows
    validation_rows: Rows
    generator: np.random.Generator
    seed: int
    history: list[dict[str, float]] = field(default_factory=list)
    best_epoch: int = 0
    best_loss: float = math.inf
    diverged: bool = False
    stack_size: int = 1


def inner_split(
    strata: NDArray[np.integer],
    groups: ArrayLike | None,
    share: float,
    generator: np.random.Generator,
) -> tuple[Rows, Rows]:
    """Training and validation rows: whole groups if there are any, and otherwise stratified."""
    held_out = np.zeros(len(strata), dtype=bool)
    if share > 0 and groups is None:
        held_out[_spread_over_strata(strata, share, generator)] = True
    elif share > 0:
        held_out = _whole_groups(np.asarray(groups), share, generator)
    return np.flatnonzero(~held_out), np.flatnonzero(held_out)


def _spread_over_strata(
    strata: NDArray[np.integer], share: float, generator: np.random.Generator
) -> Rows:
    rows = len(strata)
    count = min(max(1, round(share * rows)), rows - 1)
    order = np.lexsort((generator.random(rows), strata))
    return order[((np.arange(count) + 0.5) * rows / count).astype(np.intp)]


def _whole_groups(
    groups: NDArray, share: float, generator: np.random.Generator
) -> NDArray[np.bool]:
    codes = pd.factorize(groups, use_na_sentinel=False)[0]
    sizes = np.bincount(codes)
    if len(sizes) < 2:
        raise ValueError(f"Validation needs at least 2 groups, but every row is in {groups[0]!r}.")
    order = generator.permutation(len(sizes))
    count = 1 + np.abs(sizes[order].cumsum()[:-1] - share * len(groups)).argmin()
    return np.isin(codes, order[:count])
