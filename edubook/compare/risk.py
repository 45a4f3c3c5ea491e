"""Turn a model's outputs into risks and intervals that can be taken at their word."""

import numpy as np
import pandas as pd
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import FunctionTransformer

from edubook.compare.target import Classes

COVERAGE = 0.9


def probability_columns(predictions: pd.DataFrame) -> list[str]:
    return [f"p_{code}" for code in range(predictions["truth"].max() + 1)]


def calibrator(predictions: pd.DataFrame) -> Pipeline:
    """Platt's method: a logistic regression on one model's out-of-fold log-odds."""
    model = make_pipeline(FunctionTransformer(_log_odds), LogisticRegression(C=10, max_iter=1000))
    return model.fit(predictions[probability_columns(predictions)].to_numpy(), predictions["truth"])


def _log_odds(probabilities: np.ndarray) -> np.ndarray:
    logs = np.log(probabilities.clip(1e-6))
    return logs - logs.mean(axis=1, keepdims=True)


def recalibrated(predictions: pd.DataFrame) -> pd.DataFrame:
    """One model's predictions, each fold's calibrated on the other folds of its repeat."""
    columns, parts = probability_columns(predictions), []
    for _, repeat in predictions.groupby("repeat"):
        for fold, own in repeat.groupby("fold"):
            fitted = calibrator(repeat[repeat["fold"] != fold])
            chances = fitted.predict_proba(own[columns].to_numpy())
            parts.append(own.assign(**dict(zip(columns, chances.T, strict=True))))
    return pd.concat(parts)


def as_risks(predictions: pd.DataFrame, classes: Classes) -> pd.DataFrame:
    """The same predictions for two classes, of which 1 is the bad outcome."""
    risk = classes.risk(predictions[probability_columns(predictions)].to_numpy())
    sides = (predictions[["truth", "predicted"]] >= classes.first_bad).astype(int)
    return predictions[["model", "repeat", "fold", "row"]].assign(**sides, p_0=1 - risk, p_1=risk)


def margins(predictions: pd.DataFrame) -> tuple[float, float]:
    """What to add to a predicted number for an interval that holds 9 new values in 10.

    They are quantiles of the out-of-fold errors. Weibull's are the ones that a new error falls
    between as often as they say, however few the rows.
    """
    errors = predictions["truth"] - predictions["predicted"]
    low, high = np.quantile(errors, [(1 - COVERAGE) / 2, (1 + COVERAGE) / 2], method="weibull")
    return min(float(low), 0), max(float(high), 0)
