"""Early warning: of the students still on a course after some weeks, who will fail or withdraw?"""

import pandas as pd

from edubook.datasets import oulad
from edubook.datasets.events import relative_to_course
from edubook.datasets.oulad.activity import pace_features
from edubook.evaluation.group_splits import OneSplit
from edubook.evaluation.splits import Repeated
from edubook.tasks import Task

BEHAVIOUR = ("engagement", "activity", "coverage", "trend", "submissions", "marks")
BACKGROUND = ("identifiers", "learner", "course", "peers", "history", "other_marks")


def task(week: int, simulated: bool = False) -> Task:
    """Test on October 2014, after training on the courses that had ended, under five seeds."""
    university = oulad.load(simulated)
    data = known_by(university, week)
    enrolments = university.records.loc[data.index]
    at_risk = enrolments["final_result"].isin(["Fail", "Withdrawn"])
    ended = enrolments["code_presentation"] < "2014J"
    split = OneSplit(train=ended, test=~ended & ~set_aside(enrolments))
    return Task(
        f"early_warning_week{week}",
        data,
        at_risk.rename("at_risk"),
        splits=Repeated(split, 5, same_rows=True),
        metrics=("auc", "average_precision", "brier"),
        groups=enrolments["id_student"],
        unit="student",
    )


def known_by(
    university: oulad.Oulad, week: int, *, mark_delay: int = 0, relative: bool = True
) -> pd.DataFrame:
    """A row for each enrolment that is still running at the end of the week."""
    day = 7 * week - 1
    seen = university.at(day=day, mark_delay=mark_delay)
    behaviour = seen.select(*BEHAVIOUR).join(pace_features(university, day))[seen.enrolled]
    if relative:
        behaviour = relative_to_course(behaviour, university.enrolments["course"])
    background = seen.select(*BACKGROUND).drop(columns="code_presentation")
    return background[seen.enrolled].join(behaviour)


def set_aside(enrolments: pd.DataFrame) -> pd.Series:
    """Two students in five, on whom columns and settings are chosen. No test set has them."""
    return enrolments["id_student"] % 5 < 2
