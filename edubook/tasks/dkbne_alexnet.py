"""DKBNE-AlexNet's task: a learner's coursework score, a quarter of the way through a course."""

from sklearn.model_selection import GroupKFold

from edubook.datasets import oulad
from edubook.evaluation.splits import Repeated
from edubook.tasks import Task

CUTOFF = 0.25  # the share of each course that has passed
KINDS = ("learner", "course", "engagement", "activity")  # of predictor: no marks among them


def task(simulated: bool = False, cutoff: float = CUTOFF, same_cohort: bool = False) -> Task:
    """With `same_cohort`, another cutoff keeps the learners of the paper's."""
    university = oulad.load(simulated)
    rows = university.cohort(share=CUTOFF if same_cohort else cutoff).rows
    return Task(
        name="dkbne_alexnet",
        data=university.at(share=cutoff).select(*KINDS)[rows],
        target=university.outcomes["coursework_score"][rows],
        groups=university.enrolments["course"][rows],  # a presentation, such as AAA-2013J
        splits=Repeated(GroupKFold(5, shuffle=True), 20),
        metrics=("mae", "rmse", "r2"),
        unit="presentation",
    )
