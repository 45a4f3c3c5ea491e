"""The CNN–LSTM paper's tests, intervals and counts, worked out again for each of our repeats."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from scipy.stats import ttest_rel
from statsmodels.stats.proportion import proportion_confint

from edubook.claims.derived import Figures
from edubook.claims.ledger import Ledger
from edubook.evaluation.experiment import Experiment
from edubook.evaluation.histories import last_epochs
from edubook.evaluation.metrics import score

HYBRID, BASELINES = "CNN–LSTM", ["DNN", "CNN", "LSTM"]
NETWORKS = [*BASELINES, HYBRID]
PAPER_METRICS = ["accuracy", "precision", "recall", "f1"]


def sizes(enrolments: pd.DataFrame, wou: pd.DataFrame) -> Figures:
    """The datasets' rows, and the four modules of Table 2."""
    counts = {("OULAD", "rows"): len(enrolments), ("WOU", "rows"): len(wou)}
    for module in ("AAA", "BBB", "CCC", "DDD"):
        own = enrolments[enrolments["code_module"] == module]
        counts[module, "presentations"] = own["course"].nunique()
        counts[module, "enrolments"] = len(own)
    return {("sizes", *key): count for key, count in counts.items()}


def intervals(experiment: Experiment) -> Figures:
    """Table 7: the normal approximation's 95% interval around each split's accuracy."""
    tested, accuracy = len(experiment.splits[0].test), experiment.by_split("accuracy")
    ends = {model: proportion_confint(accuracy[model] * tested, tested) for model in NETWORKS}
    return {
        ("intervals", model, end): ends[model][side]
        for model in NETWORKS
        for side, end in enumerate(["lower", "upper"])
    }


def hybrid_wins(experiment: Experiment) -> Figures:
    """On each split, whether the paper's test puts the hybrid ahead of a baseline at p < 0.001."""
    name = f"t-tests on {experiment.name}"
    return {(name, rival, "behind the hybrid"): _wins(experiment, rival) for rival in BASELINES}


def between_datasets(oulad: Experiment, wou: Experiment) -> Figures:
    """The paper's test of the hybrid on OULAD against itself on WOU. Its sign counts."""
    pair = _metrics_by_split(oulad, HYBRID).align(_metrics_by_split(wou, HYBRID), "inner")
    t, p = papers_test(*pair)
    findings = {"t": t, "p": p, "higher on OULAD": p < 0.05}
    return {("between datasets", HYBRID, name): values for name, values in findings.items()}


def papers_test(higher: pd.DataFrame, lower: pd.DataFrame) -> tuple[Any, Any]:
    """t and p for each row, pairing its metrics. p is 1 unless `higher` is indeed the higher."""
    test = ttest_rel(higher, lower, axis=1)
    return test.statistic, np.where(test.statistic > 0, test.pvalue, 1)


def leads(experiments: Sequence[Experiment]) -> pd.DataFrame:
    """The hybrid against each baseline, by the book's test and by the paper's."""
    rows = {}
    for experiment in experiments:
        for rival in BASELINES:
            ours, wins = experiment.compare(HYBRID, rival, "accuracy"), _wins(experiment, rival)
            share = f"{wins.sum()} of {len(wins)}"
            rows[f"{experiment.name}, {rival}"] = ours.mean, ours.p_value, share
    headings = ["Lead in accuracy", "Its p-value", "Wins by the paper's test"]
    return pd.DataFrame(rows, headings).T.rename_axis("Rival")


def search_findings(
    search: Experiment, papers: str, rates: Sequence[str], batches: Sequence[str]
) -> Figures:
    """Each setting's validation accuracy, and whether no other rate or batch beats the paper's."""
    accuracy = last_epochs([search]).pivot(columns="repeat", values="validation_accuracy").T
    findings: Figures = {("validation", name, "accuracy"): accuracy[name] for name in accuracy}
    for what, others in {"rate": rates, "batch size": batches}.items():
        is_best = accuracy[papers] >= accuracy[list(others)].max(axis=1)
        findings["best setting", HYBRID, f"the paper's {what}"] = is_best
    return findings


def curve_findings(histories: Sequence[pd.DataFrame]) -> Figures:
    """What the paper reads off its learning curves, from a history for each repeat."""
    first, last = (pd.DataFrame(each.iloc[epoch] for each in histories) for epoch in (0, -1))
    losses = ["train_loss", "validation_loss"]
    findings = {
        "first training loss": first["train_loss"],
        "first validation loss": first["validation_loss"],
        "both fall": (last[losses].to_numpy() < first[losses].to_numpy()).all(axis=1),
        "no overfitting": last["validation_loss"] <= 1.1 * last["train_loss"],
    }
    return {("curves", HYBRID, name): values for name, values in findings.items()}


def pooled_over_folds(experiment: Experiment, metrics: Sequence[str]) -> Figures:
    """One score a repeat, from all of its folds' predictions together."""
    scores = score(experiment.predictions, metrics, by=["model", "repeat"])
    by_model = scores.groupby(["model", "metric"], sort=False)["value"]
    return {(experiment.name, model, metric): values for (model, metric), values in by_model}


def times(ledger: Ledger, experiments: Sequence[Experiment]) -> pd.DataFrame:
    """Table 6's seconds, beside our processor seconds for one split of each experiment."""
    rows = {}
    for stage, column in {"training": "fit_seconds", "prediction": "predict_seconds"}.items():
        means = [each.durations.groupby("model")[column].mean() for each in experiments]
        for model in NETWORKS:
            claimed = float(str(ledger.claim(f"{model}: {stage} time in seconds").claimed))
            rows[f"{model}, {stage}"] = claimed, *(own[model] for own in means)
    headings = ["Claimed", *(f"Ours on {each.name}" for each in experiments)]
    return pd.DataFrame(rows, headings).T.rename_axis("Seconds")


def printed_scores(ledger: Ledger) -> pd.DataFrame:
    """Tables 4 and 5 as printed: a row for each dataset and network, and a column a metric."""
    rows = pd.MultiIndex.from_product([["OULAD", "WOU"], NETWORKS])
    cells = [
        [ledger.printed(dataset, model, metric) for metric in PAPER_METRICS]
        for dataset, model in rows
    ]
    return pd.DataFrame(cells, rows, PAPER_METRICS)


def _wins(experiment: Experiment, rival: str) -> np.ndarray:
    _, p = papers_test(_metrics_by_split(experiment, HYBRID), _metrics_by_split(experiment, rival))
    return p < 0.001


def _metrics_by_split(experiment: Experiment, model: str) -> pd.DataFrame:
    return pd.DataFrame({metric: experiment.by_split(metric)[model] for metric in PAPER_METRICS})
