"""`Run`: a chapter's handle on its parameters, experiments and results."""

import hashlib
import os
import time
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator

from edubook.chapters import NEUTRAL_PARAMETERS, find_chapters
from edubook.claims.ledger import Ledger, load_ledger
from edubook.claims.verdicts import COLUMNS, Evidence, Standing, judge
from edubook.datasets.sources import used_checksums
from edubook.display import theme
from edubook.display.page import Html, notice
from edubook.errors import EdubookError
from edubook.evaluation.block import Inspect
from edubook.evaluation.cluster import on_cluster
from edubook.evaluation.experiment import Experiment
from edubook.evaluation.fitting import fit_splits
from edubook.evaluation.metrics import score
from edubook.evaluation.splits import Repeated, Split
from edubook.evaluation.statistics import summarise
from edubook.provenance import provenance
from edubook.results import SCORE_TYPES, Results, without_folders, write_csv

T = TypeVar("T")


class Run:
    """Checks a chapter's parameters, then collects its scores and judges its claims."""

    def __init__(self, chapter: str, **parameters: Any) -> None:
        (self.chapter,) = find_chapters([chapter])
        self._defaults = {name: each.default for name, each in self.chapter.parameters.items()}
        self.parameters = self._defaults | self.chapter.checked(parameters)
        self.scale, self.seed = self.parameters["scale"], self.parameters["seed"]
        self.simulated = self.scale == "smoke"
        self._ledger = load_ledger(chapter)
        self._experiments: dict[str, Experiment] = {}
        self._derived: dict[tuple[str, str, str], np.ndarray] = {}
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
        """A setting that only the smoke scale may shrink."""
        return smoke if self.simulated else full

    def repeated(self, splitter: Any, repeats: int, *, quick: int, smoke: int) -> Repeated:
        """The splitter, `repeats` times over. `quick` and `smoke` count the first splits kept."""
        first = {"paper": None, "quick": quick, "smoke": smoke}[self.scale]
        return Repeated(splitter, repeats, self.seed, first)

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
        if isinstance(splits, Repeated):
            splits = splits.split(data, target, groups)
        scheduler = os.environ.get("EDUBOOK_SCHEDULER")
        # A smoke run's fits take less time than starting workers would.
        jobs = -1 if scheduler else int(os.environ.get("EDUBOOK_JOBS", self.sized(-1, smoke=1)))
        label = self.sized(experiment, smoke="")
        options: dict[str, Any] = {"groups": groups, "inspect": inspect, "progress": label}
        with on_cluster(scheduler):
            fits = fit_splits(models, data, target, splits, jobs=jobs, **options)
        scores = score(fits.predictions, metrics).assign(experiment=experiment)[list(SCORE_TYPES)]
        self._experiments[experiment] = Experiment(**vars(fits), name=experiment, scores=scores)
        return self._experiments[experiment]

    def record(self, experiment: str, model: str, metric: str, values: ArrayLike) -> None:
        """Keep a derived figure for the ledger to test: one value a repeat, or a single count."""
        self._derived[experiment, model, metric] = np.atleast_1d(np.asarray(values, dtype=float))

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
        changed = [
            name
            for name, value in self.parameters.items()
            if name not in NEUTRAL_PARAMETERS and value != self._defaults[name]
        ]
        if self.simulated and not self._own_files:
            return Standing("Simulated data, so no verdicts.", judged=False)
        if changed:
            caveat = f"The protocol was changed ({', '.join(changed)}), so no verdicts."
            return Standing(caveat, judged=False)
        if self.scale == "quick":
            return Standing("Provisional: only the first splits were run.")
        if self.parameters.get("repeats", 0) < self._defaults.get("repeats", 0):
            return Standing("Provisional: fewer repeats than the published run.")
        return Standing()

    def banner(self) -> Html | None:
        """A warning on any run whose verdicts are not final."""
        prose = "The numbers on this page are this run's; its sentences describe the published run."
        return notice(f"{self.standing.caveat} {prose}") if self.standing.caveat else None

    def verdicts(self, *, so_far: bool = False) -> pd.DataFrame:
        """The rows of `verdicts.csv`; with `so_far`, only for claims whose scores exist by now."""
        if self._ledger is None:
            return pd.DataFrame(columns=COLUMNS)
        ratios = {name: each.test_to_train for name, each in self._experiments.items()}
        evidence = Evidence(self.scores, ratios)
        # A changed protocol may skip experiments. Otherwise a missing score is a fault.
        partial = so_far or not (self.standing.judged or self.simulated)
        return judge(self._ledger, evidence, self.standing, skip_missing=partial)

    @staticmethod
    def save(name: str, table: pd.DataFrame) -> None:
        """Write a further CSV file beside the results, if the runner named a folder."""
        if folder := os.environ.get("EDUBOOK_OUT"):
            write_csv(table, Path(folder) / name)

    def finish(self, **findings: str) -> Results:
        """Gather the results, and write them if the runner named a folder.

        The `findings` go into `run.json`.
        """
        experiments = self._experiments.values()
        details = {
            "chapter": self.chapter.name,
            "parameters": without_folders(self.parameters),
            **findings,
            "caveat": self.standing.caveat,
            "data": used_checksums() | {file.name: _checksum(file) for file in self._own_files},
            **provenance(),
            "seconds": round(time.perf_counter() - self._started, 1),
            "fit_seconds": round(
                sum(each.durations["fit_seconds"].sum() for each in experiments), 1
            ),
        }
        results = Results(self.scores, self.verdicts(), details)
        if folder := os.environ.get("EDUBOOK_OUT"):
            results.write(Path(folder))
            self._predictions().to_parquet(Path(folder) / "predictions.parquet")
        return results

    def _predictions(self) -> pd.DataFrame:
        tables = {name: each.predictions for name, each in self._experiments.items()}
        table = pd.concat(tables, names=["experiment", None]).reset_index(0).reset_index(drop=True)
        # Experiments with different kinds of label share a column, which Parquet needs as text.
        mixed = [name for name in ("truth", "predicted") if table[name].dtype == object]
        return table.astype(dict.fromkeys(mixed, "str"))


def _checksum(file: Path) -> str:
    with file.open("rb") as content:
        return hashlib.file_digest(content, "sha256").hexdigest()
