"""The figures that DKBNE-AlexNet's ledger and prose test, beyond the scores of single folds."""

from collections.abc import Sequence
from typing import Any

import pandas as pd

from edubook.datasets.oulad import Oulad, Snapshot
from edubook.evaluation.experiment import Experiment
from edubook.evaluation.group_tests import group_bootstrap, mean_and_test, wilcoxon_holm
from edubook.evaluation.metrics import score

Figures = dict[tuple[str, str, str], Any]

HYBRID, FOREST = "DKBNE-AlexNet", "Random forest"
TREES, NETWORKS = [FOREST, "LightGBM"], ["BN-eLU-AlexNet", "DKN", HYBRID]
TOP_FIVE = {
    "sites_visited": "distinct materials",
    "highest_education": "highest education",
    "active_days": "active days",
    "clicks_forumng": "forum clicks",
    "imd_band": "IMD band",
}
NAMED = TOP_FIVE | {"first_day": "first active day"}
PAPERS_REPEATS = 3


def cohort(university: Oulad, rows: pd.Series, seen: Snapshot) -> Figures:
    enrolments = university.enrolments[rows]
    counts = {
        "starting enrolments": len(university.enrolments),
        "enrolments": len(enrolments),
        "learners": enrolments["id_student"].nunique(),
        "presentations": enrolments["course"].nunique(),
        "modules": enrolments["code_module"].nunique(),
        "earliest cutoff day": seen.cutoff_day.min(),
        "latest cutoff day": seen.cutoff_day.max(),
    }
    counts |= {f"{kind} columns": columns.shape[1] for kind, columns in seen.groups.items()}
    return {("cohort", "OULAD", name): count for name, count in counts.items()}


def pooled(experiment: str, predictions: pd.DataFrame, metrics: Sequence[str]) -> Figures:
    """Each repeat's out-of-fold predictions, scored together."""
    scores = score(predictions, metrics, by=["model", "repeat"])
    by_name = scores.groupby(["model", "metric"], sort=False)["value"]
    return {(experiment, str(model), str(metric)): values for (model, metric), values in by_name}


def orderings(mae: pd.DataFrame) -> Figures:
    """What the paper says of the five models' order. `mae` is pooled, with a row a repeat."""
    trees, networks = mae[TREES], mae[NETWORKS]
    findings = {
        (FOREST, "lowest of the five"): mae[TREES + NETWORKS].idxmin(axis=1) == FOREST,
        ("Tree ensembles", "lower than every network"): trees.max(axis=1) < networks.min(axis=1),
        (NETWORKS[0], "lowest of the networks"): networks.idxmin(axis=1) == NETWORKS[0],
        (HYBRID, "no lower than the DKN"): mae[HYBRID] >= mae["DKN"],
        (FOREST, "gain over doing nothing"): 1 - mae[FOREST] / mae["Do nothing"],
    }
    return {("pooled", *key): values for key, values in findings.items()}


def by_presentation(errors: pd.DataFrame, sizes: pd.Series, seed: int) -> Figures:
    """The paper's tests and intervals, in each repeat. `errors` has a row a (repeat, group)."""
    repeats = [errors.loc[repeat] for repeat in errors.index.unique("repeat")]
    rivals = [*TREES[1:], *NETWORKS]
    tests = [wilcoxon_holm(each[rivals].sub(each[FOREST], axis=0)) for each in repeats]
    alike = pd.DataFrame([each["adjusted"] >= 0.05 for each in tests])
    bounds = [group_bootstrap(each[NETWORKS], sizes, seed=seed) for each in repeats]
    overlap = [each["low"].max() < each["high"].min() for each in bounds]
    figures: Figures = {("pooled", "Networks", "intervals overlap"): overlap}
    return figures | {("by presentation", m, "no significant difference"): alike[m] for m in rivals}


def spread(described: Experiment) -> Figures:
    by_fold = described.by_split("mae")
    sds = by_fold.groupby("repeat").std()
    steadier = sds[HYBRID] < sds[TREES].min(axis=1)
    kept = (by_fold[HYBRID] == by_fold["DKN"]).groupby("repeat").mean()
    return {
        ("spread", HYBRID, "SD over folds"): sds[HYBRID],
        ("spread", FOREST, "SD over folds"): sds[FOREST],
        ("spread", HYBRID, "steadier than both tree ensembles"): steadier,
        ("spread", HYBRID, "folds that kept the anchor"): kept,
    }


def residuals(predictions: pd.DataFrame) -> Figures:
    """Of the hybrid's predictions: observed minus predicted."""
    residual = predictions["truth"] - predictions["predicted"]
    repeat, place = predictions["repeat"], predictions["truth"].rank(pct=True)
    too_high = -residual[place <= 0.1].groupby(repeat).mean()
    too_low = residual[place > 0.9].groupby(repeat).mean()
    single = residual.groupby([repeat, predictions["row"]]).first()
    figures: Figures = {
        ("residuals", HYBRID, "lowest tenth too high"): too_high,
        ("residuals", HYBRID, "highest tenth too low"): too_low,
        ("residuals", HYBRID, "compressed"): (too_high > 0) & (too_low > 0),
    }
    for experiment, values in {"residuals": single, "residuals in threes": _threes(single)}.items():
        figures[experiment, HYBRID, "mean"] = values.groupby("repeat").mean()
        figures[experiment, HYBRID, "SD"] = values.groupby("repeat").std()
    return figures


def importance(rises: pd.DataFrame, design: Sequence[str], seed: int) -> Figures:
    """`rises` has a row a (repeat, group). `design` names the course-design predictors."""
    alone, together = (_judged(each, seed) for each in (rises, _threes(rises)))
    figures = _significant("importance", alone) | _significant("importance in threes", together)
    ends = {"mean": "mean", "low": "lower limit", "high": "upper limit"}
    for column, name in NAMED.items():
        figures |= {("importance", name, label): alone[end, column] for end, label in ends.items()}
    return figures | _rankings(alone["mean"], design)


def _judged(rises: pd.DataFrame, seed: int) -> pd.DataFrame:
    """A row a repeat, and a column for each (figure, predictor)."""
    return pd.concat({r: mean_and_test(own, seed) for r, own in rises.groupby("repeat")}).unstack()


def _significant(experiment: str, judged: pd.DataFrame) -> Figures:
    """A predictor must also help: a significant fall in the error doesn't count."""
    p_values = judged["adjusted"].where(judged["mean"] > 0, 1)
    return {
        (experiment, name, f"p below {level}"): p_values[column] < level
        for column, name in NAMED.items()
        for level in (0.001, 0.05)
    }


def _rankings(means: pd.DataFrame, design: Sequence[str]) -> Figures:
    ranks, five = means.rank(axis=1, ascending=False), list(TOP_FIVE)
    findings = {
        "distinct materials first": ranks[five[0]] == 1,
        "the same five": ranks[five].max(axis=1) == len(five),
        "course design below the five": means[list(design)].mean(axis=1) < means[five].min(axis=1),
    }
    return {("importance", "Ranking", finding): holds for finding, holds in findings.items()}


def _threes(values: Any) -> Any:
    """Means over three repeats at a time, as the paper has. Repeats left over are dropped."""
    repeat, within = (values.index.get_level_values(level) for level in (0, 1))
    means = values.groupby([repeat // PAPERS_REPEATS, within]).mean()
    return means.loc[: max(1, repeat.nunique() // PAPERS_REPEATS) - 1]
