"""Scores from out-of-fold predictions.

A chapter scores tens of thousands of small splits, where scikit-learn's input checks would cost
more than the fits. So each metric is a line of NumPy, and the tests hold it to scikit-learn's.
With two classes the positive one is the later in sorted order: 1, or True.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np
import pandas as pd
from sklearn.metrics import get_scorer_names

from edubook.evaluation.scorers import as_scorer

MetricLike = str | Callable[..., float]


@dataclass
class Outcome:
    """One model's answers on one split; `classes` are those of the whole experiment."""

    truth: np.ndarray
    predicted: np.ndarray
    classes: np.ndarray
    probabilities: np.ndarray  # (rows, classes), or (rows, 0) when no model has any
    margins: np.ndarray  # (rows, 1), NaN unless the model has these in place of probabilities

    @cached_property
    def confusion(self) -> np.ndarray:
        """(true class, predicted class) counts."""
        count = len(self.classes)
        true, said = (np.searchsorted(self.classes, side) for side in (self.truth, self.predicted))
        return np.bincount(true * count + said, minlength=count**2).reshape(count, count)

    @cached_property
    def members(self) -> np.ndarray:
        """(rows, classes): whether the row belongs to the class."""
        return self.truth[:, None] == self.classes

    @cached_property
    def per_class(self) -> dict[str, np.ndarray]:
        """A class that is never predicted has precision 0, as in scikit-learn."""
        hits, true, said = self.confusion.diagonal(), self.confusion.sum(1), self.confusion.sum(0)
        return {
            "precision": hits / np.maximum(said, 1),
            "recall": hits / np.maximum(true, 1),
            "f1": 2 * hits / np.maximum(true + said, 1),
            "jaccard": hits / np.maximum(true + said - hits, 1),
        }

    @property
    def ranking(self) -> np.ndarray:
        """(rows, classes): whatever orders the rows by how likely each class is."""
        if self.probabilities.size and np.isnan(self.margins).all():
            return self.probabilities
        return self.margins * np.resize([-1, 1], len(self.classes))

    def binary(self, values: np.ndarray) -> np.ndarray:
        if len(self.classes) != 2:
            raise ValueError(f"This metric needs 2 classes, not {len(self.classes)}")
        return values


@dataclass(frozen=True)
class Metric:
    label: str
    compute: Callable[[Outcome], float]
    lower_is_better: bool = False
    # An error is in the target's units, and a signed score is at most 1 and may be negative.
    kind: Literal["proportion", "signed", "error"] = "proportion"


def _auc(members: np.ndarray, confidence: np.ndarray) -> float:
    """The chance that a member outranks a non-member, with ties counting half."""
    inside, outside = confidence[members], np.sort(confidence[~members])
    if not inside.size or not outside.size or np.isnan(confidence).any():
        return np.nan
    below = np.searchsorted(outside, inside, "left") + np.searchsorted(outside, inside, "right")
    return below.mean() / 2 / outside.size


def _macro_auc(o: Outcome) -> float:
    columns = [1] if len(o.classes) == 2 else range(len(o.classes))
    return float(np.mean([_auc(o.members[:, each], o.ranking[:, each]) for each in columns]))


def _kappa(o: Outcome) -> float:
    shares = o.confusion / o.confusion.sum()
    chance = shares.sum(0) @ shares.sum(1)
    return (shares.trace() - chance) / (1 - chance) if chance < 1 else np.nan


def _mcc(o: Outcome) -> float:
    shares = o.confusion / o.confusion.sum()
    true, said = shares.sum(1), shares.sum(0)
    spread = (1 - true @ true) * (1 - said @ said)
    return (shares.trace() - true @ said) / np.sqrt(spread) if spread > 0 else 0.0


def _error(o: Outcome) -> float:
    return np.mean(o.truth != o.predicted)


def _squared_error(o: Outcome) -> float:
    return np.mean((o.truth - o.predicted) ** 2)


def _brier(o: Outcome) -> float:
    if not o.probabilities.size:
        return np.nan
    return np.mean((o.binary(o.members)[:, 1] - o.probabilities[:, 1]) ** 2)


def _balanced_accuracy(o: Outcome) -> float:
    return o.per_class["recall"][o.confusion.sum(1) > 0].mean()


def _averages(name: str, label: str) -> dict[str, Metric]:
    def macro(o: Outcome) -> float:
        return o.per_class[name][o.confusion.sum(0) + o.confusion.sum(1) > 0].mean()

    def weighted(o: Outcome) -> float:
        return np.average(o.per_class[name], weights=o.confusion.sum(1))

    return {
        name: Metric(label, lambda o: o.binary(o.per_class[name])[1]),
        f"{name}_macro": Metric(f"macro {label}", macro),
        f"{name}_weighted": Metric(f"weighted {label}", weighted),
    }


METRICS: dict[str, Metric] = {
    "accuracy": Metric("accuracy", lambda o: 1 - _error(o)),
    "balanced_accuracy": Metric("balanced accuracy", _balanced_accuracy),
    "error": Metric("error rate", _error, True),
    "hamming_loss": Metric("Hamming loss", _error, True),
    "kappa": Metric("Cohen's kappa", _kappa, kind="signed"),
    "mcc": Metric("Matthews correlation", _mcc, kind="signed"),
    **_averages("precision", "precision"),
    **_averages("recall", "recall"),
    **_averages("f1", "F1"),
    **_averages("jaccard", "Jaccard index"),
    "sensitivity": Metric("sensitivity", lambda o: o.binary(o.per_class["recall"])[1]),
    "specificity": Metric("specificity", lambda o: o.binary(o.per_class["recall"])[0]),
    "auc": Metric("AUC", _macro_auc),
    "auc_micro": Metric("micro-averaged AUC", lambda o: _auc(o.members.ravel(), o.ranking.ravel())),
    "auc_labels": Metric("AUC of hard labels", _balanced_accuracy),
    "brier": Metric("Brier score", _brier, True),
    "brier_labels": Metric("Brier score of hard labels", _error, True),
    "mae": Metric("MAE", lambda o: np.mean(np.abs(o.truth - o.predicted)), True, "error"),
    "rmse": Metric("RMSE", lambda o: np.sqrt(_squared_error(o)), True, "error"),
    "r2": Metric("R²", lambda o: 1 - _squared_error(o) / o.truth.var(), kind="signed"),
}


def metric_label(name: str) -> str:
    """A metric's name in words. A chapter's own derived figures are named in words already."""
    return METRICS[name].label if name in METRICS else name


def better_sign(name: str) -> int:
    """1 if a higher score is the better one, and -1 if a lower one is."""
    if name in METRICS:
        return -1 if METRICS[name].lower_is_better else 1
    return -1 if name.endswith(("_error", "_loss")) and not name.startswith("neg_") else 1


def score(
    predictions: pd.DataFrame,
    metrics: Sequence[MetricLike],
    by: Sequence[str] = ("model", "repeat", "fold"),
) -> pd.DataFrame:
    """The columns `by`, then `metric, value`. Leave `fold` out of `by` to pool a repeat's folds.

    A metric is a key of `METRICS`, any scikit-learn scorer or its name, or a function of the true
    and the predicted values.
    """
    computed = {metric_name(metric): _computation(metric) for metric in metrics}
    rows = [
        (*key, name, float(compute(outcome)))
        for key, outcome in outcomes(predictions, by).items()
        for name, compute in computed.items()
    ]
    return pd.DataFrame(rows, columns=[*by, "metric", "value"])


def metric_name(metric: MetricLike) -> str:
    """The name under which a metric is scored. Raises `ValueError` for an unknown one."""
    if not isinstance(metric, str):
        return getattr(metric, "__name__", str(metric))
    if metric not in METRICS and metric not in get_scorer_names():
        raise ValueError(
            f"Unknown metric {metric!r}. Give a scikit-learn scorer's name, a function, "
            f"or one of: {', '.join(sorted(METRICS))}."
        )
    return metric


def _computation(metric: MetricLike) -> Callable[[Outcome], float]:
    return METRICS[str(metric)].compute if metric in METRICS else as_scorer(metric)


def outcomes(predictions: pd.DataFrame, by: Sequence[str]) -> dict[tuple, Outcome]:
    """Cut tidy predictions into one `Outcome` for each combination of `by`, in their order."""
    truth, predicted = predictions["truth"].to_numpy(), predictions["predicted"].to_numpy()
    classes = np.union1d(pd.unique(truth), pd.unique(predicted))
    columns = [f"p_{label}" for label in classes] if _has_probabilities(predictions) else []
    probabilities = predictions.reindex(columns=columns).to_numpy(dtype=float)
    margins = predictions.reindex(columns=["decision"]).to_numpy(dtype=float)
    groups = sorted(predictions.groupby(list(by)).indices.items(), key=lambda group: group[1][0])
    return {
        key if isinstance(key, tuple) else (key,): Outcome(
            truth[rows], predicted[rows], classes, probabilities[rows], margins[rows]
        )
        for key, rows in groups
    }


def _has_probabilities(predictions: pd.DataFrame) -> bool:
    return any(name.startswith("p_") for name in predictions)
