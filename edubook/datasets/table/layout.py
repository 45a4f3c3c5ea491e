"""From a file to its pupils' rows under their columns' names, noting all that is left out."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from pathlib import Path

import pandas as pd
from pandas.api.types import is_datetime64_any_dtype, is_numeric_dtype

from edubook.datasets.table.cells import column_as_text
from edubook.datasets.table.files import open_file
from edubook.datasets.table.header import find_header
from edubook.datasets.table.summaries import certain_rows, summary_rows
from edubook.errors import EdubookError

NO_HEADER = (
    "No row looks like a header, so the columns are called 'column 1', 'column 2' and so on."
)
_MOST_LISTED = 8


@dataclass(frozen=True)
class Layout:
    """`cells` is indexed as a spreadsheet numbers rows. Notes give such numbers, and no cell."""

    cells: pd.DataFrame
    header_row: int
    left_out: list[int]
    notes: list[str]
    delimiter: str


def lay_out(
    path: Path,
    sheet: str | None,
    encoding: str | None,
    skip_rows: Collection[int],
    known: Collection[str] = (),
    categories: Collection[str] = (),
) -> Layout:
    """A file like an earlier one is expected to have its `known` names and its `categories`."""
    cells, is_grid, notes, delimiter = open_file(path, sheet, encoding, skip_rows)
    header_row, left_out = 1, {"as asked": sorted(skip_rows)}
    if is_grid and not cells.empty:
        cells, header_row, found, remarks = _body(cells, known, categories)
        left_out, notes = left_out | found, [*notes, *remarks]
    elif not is_grid:
        cells = cells.apply(_typed_or_text)
    if cells.empty:
        raise EdubookError(f"{path.name} has no rows of data.")
    notes += [f"Left out {_listed(rows)}, {why}." for why, rows in left_out.items() if rows]
    every = [row for rows in left_out.values() for row in rows]
    return Layout(cells, header_row, every, notes, delimiter)


def _typed_or_text(column: pd.Series) -> pd.Series:
    is_typed = is_numeric_dtype(column) or is_datetime64_any_dtype(column)
    return column if is_typed else column_as_text(column)


def _body(
    grid: pd.DataFrame, known: Collection[str], categories: Collection[str]
) -> tuple[pd.DataFrame, int, dict[str, list[int]], list[str]]:
    certain = certain_rows(grid)
    header = find_header(grid.drop(index=certain) if len(certain) < len(grid) else grid, known)
    first, last = min(header.rows, default=0), max(header.rows, default=0)
    body = grid.loc[last + 1 :].drop(index=certain, errors="ignore")
    repeats = _copies(body, grid.loc[header.rows])
    body, notes = _named(body.drop(index=repeats), header.names)
    summaries = certain if body.empty else certain.union(summary_rows(body, categories))
    left_out = {
        "above the columns' names": list(grid.index[grid.index < first]),
        "describing the columns": [*header.rows[1:], *repeats],
        "holding totals, points possible or notes": list(summaries[summaries > first]),
    }
    notes += [] if header.rows else [NO_HEADER]
    return body.drop(index=summaries, errors="ignore"), last, left_out, notes


def _copies(body: pd.DataFrame, header: pd.DataFrame) -> pd.Index:
    """Pages that were pasted together each bring their header."""
    copies = body.index[:0]
    for _, names in header.iterrows():
        names = names.dropna()
        alike = body.loc[body[names.index[0]] == names.iloc[0], names.index]
        copies = copies.union(alike.index[alike.eq(names).all(axis="columns")])
    return copies


def _named(body: pd.DataFrame, names: pd.Series) -> tuple[pd.DataFrame, list[str]]:
    """A column with no name and next to no cells is a scribble in the margin."""
    counts = body.count()
    is_stray = names.isna() & (counts <= len(body) / 20)
    names = names[~is_stray]
    names = names.fillna("column " + names.index.to_series().astype("str"))
    turn = names.groupby(names).cumcount() + 1
    notes = [f"Stray cells outside the table, left out: {counts[is_stray].sum():,}."]
    notes = notes if counts[is_stray].any() else []
    for name in names[turn == 2]:
        notes.append(f"The header has {name!r} twice, so the second is called {name + ' (2)'!r}.")
    while names.duplicated().any():
        names = names.mask(names.duplicated(), names + " (" + turn.astype("str") + ")")
    return body[names.index].set_axis(list(names), axis="columns").dropna(how="all"), notes


def _listed(rows: Iterable[int]) -> str:
    numbers = sorted(rows)
    if len(numbers) > _MOST_LISTED:
        return f"{len(numbers):,} rows between {numbers[0]} and {numbers[-1]}"
    return f"row{'s' * (len(numbers) > 1)} {', '.join(map(str, numbers))}"
