"""How good one model's out-of-fold predictions are, in counts of students and in marks.

No figure here rests on so few rows that it would tell of one student.
"""

from typing import NamedTuple

import numpy as np
import pandas as pd

from edubook.evaluation.checks import FOLDS, is_number

FEWEST_IN_A_GROUP = 10
OTHERS, EMPTY = "(all smaller groups)", "(empty)"


class Shortlist(NamedTuple):
    """Of `tested` rows, `bad` had the bad outcome, and `found` of those were `flagged`."""

    tested: int
    bad: int
    flagged: int
    found: int
    by_chance: int


def shortlist(risks: pd.DataFrame) -> Shortlist:
    """Flag the tenth at most risk. On a small table flag 20, but never more than a third."""
    tested, share = risks["row"].nunique(), risks["truth"].mean()
    flagged = max(min(max(20, tested // 10), tested // 3), 1)
    found = np.average(risks["truth"], weights=_flags(risks, flagged / tested)) * flagged
    return Shortlist(tested, round(share * tested), flagged, round(found), round(share * flagged))


def _flags(risks: pd.DataFrame, share: float) -> pd.Series:
    """1 for the rows at most risk in each repeat. Those tied at the edge share the last places."""
    by_repeat = risks.groupby("repeat")["p_1"]
    first, last = (by_repeat.rank(method, ascending=False) for method in ("min", "max"))
    return ((share * by_repeat.transform("size") - first + 1) / (last - first + 1)).clip(0, 1)


def band_count(predictions: pd.DataFrame) -> int:
    return int(np.clip(predictions["row"].nunique() // (2 * FEWEST_IN_A_GROUP), 1, 10))


def bands(predictions: pd.DataFrame) -> pd.DataFrame:
    """For a numeric target: the mean predicted and observed, from the lowest predictions up."""
    rows = predictions.groupby("row")[["predicted", "truth"]].mean().sort_values("predicted")
    band = np.arange(len(rows)) * band_count(predictions) // len(rows) + 1
    means = {"mean predicted": ("predicted", "mean"), "mean observed": ("truth", "mean")}
    return rows.groupby(band).agg(**means, rows=("truth", "size")).rename_axis("band")


def broad_groups(column: pd.Series, students: np.ndarray) -> pd.Series:
    """Each row's group. Many numbers or dates make four bands, and small groups are pooled."""
    names = column.astype("str").str.removesuffix(".0" if is_number(column) else "")
    if column.dtype.kind in "iufM" and column.nunique() > FEWEST_IN_A_GROUP:
        quarters = {1: "1st quarter (lowest)", 2: "2nd quarter", 3: "3rd quarter", 4: "4th quarter"}
        names = np.ceil(4 * column.rank(pct=True)).map(quarters)

    def is_large(groups: pd.Series) -> pd.Series:
        return pd.Series(students).groupby(groups).transform("nunique") >= FEWEST_IN_A_GROUP

    pooled = names.fillna(EMPTY).where(is_large, OTHERS)
    return pooled.where(is_large)


def misses_by(risks: pd.DataFrame, groups: pd.Series) -> pd.DataFrame:
    """Each group's error rates, when as many are flagged as had the bad outcome."""
    flags, is_bad = _flags(risks, risks["truth"].mean()), risks["truth"] == 1
    rates = {"missed": (1 - flags).where(is_bad), "false alarms": flags.mask(is_bad)}
    return _means_by(pd.DataFrame(rates), risks["row"], groups)


def errors_by(predictions: pd.DataFrame, groups: pd.Series) -> pd.DataFrame:
    errors = predictions["predicted"] - predictions["truth"]
    sizes = {"predicted minus true": errors, "average error": errors.abs()}
    return _means_by(pd.DataFrame(sizes), predictions["row"], groups)


def _means_by(values: pd.DataFrame, rows: pd.Series, groups: pd.Series) -> pd.DataFrame:
    by_group = values.groupby(rows).mean().groupby(groups)
    means = by_group.mean().where(by_group.count() >= FOLDS)
    return pd.concat([by_group.size().rename("rows"), means], axis="columns").rename_axis("group")
