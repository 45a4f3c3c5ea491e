"""Grid search for several learners that share their preprocessing."""

import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import numpy as np
import pandas as pd
from imblearn.over_sampling import SMOTE
from sklearn import config_context
from sklearn.base import BaseEstimator, clone
from sklearn.calibration import CalibratedClassifierCV
from sklearn.exceptions import ConvergenceWarning
from sklearn.model_selection import ParameterGrid, StratifiedKFold
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_array, check_consistent_length, column_or_1d

Grid = Mapping[str, Sequence] | Sequence[Mapping[str, Sequence]]
Learners = dict[str, tuple[BaseEstimator, Grid]]


class Fold(NamedTuple):
    train: np.ndarray
    train_codes: np.ndarray
    test: np.ndarray
    test_codes: np.ndarray


class ThinSMOTE(SMOTE):
    """SMOTE that takes fewer neighbours when the rarest class is too small for `k_neighbors`."""

    def fit_resample(self, X: Any, y: Any, **params: Any) -> tuple[Any, Any]:
        neighbours = min(self.k_neighbors, np.unique(y, return_counts=True)[1].min() - 1)
        if neighbours < 1:
            raise ValueError("SMOTE needs at least 2 training rows of every class")
        return SMOTE(**self.get_params() | {"k_neighbors": neighbours}).fit_resample(X, y)


@dataclass
class Prepared:
    """A classifier of prepared rows and class codes, dressed to take raw rows and give labels."""

    search: "NestedSearch"
    learner: Any

    @property
    def classes_(self) -> np.ndarray:
        return self.search.classes_

    def predict(self, X: Any) -> np.ndarray:
        return self.classes_[self.learner.predict(self.search.prepare(X))]

    def predict_proba(self, X: Any) -> np.ndarray:
        return self.learner.predict_proba(self.search.prepare(X))


class NestedSearch(BaseEstimator):
    """Tune each learner on weighted F1, by stratified cross-validation of the training rows.

    Each learner gets what `GridSearchCV(make_pipeline(preprocessing, learner))` would give it, but
    the preprocessing is fitted once a fold instead of once for every fold, learner and setting.

    `learners` maps a name to `(estimator, grid)`. After fitting, `parts_` holds the tuned
    learners, and `rows_` and `codes_` the prepared rows that they were trained on.
    """

    def __init__(
        self,
        preprocessing: Any,
        learners: Mapping[str, tuple[BaseEstimator, Grid]],
        cv: int = 5,
        random_state: int | None = None,
    ) -> None:
        self.preprocessing = preprocessing
        self.learners = learners
        self.cv = cv
        self.random_state = random_state

    def fit(self, X: Any, y: Any) -> Self:
        target = column_or_1d(y, warn=True)
        check_consistent_length(X, target)
        check_classification_targets(target)
        self.classes_, codes = np.unique(target, return_inverse=True)
        data = _as_table(X)
        self.settings_ = self._tune(data, codes)
        self.steps_, self.rows_, self.codes_ = self._fit_preprocessing(data, codes)
        self.parts_ = {name: Prepared(self, self._train(name)) for name in self.learners}
        return self

    def _tune(self, data: pd.DataFrame, codes: np.ndarray) -> dict[str, dict[str, Any]]:
        has_choices = any(len(ParameterGrid(grid)) > 1 for _, grid in self.learners.values())
        folds = [self._fold(data, codes, *rows) for rows in self.folds(codes) if has_choices]
        return {
            name: best_settings(self.seeded(learner), grid, folds)
            for name, (learner, grid) in self.learners.items()
        }

    def _train(self, name: str) -> BaseEstimator:
        learner = self.seeded(self.learners[name][0]).set_params(**self.settings_[name])
        if not hasattr(learner, "predict_proba"):
            learner = self._with_probabilities(learner)
        # A learner's cap on iterations is one of its settings, not a fault of ours.
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            return learner.fit(self.rows_, self.codes_)

    def _with_probabilities(self, svm: BaseEstimator) -> BaseEstimator:
        """Platt's sigmoid on the margins, by folds that a stack's own folds can still fill."""
        rarest = min(np.bincount(self.codes_[train]).min() for train, _ in self.folds(self.codes_))
        return CalibratedClassifierCV(svm, cv=int(np.clip(rarest, 2, 5)), ensemble=False)

    def folds(self, codes: np.ndarray) -> list[tuple[np.ndarray, np.ndarray]]:
        """Stratified folds, never more than the rarest class has rows."""
        count = max(2, min(self.cv, np.bincount(codes).min()))
        splitter = StratifiedKFold(count, shuffle=True, random_state=self.random_state)
        return list(splitter.split(codes, codes))

    def seeded(self, estimator: BaseEstimator) -> BaseEstimator:
        names = [name for name in estimator.get_params() if name.endswith("random_state")]
        return clone(estimator).set_params(**dict.fromkeys(names, self.random_state))

    def prepare(self, X: Any) -> np.ndarray:
        return _transform(self.steps_, _as_table(X))

    @property
    def table_(self) -> pd.DataFrame:
        """The prepared training rows, under the names of their columns."""
        names = None
        for step in self.steps_:
            names = step.get_feature_names_out(names)
        return pd.DataFrame(self.rows_, columns=names)

    def _fold(
        self, data: pd.DataFrame, codes: np.ndarray, train: np.ndarray, test: np.ndarray
    ) -> Fold:
        steps, rows, row_codes = self._fit_preprocessing(data.iloc[train], codes[train])
        return Fold(rows, row_codes, _transform(steps, data.iloc[test]), codes[test])

    def _fit_preprocessing(self, rows: Any, codes: np.ndarray) -> tuple[list, np.ndarray, Any]:
        """The fitted transformers, and the training rows after them and any sampler."""
        transformers = []
        for _, step in self.seeded(self.preprocessing).steps:
            if hasattr(step, "fit_resample"):
                rows, codes = step.fit_resample(rows, codes)
            else:
                rows = step.fit_transform(rows, codes)
                transformers.append(step)
        return transformers, np.asarray(rows), codes


def _as_table(X: Any) -> pd.DataFrame:
    if isinstance(X, pd.DataFrame):
        return X
    return pd.DataFrame(check_array(X, dtype=None, ensure_all_finite=False))


def _transform(steps: list, rows: Any) -> np.ndarray:
    for step in steps:
        rows = step.transform(rows)
    return np.asarray(rows)


def best_settings(learner: BaseEstimator, grid: Grid, folds: list[Fold]) -> dict[str, Any]:
    """The first setting with the highest mean weighted F1, as `GridSearchCV` picks it."""
    candidates = list(ParameterGrid(grid))
    if len(candidates) == 1:
        return candidates[0]
    best, best_total = candidates[0], -np.inf
    for settings in candidates:
        total, model = 0.0, clone(learner).set_params(**settings)
        for done, fold in enumerate(folds):
            if total + len(folds) - done <= best_total:  # perfect scores could no longer win
                break
            with config_context(skip_parameter_validation=done > 0):
                predicted = model.fit(fold.train, fold.train_codes).predict(fold.test)
            total += _weighted_f1(fold.test_codes, predicted)
        else:
            if total > best_total:
                best, best_total = settings, total
    return best


def _weighted_f1(truth: np.ndarray, predicted: np.ndarray) -> float:
    """scikit-learn's `f1_score` takes longer to check its input than a tree takes to fit."""
    count = max(truth.max(), predicted.max()) + 1
    true, said, hits = (
        np.bincount(codes, minlength=count)
        for codes in (truth, predicted, truth[truth == predicted])
    )
    return float(np.average(2 * hits / np.maximum(true + said, 1), weights=true))
