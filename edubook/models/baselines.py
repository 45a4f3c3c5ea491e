"""The two yardsticks on every rung of every ladder."""

from lightgbm import LGBMClassifier, LGBMRegressor
from sklearn.base import BaseEstimator
from sklearn.compose import make_column_selector, make_column_transformer
from sklearn.dummy import DummyClassifier, DummyRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, OrdinalEncoder

# One thread, since each core has its own worker; row-wise, or LightGBM chooses by a timing test.
LIGHTGBM_SETTINGS = {"n_jobs": 1, "verbose": -1, "deterministic": True, "force_row_wise": True}


def label_encoder() -> BaseEstimator:
    """Number a DataFrame's text and category columns alphabetically; unseen values get -1."""
    encoder = OrdinalEncoder(handle_unknown="use_encoded_value", unknown_value=-1)
    return make_column_transformer(
        (encoder, make_column_selector(dtype_exclude=["number", "bool"])),
        remainder=FunctionTransformer(feature_names_out="one-to-one"),
        verbose_feature_names_out=False,
    )


def yardsticks(*, regression: bool = False) -> dict[str, BaseEstimator]:
    """The do-nothing baseline and an untuned LightGBM, for any DataFrame."""
    booster = LGBMRegressor() if regression else LGBMClassifier()
    return {
        "Do nothing": DummyRegressor() if regression else DummyClassifier(),
        "LightGBM": make_pipeline(label_encoder(), booster.set_params(**LIGHTGBM_SETTINGS)),
    }
