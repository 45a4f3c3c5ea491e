"""The preprocessing that DKBNE-AlexNet's paper fits inside each training fold."""

from sklearn.compose import ColumnTransformer, make_column_selector, make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler


def standardised_table() -> ColumnTransformer:
    """One-hot categories, and numbers as z-scores with the median for a missing value."""
    numbers = make_pipeline(
        SimpleImputer(strategy="median", keep_empty_features=True), StandardScaler()
    )
    categories = OneHotEncoder(handle_unknown="ignore", sparse_output=False)
    return make_column_transformer(
        (categories, make_column_selector(dtype_exclude="number")),
        remainder=numbers,
        verbose_feature_names_out=False,
    )
