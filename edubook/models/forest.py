"""scikit-learn's random forest without its per-tree bookkeeping.

On a few hundred rows, most of `RandomForestClassifier.fit` is spent cloning and validating its
trees. This class calls the same compiled tree builder with the same random draws, so it grows
the very same trees, as the tests check. The builder is private, hence scikit-learn's pin.
"""

from typing import Literal, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.tree._criterion import Gini
from sklearn.tree._splitter import BestSplitter
from sklearn.tree._tree import DepthFirstTreeBuilder, Tree
from sklearn.utils.validation import check_is_fitted, check_random_state, validate_data

_UNLIMITED = np.iinfo(np.int32).max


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
        if self.max_features not in ("sqrt", None):
            raise ValueError(f"max_features must be 'sqrt' or None, not {self.max_features!r}")
        if self.n_estimators < 1:
            raise ValueError(f"n_estimators must be at least 1, not {self.n_estimators!r}")
        data, target = validate_data(self, X, y, dtype=np.float32, order="F")
        self.classes_, codes = np.unique(target, return_inverse=True)
        column = codes.astype(np.float64)[:, None]
        seeds = check_random_state(self.random_state).randint(_UNLIMITED, size=self.n_estimators)
        # Reseeding one generator is much cheaper than making one a tree.
        generator = np.random.RandomState(0)
        self.trees_ = [self._grow(data, column, generator, seed) for seed in seeds]
        return self

    def _grow(
        self, data: np.ndarray, codes: np.ndarray, generator: np.random.RandomState, seed: int
    ) -> Tree:
        rows, features = data.shape
        generator.seed(seed)
        draws = np.bincount(generator.randint(0, rows, rows), minlength=rows).astype(np.float64)
        generator.seed(seed)
        classes = np.array([len(self.classes_)], dtype=np.intp)
        tried = int(np.sqrt(features)) if self.max_features else features
        splitter = BestSplitter(Gini(1, classes), tried, 1, 0.0, generator, None)
        tree = Tree(features, classes, 1)
        builder = DepthFirstTreeBuilder(splitter, 2, 1, 0.0, self.max_depth or _UNLIMITED, 0.0)
        builder.build(tree, data, codes, draws, None)
        return tree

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
