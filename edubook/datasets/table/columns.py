"""Turn a table's cells into numbers, dates and categories, by conventions that they share."""

from collections.abc import Collection
from dataclasses import dataclass, field
from typing import Any

import pandas as pd
from pandas.api.types import is_bool_dtype, is_datetime64_any_dtype, is_numeric_dtype

from edubook.datasets.table.cells import column_as_text, folded, is_gap
from edubook.datasets.table.kinds import Kind, Reading, likeliest
from edubook.errors import EdubookError

OPTIONS = {Kind.NUMBER: "decimal", Kind.DATE: "day_first"}


@dataclass(frozen=True)
class Given:
    """What the user has said about the file; see `read_table`."""

    encoding: str | None = None
    decimal: str | None = None
    day_first: bool | None = None
    missing: Collection[str] = ()
    text: Collection[str] = ()
    unused: Collection[str] = ()

    def style(self, kind: Kind) -> Any:
        return getattr(self, OPTIONS[kind]) if kind in OPTIONS else None


@dataclass(frozen=True)
class Column:
    """A column as it was read, with all that is needed to read another like it."""

    data: pd.Series = field(repr=False)
    kind: Kind
    read_as: str
    style: Any = None
    out_of: float | None = None
    note: str = ""


def read_columns(cells: pd.DataFrame, given: Given, delimiter: str) -> dict[str, Column]:
    stored = {name: _as_stored(cells[name]) for name in cells if _is_typed(cells[name])}
    stored |= {
        name: Column(column_as_text(cells[name]), Kind.TEXT, "as written") for name in given.text
    }
    words = {name: column for name, column in cells.items() if name not in stored}
    readings = {name: likeliest(name, spellings(column, given)) for name, column in words.items()}
    shown = shown_styles(readings.values())
    for name, reading in readings.items():
        try:
            stored[name] = read_column(words[name], reading, given, shown, delimiter)
        except EdubookError:
            if name not in given.unused:
                raise
            stored[name] = _categories(words[name], given, Kind.TEXT)
    return {name: stored[name] for name in cells}


def spellings(cells: pd.Series, given: Given) -> pd.Series:
    """How many rows have each spelling that isn't a gap, commonest first."""
    counts = cells.value_counts()
    return counts[~is_gap(counts.index.to_series(), given.missing)]


def shown_styles(readings: Collection[Reading]) -> dict[Kind, set[Any]]:
    """The decimal marks and the orders of day and month that the file is seen to use."""
    return {
        kind: {style for each in readings if each.kind == kind for style in each.shown}
        for kind in Kind
    }


def read_column(
    cells: pd.Series, reading: Reading, given: Given, shown: dict[Kind, set[Any]], delimiter: str
) -> Column:
    if not reading.styles:
        return _categories(cells, given, reading.kind)
    _require_no_strays(cells, reading)
    # The column's own evidence counts most, then the user's word, then the other columns.
    sources = (reading.shown, {given.style(reading.kind)} - {None}, shown[reading.kind])
    style, note = next((next(iter(each)) for each in sources if len(each) == 1), None), ""
    if style is None and len(reading.disputed):
        style, note = _usual_style(str(cells.name), reading, delimiter)
    data = cells.map(reading.meanings(style))
    if reading.kind == Kind.NUMBER and (data % 1 == 0).all() and (data.abs() < 2**53).all():
        data = data.astype("int64")
    if count := (data.isna() & ~is_gap(cells, given.missing)).sum() if data.hasnans else 0:
        note += f" In {cells.name!r}, cells that say there is no value, read as gaps: {count:,}."
    read_as = _description(reading, style)
    return Column(data, reading.kind, read_as, style, reading.out_of, note.strip())


def _is_typed(column: pd.Series) -> bool:
    return is_numeric_dtype(column) or is_datetime64_any_dtype(column)


def _as_stored(column: pd.Series) -> Column:
    kind = Kind.DATE if is_datetime64_any_dtype(column) else Kind.NUMBER
    return Column(column, Kind.TEXT if is_bool_dtype(column) else kind, "as stored")


def _categories(cells: pd.Series, given: Given, kind: Kind) -> Column:
    """Spellings that differ only in case, accents or a full stop take the commonest one's form."""
    written = spellings(cells, given).index.to_series()
    unified = written.groupby(folded(written)).transform("first")
    merged = (unified != written).sum() if kind == Kind.TEXT else 0
    read_as = f"text, {merged} other spellings merged" if merged else str(kind)
    return Column(cells.map(unified).astype("str"), kind, read_as)


def _require_no_strays(cells: pd.Series, reading: Reading) -> None:
    if len(strays := cells[cells.isin(reading.strays)]):
        raise EdubookError(
            f"Column {cells.name!r} holds {reading.kind.name.lower()}s, but also "
            f"{strays.iloc[0]!r} in row {strays.index[0]}. Correct that cell, or list the word "
            "under `missing` if it marks a gap, the row in `skip_rows` if it is no pupil's, or "
            "the column under `text`."
        )


def _usual_style(name: str, reading: Reading, delimiter: str) -> tuple[Any, str]:
    """Where nothing shows the style: one that is safe to assume, and a note, or a question."""
    (first, one), (last, other) = reading.styles.items()
    value = reading.disputed[0]
    # Semicolons and tabs are what decimal commas come with, so they settle nothing.
    if reading.kind == Kind.NUMBER and not reading.shown and delimiter not in (";", "\t"):
        note = f"In {name!r}, commas were taken to mark thousands. If they don't, set `decimal`."
        return ".", note if "," in value else ""
    if reading.kind == Kind.DATE and ":" in value and one.rank().equals(other.rank()):
        day_first = bool(one.max() - one.min() <= other.max() - other.min())
        order = "day" if day_first else "month"
        return (
            day_first,
            f"In {name!r}, the {order} was taken to come first. If not, set `day_first`.",
        )
    raise EdubookError(
        f"In column {name!r}, {value!r} could mean {one[value]} or {other[value]}. "
        f"Set `{OPTIONS[reading.kind]}` to {first!r} or {last!r}."
    )


def _description(reading: Reading, style: Any) -> str:
    parts = [str(reading.kind)]
    if reading.shown or len(reading.disputed):
        parts += {",": ["decimal comma"], False: ["month first"]}.get(style, [])
    if reading.out_of:
        parts.append(f"out of {reading.out_of:g}")
    return ", ".join(parts)
