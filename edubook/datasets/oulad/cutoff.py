"""A cutoff, and the records that were on file by then."""

import math
from dataclasses import dataclass
from functools import cached_property
from numbers import Real

import pandas as pd

from edubook.datasets.oulad.tables import Tables
from edubook.errors import EdubookError


@dataclass(frozen=True, eq=False)
class Cutoff:
    """The end of one day in each presentation. With no `day` or `share`, all of the course.

    Every Series has one row an enrolment, and days count from the start of its presentation.
    """

    tables: Tables
    day: float | None = None
    share: float | None = None
    mark_delay: float = 0

    def __post_init__(self) -> None:
        if self.day is not None and self.share is not None:
            raise EdubookError(f"Give a day or a share, not both: {self.day} and {self.share}.")
        if self.day is not None and not _is_whole(self.day):
            raise EdubookError(f"The cutoff day must be a whole number, not {self.day!r}.")
        if self.share is not None and not (_is_number(self.share) and 0 <= self.share <= 1):
            raise EdubookError(f"The cutoff share must be from 0 to 1, not {self.share!r}.")
        if not (_is_whole(self.mark_delay) and self.mark_delay >= 0):
            raise EdubookError(f"The mark delay must be 0 or more days, not {self.mark_delay!r}.")

    @cached_property
    def horizon(self) -> pd.Series:
        """The last day seen. The whole course has none, as some work comes in after its end."""
        if self.share is not None:
            return (self.share * self._length).round()
        return pd.Series(math.inf if self.day is None else self.day, self._length.index, float)

    @cached_property
    def today(self) -> pd.Series:
        """The day that recent activity is counted back from: the horizon, or the course's end."""
        return self.horizon.clip(upper=self._length).astype(int)

    @cached_property
    def registered(self) -> pd.Series:
        """Registered by the horizon. A missing date counts as in time."""
        return ~(self.tables.records["date_registration"] > self.horizon)

    @cached_property
    def unregistered(self) -> pd.Series:
        return self.tables.records["date_unregistration"] <= self.horizon

    @cached_property
    def coursework(self) -> pd.DataFrame:
        """Submissions in by the horizon, oldest first, with no score until its mark is out."""
        work = self.tables.submissions.query("assessment_type != 'Exam'")
        waited = self.horizon.to_numpy()[work["enrolment"]] - work["date_submitted"]
        released = (waited >= self.mark_delay) | (work["is_banked"] == 1)
        work = work.assign(score=work["score"].where(released))[waited >= 0]
        return work.sort_values(["enrolment", "date_submitted", "id_assessment"])

    @property
    def _length(self) -> pd.Series:
        return self.tables.records["module_presentation_length"]


def _is_number(value: object) -> bool:
    return isinstance(value, Real) and not isinstance(value, bool)


def _is_whole(value: float) -> bool:
    return _is_number(value) and value % 1 == 0
