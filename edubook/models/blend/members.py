"""The blend's four learners, with settings that follow the size of the table."""

import warnings
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from lightgbm import LGBMClassifier, LGBMRegressor, early_stopping
from sklearn.ensemble import ExtraTreesClassifier, ExtraTreesRegressor
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression, LogisticRegressionCV, RidgeCV
from sklearn.model_selection import StratifiedKFold

from edubook.models.baselines import LIGHTGBM_SETTINGS
from edubook.models.contestant_steps import RowCap

MOST_ROWS = 50_000  # of a longer table, only the boosted trees read every row
PENALTIES = np.logspace(3, -2, 11)  # that the linear model tries
PENALTY_FOLDS = 3
PATIENCE = 30  # trees


class Members(NamedTuple):
    smooth: Any
    sharp: Any
    linear: Any
    extra: Any


@dataclass(frozen=True)
class Recipe:
    has_classes: bool
    trees: int
    seed: int | None

    def sample(self, rows: Any, target: np.ndarray) -> tuple[Any, np.ndarray]:
        return RowCap(MOST_ROWS, self.has_classes, self.seed).fit_resample(rows, target)

    def fit(
        self,
        rows: np.ndarray,
        target: np.ndarray,
        sharp_trees: int,
        held_out: tuple[np.ndarray, np.ndarray] | None = None,
    ) -> Members:
        """The sharp boosting stops early once it no longer improves on the `held_out` rows."""
        stopping: dict[str, Any] = {}
        if held_out:
            stop = early_stopping(PATIENCE, verbose=False)
            stopping = {"eval_X": held_out[0], "eval_y": held_out[1], "callbacks": [stop]}
        smooth = self._smooth_boosting(*rows.shape).fit(rows, target)
        sharp = self._sharp_boosting(len(rows), sharp_trees).fit(rows, target, **stopping)
        rows, target = self.sample(rows, target)
        # The weakest penalties may not converge, and cross-validation judges them as they stand.
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            linear = self._linear(target).fit(rows, target)
        return Members(smooth, sharp, linear, self._extra_trees(len(rows)).fit(rows, target))

    def _smooth_boosting(self, rows: int, columns: int) -> Any:
        """Random thresholds and short steps suit a noisy signal that changes gradually."""
        return self._boosting(
            rows,
            extra_trees=True,
            n_estimators=self.trees,
            learning_rate=min(0.3, 12 * _growth(rows) / self.trees),
            num_leaves=round(16 * _growth(rows)),
            reg_lambda=min(30, rows / 250),
            colsample_bytree=float(np.clip(15 / columns, 0.3, 0.9)),
            max_bin=63,
        )

    def _sharp_boosting(self, rows: int, trees: int) -> Any:
        """The best thresholds suit a signal with steps in it, such as a pass mark."""
        return self._boosting(
            rows,
            n_estimators=trees,
            learning_rate=0.1,
            num_leaves=round(8 * _growth(rows)),
            reg_lambda=3,
            colsample_bytree=0.7,
            subsample=0.8,
            subsample_freq=1,
        )

    def _boosting(self, rows: int, **settings: Any) -> Any:
        kind = LGBMClassifier if self.has_classes else LGBMRegressor
        booster = kind(min_child_samples=int(np.clip(rows / 100, 3, 30)), random_state=self.seed)
        return booster.set_params(**settings, **LIGHTGBM_SETTINGS)

    def _linear(self, target: np.ndarray) -> Any:
        if not self.has_classes:
            return RidgeCV(PENALTIES)
        if np.unique(target, return_counts=True)[1].min() < PENALTY_FOLDS:
            return LogisticRegression()
        return LogisticRegressionCV(
            Cs=1 / PENALTIES,
            l1_ratios=(0,),
            cv=StratifiedKFold(PENALTY_FOLDS, shuffle=True, random_state=self.seed),
            scoring="neg_log_loss",
            tol=5e-4,
            use_legacy_attributes=False,
        )

    def _extra_trees(self, rows: int) -> Any:
        forest = (
            ExtraTreesClassifier() if self.has_classes else ExtraTreesRegressor(max_features=0.3)
        )
        return forest.set_params(
            n_estimators=max(1, self.trees // 4),
            min_samples_leaf=1 + rows // 1500,
            random_state=self.seed,
        )


def _growth(rows: int) -> float:
    """A long table can afford larger trees and longer steps."""
    return max(1, rows / 20_000) ** 0.4
