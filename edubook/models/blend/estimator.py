"""The blend as a scikit-learn classifier and regressor."""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin, is_classifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer
from sklearn.utils import Tags, assert_all_finite, check_array, check_consistent_length
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, column_or_1d, validate_data

from edubook.models.blend.members import Members, Recipe
from edubook.models.blend.trials import answers_of, learn_from_trials
from edubook.models.scaling import scaled_table

MEMBERS = Members(
    smooth="Blend's smooth boosting",
    sharp="Blend's sharp boosting",
    linear="Blend's linear model",
    extra="Blend's extra trees",
)


class _Blend(BaseEstimator):
    def __init__(
        self,
        weights: Sequence[float] | None = None,
        trees: int = 400,
        score_members: bool = False,
        random_state: int | None = None,
    ) -> None:
        self.weights = weights
        self.trees = trees
        self.score_members = score_members
        self.random_state = random_state

    def fit(self, X: Any, y: ArrayLike, groups: ArrayLike | None = None) -> Self:
        self._check_settings()
        table, target = self._checked(X, y, groups)
        recipe = Recipe(is_classifier(self), self.trees, self.random_state)
        sample, _ = recipe.sample(table, target)
        self.scaling_ = make_pipeline(FunctionTransformer(_as_table), scaled_table()).fit(sample)
        rows = self.scaling_.transform(X)
        lesson = learn_from_trials(recipe, rows, self._coded(target), groups)
        self.members_ = recipe.fit(rows, target, lesson.sharp_trees)
        weights = lesson.weights if self.weights is None else np.asarray(self.weights)
        self.weights_ = weights / weights.sum()
        pipelines = [make_pipeline(self.scaling_, member) for member in self.members_]
        self.parts_ = dict(zip(MEMBERS, pipelines, strict=True)) if self.score_members else {}
        return self

    def _check_settings(self) -> None:
        if self.weights is not None:
            weights = np.asarray(self.weights, dtype=float)
            if weights.shape != (4,) or not (weights.min() >= 0 and 0 < weights.sum() < np.inf):
                raise ValueError(f"weights must be four numbers, none below 0, not {self.weights}.")
        if self.trees < 1:
            raise ValueError(f"trees must be at least 1, not {self.trees}.")

    def _checked(
        self, X: Any, y: ArrayLike, groups: ArrayLike | None
    ) -> tuple[pd.DataFrame, np.ndarray]:
        table = _as_table(X)
        validate_data(self, X, y, skip_check_array=True)
        target = column_or_1d(y, warn=True)
        assert_all_finite(target, input_name="y")
        check_consistent_length(table, target, groups)
        return table, target

    def _coded(self, target: np.ndarray) -> np.ndarray:
        return target.astype(float)

    def _mean(self, X: Any) -> np.ndarray:
        check_is_fitted(self)
        table = _as_table(X)
        validate_data(self, X, skip_check_array=True, reset=False)
        answers = answers_of(self.members_, self.scaling_.transform(table), is_classifier(self))
        return np.average(answers, axis=0, weights=self.weights_)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags


class BlendClassifier(ClassifierMixin, _Blend):
    """Smooth and sharp boosted trees, a logistic regression and extra trees, averaged.

    It takes any DataFrame of numbers, text and gaps, and two classes or more. The members'
    `weights_` are learnt on inner folds, which keep each of `fit`'s `groups` whole, unless
    `weights` gives four in that order. `trees` counts the smooth trees: with fewer, each takes a
    longer step. With `score_members`, an experiment also scores each member by itself.
    """

    @property
    def classes_(self) -> np.ndarray:
        return self.members_.smooth.classes_

    def _coded(self, target: np.ndarray) -> np.ndarray:
        check_classification_targets(target)
        classes, codes = np.unique(target, return_inverse=True)
        if len(classes) < 2:
            raise ValueError("The target has only one class, so there is nothing to learn.")
        return codes

    def predict_proba(self, X: Any) -> np.ndarray:
        return self._mean(X)

    def predict(self, X: Any) -> np.ndarray:
        most_likely = self.predict_proba(X).argmax(axis=1)
        return self.classes_[most_likely]


class BlendRegressor(RegressorMixin, _Blend):
    """`BlendClassifier` for a number, with a ridge regression as its linear member."""

    def predict(self, X: Any) -> np.ndarray:
        return self._mean(X)


def _as_table(X: Any) -> pd.DataFrame:
    """With its columns named by their places, since scikit-learn takes a number for a place."""
    is_table = isinstance(X, pd.DataFrame)
    table = X if is_table else pd.DataFrame(check_array(X, ensure_all_finite="allow-nan"))
    return table.set_axis(range(table.shape[1]), axis=1)
