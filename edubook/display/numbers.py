"""Numbers and names as the book prints them."""

from math import isnan
from numbers import Integral


def figure(value: float | None, digits: int = 3) -> str:
    """A rounded number. Counts get thousands separators, and a missing value is blank."""
    if value is None or isnan(value):
        return ""
    is_count = isinstance(value, Integral) or (abs(value) >= 1000 and value == round(value))
    return f"{value:z,.{0 if is_count else digits}f}".replace("-", "−")


def span(low: float, high: float, digits: int = 3) -> str:
    return "" if isnan(low) else f"{figure(low, digits)} to {figure(high, digits)}"


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def words(column: str) -> str:
    """A column's name without its underscores."""
    return column.replace("_", " ")
