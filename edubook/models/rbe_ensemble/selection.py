"""The RBE paper's two-stage feature selection: a correlation filter, then recursive elimination."""

from collections.abc import Iterator
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import expit
from sklearn.base import BaseEstimator
from sklearn.feature_selection import SelectorMixin
from sklearn.model_selection import StratifiedKFold
from sklearn.utils import Tags
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

Array = NDArray[Any]


class _SupervisedSelector(SelectorMixin, BaseEstimator):
    support_: Array

    def _validated(self, X: ArrayLike, y: ArrayLike) -> tuple[Array, Array]:
        """The data, and each row's class as an index."""
        data, target = validate_data(self, X, y, dtype=np.float64, ensure_min_samples=2)
        check_classification_targets(target)
        classes, labels = np.unique(target, return_inverse=True)
        if len(classes) < 2:
            raise ValueError(f"Selection needs two classes, and got only one class: {classes[0]}.")
        return data, labels

    def _get_support_mask(self) -> Array:
        check_is_fitted(self)
        return self.support_

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.target_tags.required = True
        return tags


class CorrelationFilter(_SupervisedSelector):
    """Drop columns that barely correlate with the target, or that repeat a stronger column.

    A column goes if its |r| with the target is below `weak`, or its |r| with a kept column is
    above `redundant`. The strongest column always stays. `strength_` holds each |r| with the
    target (with several classes, the largest over the classes).
    """

    def __init__(self, weak: float = 0.1, redundant: float = 0.85) -> None:
        self.weak = weak
        self.redundant = redundant

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        data, labels = self._validated(X, y)
        columns = _unit_columns(data)
        self.strength_ = np.abs(columns.T @ _unit_columns(_indicators(labels))).max(axis=1)
        repeats = np.abs(columns.T @ columns) > self.redundant
        strongest, *others = np.argsort(-self.strength_, kind="stable")
        kept = [strongest]
        for column in others:
            if self.strength_[column] >= self.weak and not repeats[column, kept].any():
                kept.append(column)
        self.support_ = np.isin(np.arange(data.shape[1]), kept)
        return self


class RecursiveElimination(_SupervisedSelector):
    """`RFECV(LogisticRegression(), scoring="accuracy")`, without a fresh solver at every step.

    Dropping the smallest coefficient barely moves the others, so Newton's method, started from
    them, converges in two or three steps. Several classes are fitted one against the rest.
    `accuracy_[k - 1]` is the cross-validated accuracy with k columns, and `order_` lists the
    columns from the last one standing to the first one dropped. `keep` fixes how many stay.
    """

    def __init__(
        self, folds: int = 5, random_state: int | None = None, keep: int | None = None
    ) -> None:
        self.folds = folds
        self.keep = keep
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        data, labels = self._validated(X, y)
        truth = _indicators(labels)
        folds = StratifiedKFold(self.folds, shuffle=True, random_state=self.random_state)
        curves = [
            [_accuracy(data[test][:, kept], labels[test], weights) for kept, weights in path]
            for train, test in folds.split(data, labels)
            for path in [_eliminations(data[train], truth[train])]
        ]
        self.accuracy_ = np.mean(curves, axis=0)[::-1]
        survived = np.concatenate([kept for kept, _ in _eliminations(data, truth)])
        self.order_ = np.argsort(-np.bincount(survived))
        count = self.keep or self.accuracy_.argmax() + 1  # ties go to the fewest columns
        self.support_ = np.isin(np.arange(data.shape[1]), self.order_[:count])
        return self


def _indicators(labels: Array) -> Array:
    """(rows, 1) for two classes, otherwise (rows, classes)."""
    one_hot = np.eye(labels.max() + 1)[labels]
    return one_hot[:, 1:] if one_hot.shape[1] == 2 else one_hot


def _unit_columns(data: Array) -> Array:
    """Centred columns of length one, whose dot products are correlations. Constants become 0."""
    centred = data - data.mean(axis=0)
    varies = np.ptp(data, axis=0) > 0
    return centred / np.where(varies, np.linalg.norm(centred, axis=0), np.inf)


def _eliminations(data: Array, truth: Array) -> Iterator[tuple[Array, Array]]:
    """The kept columns and their (classes, kept + 1) weights, from all columns down to one."""
    design = np.vstack([data.T, np.ones(len(data))])
    kept = np.arange(data.shape[1])
    weights = np.zeros((truth.shape[1], len(design)))
    while len(kept):
        weights = np.array([_newton(design, *pair) for pair in zip(truth.T, weights, strict=True)])
        yield kept, weights
        stays = np.arange(len(design)) != (weights[:, :-1] ** 2).sum(axis=0).argmin()
        design, weights, kept = design[stays], weights[:, stays], kept[stays[:-1]]


def _newton(design: Array, truth: Array, weights: Array) -> Array:
    """Logistic regression with C = 1 on a (columns + 1, rows) design, the intercept last."""
    penalty = np.eye(len(design))
    penalty[-1, -1] = 1e-10  # the intercept is free, but the system must stay solvable
    for _ in range(100):
        chance = expit(weights @ design)
        gradient = design @ (chance - truth) + penalty @ weights
        curvature = (design * (chance * (1 - chance))) @ design.T + penalty
        step = np.linalg.solve(curvature, gradient)
        distance = np.sqrt(abs(step @ gradient))
        # A full step can overshoot while the optimum is far, so it is shortened there.
        weights = weights - step / max(1, np.abs(step @ design).max() / 8)
        if distance < 1e-2:  # convergence is quadratic: the error left is about its square
            break
    return weights


def _accuracy(data: Array, labels: Array, weights: Array) -> float:
    scores = data @ weights[:, :-1].T + weights[:, -1]
    predicted = scores[:, 0] > 0 if len(weights) == 1 else scores.argmax(axis=1)
    return float((predicted == labels).mean())
