"""A printed number is a range: every value that would have been printed that way."""

import math
import re
from collections.abc import Callable
from dataclasses import dataclass
from itertools import product
from numbers import Integral

from edubook.errors import EdubookError

# Scores are often computed in single precision, so digits past the sixth prove nothing.
SLACK = 1e-6
NUMBER = re.compile(r"([+-]?)\s*(?=\.?\d)(\d{0,15})(?:\.(\d*))?\s*(%?)")


@dataclass(frozen=True)
class Span:
    """The values from `low` to `high`, both included."""

    low: float
    high: float

    @property
    def middle(self) -> float:
        return (self.low + self.high) / 2

    def overlaps(self, other: "Span") -> bool:
        return self.low <= other.high and other.low <= self.high

    def clip(self, low: float, high: float) -> "Span":
        return Span(min(max(self.low, low), high), min(max(self.high, low), high))

    def counts(self, out_of: int) -> range:
        """The whole numbers that fall in this span once divided by `out_of`."""
        return range(math.ceil(self.low * out_of), math.floor(self.high * out_of) + 1)

    def __format__(self, spec: str) -> str:
        low, high = format(self.low, spec), format(self.high, spec)
        return low if low == high else f"{low} to {high}"


def printed(text: str) -> Span:
    """The values that print as `text`, whether rounded or truncated.

    >>> f"{printed('0.992'):.4f}"
    '0.9915 to 0.9930'
    """
    value, step = parse(text)
    # Truncation moves a value towards zero by up to a step; rounding, either way by half.
    below = step if value <= 0 else step / 2
    above = step if value >= 0 else step / 2
    slack = SLACK * max(1, abs(value))
    return Span(value - below - slack, value + above + slack)


def parse(text: str) -> tuple[float, float]:
    """The value of a printed number, and the size of a step in its last digit."""
    if not isinstance(text, str):
        raise EdubookError(f"Give {text!r} as a string, as printed: its digits show its precision.")
    match = NUMBER.fullmatch(text.strip().replace("−", "-"))
    if not match:
        raise EdubookError(f"Can't read {text!r} as a number. Write it like 0.992 or 98.82%.")
    sign, whole, decimals, percent = match.groups(default="")
    scale = 100 if percent else 1
    return float(f"{sign}0{whole}.{decimals}") / scale, 10.0 ** -len(decimals) / scale


def proportion(text: str, name: str) -> Span:
    """A printed score that runs from 0 to 1."""
    value, _ = parse(text)
    if not 0 <= value <= 1:
        hint = f" If it is a percentage, write {text}%." if "%" not in text and value > 1 else ""
        raise EdubookError(f"{name} must be from 0 to 1, not {text}.{hint}")
    return printed(text).clip(0, 1)


def magnitude(text: str, name: str) -> Span:
    """A printed number that can't be negative."""
    if parse(text)[0] < 0:
        raise EdubookError(f"{name} can't be negative, but is {text}.")
    return printed(text).clip(0, math.inf)


def unpadded(text: str) -> str:
    """`text` without the final zeros that a table may have added to fill a column."""
    return re.sub(r"(\.\d+?)0+(\s*%?)$", r"\1\2", text).replace(".0%", "%")


def require_count(value: int, name: str, least: int = 1, most: int = 10**12) -> None:
    if not isinstance(value, Integral) or not least <= value <= most:
        raise EdubookError(f"{name} must be a whole number from {least} to {most:,}, not {value}.")


def extremes(function: Callable[..., float], *spans: Span) -> Span:
    """The range of a function that only rises or only falls along each argument."""
    values = [function(*corner) for corner in product(*((s.low, s.high) for s in spans))]
    return Span(min(values), max(values))
