"""A random forest with the very trees of scikit-learn's, grown faster on small tables."""

from numbers import Integral
from typing import Literal, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, check_random_state, validate_data

from edubook.models.kernels.trees import LARGEST, grow_trees


class Forest(ClassifierMixin, BaseEstimator):
    """A Gini random forest. Each split tries `"sqrt"` of the features, or all (`None`)."""

    def __init__(
        self,
        n_estimators: int = 100,
        max_depth: int | None = None,
        max_features: Literal["sqrt"] | None = "sqrt",
        random_state: int | None = None,
    ) -> None:
        self.n_estimators = n_estimators
        self.max_depth = max_depth
        self.max_features = max_features
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        self._check_settings()
        data, target = validate_data(self, X, y, dtype=np.float32, order="F")
        check_classification_targets(target)
        self.classes_, codes = np.unique(target, return_inverse=True)
        seeds = check_random_state(self.random_state).randint(LARGEST, size=self.n_estimators)
        tried = int(np.sqrt(data.shape[1])) if self.max_features else data.shape[1]
        self.trees_ = list(grow_trees(data, codes, seeds, tried, self.max_depth))
        return self

    def _check_settings(self) -> None:
        if self.max_features not in ("sqrt", None):
            raise ValueError(f"max_features must be 'sqrt' or None, not {self.max_features!r}.")
        depth = 1 if self.max_depth is None else self.max_depth
        for name, count in {"n_estimators": self.n_estimators, "max_depth": depth}.items():
            if not isinstance(count, Integral) or count < 1:
                raise ValueError(f"{name} must be a whole number of at least 1, not {count!r}.")

    def predict_proba(self, X: ArrayLike) -> np.ndarray:
        check_is_fitted(self)
        data = validate_data(self, X, dtype=np.float32, reset=False)
        return np.divide(sum(tree.predict(data) for tree in self.trees_), len(self.trees_))

    def predict(self, X: ArrayLike) -> np.ndarray:
        winners = self.predict_proba(X).argmax(axis=1)
        return self.classes_[winners]

    @property
    def feature_importances_(self) -> np.ndarray:
        """Each feature's share of the fall in Gini impurity, averaged over the trees."""
        check_is_fitted(self)
        total = np.sum([tree.compute_feature_importances() for tree in self.trees_], axis=0)
        return total / (total.sum() or 1.0)
