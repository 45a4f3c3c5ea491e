"""Turn a model's outputs into probabilities that can be taken at their word."""

import numpy as np
import pandas as pd
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import FunctionTransformer

FEWEST_IN_A_BAND = 10  # a smaller band's mean would say too much about one student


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
    return pd.concat(parts).assign(model=predictions["model"] + ", calibrated")


def band_count(predictions: pd.DataFrame) -> int:
    return int(np.clip(predictions["row"].nunique() // (2 * FEWEST_IN_A_BAND), 1, 10))


def bands(predictions: pd.DataFrame) -> pd.DataFrame:
    """For a numeric target: the mean predicted and observed, from the lowest predictions up."""
    rows = predictions.groupby("row")[["predicted", "truth"]].mean().sort_values("predicted")
    band = np.arange(len(rows)) * band_count(predictions) // len(rows) + 1
    means = {"mean predicted": ("predicted", "mean"), "mean observed": ("truth", "mean")}
    return rows.groupby(band).agg(**means, rows=("truth", "size")).rename_axis("band")
