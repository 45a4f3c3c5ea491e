"""The two yardsticks on every rung of every ladder."""

from typing import Any, Self

import numpy as np
import pandas as pd
from lightgbm import LGBMClassifier, LGBMRegressor
from sklearn.base import BaseEstimator, OneToOneFeatureMixin, TransformerMixin
from sklearn.dummy import DummyClassifier, DummyRegressor
from sklearn.pipeline import make_pipeline
from sklearn.utils.validation import validate_data

# One thread, since each core has its own worker; row-wise, or LightGBM chooses by a timing test.
LIGHTGBM_SETTINGS = {"n_jobs": 1, "verbose": -1, "deterministic": True, "force_row_wise": True}


class LabelEncoding(OneToOneFeatureMixin, TransformerMixin, BaseEstimator):
    """Number a table's text and category columns alphabetically, and leave its numbers alone.

    Unseen and missing categories become -1. A `ColumnTransformer` would do the same, but on a
    small table it costs more than most of the models that follow it.
    """

    def fit(self, X: Any, y: Any = None) -> Self:
        table = pd.DataFrame(validate_data(self, X, skip_check_array=True))
        self.levels_ = {
            name: pd.Index(sorted(column.dropna().unique()))
            for name, column in table.select_dtypes(exclude=["number", "bool"]).items()
        }
        return self

    def transform(self, X: Any) -> np.ndarray:
        table = pd.DataFrame(validate_data(self, X, skip_check_array=True, reset=False))
        columns = [
            self.levels_[name].get_indexer(column) if name in self.levels_ else column
            for name, column in table.items()
        ]
        return np.column_stack(columns).astype(float)


def yardsticks(*, regression: bool = False) -> dict[str, BaseEstimator]:
    """The do-nothing baseline and an untuned LightGBM, for any DataFrame."""
    booster = LGBMRegressor() if regression else LGBMClassifier()
    return {
        "Do nothing": DummyRegressor() if regression else DummyClassifier(),
        "LightGBM": make_pipeline(LabelEncoding(), booster.set_params(**LIGHTGBM_SETTINGS)),
    }
