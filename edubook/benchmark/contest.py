"""Fit a researcher's models on a task's splits, and compare them with the published ones."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import pandas as pd
from sklearn.base import BaseEstimator
from sklearn.pipeline import Pipeline, make_pipeline

from edubook.benchmark import paired, published, tables
from edubook.benchmark.catalogue import Listing, find_task
from edubook.benchmark.entrants import as_estimator
from edubook.datasets.sources import used_checksums
from edubook.errors import EdubookError
from edubook.evaluation.fitting import Fits
from edubook.evaluation.metrics import MetricLike, metric_name, score
from edubook.evaluation.splits import Split
from edubook.evaluation.workers import Workers
from edubook.models.scaling import scaled_table
from edubook.provenance import provenance
from edubook.publishing.handover import hand_over, recorded
from edubook.results import SCORE_TYPES, write_record, write_table
from edubook.tasks import Task, load_task, predictions


@dataclass(frozen=True, repr=False)
class Benchmark:
    """`scores` are your models' on each split, and `standings` every model's mean and place.

    `comparison` is `model, rival, metric, lead, low, high, p`. A positive lead favours `model`, and
    `p` has Holm's correction for the number of rivals.
    """

    scores: pd.DataFrame
    standings: pd.DataFrame
    comparison: pd.DataFrame
    run: dict[str, Any]
    predictions: pd.DataFrame | None

    def __repr__(self) -> str:
        return self.markdown()

    def markdown(self) -> str:
        return tables.as_markdown(self.standings, self.comparison, self.run)

    def latex(self) -> str:
        return tables.as_latex(self.standings, self.comparison, self.run)

    def write(self, folder: str | Path) -> None:
        """The files replace those of an earlier benchmark in the folder."""
        with TemporaryDirectory() as name:
            scratch = Path(name)
            write_table(self.scores, scratch / "scores.csv")
            write_table(self.comparison, scratch / "comparison.csv")
            write_record(self.run | provenance(), scratch)
            (scratch / "table.md").write_text(self.markdown(), "utf-8")
            (scratch / "table.tex").write_text(self.latex(), "utf-8")
            if self.predictions is not None:
                predictions.write([self.predictions], scratch)
            hand_over(scratch, [file.name for file in scratch.iterdir()], free_folder(folder))


def free_folder(folder: str | Path) -> Path:
    """The folder, unless writing there would replace anything but an earlier benchmark."""
    folder = Path(folder)
    names = ("scores.csv", "comparison.csv", "run.json", "table.md", "table.tex")
    in_the_way = [name for name in names if (folder / name).exists()]
    if in_the_way and recorded(folder).get("chapter") != "benchmark":
        raise EdubookError(f"{folder} has a {in_the_way[0]} of its own. Choose another --out.")
    return folder


def benchmark(
    task: str,
    models: Mapping[str, Any],
    *,
    metrics: Sequence[MetricLike] = (),
    jobs: int = -1,
    runs: Path | None = None,
    replacing: Path | None = None,
) -> Benchmark:
    """Fit only `models`, on the named task's splits, and set them among the published ones.

    `metrics` are scored beside the task's own. With `runs`, the rivals come from your reruns. The
    leaderboard's entry in the folder `replacing` is no rival.
    """
    listing = find_task(task, runs)
    every = _by_name([*listing.record["metrics"], *metrics])
    problem = load_task(task, simulated=listing.run["parameters"]["scale"] == "smoke")
    replaced = replacing and replacing.resolve()
    outside = [entry for entry in listing.outside_entries if entry.resolve() != replaced]
    theirs = published.published_scores(listing, outside)
    splits = published.published_splits(listing, problem, theirs)
    taken = set(theirs["model"])
    named = {f"{name} (yours)" if name in taken else name: each for name, each in models.items()}
    estimators = {name: as_estimator(name, model, problem) for name, model in named.items()}
    fits = {name: _fit(name, model, problem, splits, jobs) for name, model in estimators.items()}

    tidy = pd.concat([_whole(name, own) for name, (own, _) in fits.items()], ignore_index=True)
    ours = (
        _scored(tidy, [*every.values()])
        .assign(experiment=task)[list(SCORE_TYPES)]
        .astype(SCORE_TYPES)
    )
    scores = pd.concat([theirs, ours], ignore_index=True)
    compacted = None if problem.unit == "split" else predictions.compact(problem, tidy)
    if compacted is None:
        ratio = listing.run["test_to_train"][listing.record["experiment"]]
        tests = {name: paired.by_split(scores, name, ratio) for name in fits}
    else:
        both = pd.concat([published.published_predictions(listing, outside), compacted])
        restored = predictions.restore(problem, splits, both)
        tests = {name: paired.by_group(restored, name, problem, [*every.values()]) for name in fits}
    standings = published.standings(scores, list(every))
    comparison = paired.gathered(tests, standings)
    return Benchmark(ours, standings, comparison, _record(listing, fits), compacted)


def _by_name(metrics: Sequence[MetricLike]) -> dict[str, MetricLike]:
    try:
        return {metric_name(metric): metric for metric in metrics}
    except ValueError as error:
        raise EdubookError(str(error)) from None


def _fit(
    name: str, model: BaseEstimator, task: Task, splits: list[Split], jobs: int
) -> tuple[Fits, bool]:
    """The fits, and whether `scaled_table` had to go in front of a model that refused the table."""
    rows = (task.data, task.target, splits, task.groups)
    try:
        return Workers(jobs).fit({name: model}, *rows, progress=name), False
    except (ValueError, TypeError):
        is_all_numbers = task.data.select_dtypes("number").dropna().shape == task.data.shape
        if is_all_numbers or _scales_already(model):
            raise
    steps = [step for _, step in model.steps] if isinstance(model, Pipeline) else [model]
    return _fit(name, make_pipeline(scaled_table(), *steps), task, splits, jobs)[0], True


def _whole(name: str, fits: Fits) -> pd.DataFrame:
    """The model's own predictions, without those of its parts."""
    return fits.predictions[fits.predictions["model"] == name]


def _scales_already(model: BaseEstimator) -> bool:
    return isinstance(model, Pipeline) and isinstance(model[0], type(scaled_table()))


def _scored(tidy: pd.DataFrame, metrics: Sequence[MetricLike]) -> pd.DataFrame:
    try:
        return score(tidy, metrics)
    except ValueError as error:
        if not all(isinstance(metric, str) for metric in metrics):
            raise  # perhaps a fault in the researcher's own function
        raise EdubookError(f"A metric doesn't suit this task: {error}") from error


def _record(listing: Listing, fits: Mapping[str, tuple[Fits, bool]]) -> dict[str, Any]:
    seconds = sum(own.durations["fit_seconds"].sum() for own, _ in fits.values())
    return {
        "chapter": "benchmark",
        "task": listing.name,
        "splits": listing.record["splits"],
        "test": paired.METHODS[listing.record["unit"]],
        "models": list(fits),
        "scaled_table": [name for name, (_, was_scaled) in fits.items() if was_scaled],
        "caveat": published.caveat(listing),
        "data": used_checksums(),
        "fit_seconds": round(seconds, 1),
    }
