"""Turn any table into scaled numbers, for models that take neither text nor gaps."""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, OneToOneFeatureMixin, TransformerMixin
from sklearn.compose import ColumnTransformer, make_column_selector, make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, OneHotEncoder, StandardScaler
from sklearn.utils.validation import validate_data

MOST_CATEGORIES = 20  # the rarer ones share a column
LONG_TAIL = 1.0  # skewness
LARGEST_Z = 4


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
    """A pipeline step that turns a DataFrame of numbers, text and gaps into scaled numbers.

    Categories become one-hot columns, at most 20 for each. Numbers become z-scores, cut off at 4,
    with long tails on a logarithmic scale. A gap gets the median, and a column that flags it.
    All of this is learnt from the training rows alone.
    """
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
