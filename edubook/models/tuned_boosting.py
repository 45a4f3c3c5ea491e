"""LightGBM for a skewed score, with its settings chosen on inner folds that respect groups."""

from collections.abc import Mapping, Sequence
from typing import Any, Self

import lightgbm
import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.model_selection import GroupKFold
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted, validate_data

from edubook.models.baselines import LIGHTGBM_SETTINGS

INNER_FOLDS = 3
PATIENCE = 50  # trees


class TunedBoosting(RegressorMixin, BaseEstimator):
    """Keeps the candidate settings, and the number of trees, with the lowest inner MAE.

    The winner (`settings_`, `trees_`) is then fitted on all the training rows.
    """

    def __init__(
        self,
        candidates: Sequence[Mapping[str, Any]],
        most_trees: int = 1000,
        random_state: int | None = None,
    ) -> None:
        self.candidates = candidates
        self.most_trees = most_trees
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: ArrayLike, groups: ArrayLike | None = None) -> Self:
        if not self.candidates:
            raise ValueError(f"There must be at least one candidate, not {self.candidates!r}.")
        data, target = validate_data(self, X, y, ensure_all_finite="allow-nan", y_numeric=True)
        splitter = GroupKFold(INNER_FOLDS, shuffle=True, random_state=self.random_state)
        folds = list(
            splitter.split(data, target, np.arange(len(data)) if groups is None else groups)
        )
        curves = [self._inner_errors(each, data, target, folds) for each in self.candidates]
        best = int(np.argmin([min(curve) for curve in curves]))
        self.settings_, self.trees_ = self.candidates[best], int(np.argmin(curves[best])) + 1
        rows = lightgbm.Dataset(data, target)
        self.booster_ = lightgbm.train(self._complete(self.settings_), rows, self.trees_)
        return self

    def _complete(self, settings: Mapping[str, Any]) -> dict[str, Any]:
        return {**LIGHTGBM_SETTINGS, **settings, "metric": "l1", "seed": self.random_state}

    def _inner_errors(
        self, settings: Mapping[str, Any], data: np.ndarray, target: np.ndarray, folds: list
    ) -> list[float]:
        """The mean MAE over the folds, after each tree."""
        stop = lightgbm.early_stopping(PATIENCE, verbose=False)
        rows = lightgbm.Dataset(data, target)
        history: dict[str, Any] = lightgbm.cv(
            self._complete(settings), rows, self.most_trees, folds, callbacks=[stop]
        )
        return history["valid l1-mean"]

    def predict(self, X: ArrayLike) -> np.ndarray:
        check_is_fitted(self)
        data = validate_data(self, X, ensure_all_finite="allow-nan", reset=False)
        return np.asarray(self.booster_.predict(data, num_threads=1))

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags
