"""What a cell's text means as a number, a duration or a date. Each gives a gap where it fails."""

import re

import numpy as np
import pandas as pd

_CLOCK = r"\d{1,2}[:.]\d{2}(?::\d{2}(?:\.\d+)?)?(?: ?[ap]\.?m\.?)?"
_ZONE = r"(?: ?[a-z]{1,5})?(?: ?[+-]\d{1,2}:?\d{0,2})?"
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_DAY = r"\d{1,2}(?:st|nd|rd|th|\.)?"
_WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?"
_NAMED_DAY = rf"(?:{_DAY}[-/ ]?{_MONTH}|{_MONTH} {_DAY})"
_IN_FIGURES = r"(\d{1,2})[-/.](\d{1,2})[-/.](\d{4}|\d{2})"
_ANY_DAY = rf"\d{{4}}[-/.]\d{{1,2}}[-/.]\d{{1,2}}|{_IN_FIGURES}|{_NAMED_DAY}[-/, ]*(?:\d{{4}}|\d\d)"
TIME_OF_DAY = rf"(?:,? |t| at )(?P<clock>{_CLOCK}){_ZONE}"
_TIME = rf"(?:{TIME_OF_DAY})?"
DATE = rf"{_WEEKDAY}(?P<day>{_ANY_DAY}){_TIME}"
YEARLESS = rf"{_WEEKDAY}{_NAMED_DAY}{_TIME}"

_MINUTES_IN = {
    "d(?:ays?)?": 1440,
    "h(?:ours?|rs?)?": 60,
    "m(?:inutes?|ins?)?": 1,
    "s(?:econds?|ecs?)?": 1 / 60,
}
_IN_WORDS = "".join(rf"(?:(\d+(?:\.\d+)?) ?{unit},? ?)?" for unit in _MINUTES_IN)
_STOPWATCH = r"(?:(\d+):)?(\d+):([0-5]\d(?:\.\d+)?)"
DURATION = rf"{_STOPWATCH}|{_IN_WORDS}"

OUT_OF = r" ?(?:/|out of) ?([1-9]\d*)(?:[.,]0+)?$"
_NUMBER = r"[-+−]?[$€£]? ?[.,]?\d[\d.,'’ ]*(?:e[-+]\d+)? ?[$€£%]?"
_VALUE = rf"{_NUMBER}(?:/ ?\d[\d.,]*)?|{DURATION}|{DATE}"

# Spreadsheets count days from here. These two counts are in 1954 and 2064.
_DAY_ZERO, SERIAL_DAYS = pd.Timestamp("1899-12-30"), (20_000, 60_000)


def matches(cells: pd.Series, pattern: str) -> pd.Series:
    return cells.str.fullmatch(f"(?:{pattern})", case=False)


def is_value(cells: pd.Series) -> pd.Series:
    """Whether each cell looks like a number, a duration or a date, and not like a word."""
    return matches(cells, _VALUE)


def numbers(cells: pd.Series, decimal: str) -> pd.Series:
    """72, 72% and 72/100 are all 72. An exponent needs a point or a sign, as 7E1 is a class."""
    mark, thousands = re.escape(decimal), f"[ '’{'.' if decimal == ',' else ','}]"
    whole = rf"(\d+|[1-9]\d{{0,2}}({thousands}\d{{3}})+)"
    fraction = rf"({whole}{mark}\d*|{mark}\d+)"
    if not cells.str.isascii().all():
        cells = cells.str.normalize("NFKC").str.replace("−", "-")
    bare = cells.str.replace(rf"[$€£] ?| ?[$€£%]$|{OUT_OF}", "", regex=True)
    valid = matches(bare, rf"[+-]?({whole}(e[+-]\d+)?|{fraction}(e[+-]?\d+)?)")
    plain = bare.where(valid).str.replace(thousands, "", regex=True).str.replace(",", ".")
    return plain.astype(float)


def maxima(cells: pd.Series) -> pd.Series:
    """What each mark is out of, where the cell says so."""
    stated = cells[cells.str.contains("[/%]|out of")].str.replace("%", "/100")
    return stated.str.extract(OUT_OF, expand=False).astype(float).reindex(cells.index)


def minutes(cells: pd.Series) -> pd.Series:
    """From 1:11:52, from 11:52 (minutes and seconds) or from "1 hour 11 mins"."""
    parts = cells[matches(cells, DURATION)].str.extract(f"(?i)^(?:{DURATION})$").astype(float)
    return (parts.fillna(0) @ np.array([60, 1, 1 / 60, *_MINUTES_IN.values()])).reindex(cells.index)


def dates(cells: pd.Series, day_first: bool) -> pd.Series:
    """A time is taken as its clock shows it, unless it is in ISO form with an offset."""
    iso = cells[matches(cells, r"\d{4}-\d\d-\d\d([t ]\d.*)?")]
    found = pd.to_datetime(iso, format="ISO8601", errors="coerce", utc=True).dt.tz_localize(None)
    others = cells.drop(found.dropna().index)
    parts = others[matches(others, DATE)].str.extract(f"(?i)^{DATE}$")
    spelt = _days(parts["day"], day_first) + _time_of_day(parts["clock"])
    known = [each.dropna().dt.as_unit("us") for each in (found, spelt)]
    return pd.concat(known).reindex(cells.index)


def serial_dates(days: pd.Series) -> pd.Series:
    seconds = (days.where(days.between(*SERIAL_DAYS)) * 86_400).round()
    return (_DAY_ZERO + pd.to_timedelta(seconds, "s")).dt.as_unit("us")


def _days(cells: pd.Series, day_first: bool) -> pd.Series:
    """Each different day is parsed once, since a log has thousands of rows a day."""
    codes, written = pd.factorize(cells)
    days = pd.Series(written, dtype="str")
    days = days.str.replace(
        f"^{_IN_FIGURES}$", r"\2/\1/\3" if day_first else r"\1/\2/\3", regex=True
    )
    # pandas swaps day and month where it must, which would hide the evidence of their order.
    days = days.mask(days.str.match(r"(1[3-9]|[2-9]\d)/\d"))
    return pd.to_datetime(days, format="mixed", errors="coerce").take(codes).set_axis(cells.index)


def _time_of_day(clocks: pd.Series) -> pd.Series:
    parts = clocks.str.lower().str.extract(r"(\d+)[:.](\d+)(?::([\d.]+))? ?([ap])?")
    hour, minute, second = (parts[place].astype(float).fillna(0) for place in range(3))
    hour = hour.where(parts[3].isna(), hour % 12 + 12 * (parts[3] == "p"))
    return pd.to_timedelta(3600 * hour + 60 * minute + second, "s")
