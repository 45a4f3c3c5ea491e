"""A notebook's parameters are plain text, and these turn them into settings and back."""

import csv
import io
from collections.abc import Iterable
from typing import Any

from edubook.errors import EdubookError


def joined(names: Iterable[str]) -> str:
    """A list as one line of CSV, so that a name may hold a comma."""
    line = io.StringIO()
    csv.writer(line, lineterminator="").writerow(names)
    return line.getvalue()


def listed(line: str) -> list[str]:
    return next(csv.reader([line], skipinitialspace=True))


def reading_options(
    *, sheet: str, encoding: str, decimal: str, day_first: str, missing: str, text: str
) -> dict[str, Any]:
    """The keywords of `read_table`."""
    orders = {"": None, "true": True, "false": False}
    if day_first.casefold() not in orders:
        raise EdubookError(f"`day_first` must be True or False, not {day_first!r}.")
    return {
        "sheet": sheet or None,
        "encoding": encoding or None,
        "decimal": decimal or None,
        "day_first": orders[day_first.casefold()],
        "missing": listed(missing),
        "text": listed(text),
    }
