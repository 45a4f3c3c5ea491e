"""Confusion matrices and ROC curves from tidy predictions."""

import numpy as np
import pandas as pd
from sklearn.metrics import roc_curve

from edubook.evaluation.metrics import outcomes


def confusion_counts(predictions: pd.DataFrame) -> pd.DataFrame:
    """Mean counts a test fold: rows are `model, repeat, truth`, and columns the answers."""
    folds = {
        key: pd.DataFrame(outcome.confusion, outcome.classes, outcome.classes)
        for key, outcome in outcomes(predictions, ["model", "repeat", "fold"]).items()
    }
    counts = pd.concat(folds, names=["model", "repeat", "fold", "truth"])
    return counts.groupby(["model", "repeat", "truth"], sort=False).mean()


def roc_curves(predictions: pd.DataFrame) -> pd.DataFrame:
    """Each model's true positive rate by false positive rate, pooled over classes and splits."""
    rates = np.linspace(0, 1, 501)
    curves = {}
    for (model,), outcome in outcomes(predictions, ["model"]).items():
        columns = slice(1, None) if len(outcome.classes) == 2 else slice(None)
        members, ranking = outcome.members[:, columns], outcome.ranking[:, columns]
        curves[model] = np.interp(rates, *roc_curve(members.ravel(), ranking.ravel())[:2])
    return pd.DataFrame(curves, index=rates)
