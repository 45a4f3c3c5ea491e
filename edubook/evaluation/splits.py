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
    """A scikit-learn splitter, reseeded for each repeat. `first` keeps only the first splits.

    A splitter that draws nothing would repeat itself, and the range of its scores would be falsely
    narrow. That is refused, unless `same_rows` says that only the models' seeds should vary.
    """

    splitter: Any
    repeats: int
    seed: int = 0
    first: int | None = None
    same_rows: bool = False

    def split(self, data: Any, target: Any, groups: Any = None) -> list[Split]:
        if self.repeats > 1 and not self.same_rows:
            self._check_it_draws(data, target, groups)
        splits = (
            Split(repeat, fold, train, test, derive_seed(self.seed, repeat, fold))
            for repeat in range(self.repeats)
            for fold, (train, test) in enumerate(self._seeded(repeat).split(data, target, groups))
        )
        return list(islice(splits, self.first))

    def _check_it_draws(self, *rows: Any) -> None:
        # Tiny tables can draw one split twice by chance, so several draws must all agree.
        tests = (next(iter(self._seeded(repeat).split(*rows)))[1] for repeat in range(10))
        first = next(tests)
        if all(np.array_equal(first, test) for test in tests):
            raise ValueError(
                f"{type(self.splitter).__name__} gives the same splits on every repeat. Give it "
                "shuffle=True, or pass same_rows=True if only the models' seeds should vary."
            )

    def _seeded(self, repeat: int) -> Any:
        splitter = copy(self.splitter)
        splitter.random_state = derive_seed(self.seed, repeat)
        return splitter
