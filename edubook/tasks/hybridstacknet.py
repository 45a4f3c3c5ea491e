"""HybridStackNet's task: sort 500 physical education pupils into Low, Average and High."""

from sklearn.model_selection import StratifiedKFold

from edubook.datasets import pe
from edubook.evaluation.splits import Repeated
from edubook.tasks import Task


def task(simulated: bool = False) -> Task:
    """Predict `Performance` from every other column but the row number."""
    pupils = pe.load(simulated)
    return Task(
        name="hybridstacknet",
        data=pupils.drop(columns=["ID", "Performance"]),
        target=pupils["Performance"].str.removesuffix(" Performer"),
        splits=Repeated(StratifiedKFold(5, shuffle=True), 20),
        metrics=("accuracy", "f1_weighted", "auc"),
    )
