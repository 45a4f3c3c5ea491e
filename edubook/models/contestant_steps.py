"""The step that caps a contestant's training rows."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator
from sklearn.utils import _safe_indexing

FEWEST_OF_A_CLASS = 20


class RowCap(BaseEstimator):
    """A sampler that keeps `rows` training rows, drawn at random, if there are more than that.

    With `keep_classes`, up to 20 rows of each class are drawn first, so that none is lost.
    Two caps with one `random_state` keep the same rows.
    """

    def __init__(
        self, rows: int, keep_classes: bool = True, random_state: int | None = None
    ) -> None:
        self.rows = rows
        self.keep_classes = keep_classes
        self.random_state = random_state

    def fit_resample(self, X: Any, y: ArrayLike) -> tuple[Any, np.ndarray]:
        if self.rows < 1:
            raise ValueError(f"rows must be at least 1, not {self.rows}.")
        target = np.asarray(y)
        turns = np.random.default_rng(self.random_state).permutation(len(target))
        for label in np.unique(target) if self.keep_classes else ():
            members = np.flatnonzero(target == label)
            first = members[turns[members].argsort()[:FEWEST_OF_A_CLASS]]
            turns[first] = np.arange(len(first)) - FEWEST_OF_A_CLASS
        self.sample_indices_ = np.sort(turns.argsort(kind="stable")[: self.rows])
        return _safe_indexing(X, self.sample_indices_), target[self.sample_indices_]
