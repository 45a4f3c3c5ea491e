"""`Run`: a chapter's handle on its parameters, experiments and results."""

import os
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator
from tqdm import tqdm

from edubook.chapters import find_chapters
from edubook.claims.evidence import Evidence, MissingScore
from edubook.claims.ledger import Ledger, load_ledger
from edubook.claims.readings import Reading, Readings, choose_readings, score_readings
from edubook.claims.standing import Standing, standing_of, with_the_books_verdicts
from edubook.claims.verdicts import COLUMNS, judge
from edubook.datasets.sources import used_checksums
from edubook.display import page, prose, theme
from edubook.display.page import Html, notice
from edubook.errors import EdubookError
from edubook.evaluation.block import Inspect
from edubook.evaluation.experiment import Experiment
from edubook.evaluation.metrics import score
from edubook.evaluation.splits import Repeated, Split
from edubook.evaluation.statistics import summarise
from edubook.evaluation.workers import Workers
from edubook.machine import prepare_torch
from edubook.provenance import provenance
from edubook.results import (
    SCORE_TYPES,
    Results,
    checksum,
    without_folders,
    write_csv,
    write_predictions,
)
from edubook.tasks import Task, predictions

T = TypeVar("T")


class Run:
    """Checks a chapter's parameters, then collects its scores and judges its claims.

    `simulated` is true at smoke scale. Setting `least_repeats` makes a quick run do at least that
    many whole repeats, as a worksheet does to get ranges.
    """

    least_repeats = 0

    def __init__(self, chapter: str, **parameters: Any) -> None:
        (self.chapter,) = find_chapters([chapter])
        self._defaults = {name: each.default for name, each in self.chapter.parameters.items()}
        self.parameters = self._defaults | self.chapter.checked(parameters)
        self.scale, self.seed = self.parameters["scale"], self.parameters["seed"]
        self.simulated = self.scale == "smoke"
        prepare_torch(self.parameters.get("device", "cpu"))
        self._ledger = load_ledger(chapter)
        self._experiments: dict[str, Experiment] = {}
        self._derived: dict[tuple[str, str, str], np.ndarray] = {}
        self._tasks: dict[str, dict[str, Any]] = {}
        self._task_predictions: list[pd.DataFrame] = []
        self._readings: Readings | None = None
        # A smoke run's fits take less time than starting workers would.
        self._workers = Workers(jobs=self.sized(-1, smoke=1), is_private=bool(self._own_files))
        self._started = time.perf_counter()
        stand_in = self._ledger is not None and self._ledger.stand_in
        theme.use("Simulated data" if self.simulated else "Stand-in data" if stand_in else "")

    @property
    def ledger(self) -> Ledger:
        if self._ledger is None:
            raise EdubookError(f"There is no ledger data/claims/{self.chapter.name}.yml.")
        return self._ledger

    @staticmethod
    def require(condition: bool, message: str) -> None:
        """Stop with a message for the user, typically about a parameter's value."""
        if not condition:
            raise EdubookError(message)

    def sized(self, full: T, *, smoke: T) -> T:
        """A setting that only the smoke scale may shrink: `smoke` there, and otherwise `full`."""
        return smoke if self.simulated else full

    def repeated(
        self, splitter: Any, repeats: int, *, quick: int, smoke: int, same_rows: bool = False
    ) -> Repeated:
        """The splitter, `repeats` times over. `quick` and `smoke` count the first splits kept.

        A splitter that draws nothing needs `same_rows`, and then only the models' seeds vary.
        """
        first = {"paper": None, "quick": quick, "smoke": smoke}[self.scale]
        if first and self.least_repeats and self.scale == "quick":
            folds = splitter.get_n_splits() if hasattr(splitter, "get_n_splits") else 1
            first = max(first, self.least_repeats * folds)
        return Repeated(splitter, repeats, self.seed, first, same_rows)

    def splits_of(self, task: Task, *, quick: int, smoke: int) -> Repeated:
        """The task's splits, under this run's `seed`, `repeats` and scale."""
        repeats = self.parameters.get("repeats", task.splits.repeats)
        ours = self.repeated(task.splits.splitter, repeats, quick=quick, smoke=smoke)
        return replace(ours, same_rows=task.splits.same_rows)

    def evaluate(
        self,
        experiment: str,
        models: Mapping[str, BaseEstimator],
        data: Any,
        target: Any,
        splits: Repeated | Sequence[Split],
        *,
        metrics: Sequence[str] = ("accuracy",),
        groups: Any = None,
        inspect: Inspect | Mapping[str, Inspect] | None = None,
    ) -> Experiment:
        """Fit the models over the splits, and keep their scores under the experiment's name."""
        label = self.sized(experiment, smoke="")
        rows = (data, target, splits, groups)
        fits = self._workers.fit(models, *rows, inspect=inspect, progress=label)
        scores = score(fits.predictions, metrics).assign(experiment=experiment)[list(SCORE_TYPES)]
        self._experiments[experiment] = Experiment(**vars(fits), name=experiment, scores=scores)
        return self._experiments[experiment]

    def evaluate_task(
        self,
        experiment: str,
        models: Mapping[str, BaseEstimator],
        task: Task,
        splits: Repeated | Sequence[Split],
        *,
        metrics: Sequence[str] = (),
        inspect: Inspect | Mapping[str, Inspect] | None = None,
    ) -> Experiment:
        """`evaluate` on a named task, by its metrics and any further ones.

        The models become the task's leaderboard, which `edubook benchmark` compares others with.
        """
        rows, every = (task.data, task.target, splits), [*dict.fromkeys([*task.metrics, *metrics])]
        options: dict[str, Any] = {"metrics": every, "groups": task.groups, "inspect": inspect}
        done = self.evaluate(experiment, models, *rows, **options)
        self._tasks[task.name] = {
            "experiment": experiment,
            "metrics": list(task.metrics),
            "unit": task.unit,
            "splits": task.digest(done.splits),
        }
        if task.unit != "split":
            self._task_predictions.append(predictions.compact(task, done.predictions))
        return done

    def read_every_way(
        self,
        reading: Callable[..., Reading],
        *,
        most: int = 32,
        possible: Callable[..., bool] | None = None,
    ) -> Readings:
        """Score `reading(**options)` for the ledger's options: all, or a balanced sample of `most`.

        `possible(**options)` rules out combinations that make no sense. A quick run keeps the
        first two readings, and a smoke run enough to try every option.
        """
        choices = self.ledger.choices
        smoke = max(len(choice.options) for choice in choices)
        count = {"paper": most, "quick": 2, "smoke": smoke}[self.scale]
        sample = choose_readings(choices, count, possible)
        shown = tqdm(sample, "readings", unit="reading", disable=self.simulated)
        self._readings = score_readings(self.ledger, reading, shown, self._workers)
        return self._readings

    def try_out(
        self, experiment: str, models: Mapping[str, BaseEstimator], task: Task
    ) -> pd.Series:
        """Each model's mean score on a task, kept as a derived figure. A quick run may skip it."""
        fits = self._workers.fit(models, task.data, task.target, task.splits, task.groups)
        means = (
            score(fits.predictions, task.metrics[:1]).groupby("model", sort=False)["value"].mean()
        )
        self.record_all({(experiment, name, task.metrics[0]): means[name] for name in models})
        return means

    def record(self, experiment: str, model: str, metric: str, values: ArrayLike) -> None:
        """Keep a derived figure for the ledger to test: one value a repeat, or a single count.

        It goes into `scores.csv` with an empty fold. For a `holds` claim, record 1 or 0.
        """
        self._derived[experiment, model, metric] = np.atleast_1d(np.asarray(values, dtype=float))

    def record_all(self, figures: Mapping[tuple[str, str, str], ArrayLike]) -> None:
        """`record` each of these, which are keyed by experiment, model and metric."""
        for key, values in figures.items():
            self.record(*key, values)

    @property
    def scores(self) -> pd.DataFrame:
        """The rows of `scores.csv`. A derived figure has no fold."""
        derived = [
            (experiment, model, repeat, None, metric, value)
            for (experiment, model, metric), values in self._derived.items()
            for repeat, value in enumerate(values)
        ]
        tables = [each.scores for each in self._experiments.values()]
        tables.append(pd.DataFrame(derived, columns=list(SCORE_TYPES)))
        return pd.concat([table.astype(SCORE_TYPES) for table in tables], ignore_index=True)

    @property
    def summary(self) -> pd.DataFrame:
        """`experiment, model, metric, mean, low, high` for everything so far."""
        return summarise(self.scores)

    def mean(self, experiment: str, model: str, metric: str) -> float:
        return self._experiments[experiment].mean(model, metric)

    @property
    def _own_files(self) -> list[Path]:
        named = [value for name, value in self.parameters.items() if name.endswith("_path")]
        return [Path(value).expanduser() for value in named if value]

    @property
    def standing(self) -> Standing:
        return standing_of(self.parameters, self._defaults)

    def banner(self) -> Html | None:
        """A warning on any run whose verdicts are not final."""
        prose = "The numbers on this page are this run's; its sentences describe the published run."
        return notice(f"{self.standing.caveat} {prose}") if self.standing.caveat else None

    def verdicts(self, *, so_far: bool = False) -> pd.DataFrame:
        """The rows of `verdicts.csv`; with `so_far`, only for claims whose scores exist by now."""
        if self._ledger is None:
            return pd.DataFrame(columns=COLUMNS)
        partial = so_far or self._may_lack_scores
        ours = judge(self._ledger, self._evidence, self.standing, skip_missing=partial)
        if self.standing.is_provisional and self.chapter.notebook.exists() and len(ours):
            return with_the_books_verdicts(ours, Results.read(self.chapter.results).verdicts)
        return ours

    @property
    def _evidence(self) -> Evidence:
        ratios = {name: each.test_to_train for name, each in self._experiments.items()}
        return Evidence(self.scores, ratios)

    @property
    def _may_lack_scores(self) -> bool:
        """A changed protocol may skip experiments. Otherwise a missing score is a fault."""
        return not (self.standing.judged or self.simulated)

    def _quote_scores(self, evidence: Evidence) -> None:
        """Give the prose each number that it quotes by a name with slashes."""
        for name in sorted(name for name in self.chapter.quoted_names if " / " in name):
            try:
                text = prose.look_up(name, evidence, self._ledger, self._readings)
            except MissingScore as missing:
                self.require(self._may_lack_scores, f"The prose quotes the unknown {missing}.")
                text = "(not run)"
            page.quote(**{name: text})

    @staticmethod
    def save(name: str, table: pd.DataFrame) -> None:
        """Write a further CSV file beside the results, if the runner named a folder."""
        if folder := os.environ.get("EDUBOOK_OUT"):
            write_csv(table, Path(folder) / name)

    def finish(self, **findings: Any) -> Results:
        """Gather the results, and write them if the runner named a folder.

        The `findings` go into `run.json`.
        """
        evidence = self._evidence
        self._quote_scores(evidence)
        details = {
            "chapter": self.chapter.name,
            "parameters": without_folders(self.parameters),
            **findings,
            "caveat": self.standing.caveat,
            "data": used_checksums() | {file.name: checksum(file) for file in self._own_files},
            **provenance(),
            "seconds": round(time.perf_counter() - self._started, 1),
            "fit_seconds": round(self._workers.seconds, 1),
            "tasks": self._tasks,
            "test_to_train": evidence.test_to_train,
        }
        readings = self._readings.table if self._readings else None
        results = Results(self.scores, self.verdicts(), details, readings)
        if folder := os.environ.get("EDUBOOK_OUT"):
            results.write(Path(folder))
            tables = {name: each.predictions for name, each in self._experiments.items()}
            write_predictions(tables, Path(folder))
            if self._task_predictions:
                predictions.write(self._task_predictions, Path(folder))
        return results
