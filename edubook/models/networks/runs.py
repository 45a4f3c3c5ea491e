"""What belongs to one run alone: its network, rows, generator and learning curves."""

import math
from dataclasses import dataclass, field

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from torch import Tensor, nn

from edubook.models.networks.stacking import state

Rows = NDArray[np.intp]


@dataclass(eq=False)
class TrainingRun:
    """`network` is a stack of one, `inputs` is (rows, ...) and `target` is (rows,)."""

    network: nn.Module
    inputs: Tensor
    target: Tensor
    training_rows: Rows
    validation_rows: Rows
    generator: np.random.Generator
    history: list[dict[str, float]] = field(default_factory=list)
    best_epoch: int = 0
    best_loss: float = math.inf
    diverged: bool = False

    def batch_shape(self, batch_size: int) -> tuple[int, int]:
        """Steps in an epoch, and rows in a step."""
        rows = len(self.training_rows)
        return math.ceil(rows / batch_size), min(rows, batch_size)

    def shuffled_batches(self, batch_size: int) -> Rows:
        """(steps, batch). The last batch is topped up from the first, so that all are full."""
        order = self.generator.permutation(self.training_rows)
        return np.resize(order, self.batch_shape(batch_size))

    def shapes(self, batch_size: int) -> tuple[object, ...]:
        """Runs can share a stack if these are equal."""
        weights = [tensor.shape for tensor in state(self.network)]
        return self.batch_shape(batch_size), self.inputs.shape[1:], *weights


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
