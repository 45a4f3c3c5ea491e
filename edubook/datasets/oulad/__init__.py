"""The Open University Learning Analytics Dataset: one row an enrolment, as known at a cutoff."""

from dataclasses import dataclass
from functools import cached_property

import pandas as pd

from edubook.datasets.oulad.activity import activity_features
from edubook.datasets.oulad.context import course_features, history_features, learner_features
from edubook.datasets.oulad.coursework import coursework_features, weighted_score
from edubook.datasets.oulad.cutoff import Cutoff
from edubook.datasets.oulad.simulation import simulate_tables
from edubook.datasets.oulad.tables import COURSE, Tables, read_tables
from edubook.errors import EdubookError


@dataclass(frozen=True, eq=False)
class Snapshot:
    """What a school knew at a cutoff. Every frame and Series has one row an enrolment."""

    groups: dict[str, pd.DataFrame]
    cutoff_day: pd.Series
    enrolled: pd.Series  # registered, and not unregistered, by the cutoff

    def select(self, *groups: str) -> pd.DataFrame:
        """The columns of the named groups, side by side."""
        if not groups or not set(groups) <= set(self.groups):
            raise EdubookError(f"Choose groups from {', '.join(self.groups)}, not {groups}.")
        return pd.concat([self.groups[group] for group in dict.fromkeys(groups)], axis=1)


@dataclass(frozen=True, eq=False)
class Cohort:
    """A mask over the enrolments, and how many remained after each step towards it."""

    rows: pd.Series
    flow: pd.DataFrame


class Oulad(Tables):
    """The tables, with features at any cutoff and, apart from those, the outcomes."""

    def at(
        self, *, day: int | None = None, share: float | None = None, mark_delay: int = 0
    ) -> Snapshot:
        """Features at the end of `day`, or after a `share` of the course, or else of all of it.

        A mark is seen `mark_delay` days after its work came in.
        """
        cutoff = Cutoff(self, day, share, mark_delay)
        numbers = {
            "course": course_features(cutoff),
            **activity_features(cutoff),
            **history_features(cutoff),
            **coursework_features(cutoff),
        }
        groups = {
            "identifiers": self.enrolments[COURSE].astype("category"),
            "learner": learner_features(cutoff),
            # One number type, so that a column's type does not depend on whether it has gaps.
            **{name: columns.astype(float) for name, columns in numbers.items()},
        }
        return Snapshot(groups, cutoff.today, cutoff.registered & ~cutoff.unregistered)

    @cached_property
    def outcomes(self) -> pd.DataFrame:
        """What only the end shows. `coursework_score` is the weighted mean of unbanked marks."""
        is_exam = self.submissions["assessment_type"] == "Exam"
        coursework = self.submissions[~is_exam & (self.submissions["is_banked"] == 0)]
        exam_scores = self.submissions[is_exam].groupby("enrolment")["score"].mean()
        return self.records[["final_result", "date_unregistration"]].assign(
            coursework_score=weighted_score(self, coursework), exam_score=exam_scores
        )

    def cohort(self, *, day: int | None = None, share: float | None = None) -> Cohort:
        """Those who had not unregistered by the cutoff, and who have a coursework score."""
        stayed = ~Cutoff(self, day, share).unregistered
        rows = stayed & self.outcomes["coursework_score"].notna()
        students = self.enrolments["id_student"]
        steps = {
            "All enrolments": students,
            "Not unregistered by the cutoff": students[stayed],
            "With a coursework score": students[rows],
        }
        flow = [(step, len(kept), kept.nunique()) for step, kept in steps.items()]
        return Cohort(rows, pd.DataFrame(flow, columns=["step", "enrolments", "learners"]))


def load(simulated: bool = False) -> Oulad:
    """The dataset. The first real load converts the click log, which takes some seconds."""
    return simulate() if simulated else Oulad(**read_tables())


def simulate(students: int = 800, seed: int = 0) -> Oulad:
    """Made-up students on 12 presentations, whose diligence shows in clicks, marks and results."""
    return Oulad(**simulate_tables(students, seed))
