"""Decide whether one column holds numbers, durations, dates or text, and in which style."""

import re
from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import Any

import pandas as pd

from edubook.datasets.table import values
from edubook.datasets.table.cells import NO_MARK
from edubook.datasets.table.values import matches

_PLAIN = r"-?(0|[1-9]\d{0,14})(\.\d+(e[+-]\d+)?)?"
_COULD_BE_THOUSANDS = r"-?[1-9]\d{0,2}\.\d{3}"
_CODE = r"0\d{2,}|\d{16,}"  # as a number it would lose its leading zeros or its last digits
_NAMES_A_DATE = re.compile(
    r"(?i)(?<![a-z])(dat(e|um)|dob|born|birth|fecha|timestamp|joined|enrol+ed|started|submitted)"
    r"|(?-i:Date)"
)


class Kind(StrEnum):
    NUMBER = "number"
    DURATION = "duration, in minutes"
    DATE = "date"
    YEARLESS = "date without a year"
    TEXT = "text"


@dataclass(frozen=True)
class Reading:
    """What a column's different spellings mean, in each style that its kind can be written in.

    A number's style is its decimal mark, and a date's is whether the day comes first. Each Series
    is indexed by the spellings.
    """

    kind: Kind
    styles: dict[Any, pd.Series] = field(default_factory=dict)
    out_of: float | None = None

    def meanings(self, style: Any = None) -> pd.Series:
        """In this style, and in the other one for spellings that only it can read."""
        first, *others = sorted(self.styles, key=lambda each: each != style)
        return self.styles[first].fillna(self.styles[others[0]]) if others else self.styles[first]

    @property
    def strays(self) -> pd.Series:
        meanings = self.meanings()
        return meanings.index[meanings.isna()].to_series()

    @property
    def shown(self) -> set[Any]:
        """The styles that some spelling needs."""
        if len(self.styles) < 2:
            return set(self.styles) - {None}
        readable = self.meanings().notna()
        needs = zip(self.styles, reversed(self.styles.values()), strict=True)
        return {style for style, other in needs if (readable & other.isna()).any()}

    @property
    def disputed(self) -> pd.Index:
        """The spellings that the styles read differently."""
        one, other = (self.meanings(style) for style in [*self.styles, None][:2])
        return one.index[(one != other) & one.notna()]


def read_as(kind: Kind, spellings: pd.Series) -> Reading:
    """Words that stand for "no mark" are left out, and so become gaps."""
    cells = spellings[~matches(spellings, NO_MARK + ("|never" if kind == Kind.DATE else ""))]
    if kind == Kind.NUMBER:
        return _as_numbers(cells)
    if kind == Kind.DURATION:
        return Reading(kind, {None: values.minutes(cells).mask(cells == "0", 0)})
    serial = values.serial_dates(values.numbers(cells, ".").fillna(values.numbers(cells, ",")))
    return Reading(
        kind, {first: values.dates(cells, first).fillna(serial) for first in (True, False)}
    )


def likeliest(name: str, counts: pd.Series) -> Reading:
    """`counts` has the rows of each spelling. The reading may leave a few strays unread."""
    spellings = counts.index.to_series()
    cells = spellings[~matches(spellings, NO_MARK)]
    if cells.empty or matches(cells, _CODE).any():
        return Reading(Kind.TEXT)
    readings = [read_as(kind, spellings) for kind in _possible_kinds(name, cells)]
    best = min(readings, key=lambda reading: len(reading.strays), default=None)
    if best is not None and _holds(best, counts):
        return best
    return Reading(Kind.YEARLESS if matches(cells, values.YEARLESS).mean() > 0.5 else Kind.TEXT)


def _possible_kinds(name: str, cells: pd.Series) -> list[Kind]:
    """A cheap look, so that no column is parsed as something that it can't be."""
    if matches(cells, _PLAIN).all():
        is_serial = (
            _NAMES_A_DATE.search(name) and cells.astype(float).between(*values.SERIAL_DAYS).all()
        )
        return [Kind.DATE if is_serial else Kind.NUMBER]
    if cells.str.contains(r"\d").mean() < 0.5:
        return []
    # A bare "7d" or "9H" is more likely a class than a length of time.
    is_duration = matches(cells, values.DURATION) & ~matches(cells, r"\d+[a-z]")
    is_date = matches(cells, values.DATE)
    return [
        Kind.NUMBER,
        *[Kind.DURATION] * bool(is_duration.any()),
        *[Kind.DATE] * bool(is_date.any()),
    ]


def _holds(reading: Reading, counts: pd.Series) -> bool:
    """Whether the column is of this kind, so that its strays are mistakes and not categories."""
    strays, read = reading.strays, reading.meanings().dropna()
    if len(read) < 2 * len(strays):
        return False
    if reading.kind != Kind.NUMBER:
        return True
    if reading.out_of and not _are_marks(read.index.to_series()):
        return False
    if strays.empty or not strays.str.contains(r"\d").all():
        return True
    is_answer = (counts[strays] > 1) | strays.str.contains("[<>≤≥+]")  # as in 0, 1, 2 and 3+
    is_code = matches(read.index.to_series(), r"\d{4,}").all() and strays.str.isalnum().all()
    return not (is_code or (len(read) <= 12 and is_answer.all()))


def _are_marks(cells: pd.Series) -> bool:
    """Not so the school year 2023/24, the day 3/11 or the class 7/2."""
    cells = cells[cells.str.contains("/")]
    marks, maxima = values.numbers(cells, ".").fillna(0), values.maxima(cells)
    if cells.empty or maxima.nunique() == 1:
        return not (marks > 2 * maxima).any() and not (maxima > 1900).any()
    return bool((marks <= maxima).all() and maxima.max() > 12 and (marks != maxima - 1).any())


def _as_numbers(cells: pd.Series) -> Reading:
    if matches(cells, _PLAIN).all():  # nearly every column, so it is spared the rest
        pointed = cells[cells.str.contains(".", regex=False)]
        if pointed.empty or not matches(pointed, _COULD_BE_THOUSANDS).all():
            return Reading(Kind.NUMBER, {None if pointed.empty else ".": cells.astype(float)})
    reading = Reading(Kind.NUMBER, {mark: values.numbers(cells, mark) for mark in ".,"})
    maxima = values.maxima(cells).where(reading.meanings().notna())
    if maxima.isna().all():
        return reading
    out_of = maxima.max() if maxima.nunique() == 1 else 100
    factors = (out_of / maxima).fillna(_bare_factor(reading.meanings(), maxima))
    styles = {mark: numbers * factors for mark, numbers in reading.styles.items()}
    return replace(reading, styles=styles, out_of=out_of)


def _bare_factor(numbers: pd.Series, maxima: pd.Series) -> float:
    """Beside 72%, a bare 71 is 71% and so is a bare 0.71. Beside 7/10 and 9/20 it is unknown."""
    if maxima.nunique() > 1:
        return float("nan")
    bare, stated = numbers[maxima.isna()], numbers[maxima.notna()]
    are_shares = bare.max() <= 1 and (bare % 1 > 0).any() and stated.median() > 5
    return 100 if are_shares and maxima.max() == 100 else 1
