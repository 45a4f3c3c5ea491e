"""Give each row of a log its date, where the order of day and month, or the year, may be unsaid."""

from dataclasses import dataclass
from datetime import date, timedelta

import numpy as np
import pandas as pd

from edubook.datasets.table import values
from edubook.datasets.table.cells import is_gap, tidy
from edubook.datasets.table.kinds import Kind, read_as
from edubook.errors import EdubookError

LEAP_YEAR, MOST_YEARS = 2000, 20


@dataclass(frozen=True)
class Period:
    """From the course's first day to the end of one of its weeks."""

    start: date
    week: int

    @property
    def today(self) -> int:
        return 7 * self.week - 1

    @property
    def end(self) -> date:
        return self.start + timedelta(self.today)

    def holds(self, dates: pd.Series) -> bool:
        return bool(dates.between(pd.Timestamp(self.start), pd.Timestamp(self.end)).any())


def course_days(
    written: pd.Series, period: Period, day_first: bool | None
) -> tuple[pd.Series, list[str]]:
    """Each row's day of the course, counted from 0, with a gap for an empty cell; and any notes.

    Neighbouring rows mostly share their day, so only the first of each such run is looked at.
    """
    codes = written.cat.codes.to_numpy()
    starts = np.flatnonzero(np.diff(codes, prepend=-1))
    spellings = tidy(written.cat.categories.to_series(index=range(len(written.cat.categories))))
    spellings = spellings[~is_gap(spellings)]
    if values.matches(spellings, values.YEARLESS).mean() > 0.5:
        in_leap_year = _read(values.dates(spellings + f" {LEAP_YEAR}", True), spellings)
        dates, notes = _with_years(_at(in_leap_year, codes[starts]), period)
    else:
        dates, notes = _with_order(spellings, codes[starts], day_first)
    days = (
        (dates - pd.Timestamp(period.start)).dt.days.astype("float32").reindex(range(len(starts)))
    )
    return pd.Series(np.repeat(days.to_numpy(), np.diff(starts, append=len(codes)))), notes


def _at(dates: pd.Series, codes: np.ndarray) -> pd.Series:
    return dates.reindex(codes).reset_index(drop=True).dropna()


def _read(dates: pd.Series, spellings: pd.Series, how: str = "") -> pd.Series:
    if spellings.empty:
        raise EdubookError("The log's times are all empty. Name their column with `time`.")
    if len(unread := spellings[dates.reindex(spellings.index).isna()]):
        raise EdubookError(
            f"The log has the time {unread.iloc[0]!r}, which is not a date{how}. Times may be "
            "written as 2026-09-28 09:44, 28/09/26, 09:44 or 28 September 2026, or be Unix times."
        )
    return dates.dt.normalize()


def _with_order(
    spellings: pd.Series, codes: np.ndarray, day_first: bool | None
) -> tuple[pd.Series, list[str]]:
    reading = read_as(Kind.DATE, spellings)
    _read(reading.meanings(), spellings)
    if day_first is None and len(reading.disputed) and not reading.shown:
        readings = {first: _at(dates, codes) for first, dates in reading.styles.items()}
        day_first = _likelier_order(readings, spellings[reading.disputed[0]])
        note = f"In the log's dates, the {_first(day_first)} was taken to come first."
        return readings[day_first].dt.normalize(), [f"{note} If it doesn't, set `day_first`."]
    if day_first is None:
        day_first = reading.shown != {False}
    dates = _read(reading.styles[day_first], spellings, f" with the {_first(day_first)} first")
    return _at(dates, codes), []


def _first(day_first: bool) -> str:
    return "day" if day_first else "month"


def _likelier_order(readings: dict[bool, pd.Series], example: str) -> bool:
    """The only order in which the rows run through time, or in which they lie within one month."""
    for is_likely in (_is_sorted, lambda dates: dates.dt.to_period("M").nunique() == 1):
        likely = [first for first, dates in readings.items() if is_likely(dates)]
        if len(likely) == 1:
            return likely[0]
    raise EdubookError(
        f"No date in the log shows whether {example!r} has the day or the month first. Set "
        "`day_first` to True or False."
    )


def _is_sorted(dates: pd.Series) -> bool:
    return dates.is_monotonic_increasing or dates.is_monotonic_decreasing


def _with_years(dates: pd.Series, period: Period) -> tuple[pd.Series, list[str]]:
    """The rows' order shows where a year turns, and just one year may have rows in the period."""
    turns = _years_passed(dates)
    parts = pd.DataFrame({"month": dates.dt.month, "day": dates.dt.day})
    years = range(period.start.year - turns.max(), period.end.year + 1)
    choices = [
        pd.to_datetime(parts.assign(year=year + turns), errors="coerce")
        for year in (years if turns.max() <= MOST_YEARS else [])
    ]
    fitting = [each for each in choices if period.holds(each) and not each.hasnans]
    if len(fitting) != 1:
        raise EdubookError(
            f"The log's times have no year, and {'several years' if fitting else 'no year'} of it "
            f"could be that of {period.start} to {period.end}. Check `start`. The rows must be in "
            "order of time, and those of other years' courses removed."
        )
    return fitting[0], ["The log's times have no year, so it was taken from `start`."]


def _years_passed(dates: pd.Series) -> pd.Series:
    """Since the oldest row, which may be the first or the last."""
    steps = dates.diff().dt.days.dropna()
    is_newest_first = (steps[steps != 0] % 366 > 183).mean() > 0.5
    oldest_first = dates[::-1] if is_newest_first else dates
    return (oldest_first.diff().dt.days < 0).cumsum().sort_index()
