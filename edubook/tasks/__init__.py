"""The book's named tasks: rows, target, groups, splits and metrics, each defined once.

A paper's module has a function `task(simulated=False)`, which gives its primary reading.
"""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from importlib import import_module
from typing import Literal

import numpy as np
import pandas as pd

from edubook.evaluation.metrics import METRICS
from edubook.evaluation.splits import Repeated, Split


@dataclass(frozen=True, repr=False)
class Task:
    """A prediction problem, and how it is tested. The first of `metrics` is the headline.

    `unit` is what two models are compared over. With "split" it is the corrected resampled t-test.
    "presentation" is a signed-rank test over the `groups`, and "student" a bootstrap of them.
    """

    name: str
    data: pd.DataFrame
    target: pd.Series
    splits: Repeated
    metrics: Sequence[str]
    groups: pd.Series | None = None
    unit: Literal["split", "presentation", "student"] = "split"

    def __repr__(self) -> str:
        rows, columns = self.data.shape
        return f"<Task {self.name}: {rows:,} rows, {columns} columns>"

    @property
    def is_regression(self) -> bool:
        return METRICS[self.metrics[0]].kind == "error"

    def digest(self, splits: Sequence[Split]) -> str:
        """Equal only if the same rows, with the same target, fall on the same sides."""
        target = np.asarray(self.target)
        values = target.round(6) if target.dtype.kind == "f" else target
        digest = hashlib.sha256(repr(values.tolist()).encode())
        for split in splits:
            for rows in (split.train, split.test):
                digest.update(np.append(rows, -1).astype("<i8").tobytes())
        return digest.hexdigest()[:16]


def load_task(name: str, simulated: bool = False) -> Task:
    """A task by its name: its module's, then `_week4` or the like if that has several."""
    module, _, week = name.partition("_week")
    arguments = [int(week)] if week else []
    return import_module(f"edubook.tasks.{module}").task(*arguments, simulated=simulated)
