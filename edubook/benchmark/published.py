"""What the book has published on a task: its splits, and its models' scores and predictions."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import pandas as pd

from edubook.benchmark.catalogue import Listing
from edubook.claims.ledger import load_ledger
from edubook.errors import EdubookError
from edubook.evaluation.metrics import better_sign
from edubook.evaluation.splits import Split
from edubook.evaluation.statistics import summarise
from edubook.results import read_scores
from edubook.tasks import Task, predictions


def published_scores(listing: Listing, folders: Sequence[Path]) -> pd.DataFrame:
    """Each split's scores, of the chapter's models and of those entered in `folders`."""
    own = read_scores(listing.folder).dropna(subset="fold")
    own = own[own["experiment"] == listing.record["experiment"]]
    return pd.concat([own, *map(read_scores, folders)]).assign(experiment=listing.name)


def published_predictions(listing: Listing, folders: Sequence[Path]) -> pd.DataFrame:
    return pd.concat(
        pd.read_parquet(each / predictions.FILE) for each in [listing.folder, *folders]
    )


def published_splits(listing: Listing, task: Task, scores: pd.DataFrame) -> list[Split]:
    """The task's splits, which must be the very ones behind the `scores`."""
    count = scores.groupby(["repeat", "fold"]).ngroups
    repeats, seed = scores["repeat"].nunique(), listing.run["parameters"]["seed"]
    repeated = replace(task.splits, repeats=repeats, seed=seed, first=count)
    splits = repeated.split(task.data, task.target, task.groups)
    if task.digest(splits) != listing.record["splits"]:
        raise EdubookError(
            f"The rows or splits of {task.name} differ from those of the run in {listing.folder}, "
            "so a paired comparison would mislead. Install the packages of requirements.lock, or "
            f"compare with a rerun: edubook run {listing.chapter.name}, then --runs runs."
        )
    return splits


def standings(scores: pd.DataFrame, metrics: Sequence[str]) -> pd.DataFrame:
    """`model, metric, mean, low, high, place`, with the best by the first metric on top."""
    summary = summarise(scores[scores["metric"].isin(metrics)]).drop(columns="experiment")
    headline = summary[summary["metric"] == metrics[0]].set_index("model")["mean"]
    merit = (better_sign(metrics[0]) * headline).round(6)  # stored scores have seven digits
    places = merit.rank(ascending=False, method="min", na_option="bottom").astype(int)
    summary = summary.assign(
        place=summary["model"].map(places), order=summary["metric"].map(list(metrics).index)
    )
    return summary.sort_values(["place", "model", "order"], ignore_index=True).drop(columns="order")


def caveat(listing: Listing) -> str:
    """What a reader must know of the task's data, if it isn't the paper's."""
    if listing.run["parameters"]["scale"] == "smoke":
        return "Simulated data."
    ledger = load_ledger(listing.chapter.name)
    return f"Stand-in data. {ledger.stand_in}" if ledger and ledger.stand_in else ""
