"""One experiment's fits and scores, as a chapter holds them."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from edubook.evaluation.fitting import Fits
from edubook.evaluation.statistics import PairedTest, Range, corrected_t_test, summarise


@dataclass(frozen=True, repr=False)
class Experiment(Fits):
    """`Fits` with a name and `scores`: `experiment, model, repeat, fold, metric, value`."""

    name: str
    scores: pd.DataFrame

    def __repr__(self) -> str:
        return f"<Experiment {self.name!r}: {len(self.splits)} splits>"

    @cached_property
    def summary(self) -> pd.DataFrame:
        """`experiment, model, metric, mean, low, high`, with ranges over the repeats."""
        return summarise(self.scores)

    @property
    def test_to_train(self) -> float:
        return float(np.mean([len(split.test) / len(split.train) for split in self.splits]))

    def range(self, model: str, metric: str) -> Range:
        row = self.summary.set_index(["model", "metric"]).loc[(model, metric)]
        return Range(*map(float, row[list(Range._fields)]))

    def mean(self, model: str, metric: str) -> float:
        return self.range(model, metric).mean

    def by_split(self, metric: str) -> pd.DataFrame:
        """One row a split and one column a model."""
        scores = self.scores[self.scores["metric"] == metric]
        table = scores.pivot(index=["repeat", "fold"], columns="model", values="value")
        return table[scores["model"].unique()]

    def compare(self, model: str, other: str, metric: str) -> PairedTest:
        """`model` minus `other`, paired by split and corrected for overlapping splits."""
        table = self.by_split(metric)
        return corrected_t_test(table[model] - table[other], self.test_to_train)
