"""The RBE ensemble's task, on stand-in pupils: who will pass?"""

import pandas as pd
from sklearn.model_selection import StratifiedShuffleSplit

from edubook.datasets import transcripts, uci_student
from edubook.datasets.table import require_columns
from edubook.evaluation.splits import Repeated
from edubook.tasks import Task


def task(simulated: bool = False) -> Task:
    """Predict a final mark of 11 or more in Portuguese, from two earlier marks and background."""
    return pass_or_fail(uci_student.load("por", simulated), result="G3")


def pass_or_fail(pupils: pd.DataFrame, result: str) -> Task:
    """The paper's middle scenario: train on 75% of the pupils, test on the rest, 500 times."""
    require_columns(pupils, [result])
    return Task(
        name="rbe_ensemble",
        data=pupils.drop(columns=result),
        target=transcripts.passed(pupils[result]),
        splits=Repeated(StratifiedShuffleSplit(1, test_size=0.25), 500),
        metrics=("accuracy", "auc", "brier"),
    )
