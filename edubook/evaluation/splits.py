"""Seeded train/test splits."""

from copy import copy
from dataclasses import dataclass
from itertools import islice
from typing import Any

import numpy as np


@dataclass(frozen=True)
class Split:
    """Row positions for training and testing, and the seed of every model fitted on them."""

    repeat: int
    fold: int
    train: np.ndarray
    test: np.ndarray
    seed: int


def derive_seed(*numbers: int) -> int:
    """A seed that depends on these numbers alone."""
    # The count tells (7, 0) from (7, 0, 0), which SeedSequence would not.
    return int(np.random.SeedSequence([len(numbers), *numbers]).generate_state(1)[0] >> 1)


@dataclass(frozen=True)
class Repeated:
    """A scikit-learn splitter, reseeded for each repeat. `first` keeps only the first splits."""

    splitter: Any
    repeats: int
    seed: int = 0
    first: int | None = None

    def split(self, data: Any, target: Any, groups: Any = None) -> list[Split]:
        splits = (
            Split(repeat, fold, train, test, derive_seed(self.seed, repeat, fold))
            for repeat in range(self.repeats)
            for fold, (train, test) in enumerate(self._seeded(repeat).split(data, target, groups))
        )
        return list(islice(splits, self.first))

    def _seeded(self, repeat: int) -> Any:
        splitter = copy(self.splitter)
        splitter.random_state = derive_seed(self.seed, repeat)
        return splitter
