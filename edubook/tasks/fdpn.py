"""FDPN's task: pass or fail on OULAD, from the learner, the course and the clicks."""

import pandas as pd
from sklearn.model_selection import StratifiedShuffleSplit

from edubook.datasets import oulad
from edubook.evaluation.splits import Repeated
from edubook.tasks import Task


def columns_of(known: oulad.Snapshot) -> pd.DataFrame:
    """Our 33 columns, from what was known on some day."""
    return known.select("learner", "identifiers", "activity").assign(
        course_length=known.select("course")["course_length"],
        clicks_before_course=known.select("before_course").sum(axis=1),
    )


def task(simulated: bool = False) -> Task:
    """Those who did not withdraw, with the clicks of the whole course. A pass is 1."""
    tables = oulad.load(simulated)
    result = tables.outcomes["final_result"]
    stayed = result != "Withdrawn"
    return Task(
        name="fdpn",
        data=columns_of(tables.at())[stayed],
        target=(result[stayed] != "Fail").astype(int),
        splits=Repeated(StratifiedShuffleSplit(1, test_size=0.2), repeats=20),
        metrics=("accuracy", "precision", "recall", "f1", "auc"),
    )
