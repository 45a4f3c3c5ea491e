"""The book's own model for any table: a weighted mean of three plain learners."""

import warnings
from collections.abc import Sequence
from typing import Any, Self

import numpy as np
import pandas as pd
from lightgbm import LGBMClassifier, LGBMRegressor
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin, is_classifier
from sklearn.ensemble import ExtraTreesClassifier, ExtraTreesRegressor
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression, LogisticRegressionCV, RidgeCV
from sklearn.model_selection import StratifiedKFold
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer
from sklearn.utils import Tags, assert_all_finite, check_array, check_consistent_length
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, column_or_1d, validate_data

from edubook.models.baselines import LIGHTGBM_SETTINGS
from edubook.models.contestant_steps import RowCap
from edubook.models.scaling import scaled_table

MEMBERS = ("Blend's boosted trees", "Blend's linear model", "Blend's extra trees")
MOST_ROWS = 50_000  # of a longer table, only the boosted trees read every row
PENALTIES = np.logspace(3, -2, 11)  # that the linear model tries
FOLDS = 3


class _Blend(BaseEstimator):
    def __init__(
        self,
        weights: Sequence[float] = (2, 2, 1),
        trees: int = 400,
        score_members: bool = False,
        random_state: int | None = None,
    ) -> None:
        self.weights = weights
        self.trees = trees
        self.score_members = score_members
        self.random_state = random_state

    def fit(self, X: Any, y: ArrayLike) -> Self:
        self._check_settings()
        table, target = self._checked(X, y)
        cap = RowCap(MOST_ROWS, is_classifier(self), self.random_state)
        sample, _ = cap.fit_resample(table, target)
        self.scaling_ = make_pipeline(FunctionTransformer(_as_table), scaled_table()).fit(sample)
        self.members_ = self._fit_members(self.scaling_.transform(X), target, cap.sample_indices_)
        pipelines = [make_pipeline(self.scaling_, member) for member in self.members_]
        self.parts_ = dict(zip(MEMBERS, pipelines, strict=True)) if self.score_members else {}
        return self

    def _check_settings(self) -> None:
        weights = np.asarray(self.weights, dtype=float)
        if weights.shape != (3,) or not (weights.min() >= 0 and 0 < weights.sum() < np.inf):
            raise ValueError(f"weights must be three numbers, none below 0, not {self.weights}.")
        if self.trees < 1:
            raise ValueError(f"trees must be at least 1, not {self.trees}.")

    def _checked(self, X: Any, y: ArrayLike) -> tuple[pd.DataFrame, np.ndarray]:
        table = _as_table(X)
        validate_data(self, X, y, skip_check_array=True)
        target = column_or_1d(y, warn=True)
        assert_all_finite(target, input_name="y")
        check_consistent_length(table, target)
        return table, target

    def _fit_members(self, rows: np.ndarray, target: np.ndarray, sample: np.ndarray) -> list[Any]:
        boosted, linear, extra = self._members(target[sample])
        boosted.set_params(**self._boosting(*rows.shape), **LIGHTGBM_SETTINGS).fit(rows, target)
        # The weakest penalties may not converge, and cross-validation judges them as they stand.
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            linear.fit(rows[sample], target[sample])
        extra.set_params(**self._extra_trees(len(sample))).fit(rows[sample], target[sample])
        return [boosted, linear, extra]

    def _members(self, target: np.ndarray) -> tuple[Any, Any, Any]:
        raise NotImplementedError

    def _boosting(self, rows: int, columns: int) -> dict[str, Any]:
        """Small trees with random thresholds suit a smooth signal. They grow with the table."""
        growth = max(1, rows / 20_000) ** 0.4
        return {
            "n_estimators": self.trees,
            "learning_rate": min(0.3, 12 * growth / self.trees),
            "num_leaves": round(16 * growth),
            "min_child_samples": int(np.clip(rows / 100, 3, 30)),
            "reg_lambda": min(30, rows / 250),
            "colsample_bytree": float(np.clip(15 / columns, 0.3, 0.9)),
            "max_bin": 63,
            "extra_trees": True,
            "random_state": self.random_state,
        }

    def _extra_trees(self, rows: int) -> dict[str, Any]:
        return {
            "n_estimators": max(1, self.trees // 4),
            "min_samples_leaf": 1 + rows // 1500,
            "random_state": self.random_state,
        }

    def _mean(self, method: str, X: Any) -> np.ndarray:
        check_is_fitted(self)
        table = _as_table(X)
        validate_data(self, X, skip_check_array=True, reset=False)
        rows = self.scaling_.transform(table)
        answers = [getattr(member, method)(rows) for member in self.members_]
        return np.average(answers, axis=0, weights=self.weights)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags


class BlendClassifier(ClassifierMixin, _Blend):
    """Boosted trees, a cross-validated logistic regression and extra trees, averaged.

    It takes any DataFrame of numbers, text and gaps, and two classes or more. `weights` are those
    of the three members, in that order. `trees` counts the boosted trees: with fewer, each takes a
    longer step. With `score_members`, an experiment also scores each member by itself.
    """

    @property
    def classes_(self) -> np.ndarray:
        return self.members_[0].classes_

    def _members(self, target: np.ndarray) -> tuple[Any, Any, Any]:
        check_classification_targets(target)
        sizes = np.unique(target, return_counts=True)[1]
        if len(sizes) < 2:
            raise ValueError("The target has only one class, so there is nothing to learn.")
        linear = self._tuned_logistic() if sizes.min() >= FOLDS else LogisticRegression()
        return LGBMClassifier(), linear, ExtraTreesClassifier()

    def _tuned_logistic(self) -> LogisticRegressionCV:
        return LogisticRegressionCV(
            Cs=1 / PENALTIES,
            l1_ratios=(0,),
            cv=StratifiedKFold(FOLDS, shuffle=True, random_state=self.random_state),
            scoring="neg_log_loss",
            tol=5e-4,
            use_legacy_attributes=False,
        )

    def predict_proba(self, X: Any) -> np.ndarray:
        return self._mean("predict_proba", X)

    def predict(self, X: Any) -> np.ndarray:
        most_likely = self.predict_proba(X).argmax(axis=1)
        return self.classes_[most_likely]


class BlendRegressor(RegressorMixin, _Blend):
    """`BlendClassifier` for a number, with a ridge regression as its linear member."""

    def _members(self, target: np.ndarray) -> tuple[Any, Any, Any]:
        return LGBMRegressor(), RidgeCV(PENALTIES), ExtraTreesRegressor(max_features=0.3)

    def predict(self, X: Any) -> np.ndarray:
        return self._mean("predict", X)


def _as_table(X: Any) -> pd.DataFrame:
    """With its columns named by their places, since scikit-learn takes a number for a place."""
    is_table = isinstance(X, pd.DataFrame)
    table = X if is_table else pd.DataFrame(check_array(X, ensure_all_finite="allow-nan"))
    return table.set_axis(range(table.shape[1]), axis=1)
