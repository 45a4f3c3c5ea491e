"""Read a table, and say what was assumed."""

import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cached_property
from pathlib import Path

import pandas as pd

from edubook.datasets.table.cells import column_as_text
from edubook.datasets.table.columns import Column, Given, read_columns
from edubook.datasets.table.files import MAX_ROWS
from edubook.datasets.table.kinds import Kind
from edubook.datasets.table.layout import NO_HEADER, Layout, lay_out
from edubook.errors import EdubookError


@dataclass(frozen=True, repr=False)
class Table:
    """A file's pupils. Rows are numbered from 1 under the header, counting any left out."""

    layout: Layout
    read: dict[str, Column]
    given: Given

    @cached_property
    def data(self) -> pd.DataFrame:
        """Numbers, dates and text."""
        data = {name: column.data for name, column in self.read.items()}
        return self._numbered(pd.DataFrame(data, self.layout.cells.index))

    @cached_property
    def written(self) -> pd.DataFrame:
        """Every column of the file, as text."""
        return self._numbered(self.layout.cells.apply(column_as_text))

    @cached_property
    def columns(self) -> pd.DataFrame:
        """A row for each column: `read as`, `missing`, `distinct`."""
        read_as = pd.Series({name: column.read_as for name, column in self.read.items()})
        counts = {"missing": self.data.isna().sum(), "distinct": self.data.nunique()}
        return pd.DataFrame({"read as": read_as, **counts}).rename_axis("column")

    @property
    def notes(self) -> list[str]:
        """What was left out or assumed. They name columns and rows, and never quote a cell."""
        return [*self.layout.notes, *(column.note for column in self.read.values() if column.note)]

    def _numbered(self, rows: pd.DataFrame) -> pd.DataFrame:
        return rows.set_axis((rows.index - self.layout.header_row).rename("row"))


def read_table(
    path: str | Path,
    *,
    sheet: str | None = None,
    encoding: str | None = None,
    decimal: str | None = None,
    day_first: bool | None = None,
    missing: Collection[str] = (),
    text: Collection[str] = (),
    skip_rows: Collection[int] = (),
    unused: Collection[str] = (),
) -> Table:
    """Read a table. Where the file is ambiguous, the error names the option that settles it.

    Args:
        sheet: the worksheet, if several hold data.
        encoding: for text that is not UTF-8, UTF-16 or Windows-1252.
        decimal: "." or ",", if no number in the file shows which.
        day_first: whether 01/02/2024 is in February, if no date in the file shows it.
        missing: further spellings of an empty cell.
        text: columns to keep as they are written, such as identifiers.
        skip_rows: rows to leave out, as a spreadsheet numbers them.
        unused: columns to take as text, not to refuse, if they can't be read otherwise.
    """
    if decimal not in (None, ".", ","):
        raise EdubookError(f"`decimal` must be '.' or ',', not {decimal!r}.")
    layout = lay_out(Path(path).expanduser(), sheet, encoding, skip_rows)
    require_columns(layout.cells, text)
    given = Given(encoding, decimal, day_first, missing, text, unused)
    return Table(layout, read_columns(layout.cells, given, layout.delimiter), given)


def parse_day_first(text: str) -> bool | None:
    """From "True" or "False". An empty text leaves it open."""
    orders = {"": None, "true": True, "false": False}
    if text.casefold() not in orders:
        raise EdubookError(f"`day_first` must be True or False, not {text!r}.")
    return orders[text.casefold()]


def parse_rows(text: str) -> list[int]:
    """The rows that "1,3-5" means."""
    rows: list[int] = []
    for part in filter(None, re.split("[, ]+", re.sub(" *- *", "-", text))):
        span = re.fullmatch(r"(\d+)(?:-(\d+))?", part)
        if not span or not 0 < int(span[1]) <= int(span[2] or span[1]) <= MAX_ROWS:
            raise EdubookError(f"`skip_rows` takes row numbers such as 1,3-5, not {part!r}.")
        rows += range(int(span[1]), int(span[2] or span[1]) + 1)
    return sorted(set(rows))


def require_columns(data: pd.DataFrame, names: Iterable[str]) -> None:
    """Raise for the first name that is not a column, and suggest the nearest ones."""
    known = {str(column).casefold(): column for column in data.columns}
    for name in names:
        if name not in data.columns:
            nearest = get_close_matches(str(name).casefold(), known, cutoff=0.3) or list(known)[:3]
            listed = ", ".join(repr(known[key]) for key in nearest)
            raise EdubookError(
                f"There is no column {name!r}. The nearest names are {listed}.{_hint(data, name)}"
            )


def _hint(data: pd.DataFrame, name: str) -> str:
    """Why a name that is in the file may not be among the columns."""
    if data.head(30).astype("str").eq(name).any(axis=None):
        return " A cell further down has that name: list the rows above the header in `skip_rows`."
    if all(re.fullmatch(r"column \d+", str(column)) for column in data):
        return f" {NO_HEADER}"
    if not str(name).isascii() and not "".join(map(str, data)).isascii():
        return " If those are garbled, name the file's `encoding`."
    return ""


def require_year(table: Table, name: str) -> None:
    """Raise if the column's dates can't be put in order."""
    if name in table.read and table.read[name].kind == Kind.YEARLESS:
        raise EdubookError(
            f"The year is missing from the dates in {name!r}, so they can't be put in order. "
            "Export them with the year."
        )
