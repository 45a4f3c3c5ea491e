"""HybridStackNet: a logistic regression on top of a random forest and an SVM."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple, Self

import numpy as np
import pandas as pd
from imblearn.pipeline import Pipeline, make_pipeline
from sklearn.base import BaseEstimator, ClassifierMixin, clone
from sklearn.feature_selection import SelectFromModel
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import ParameterGrid, cross_val_predict
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC
from sklearn.utils.validation import check_is_fitted, validate_data

from edubook.models.baselines import LabelEncoding
from edubook.models.forest import Forest
from edubook.models.grid_search import (
    Fold,
    Learners,
    NestedSearch,
    Prepared,
    ThinSMOTE,
    best_settings,
)


def preprocessing(top_features: int = 15, trees: int = 100) -> Pipeline:
    """The paper's four steps, in its order."""
    return make_pipeline(
        LabelEncoding(),
        StandardScaler(),
        SelectFromModel(Forest(trees), max_features=top_features, threshold=-np.inf),
        ThinSMOTE(),
    )


def base_learners(trees: int = 100, max_features: Literal["sqrt"] | None = "sqrt") -> Learners:
    """The forest and the SVM, each with the grid of settings that it is tuned over."""
    return {
        "Random forest": (Forest(trees, max_features=max_features), {"max_depth": [None, 5, 10]}),
        "SVM": (SVC(), [{"kernel": ["rbf"], "C": [1, 10]}, {"kernel": ["linear"], "C": [0.1, 1]}]),
    }


def with_own_smote(learners: Learners) -> Learners:
    """Each learner behind a SMOTE of its own, which then runs again in every fit of it."""
    return {
        name: (
            Pipeline([("smote", ThinSMOTE()), ("learner", learner)]),
            [{f"learner__{key}": [each[key]] for key in each} for each in ParameterGrid(grid)],
        )
        for name, (learner, grid) in learners.items()
    }


class Layout(NamedTuple):
    """Which base learners feed the meta-learner, and with what."""

    bases: Sequence[str] = ("Random forest", "SVM")
    on: Literal["probabilities", "labels"] = "probabilities"

    def meta_features(self, probabilities: Mapping[str, np.ndarray]) -> np.ndarray:
        """The vector z: (rows, bases × classes), or (rows, bases) of class numbers."""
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
        """Train the base learners, and then a meta-learner on what they say of unseen rows."""
        validate_data(self, X, y, skip_check_array=True)
        self.search_ = clone(self.search).fit(X, y)  # preprocess, tune and train each learner
        self.classes_ = self.search_.classes_
        folds = self.search_.folds(self.search_.codes_)
        unseen = {name: self.out_of_fold(base, folds) for name, base in self._bases().items()}
        self.stack_ = self.fit_meta_learner(self.layout, unseen, folds)
        self.parts_ = dict(self.search_.parts_)
        for name, layout in (self.variants or {}).items():
            self.parts_[name] = self.fit_meta_learner(layout, unseen, folds)
        return self

    def out_of_fold(self, base: BaseEstimator, folds: list) -> np.ndarray:
        """(rows, classes): each training row's probabilities, from a model that never saw it."""
        rows, codes = self.search_.rows_, self.search_.codes_
        return cross_val_predict(base, rows, codes, cv=folds, method="predict_proba")

    def fit_meta_learner(self, layout: Layout, unseen: Mapping, folds: list) -> Prepared:
        """Tune a logistic regression on z, and put it on top of the base learners."""
        z, codes = layout.meta_features(unseen), self.search_.codes_
        trials = [Fold(z[train], codes[train], z[test], codes[test]) for train, test in folds]
        meta = LogisticRegression(max_iter=1000)
        meta.set_params(**best_settings(meta, {"C": list(self.meta_strengths)}, trials))
        return Prepared(self.search_, Stack(layout, self._bases(), meta.fit(z, codes)))

    def _bases(self) -> dict[str, BaseEstimator]:
        """The tuned learners that some layout stacks."""
        layouts = [self.layout, *(self.variants or {}).values()]
        names = sorted({name for layout in layouts for name in layout.bases})
        return {name: self.search_.parts_[name].learner for name in names}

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
