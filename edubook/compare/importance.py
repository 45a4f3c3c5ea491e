"""Permutation importance in the units of the contest, at a cost that no table can inflate."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from sklearn.metrics import roc_auc_score, root_mean_squared_error

from edubook.evaluation.block import HeldOut
from edubook.evaluation.permutation import permutation_importance
from edubook.models.contestant_steps import RowCap

MOST_ROWS, MOST_COLUMNS = 1000, 50


def shuffled_losses(
    fitted: Any, test: HeldOut, columns: Sequence[str], first_bad: int | None
) -> dict[str, float]:
    """An `inspect` function: the AUC lost, or the RMSE gained, when each column is shuffled.

    The classes from `first_bad` up are the bad outcome. It is None for a numeric target. Only the
    first repeat is measured.
    """
    if test.split.repeat > 0:
        return {}
    has_classes, seed = first_bad is not None, test.split.seed
    data, target = RowCap(MOST_ROWS, has_classes, seed).fit_resample(test.data, test.target)

    def loss(answers: np.ndarray) -> float:
        if first_bad is None:
            return root_mean_squared_error(target, answers)
        return -roc_auc_score(target >= first_bad, answers[:, first_bad:].sum(axis=1))

    predict = fitted.predict_proba if has_classes else fitted.predict
    return permutation_importance(predict, data, loss, seed=seed, columns=columns)
