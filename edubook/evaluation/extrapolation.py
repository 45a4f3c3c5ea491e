"""How much of a model's error comes from test values that lie far from its training rows."""

import numpy as np
import pandas as pd
from sklearn.pipeline import Pipeline

from edubook.evaluation.block import HeldOut
from edubook.evaluation.permutation import group_importance

LIMIT = 3  # standard deviations


def clipping_gains(fitted: Pipeline, test: HeldOut) -> pd.DataFrame:
    """An `inspect` function: the fall in MAE when one column's z-scores are clipped to ±`LIMIT`.

    Nothing is trained again. The result has a row a group and a column a prepared column.
    """
    preparation, model = fitted[:-1], fitted[-1]
    z_scores = preparation.transform(test.data)
    errors = np.abs(model.predict(z_scores) - test.target)
    gains = np.zeros(z_scores.shape)
    for column in np.flatnonzero((np.abs(z_scores) > LIMIT).any(axis=0)):
        far = np.abs(z_scores[:, column]) > LIMIT
        clipped = z_scores[far]
        clipped[:, column] = clipped[:, column].clip(-LIMIT, LIMIT)
        gains[far, column] = errors[far] - np.abs(model.predict(clipped) - test.target[far])
    table = pd.DataFrame(gains, columns=preparation.get_feature_names_out())
    return table.groupby(test.groups).mean().rename_axis("group")


def shuffle_and_clip(fitted: Pipeline, test: HeldOut) -> pd.DataFrame:
    """An `inspect` function: importances under "shuffled", and clipping's gains under "clipped"."""
    tables = {"shuffled": group_importance(fitted, test), "clipped": clipping_gains(fitted, test)}
    return pd.concat(tables, axis=1)
