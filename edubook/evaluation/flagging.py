"""How well models order the students of one test set by risk, with intervals and paired tests.

Every `resampled_` table has a column for each (model, metric). Its first row is the mean over the
seeds, on the test rows as they are. Each later row draws the students and the seeds again with
replacement, the same for every model, so that columns can be subtracted.
"""

from collections.abc import Callable

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.special import ndtr

from edubook.evaluation.group_tests import bootstrap_counts, intervals
from edubook.evaluation.metrics import better_sign

CALLED_SHARE = 0.1
DRAWS = 500

# One seed's test rows, and how often each counts in each draw -> (draws, metrics).
Scorer = Callable[[pd.DataFrame, np.ndarray], pd.DataFrame]


def resampled_scores(
    predictions: pd.DataFrame, students: ArrayLike, *, draws: int = DRAWS, seed: int = 0
) -> pd.DataFrame:
    """`auc`, `average_precision` and `brier`. `students` has an entry for each row of the data."""
    return _resampled(predictions, students, _ranking_scores, draws, seed)


def resampled_calls(
    predictions: pd.DataFrame, students: ArrayLike, courses: ArrayLike, *, seed: int = 0
) -> pd.DataFrame:
    """What comes of calling the tenth with the highest risks in each of the `courses`.

    A tie at the edge of a list is broken at random, so it counts for its mean.
    """
    listed = predictions.assign(course=np.asarray(courses)[predictions["row"]])
    return _resampled(listed, students, _call_scores, DRAWS, seed)


def call_outcomes(predictions: pd.DataFrame, courses: ArrayLike) -> pd.DataFrame:
    """`found` and `at risk` in a hundred students, as 5 to 50 in a hundred are called.

    Each course has a list of its own. The `predictions` are of one model, under any seeds.
    """
    listed = _with_risks(predictions).assign(course=np.asarray(courses)[predictions["row"]])
    seeds = [own for _, own in listed.groupby(["repeat", "fold"])]
    calls = pd.RangeIndex(5, 51, 5, name="called")
    shares = [
        np.mean([_found(own, np.ones((1, len(own))), called / 100) / len(own) for own in seeds])
        for called in calls
    ]
    return 100 * pd.DataFrame({"found": shares, "at risk": listed["happened"].mean()}, calls)


def resampled_errors(
    predictions: pd.DataFrame, students: ArrayLike, members: pd.DataFrame, *, seed: int = 0
) -> pd.DataFrame:
    """Error rates in each group, with a column for each (model, rate, group).

    `members` has a row for each of the data's, and a column of booleans for each group. "Missed" is
    the share of the positive class that was called negative, and "False alarms" the reverse.
    """

    def rates(own: pd.DataFrame, weights: np.ndarray) -> pd.DataFrame:
        inside = members.iloc[own["row"]].to_numpy()
        happened, wrong = own[["happened"]].to_numpy(), own["predicted"] != own["truth"]
        exposed = {"Missed": inside & happened, "False alarms": inside & ~happened}
        shares = {
            rate: pd.DataFrame(_ratio((weights * wrong.to_numpy()) @ rows, weights @ rows))
            for rate, rows in exposed.items()
        }
        table = pd.concat(shares, axis=1, names=["rate", "group"])
        return table.rename(columns=dict(enumerate(members)), level="group")

    return _resampled(predictions, students, rates, DRAWS, seed)


def paired_by_student(
    predictions: pd.DataFrame, students: ArrayLike, model: str, *, seed: int = 0
) -> pd.DataFrame:
    """`model, rival, metric, lead, low, high, p`: `model` against each other one in `predictions`.

    These are tidy predictions of two classes on one split, under one seed or more. `students` has
    an entry for each row of the data. A positive lead favours `model`. The interval is the middle
    95% of a bootstrap of the students and the seeds, and `p` is two-sided and not yet corrected.
    """
    return leads(resampled_scores(predictions, students, seed=seed), model)


def leads(resampled: pd.DataFrame, model: str) -> pd.DataFrame:
    """`paired_by_student`, from scores that are resampled already."""
    rivals = resampled.drop(columns=model, level="model").rename_axis(columns=["rival", "metric"])
    metrics = rivals.columns.get_level_values("metric")
    gaps = (resampled[model][metrics].to_numpy() - rivals) * [*map(better_sign, metrics)]
    table = intervals(gaps).rename(columns={"mean": "lead"})
    # From the bootstrap's standard error, since a count of draws could give no p below 1 in 500.
    z_scores = (table["lead"].abs() / gaps.iloc[1:].std()).mask(table["lead"] == 0, 0)
    table = table.assign(p=2 * ndtr(-z_scores)).reset_index()
    return table.assign(model=model)[["model", *table]]


def change_in_auc(
    after: pd.DataFrame, before: pd.DataFrame, students: ArrayLike, *, seed: int = 0
) -> pd.Series:
    """`mean, low, high` of what the one model in `after` gains on itself, seed for seed."""
    before = before.merge(after[["model", "repeat", "fold"]].drop_duplicates())
    both = pd.concat([after.assign(model="after"), before.assign(model="before")])
    gain = paired_by_student(both, students, "after", seed=seed).set_index("metric").loc["auc"]
    return gain[["lead", "low", "high"]].rename({"lead": "mean"}).astype(float)


def _resampled(
    predictions: pd.DataFrame, students: ArrayLike, scorer: Scorer, draws: int, seed: int
) -> pd.DataFrame:
    known = _with_risks(predictions).sort_values("row", kind="stable")
    rows, seeds = known["row"].unique(), known.groupby(["repeat", "fold"]).ngroups
    if not (known.groupby("model").size() == len(rows) * seeds).all():
        raise ValueError("Resampling needs one split: the same test rows and seeds for each model.")
    codes, names = pd.factorize(np.asarray(students)[rows])
    weights = bootstrap_counts(len(names), draws, seed)[:, codes]
    shares = bootstrap_counts(seeds, draws, seed + 1).T / seeds
    scores = {}
    for model in predictions["model"].unique():
        by_seed = known[known["model"] == model].groupby(["repeat", "fold"])
        pairs = zip(by_seed, shares, strict=True)
        scores[model] = sum(scorer(own, weights).mul(share, axis=0) for (_, own), share in pairs)
    return pd.concat(scores, axis=1, names=["model"])


def _with_risks(predictions: pd.DataFrame) -> pd.DataFrame:
    """A model without probabilities ranks by its margins, and one without those has no score."""
    label = np.unique(predictions["truth"])[-1]
    chance, margin = predictions.reindex(columns=[f"p_{label}", "decision"]).to_numpy(float).T
    risk = np.where(np.isnan(chance), margin, chance)
    return predictions.assign(chance=chance, risk=risk, happened=predictions["truth"] == label)


def _growing_list(own: pd.DataFrame, weights: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The list's length and the hits in it, (draws, steps), as it grows from nobody to all."""
    order = np.argsort(-own["risk"].to_numpy(), kind="stable")
    tie_ends = np.flatnonzero(np.diff(own["risk"].to_numpy()[order], append=-np.inf))
    counted = weights[:, order]
    listed, hits = (
        np.pad(each.cumsum(axis=1)[:, tie_ends], ((0, 0), (1, 0)))
        for each in (counted, counted * own["happened"].to_numpy()[order])
    )
    return listed, hits * (np.nan if own["risk"].isna().any() else 1)


def _ranking_scores(own: pd.DataFrame, weights: np.ndarray) -> pd.DataFrame:
    listed, hits = _growing_list(own, weights)
    alarms, precision = listed - hits, (hits / np.maximum(listed, 1))[:, 1:]
    squared_errors = (own["chance"] - own["happened"]).to_numpy() ** 2
    scores = {
        "auc": _ratio(np.trapezoid(hits, alarms), hits[:, -1] * alarms[:, -1]),
        "average_precision": _ratio((np.diff(hits) * precision).sum(axis=1), hits[:, -1]),
        "brier": weights @ squared_errors / listed[:, -1],
    }
    return pd.DataFrame(scores).rename_axis(columns="metric")


def _found(own: pd.DataFrame, weights: np.ndarray, share: float) -> np.ndarray:
    """For each draw, how many at risk are among the `share` of each course that is called."""
    found = np.zeros(len(weights))
    for rows in own.groupby("course").indices.values():
        listed, hits = _growing_list(own.iloc[rows], weights[:, rows])
        found += list(map(np.interp, share * listed[:, -1], listed, hits))
    return found


def _call_scores(own: pd.DataFrame, weights: np.ndarray) -> pd.DataFrame:
    found = _found(own, weights, CALLED_SHARE)
    scores = {
        "called who are at risk": found / (CALLED_SHARE * weights.sum(axis=1)),
        "at risk who are called": _ratio(found, weights @ own["happened"].to_numpy()),
    }
    return pd.DataFrame(scores).rename_axis(columns="metric")


def _ratio(part: np.ndarray, whole: np.ndarray) -> np.ndarray:
    """NaN where a draw has nobody of the kind."""
    return part / np.where(whole > 0, whole, np.nan)
