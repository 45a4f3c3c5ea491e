"""How well a model orders students by risk, when only the top of its list gets a call."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from edubook.evaluation.calibration import chances
from edubook.evaluation.metrics import score

FLAGGED_SHARE = 0.1


def ranking_scores(chance: ArrayLike, happened: ArrayLike, weights: np.ndarray) -> pd.DataFrame:
    """A row of scores for each row of `weights` (draws, rows), which says how often a row counts.

    The flagged are the tenth with the highest chances. A tie at the edge is broken at random,
    so it counts for its mean.
    """
    order = np.argsort(-np.asarray(chance), kind="stable")
    tie_ends = np.flatnonzero(np.diff(np.asarray(chance)[order], append=-np.inf))
    counted = weights[:, order]
    # The length of the list and the hits in it, as it grows from nobody to everybody.
    listed, hits = (
        np.pad(each.cumsum(axis=1)[:, tie_ends], ((0, 0), (1, 0)))
        for each in (counted, counted * np.asarray(happened)[order])
    )
    flagged = FLAGGED_SHARE * listed[:, -1]
    found = np.array(list(map(np.interp, flagged, listed, hits)))
    alarms, precision = listed - hits, (hits / np.maximum(listed, 1))[:, 1:]
    scores = {
        "auc": np.trapezoid(hits, alarms) / hits[:, -1] / alarms[:, -1],
        "average precision": (np.diff(hits) * precision).sum(axis=1) / hits[:, -1],
        "flagged who are at risk": found / flagged,
        "at risk who are flagged": found / hits[:, -1],
    }
    return pd.DataFrame(scores)


def scores_by_split(predictions: pd.DataFrame) -> pd.DataFrame:
    """The ranking scores, with a row for each `model, repeat, fold`."""
    keys = ["model", "repeat", "fold"]
    scores = {
        key: ranking_scores(own["chance"], own["happened"], np.ones((1, len(own))))
        for key, own in chances(predictions).groupby(keys, sort=False)
    }
    return pd.concat(scores, names=keys).droplevel(-1)


def resampled_scores(
    predictions: pd.DataFrame, groups: ArrayLike, *, draws: int = 500, seed: int = 0
) -> pd.DataFrame:
    """One split's scores, with a column for each (model, metric).

    The first row is of the test rows as they are. Each later one draws their groups with
    replacement, the same for every model, so that columns can be subtracted.
    """
    known = chances(predictions)
    if known.duplicated(["model", "row"]).any():
        raise ValueError("Resampling needs one split, but some rows were tested more than once.")
    codes, names = pd.factorize(np.asarray(groups)[known["row"]])
    drawn = np.random.default_rng(seed).multinomial(
        len(names), [1 / len(names)] * len(names), draws
    )
    weights = np.vstack([np.ones(len(names)), drawn])
    scores = {
        model: ranking_scores(own["chance"], own["happened"], weights[:, own["code"]])
        for model, own in known.assign(code=codes).groupby("model", sort=False)
    }
    return pd.concat(scores, axis=1, names=["model", "metric"])


def intervals(resampled: pd.DataFrame) -> pd.DataFrame:
    """`mean, low, high` for each column: its first row, and the middle 95% of the others."""
    low, high = resampled.iloc[1:].quantile([0.025, 0.975]).to_numpy()
    return pd.DataFrame({"mean": resampled.iloc[0], "low": low, "high": high})


def error_rates(predictions: pd.DataFrame, traits: pd.DataFrame) -> pd.DataFrame:
    """A row for each `model, repeat`; a column for each rate and each value of each trait.

    `traits` has a row for each of the data's. "Missed" is the share of the positive class that
    was called negative, and "False alarms" the reverse.
    """
    keys = ["model", "repeat", "group"]
    rates = {"sensitivity": "Missed", "specificity": "False alarms"}
    tables = {}
    for name, trait in traits.items():
        own = predictions.assign(group=trait.to_numpy()[predictions["row"]])
        table = score(own.dropna(subset="group"), list(rates), by=keys)
        wide = table.pivot(index=keys[:2], columns=["metric", "group"], values="value")
        tables[name] = 1 - wide.rename(columns=rates).sort_index(axis=1)
    return pd.concat(tables.values(), axis=1).rename_axis(columns=["rate", "group"])
