"""The paper's preprocessing, as steps for an imbalanced-learn pipeline."""

import pandas as pd
from imblearn.over_sampling import SMOTE
from sklearn.base import BaseEstimator
from sklearn.compose import make_column_selector, make_column_transformer
from sklearn.feature_selection import RFE
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler, OneHotEncoder


def preprocessing(kept: int | None, seed: int = 0) -> list[BaseEstimator]:
    """One-hot columns, scaling from 0 to 1, SMOTE, and RFE down to `kept` columns (None: all)."""
    categories = make_column_selector(dtype_exclude="number")
    one_hot = OneHotEncoder(sparse_output=False, handle_unknown="ignore")
    encode = make_column_transformer(
        (one_hot, categories), remainder="passthrough", verbose_feature_names_out=False
    )
    steps = [encode, MinMaxScaler(), SMOTE(random_state=seed)]
    if kept is not None:
        ranker = LogisticRegression(solver="newton-cholesky")
        steps.append(RFE(ranker, n_features_to_select=kept, step=5))
    return steps


def preprocess_all_rows(
    data: pd.DataFrame, target: pd.Series, kept: int | None, seed: int = 0
) -> tuple[pd.DataFrame, pd.Series]:
    """Every step before any split, as in the paper. SMOTE's rows come after the real ones."""
    encode, scale, smote, *selection = preprocessing(kept, seed)
    scaled = make_pipeline(encode, scale).set_output(transform="pandas").fit_transform(data)
    data, target = smote.fit_resample(scaled, target)
    for step in selection:
        data = data.loc[:, step.fit(data, target).support_]
    return data, target
