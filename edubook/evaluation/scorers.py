"""scikit-learn's scorers and plain metric functions, applied to predictions already made."""

from collections.abc import Callable
from dataclasses import replace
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
        return lambda outcome: _apply(get_scorer(metric), _numbered(outcome))
    arguments = set(signature(metric).parameters)
    method = "predict_proba" if _WANTS_CHANCES & arguments else "predict"
    scorer = metric if "estimator" in arguments else make_scorer(metric, response_method=method)
    return lambda outcome: _apply(scorer, outcome)


def _apply(scorer: Callable[..., float], outcome: Any) -> float:
    return scorer(_Replay(outcome), outcome.truth[:, None], outcome.truth)


def _numbered(outcome: Any) -> Any:
    """Named scorers take class 1 as the positive one, so classes in words become numbers."""
    if outcome.classes.dtype.kind in "biuf":
        return outcome
    names = ("truth", "predicted", "classes")
    return replace(outcome, **{n: outcome.classes.searchsorted(getattr(outcome, n)) for n in names})
