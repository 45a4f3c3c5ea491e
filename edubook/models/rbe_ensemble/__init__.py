"""The weighted ensemble of Gonzales et al. (2025): three classical models and three networks."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.optimize import nnls
from sklearn.base import BaseEstimator, ClassifierMixin, clone
from sklearn.calibration import CalibratedClassifierCV
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.svm import LinearSVC
from sklearn.utils.validation import check_is_fitted, validate_data

from edubook.models.forest import Forest
from edubook.models.networks.estimator import settings
from edubook.models.rbe_ensemble.members import AlexNetClassifier, GRUClassifier
from edubook.models.rbe_ensemble.preparation import Preparation
from edubook.models.rbe_ensemble.selection import CorrelationFilter, RecursiveElimination

Array = NDArray[Any]

CLASSICAL = ("Logistic regression", "SVM", "Random forest")
NETWORKS = ("AlexNet", "GRU", "BiGRU")
MEMBERS = CLASSICAL + NETWORKS
PAPER_WEIGHTS = (0.1511, 0.2151, 0.1179, 0.1912, 0.1329, 0.1818)
CALIBRATION_FOLDS = 3


@settings
class RBEEnsemble(ClassifierMixin, BaseEstimator):
    """A weighted mean of the six `MEMBERS`' probabilities, for a table of standardised numbers.

    `weights` are scaled to sum to one. With `report_parts`, `parts_` offers each member and two
    other weightings for scoring: equal weights, and `learnt_weights_`, which minimise the Brier
    score on the training rows that the networks hold out for early stopping.
    """

    weights: tuple[float, ...] = PAPER_WEIGHTS
    trees: int = 100
    epochs: int = 50
    batch_size: int = 32
    report_parts: bool = False
    stack_size: int = 25
    device: str = "cpu"
    random_state: int | None = None

    def members(self, seed: int | None = None) -> dict[str, Any]:
        """The six models, unfitted. Sharing a seed, the networks hold out the same rows."""
        svm = LinearSVC(loss="hinge", tol=0.01, max_iter=100_000, random_state=seed)
        shared: dict[str, Any] = {
            "epochs": self.epochs,
            "batch_size": self.batch_size,
            "device": self.device,
            "random_state": seed,
        }
        models = (
            LogisticRegression(solver="newton-cholesky"),
            CalibratedClassifierCV(svm, cv=CALIBRATION_FOLDS, ensemble=False),  # Platt scaling
            Forest(self.trees, random_state=seed),
            AlexNetClassifier(**shared),
            GRUClassifier(**shared),
            GRUClassifier(bidirectional=True, **shared),
        )
        return dict(zip(MEMBERS, models, strict=True))

    def fit(self, X: ArrayLike, y: ArrayLike, groups: ArrayLike | None = None) -> Self:
        self.fit_stack([self], [X], [y], [groups])
        return self

    @classmethod
    def fit_stack(
        cls,
        estimators: Sequence[Self],
        datas: Sequence[ArrayLike],
        targets: Sequence[ArrayLike],
        groups: Sequence[ArrayLike | None],
    ) -> None:
        """Fit clones on their own rows, with each kind of network trained as one stack."""
        runs = zip(estimators, datas, targets, strict=True)
        datas, targets = zip(*(own._fit_classical(X, y) for own, X, y in runs), strict=True)
        for name in NETWORKS:
            networks = [own.members_[name] for own in estimators]
            networks[0].fit_stack(networks, datas, targets, groups)
        for own, data, target in zip(estimators, datas, targets, strict=True):
            if own.report_parts:
                own._learn_weights(np.asarray(data), np.asarray(target))

    def _fit_classical(self, X: ArrayLike, y: ArrayLike) -> tuple[Array, Array]:
        weights = np.asarray(self.weights, dtype=float)
        if weights.shape != (6,) or not (weights.min() >= 0 and 0 < weights.sum() < np.inf):
            raise ValueError(f"weights must be six numbers, none below 0, not {self.weights}.")
        data, target = validate_data(self, X, y, ensure_min_samples=2)
        self.classes_ = np.unique(target)
        self.members_ = self.members(int(np.random.default_rng(self.random_state).integers(2**31)))
        for name in CLASSICAL:
            self.members_[name].fit(data, target)
        return data, target

    def _learn_weights(self, data: Array, target: Array) -> None:
        """The classical members saw the held-out rows, so copies that didn't stand in for them."""
        held_out = np.isin(np.arange(len(data)), self.members_["GRU"].validation_rows_)
        rest = data[~held_out], target[~held_out]
        voters = [
            clone(member).fit(*rest) if name in CLASSICAL else member
            for name, member in self.members_.items()
        ]
        votes = np.array([voter.predict_proba(data[held_out]) for voter in voters])
        self.learnt_weights_ = least_squares_weights(votes, target[held_out, None] == self.classes_)

    def votes(self, X: ArrayLike) -> Array:
        """Each member's probabilities: (members, rows, classes)."""
        check_is_fitted(self)
        data = validate_data(self, X, reset=False)
        return np.array([member.predict_proba(data) for member in self.members_.values()])

    def predict_proba(self, X: ArrayLike) -> Array:
        return np.average(self.votes(X), axis=0, weights=self.weights)

    def predict(self, X: ArrayLike) -> Array:
        most_likely = self.predict_proba(X).argmax(axis=1)
        return self.classes_[most_likely]

    @property
    def parts_(self) -> dict[str, "_Weighting"]:
        if not self.report_parts:
            return {}
        weightings = dict(zip(MEMBERS, np.eye(len(MEMBERS)), strict=True))
        weightings["Equal weights"] = np.ones(len(MEMBERS))
        weightings["Learnt weights"] = self.learnt_weights_
        votes = partial(_votes_once, self, [])
        return {name: _Weighting(votes, own, self.classes_) for name, own in weightings.items()}


def rbe_pipeline(**ensemble_settings: Any) -> Pipeline:
    """The paper's whole method, for a table of numbers and categories with gaps."""
    selection = CorrelationFilter(), RecursiveElimination()
    return make_pipeline(Preparation(), *selection, RBEEnsemble(**ensemble_settings))


def choices(fitted: Pipeline, test: object = None) -> dict[str, Any]:
    """What a fitted `rbe_pipeline(report_parts=True)` chose. Rankings put the best column first."""
    preparation, correlation, elimination, ensemble = fitted.named_steps.values()
    names = preparation.get_feature_names_out()
    filtered = names[correlation.support_]
    return {
        "by correlation": names[np.argsort(-correlation.strength_)].tolist(),
        "by elimination": filtered[elimination.order_].tolist(),
        "kept": filtered[elimination.support_].tolist(),
        "weights": ensemble.learnt_weights_,
        "epochs": [len(ensemble.members_[name].history_) for name in NETWORKS],
    }


def least_squares_weights(votes: Array, truth: Array) -> Array:
    """The weights, none negative and summing to one, whose mean of `votes` is nearest `truth`."""
    errors = (votes - truth).reshape(len(votes), -1).T
    # The error scales with the weights, so asking only that their sum be near one gives the
    # constrained optimum times a constant.
    system = np.vstack([errors, np.ones(len(votes))])
    weights, _ = nnls(system, np.append(np.zeros(len(errors)), 1))
    return weights / weights.sum()


@dataclass
class _Weighting:
    votes: Callable[[ArrayLike], Array]
    weights: Array
    classes_: Array

    def predict_proba(self, X: ArrayLike) -> Array:
        return np.average(self.votes(X), axis=0, weights=self.weights)

    def predict(self, X: ArrayLike) -> Array:
        return self.classes_[self.predict_proba(X).argmax(axis=1)]


def _votes_once(ensemble: RBEEnsemble, last: list[Array], X: ArrayLike) -> Array:
    """The parts are all asked about the same rows, so the members need answer only once."""
    if not last or not np.array_equal(last[0], X):
        last[:] = np.array(X), ensemble.votes(X)
    return last[1]
