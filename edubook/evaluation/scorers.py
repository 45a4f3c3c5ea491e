"""scikit-learn's scorers and plain metric functions, applied to predictions already made."""

from collections.abc import Callable
from inspect import signature
from typing import Any

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.metrics import get_scorer, make_scorer

_WANTS_CHANCES = {"y_score", "y_prob", "y_proba"}


class _Replay(ClassifierMixin, BaseEstimator):
    """A scorer asks a model for its answers, so this one repeats those of an `Outcome`."""

    def __init__(self, outcome: Any) -> None:
        self.outcome = outcome

    @property
    def classes_(self) -> np.ndarray:
        return self.outcome.classes

    def predict(self, _: Any) -> np.ndarray:
        return self.outcome.predicted

    def predict_proba(self, _: Any) -> np.ndarray:
        return self.outcome.ranking


def as_scorer(metric: str | Callable[..., float]) -> Callable[[Any], float]:
    """A scorer's name, a scorer, or `function(truth, predicted)`, as a function of an `Outcome`.

    A function whose second argument is `y_score`, `y_prob` or `y_proba` is given probabilities.
    """
    if isinstance(metric, str):
        scorer = get_scorer(metric)
    elif "estimator" in (arguments := list(signature(metric).parameters)):
        scorer = metric
    else:
        wants_chances = _WANTS_CHANCES & set(arguments)
        scorer = make_scorer(
            metric, response_method="predict_proba" if wants_chances else "predict"
        )
    return lambda outcome: scorer(_Replay(outcome), outcome.truth[:, None], outcome.truth)
