"""Whether predicted probabilities can be taken at their word."""

from typing import Any

import numpy as np
import pandas as pd
from statsmodels.stats.proportion import proportion_confint


def chances(predictions: pd.DataFrame, positive: Any = None) -> pd.DataFrame:
    """Tidy predictions with one class's `chance`, and whether it `happened`.

    The class is by default the last in sorted order. Models without probabilities are left out.
    """
    label = np.unique(predictions["truth"])[-1] if positive is None else positive
    if f"p_{label}" not in predictions:
        raise ValueError(f"The predictions hold no probability of the class {label!r}.")
    known = predictions.dropna(subset=f"p_{label}")
    return known.assign(chance=known[f"p_{label}"], happened=known["truth"] == label)


def reliability(predictions: pd.DataFrame, positive: Any = None, bins: int = 10) -> pd.DataFrame:
    """`model, bin, predicted, observed, low, high, rows`, pooled over the splits.

    Bins hold equal numbers of predictions, except that equal probabilities stay together. `low`
    and `high` are Wilson's 95% interval, in which a row that several splits tested counts once.
    """
    known = chances(predictions, positive)
    rank = known.groupby("model")["chance"].rank(pct=True)
    binned = known.assign(bin=np.ceil(rank * bins).astype(int)).sort_values("bin", kind="stable")
    table = binned.groupby(["model", "bin"], sort=False).agg(
        predicted=("chance", "mean"), observed=("happened", "mean"), rows=("row", "size")
    )
    # Under different seeds one row falls in different bins, so it is shared out among them.
    tested = known.groupby("model")["row"]
    shared = table["rows"].mul(tested.nunique() / tested.size(), level="model")
    table["rows"] = shared.round().clip(lower=1).astype(int)
    low, high = proportion_confint(table["observed"] * table["rows"], table["rows"], 0.05, "wilson")
    table = table.assign(low=low, high=high)[["predicted", "observed", "low", "high", "rows"]]
    return table.loc[known["model"].unique()].reset_index()


def calibration_summary(
    predictions: pd.DataFrame, positive: Any = None, bins: int = 10
) -> pd.DataFrame:
    """A row a model. Its calibration error is the mean gap between predicted and observed."""
    known = chances(predictions, positive)
    curves = reliability(predictions, positive, bins)
    gaps = (curves["predicted"] - curves["observed"]).abs() * curves["rows"]
    sizes = curves.groupby("model")["rows"].sum()
    known = known.assign(squared=(known["chance"] - known["happened"]) ** 2)
    means = known.groupby("model", sort=False)[["chance", "happened", "squared"]].mean()
    means.insert(2, "gap", gaps.groupby(curves["model"]).sum() / sizes)
    headings = ["mean predicted", "observed", "calibration error", "Brier score"]
    return means.set_axis(headings, axis=1)
