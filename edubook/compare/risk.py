"""Turn a model's outputs into risks and intervals that can be taken at their word."""

import numpy as np
import pandas as pd
from scipy.special import logit
from sklearn.linear_model import LogisticRegression

from edubook.compare.target import Classes

COVERAGE, LEAST_SLOPE = 0.9, 0.01


def probability_columns(predictions: pd.DataFrame) -> list[str]:
    return [f"p_{code}" for code in range(predictions["truth"].max() + 1)]


def calibrated(chances: np.ndarray, out_of_fold: pd.DataFrame) -> np.ndarray:
    """Platt's method: a logistic regression on one model's out-of-fold log-odds.

    Each class gets its own, since one over all the classes has too much to learn on a small table.
    """
    seen, each_class = out_of_fold[probability_columns(out_of_fold)].to_numpy(), []
    for code in range(seen.shape[1]):
        platt = _rising_fit(_log_odds(seen, code), out_of_fold["truth"] == code)
        each_class.append(platt.predict_proba(_log_odds(chances, code))[:, 1])
    return np.column_stack(each_class) / np.sum(each_class, axis=0)[:, None]


def _rising_fit(log_odds: np.ndarray, happened: pd.Series) -> LogisticRegression:
    """A model that did worse than chance gets risks near the usual rate, never a reversed list."""
    platt = LogisticRegression(C=10).fit(log_odds, happened)
    if platt.coef_.item() < LEAST_SLOPE:
        platt.coef_[:] = LEAST_SLOPE
        platt.intercept_[:] = logit(happened.mean()) - LEAST_SLOPE * log_odds.mean()
    return platt


def _log_odds(chances: np.ndarray, code: int) -> np.ndarray:
    return logit(chances[:, [code]].astype(float).clip(1e-9, 1 - 1e-9))


def recalibrated(predictions: pd.DataFrame) -> pd.DataFrame:
    """One model's predictions, each fold's calibrated on the other folds of its repeat."""
    columns, parts = probability_columns(predictions), []
    for _, repeat in predictions.groupby("repeat"):
        for fold, own in repeat.groupby("fold"):
            chances = calibrated(own[columns].to_numpy(), repeat[repeat["fold"] != fold])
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
