"""The CNN–LSTM's task on OULAD. The paper names no label, rows or columns, so it is our guess."""

import pandas as pd
from sklearn.model_selection import StratifiedShuffleSplit

from edubook.datasets import oulad
from edubook.evaluation.splits import Repeated
from edubook.models.cnn_lstm.preparation import preprocess_all_rows
from edubook.tasks import Task

MARKS = ["marks_received", "mean_mark", "lowest_mark", "highest_mark"]


def columns_of(known: oulad.Snapshot) -> pd.DataFrame:
    """The course, the learner, clicks and coursework marks, from what was known on some day."""
    totals = known.select("engagement", "marks")[["clicks", *MARKS]]
    return known.select("identifiers", "learner", "activity").join(totals)


def passed(tables: oulad.Oulad) -> pd.Series:
    """Good students passed, and weak ones failed or withdrew."""
    return tables.outcomes["final_result"].isin(["Pass", "Distinction"])


def task(simulated: bool = False, kept: int = 16, seed: int = 0) -> Task:
    """Complete enrolments over the whole course, preprocessed before the split.

    That order is the paper's, and it leaks: some test rows are SMOTE's inventions.
    """
    tables = oulad.load(simulated)
    complete = columns_of(tables.at()).dropna()
    data, target = preprocess_all_rows(complete, passed(tables)[complete.index], kept, seed)
    return Task(
        name="cnn_lstm",
        data=data,
        target=target,
        splits=Repeated(StratifiedShuffleSplit(1, test_size=0.2), repeats=20),
        metrics=("accuracy", "precision", "recall", "f1"),
    )
