"""HybridStackNet: a logistic regression on top of a random forest and an SVM."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, ClassifierMixin, clone
from sklearn.linear_model import LogisticRegression
from sklearn.utils.validation import check_is_fitted

from edubook.models.grid_search import Fold, NestedSearch, Prepared, best_settings


class Layout(NamedTuple):
    """Which of the search's learners feed the meta-learner, and with what."""

    bases: Sequence[str] = ("Random forest", "SVM")
    on: Literal["probabilities", "labels"] = "probabilities"

    def meta_features(self, probabilities: Mapping[str, np.ndarray]) -> np.ndarray:
        """(rows, bases × classes), or (rows, bases) of class numbers as in equation 11."""
        outputs = [probabilities[base] for base in self.bases]
        if self.on == "labels":
            return np.column_stack([output.argmax(axis=1) for output in outputs])
        return np.hstack(outputs)


@dataclass
class Stack:
    """Fitted base learners under a fitted meta-learner, for prepared rows and class codes."""

    layout: Layout
    bases: Mapping[str, Any]
    meta: LogisticRegression

    @property
    def classes_(self) -> np.ndarray:
        return self.meta.classes_

    def predict_proba(self, rows: np.ndarray) -> np.ndarray:
        outputs = {name: self.bases[name].predict_proba(rows) for name in self.layout.bases}
        return self.meta.predict_proba(self.layout.meta_features(outputs))

    def predict(self, rows: np.ndarray) -> np.ndarray:
        return self.predict_proba(rows).argmax(axis=1)


class HybridStackNet(ClassifierMixin, BaseEstimator):
    """Tune the learners of `search`, then train a meta-learner on their out-of-fold outputs.

    `variants` names other layouts over the same base learners, which are fitted once for all.
    `parts_` holds the variants and every tuned learner.
    """

    def __init__(
        self,
        search: NestedSearch,
        layout: Layout = Layout(),  # noqa: B008 (immutable)
        meta_strengths: Sequence[float] = (0.1, 1, 10),
        variants: Mapping[str, Layout] | None = None,
    ) -> None:
        self.search = search
        self.layout = layout
        self.meta_strengths = meta_strengths
        self.variants = variants

    def fit(self, X: Any, y: Any) -> Self:
        self.search_ = search = clone(self.search).fit(X, y)
        self.classes_ = search.classes_
        variants = self.variants or {}
        names = {base for layout in (self.layout, *variants.values()) for base in layout.bases}
        bases = {name: search.parts_[name].learner for name in sorted(names)}
        folds = search.folds(search.codes_)
        unseen = {name: self._out_of_fold(base, folds) for name, base in bases.items()}

        def stack(layout: Layout) -> Prepared:
            meta = self._fit_meta(layout.meta_features(unseen), folds)
            return Prepared(search, Stack(layout, bases, meta))

        self.stack_ = stack(self.layout)
        self.parts_ = search.parts_ | {name: stack(layout) for name, layout in variants.items()}
        return self

    def _out_of_fold(self, base: BaseEstimator, folds: list) -> np.ndarray:
        """(rows, classes): each training row's probabilities, from a model that never saw it."""
        rows, codes = self.search_.rows_, self.search_.codes_
        probabilities = np.empty((len(rows), len(self.classes_)))
        for train, test in folds:
            probabilities[test] = (
                clone(base).fit(rows[train], codes[train]).predict_proba(rows[test])
            )
        return probabilities

    def _fit_meta(self, features: np.ndarray, folds: list) -> LogisticRegression:
        codes, meta = self.search_.codes_, LogisticRegression(max_iter=1000)
        trials = [Fold(features[a], codes[a], features[b], codes[b]) for a, b in folds]
        settings = best_settings(meta, {"C": list(self.meta_strengths)}, trials)
        return meta.set_params(**settings).fit(features, codes)

    def importances(self, base: str = "Random forest") -> pd.Series:
        """The forest's Gini importance of each feature that the preprocessing kept."""
        forest = self.parts_[base].learner
        return pd.Series(forest.feature_importances_, self.search_.table_.columns)

    def predict(self, X: Any) -> np.ndarray:
        check_is_fitted(self)
        return self.stack_.predict(X)

    def predict_proba(self, X: Any) -> np.ndarray:
        check_is_fitted(self)
        return self.stack_.predict_proba(X)
