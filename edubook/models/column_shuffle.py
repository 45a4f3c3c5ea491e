"""A pipeline step that puts the columns in a random order."""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils.validation import check_is_fitted, validate_data


class ColumnShuffle(TransformerMixin, BaseEstimator):
    """Draws one order when fitted, and gives it to training and test rows alike."""

    def __init__(self, random_state: int | None = None) -> None:
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: object = None) -> Self:
        columns = validate_data(self, X).shape[1]
        self.order_ = np.random.default_rng(self.random_state).permutation(columns)
        return self

    def transform(self, X: ArrayLike) -> NDArray:
        check_is_fitted(self)
        return validate_data(self, X, reset=False)[:, self.order_]
