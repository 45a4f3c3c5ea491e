"""Permutation importance in the units of the contest, at a cost that no table can inflate."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from sklearn.metrics import roc_auc_score, root_mean_squared_error

from edubook.evaluation.block import HeldOut
from edubook.models.contestant_steps import RowCap

MOST_ROWS, MOST_COLUMNS = 1000, 50


def shuffled_losses(fitted: Any, test: HeldOut, columns: Sequence[str]) -> dict[str, float]:
    """An `inspect` function: the AUC lost, or the RMSE gained, when each column is shuffled."""
    cap = RowCap(MOST_ROWS, hasattr(fitted, "predict_proba"), test.split.seed)
    data, target = cap.fit_resample(test.data, test.target)
    donors = np.random.default_rng(test.split.seed).permutation(len(data))
    intact, losses = _merit(fitted, data, target), {}
    for name in columns:
        shuffled = data.copy(deep=False)
        shuffled[name] = data[name].array[donors]
        losses[name] = intact - _merit(fitted, shuffled, target)
    return losses


def _merit(fitted: Any, data: pd.DataFrame, target: np.ndarray) -> float:
    if not hasattr(fitted, "predict_proba"):
        return -root_mean_squared_error(target, fitted.predict(data))
    return roc_auc_score(target[:, None] == fitted.classes_, fitted.predict_proba(data))
