"""The steps that fit any table to the contestants: scaling its columns, and capping its rows."""

from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, OneToOneFeatureMixin, TransformerMixin
from sklearn.compose import ColumnTransformer, make_column_selector, make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, OneHotEncoder, StandardScaler
from sklearn.utils import _safe_indexing
from sklearn.utils.validation import validate_data

MOST_CATEGORIES = 20  # the rarer ones share a column
LONG_TAIL = 1.0  # skewness
LARGEST_Z = 4
FEWEST_OF_A_CLASS = 20


class ShortenTails(OneToOneFeatureMixin, TransformerMixin, BaseEstimator):
    """Take arcsinh, a logarithm that allows zero, of each column with a long right tail."""

    def fit(self, X: ArrayLike, y: object = None) -> Self:
        data = validate_data(self, X, dtype=float)
        centred = data - data.mean(axis=0)
        squares = centred * centred
        self.long_ = (squares * centred).mean(axis=0) > LONG_TAIL * squares.mean(axis=0) ** 1.5
        return self

    def transform(self, X: ArrayLike) -> np.ndarray:
        data = validate_data(self, X, dtype=float, reset=False)
        return np.where(self.long_, np.arcsinh(data), data)


def clipped(z_scores: np.ndarray) -> np.ndarray:
    """A value far beyond the training rows', as a new course may bring, can't swamp the rest."""
    return z_scores.clip(-LARGEST_Z, LARGEST_Z)


def scaled_table() -> ColumnTransformer:
    """One-hot categories, and numbers as z-scores. A gap gets the median, and a flag."""
    gaps = SimpleImputer(strategy="median", add_indicator=True, keep_empty_features=True)
    categories = OneHotEncoder(
        handle_unknown="infrequent_if_exist", max_categories=MOST_CATEGORIES, sparse_output=False
    )
    return make_column_transformer(
        (categories, make_column_selector(dtype_exclude="number")),
        remainder=make_pipeline(
            gaps, ShortenTails(), StandardScaler(), FunctionTransformer(clipped)
        ),
    )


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
