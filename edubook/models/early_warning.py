"""The book's own early-warning model: three plain learners, whose log-odds are averaged."""

from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd
from lightgbm import LGBMClassifier
from numpy.typing import ArrayLike
from scipy.special import expit, logit
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.linear_model import LogisticRegression
from sklearn.utils.validation import check_is_fitted
from torch import nn

from edubook.models.baselines import LIGHTGBM_SETTINGS, LabelEncoding
from edubook.models.networks.estimator import Matrix, NetworkClassifier, settings
from edubook.models.scaling import scaled_table

# Random thresholds and few columns a tree: the signal is smooth, and spread over many columns.
TREE_SETTINGS: dict[str, Any] = {
    "learning_rate": 0.04,
    "num_leaves": 16,
    "min_child_samples": 30,
    "colsample_bytree": 0.3,
    "reg_lambda": 30,
    "max_bin": 63,
    "extra_trees": True,
}
SUREST = 1e-6  # keeps every log-odds finite


@settings
class SmallNetwork(NetworkClassifier):
    """One hidden layer, held back by dropout and weight decay instead of an early stop."""

    epochs: int = 15
    weight_decay: float = 3e-3
    patience: int | None = None
    validation_share: float = 0.0

    single_logit: ClassVar[bool] = True

    def build_network(self, data: Matrix, outputs: int) -> nn.Module:
        hidden = nn.Linear(data.shape[1], 64)
        return nn.Sequential(
            nn.Dropout(0.1), hidden, nn.ReLU(), nn.Dropout(0.3), nn.Linear(64, outputs)
        )


@settings
class RiskBlend(ClassifierMixin, BaseEstimator):
    """Boosted trees, a small network and a logistic regression, for two classes and any DataFrame.

    `weights` are those of the three, in that order. The settings suit thousands of rows.
    """

    weights: tuple[float, float, float] = (0.6, 0.2, 0.2)
    trees: int = 600
    epochs: int = 15
    device: str = "cpu"
    random_state: int | None = None

    def fit(self, X: pd.DataFrame, y: ArrayLike) -> Self:
        weights = np.asarray(self.weights, dtype=float)
        if weights.shape != (3,) or not (weights.min() >= 0 and 0 < weights.sum() < np.inf):
            raise ValueError(f"weights must be three numbers, none below 0, not {self.weights}.")
        self.classes_, codes = np.unique(y, return_inverse=True)
        if len(self.classes_) != 2:
            raise ValueError(f"The target must have two classes, not {len(self.classes_)}.")
        self.encoding_, self.scaling_ = LabelEncoding().fit(X), scaled_table().fit(X)
        pairs = zip(self._members(), self._views(X), strict=True)
        self.members_ = [member.fit(view, codes) for member, view in pairs]
        return self

    def _members(self) -> list[Any]:
        trees = LGBMClassifier(n_estimators=self.trees, random_state=self.random_state)
        return [
            trees.set_params(**TREE_SETTINGS, **LIGHTGBM_SETTINGS),
            SmallNetwork(epochs=self.epochs, device=self.device, random_state=self.random_state),
            LogisticRegression(C=0.02, solver="newton-cholesky"),
        ]

    def _views(self, X: pd.DataFrame) -> list[np.ndarray]:
        """The table as each member reads it."""
        scaled = self.scaling_.transform(X)
        return [self.encoding_.transform(X), scaled, scaled]

    def predict_proba(self, X: pd.DataFrame) -> np.ndarray:
        check_is_fitted(self)
        pairs = zip(self.members_, self._views(X), strict=True)
        chances = np.array([member.predict_proba(view)[:, 1] for member, view in pairs])
        log_odds = logit(chances.clip(SUREST, 1 - SUREST))
        risk = expit(np.average(log_odds, axis=0, weights=self.weights))
        return np.column_stack([1 - risk, risk])

    def predict(self, X: pd.DataFrame) -> np.ndarray:
        most_likely = self.predict_proba(X).argmax(axis=1)
        return self.classes_[most_likely]
