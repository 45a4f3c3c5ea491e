"""Ask a fitted classifier what it responds to."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import pandas as pd
from lime.lime_tabular import LimeTabularExplainer
from numpy.typing import ArrayLike
from pandas.api.types import is_numeric_dtype

from edubook.evaluation.block import HeldOut


def partial_dependence(
    model: Any, data: pd.DataFrame, feature: str, values: ArrayLike
) -> pd.DataFrame:
    """(values, classes): the mean probabilities when every row's `feature` is set to each value.

    One call to the model covers all values, where scikit-learn's function makes one for each.
    """
    grid = pd.Index(values, name=feature)
    copies = pd.concat([data] * len(grid), ignore_index=True)
    probabilities = model.predict_proba(copies.assign(**{feature: grid.repeat(len(data))}))
    means = probabilities.reshape(len(grid), len(data), -1).mean(axis=1)
    return pd.DataFrame(means, grid, model.classes_)


def dependence_by_fit(fits: Sequence[tuple[Any, HeldOut]], column: pd.Series) -> pd.DataFrame:
    """((fit, value), classes): each fitted model's partial dependence, on its own test rows.

    The values span all but the column's outer 2% at each end, or are its sorted categories.
    """
    if is_numeric_dtype(column):
        values = np.linspace(column.quantile(0.02), column.quantile(0.98), 25)
    else:
        values = np.unique(column)
    name = str(column.name)
    curves = [partial_dependence(model, test.data, name, values) for model, test in fits]
    return pd.concat(dict(enumerate(curves)), names=["fit"])


def lime_weights(
    model: Any, background: pd.DataFrame, row: np.ndarray, label: Any, seeds: Iterable[int]
) -> pd.DataFrame:
    """(seeds, conditions): LIME's weights for one row's probability of `label`, largest first.

    `model` takes arrays with the columns of `background`. A condition reads like `Age > 0.57`.
    """
    position = list(model.classes_).index(label)
    runs = []
    for seed in seeds:
        # An explainer keeps its random state, so each seed needs a new one.
        explainer = LimeTabularExplainer(
            background.to_numpy(),
            feature_names=list(background),
            feature_selection="none",
            random_state=seed,
        )
        # From a bin of no width, such as a category's lowest code, lime would sample 0.
        for lower_edges in explainer.discretizer.mins.values():
            lower_edges[0] -= 1e-6
        explanation = explainer.explain_instance(row, model.predict_proba, [position])
        runs.append(dict(explanation.as_list(position)))
    weights = pd.DataFrame(runs)
    return weights.iloc[:, np.argsort(-weights.mean().abs().to_numpy(), kind="stable")]
