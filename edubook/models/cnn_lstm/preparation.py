"""The paper's preprocessing, as steps for an imbalanced-learn pipeline."""

from imblearn.over_sampling import SMOTE
from sklearn.base import BaseEstimator
from sklearn.compose import make_column_selector, make_column_transformer
from sklearn.feature_selection import RFE
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import MinMaxScaler, OneHotEncoder


def preprocessing(kept: int | None, seed: int = 0) -> list[BaseEstimator]:
    """One-hot columns, scaling from 0 to 1, SMOTE, and RFE down to `kept` columns (None: all)."""
    encode = make_column_transformer(
        (
            OneHotEncoder(sparse_output=False, handle_unknown="ignore"),
            make_column_selector(dtype_exclude="number"),
        ),
        remainder="passthrough",
        verbose_feature_names_out=False,
    )
    steps = [encode, MinMaxScaler(), SMOTE(random_state=seed)]
    if kept is not None:
        ranker = LogisticRegression(solver="newton-cholesky")
        steps.append(RFE(ranker, n_features_to_select=kept, step=5))
    return steps
