"""The RBE paper's preprocessing: fill gaps, unify spellings, encode and standardise."""

from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from pandas.api.types import is_numeric_dtype
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils import Tags, check_array
from sklearn.utils.validation import check_is_fitted, validate_data

SYNONYMS = {"female": "f", "male": "m"}  # the paper's own example


class Preparation(TransformerMixin, BaseEstimator):
    """A table of numbers and categories -> standardised numbers, in the table's own order.

    A gap takes the training rows' mean or mode. Spellings that differ in case or spaces, or that
    `synonyms` joins, are one category. Each category becomes a 0/1 column (one column in all if
    there are two), and one that training never saw sets none. The order matters to the networks,
    which is why this is not a `ColumnTransformer`.
    """

    def __init__(self, synonyms: dict[str, str] | None = None) -> None:
        self.synonyms = synonyms

    def fit(self, X: ArrayLike, y: object = None) -> Self:
        self.fit_transform(X)
        return self

    def fit_transform(self, X: ArrayLike, y: object = None) -> NDArray[np.float64]:
        self.fills_: list[Any] = []
        self.levels_: list[NDArray | None] = []
        columns = self._columns(X, reset=True)
        for column in columns:
            self._learn(column)
        encoded = self._encoded(columns)
        self.mean_ = encoded.mean(axis=0)
        self.scale_ = np.where(np.ptp(encoded, axis=0) > 0, encoded.std(axis=0, ddof=1), 1)
        return (encoded - self.mean_) / self.scale_

    def transform(self, X: ArrayLike) -> NDArray[np.float64]:
        check_is_fitted(self)
        return (self._encoded(self._columns(X, reset=False)) - self.mean_) / self.scale_

    def get_feature_names_out(self, input_features: ArrayLike | None = None) -> NDArray:
        """A number keeps its name, and a category is `column=value`."""
        numbered = [f"x{position}" for position in range(self.n_features_in_)]
        names = []
        for name, levels in zip(
            getattr(self, "feature_names_in_", numbered), self.levels_, strict=True
        ):
            names += [name] if levels is None else [f"{name}={level}" for level in levels]
        return np.array(names, dtype=object)

    def _columns(self, X: ArrayLike, reset: bool) -> list[pd.Series]:
        # A DataFrame's columns keep their own types, so only its shape is checked.
        stand_in = np.empty(X.shape, dtype=bool) if isinstance(X, pd.DataFrame) else X
        kind = object if isinstance(X, list) else None
        cells = check_array(
            stand_in, dtype=kind, ensure_all_finite=False, ensure_min_samples=1 + reset
        )
        validate_data(self, X, reset=reset, skip_check_array=True)
        table = X if isinstance(X, pd.DataFrame) else pd.DataFrame(cells)
        return [column for _, column in table.infer_objects().items()]

    def _learn(self, column: pd.Series) -> None:
        if is_numeric_dtype(column) or column.isna().all():
            self.fills_.append(column.mean() if column.count() else 0.0)
            self.levels_.append(None)
            return
        codes, spellings = self._spellings(column)
        levels, unified = np.unique(spellings, return_inverse=True)
        self.fills_.append(levels[np.bincount(unified[codes[codes >= 0]]).argmax()])
        self.levels_.append(levels[1:] if len(levels) == 2 else levels)

    def _spellings(self, column: pd.Series) -> tuple[NDArray, list[str]]:
        """Each row's index (-1 for a gap) into the unified spellings."""
        codes, written = column.array.factorize()
        synonyms = SYNONYMS if self.synonyms is None else self.synonyms
        synonyms = {_plain(word): _plain(meaning) for word, meaning in synonyms.items()}
        return codes, [synonyms.get(word, word) for word in map(_plain, written.tolist())]

    def _encoded(self, columns: list[pd.Series]) -> NDArray[np.float64]:
        blocks = []
        for column, fill, levels in zip(columns, self.fills_, self.levels_, strict=True):
            if levels is None:
                values = column.to_numpy(dtype=float, na_value=np.nan)
                blocks.append(np.where(np.isnan(values), fill, values)[:, None])
            else:
                codes, spellings = self._spellings(column)
                blocks.append((np.array([*spellings, fill])[:, None] == levels)[codes])
        return np.hstack(blocks, dtype=float)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.categorical = tags.input_tags.string = True
        return tags


def _plain(spelling: object) -> str:
    return " ".join(str(spelling).split()).casefold()
