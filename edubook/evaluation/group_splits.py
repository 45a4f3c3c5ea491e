"""Splits that keep people, or terms, apart."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from edubook.evaluation.splits import Split


def without_shared(splits: Sequence[Split], people: ArrayLike) -> list[Split]:
    """The same test rows and seeds, with every tested person's rows dropped from training."""
    who = np.asarray(people)
    return [
        replace(split, train=split.train[~np.isin(who[split.train], who[split.test])])
        for split in splits
    ]


@dataclass
class LastPeriod:
    """A splitter with one split: test on the last of `periods`, and train on all before it."""

    periods: ArrayLike

    def split(self, *_: Any) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        _names, order = np.unique(np.asarray(self.periods), return_inverse=True)
        yield np.flatnonzero(order < order.max()), np.flatnonzero(order == order.max())


@dataclass
class OneSplit:
    """A splitter with one split, given as two masks. A row in neither is left out."""

    train: ArrayLike
    test: ArrayLike

    def split(self, *_: Any) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        if np.logical_and(self.train, self.test).any():
            raise ValueError("A row cannot be in both the training and the test set.")
        yield np.flatnonzero(self.train), np.flatnonzero(self.test)
