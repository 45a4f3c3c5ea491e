"""The weighted ensemble of Gonzales et al. (2025): three classical models and three networks."""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin, clone
from sklearn.calibration import CalibratedClassifierCV
from sklearn.linear_model import LogisticRegression
from sklearn.svm import LinearSVC
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from edubook.models.forest import Forest
from edubook.models.networks.estimator import settings
from edubook.models.rbe_ensemble.members import AlexNetClassifier, GRUClassifier
from edubook.models.rbe_ensemble.weighting import RememberedVotes, Weighting, least_squares_weights

Array = NDArray[Any]

CLASSICAL = ("Logistic regression", "SVM", "Random forest")
NETWORKS = ("AlexNet", "GRU", "BiGRU")
MEMBERS = CLASSICAL + NETWORKS
PAPER_WEIGHTS = (0.1511, 0.2151, 0.1179, 0.1912, 0.1329, 0.1818)
CALIBRATION_FOLDS = 3


@settings
class RBEEnsemble(ClassifierMixin, BaseEstimator):
    """A weighted mean of the six `MEMBERS`' probabilities, for a table of standardised numbers.

    `width` is AlexNet's number of filters, and the size of the GRUs' state.

    `weights` are scaled to sum to one. With `report_parts`, `parts_` offers each member and two
    other weightings for scoring: equal weights, and `learnt_weights_`, which minimise the Brier
    score on the training rows that the networks hold out for early stopping.
    """

    weights: tuple[float, ...] = PAPER_WEIGHTS
    trees: int = 100
    width: int = 16
    epochs: int = 50
    batch_size: int = 32
    report_parts: bool = False
    stack_size: int = 50
    fast: bool = True
    device: str = "cpu"
    random_state: int | None = None

    def members(self, seed: int | None = None) -> dict[str, Any]:
        """The six models, unfitted. Sharing a seed, the networks hold out the same rows."""
        svm = LinearSVC(loss="hinge", tol=0.01, max_iter=100_000, random_state=seed)
        shared = self._network_settings(seed)
        return {
            "Logistic regression": LogisticRegression(solver="newton-cholesky"),
            "SVM": CalibratedClassifierCV(svm, cv=CALIBRATION_FOLDS, ensemble=False),  # Platt's way
            "Random forest": Forest(self.trees, random_state=seed),
            "AlexNet": AlexNetClassifier(**shared),
            "GRU": GRUClassifier(**shared),
            "BiGRU": GRUClassifier(bidirectional=True, **shared),
        }

    def _network_settings(self, seed: int | None) -> dict[str, Any]:
        names = "width", "epochs", "batch_size", "fast", "device"
        return {name: getattr(self, name) for name in names} | {"random_state": seed}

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
        check_classification_targets(target)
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
        """The weighted mean of the members' probabilities."""
        return np.average(self.votes(X), axis=0, weights=self.weights)

    def predict(self, X: ArrayLike) -> Array:
        most_likely = self.predict_proba(X).argmax(axis=1)
        return self.classes_[most_likely]

    @property
    def parts_(self) -> dict[str, Weighting]:
        if not self.report_parts:
            return {}
        weightings = dict(zip(MEMBERS, np.eye(len(MEMBERS)), strict=True))
        weightings["Equal weights"] = np.ones(len(MEMBERS))
        weightings["Learnt weights"] = self.learnt_weights_
        votes = RememberedVotes(self.votes)
        return {name: Weighting(votes, own, self.classes_) for name, own in weightings.items()}
