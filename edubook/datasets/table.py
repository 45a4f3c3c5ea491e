"""Read a user's own table (CSV, TSV, Excel or Parquet) as people save it."""

import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from difflib import get_close_matches
from io import StringIO
from itertools import takewhile
from pathlib import Path
from tempfile import TemporaryDirectory

import charset_normalizer
import duckdb
import pandas as pd
from pyarrow import ArrowException, parquet
from python_calamine import CalamineError

from edubook.datasets.table_columns import Conventions, read_columns, tidy
from edubook.errors import EdubookError

MAX_ROWS, MAX_COLUMNS, MAX_BYTES = 2_000_000, 2_000, 2 * 10**9
WORKBOOKS = {".xlsx", ".xlsm", ".xls", ".ods"}
FOOTER = re.compile(r"(?i)(grand total|totals?|sum|mean|average|source|notes?)\b|[#*`]+( |$)")
UNREADABLE = (OSError, ValueError, LookupError, ArrowException, CalamineError, duckdb.Error)


@dataclass(frozen=True)
class Table:
    """`data` holds numbers, dates and text; `columns` says how each column was read.

    `notes` count the rows that were not taken as data.
    """

    data: pd.DataFrame
    columns: pd.DataFrame
    notes: list[str]


def read_table(
    path: str | Path,
    *,
    sheet: str | None = None,
    encoding: str | None = None,
    decimal: str | None = None,
    day_first: bool | None = None,
    missing: Collection[str] = (),
    text: Collection[str] = (),
) -> Table:
    """Read a table. Where the file is ambiguous, the error names the option that settles it.

    Args:
        sheet: the worksheet, if several hold data.
        encoding: for text that is not UTF-8, UTF-16 or Windows-1252.
        decimal: "." or ",", if no number in the file shows which.
        day_first: whether 01/02/2024 is in February, if no date in the file shows it.
        missing: further spellings of an empty cell.
        text: columns to keep as they are written, such as identifiers.
    """
    path = Path(path).expanduser()
    if decimal not in (None, ".", ","):
        raise EdubookError(f"decimal must be '.' or ',', not {decimal!r}.")
    try:
        _check_limit(path, path.stat().st_size, MAX_BYTES, "bytes")
        cells, delimiter, notes = _read_cells(path, sheet, encoding)
    except UNREADABLE as error:
        reason = getattr(error, "strerror", None) or str(error).splitlines()[0]
        raise EdubookError(f"Could not read {path}: {reason}") from error
    if cells.empty:
        raise EdubookError(f"{path.name} has no rows of data.")
    require_columns(cells, text)
    # Semicolons and tabs are what decimal commas come with, so they settle nothing.
    usual_decimal = None if delimiter in (";", "\t") else "."
    given = Conventions(decimal, usual_decimal, day_first, missing, text)
    return Table(*read_columns(cells, given), notes)


def require_columns(data: pd.DataFrame, names: Iterable[str]) -> None:
    """Raise for the first name that is not a column, and suggest the nearest ones."""
    known = {str(column).casefold(): column for column in data.columns}
    for name in names:
        if name not in data.columns:
            nearest = get_close_matches(str(name).casefold(), known, cutoff=0.3) or list(known)[:3]
            listed = ", ".join(repr(known[key]) for key in nearest)
            raise EdubookError(f"There is no column {name!r}. The nearest names are {listed}.")


def _read_cells(
    path: Path, sheet: str | None, encoding: str | None
) -> tuple[pd.DataFrame, str, list[str]]:
    """The cells under their column names, the delimiter if there is one, and any notes."""
    if path.suffix.lower() in {".parquet", ".pq"}:
        metadata = parquet.read_metadata(path)
        _check_shape(path, metadata.num_rows, metadata.num_columns)
        stored = pd.read_parquet(path)
        return stored.reset_index(drop=not any(stored.index.names)).rename(columns=str), "", []
    if path.suffix.lower() in WORKBOOKS:
        grid, delimiter = _read_sheet(path, sheet), ""
    else:
        grid, delimiter = _read_text(path, encoding)
    _check_shape(path, len(grid) - 1, grid.shape[1])
    cells, notes = _body(grid.apply(tidy).dropna(how="all").dropna(how="all", axis="columns"))
    return cells, delimiter, notes


def _read_sheet(path: Path, sheet: str | None) -> pd.DataFrame:
    sheets = pd.read_excel(path, None, header=None, dtype=str, na_filter=False, engine="calamine")
    # A sheet of one column is a note, not a table.
    filled = [name for name, grid in sheets.items() if grid.shape[1] > 1] or list(sheets)
    if sheet not in sheets and (sheet is not None or len(filled) > 1):
        raise EdubookError(f"{path.name} has the sheets {filled}. Name one of them with `sheet`.")
    return sheets[sheet or filled[0]]


def _read_text(path: Path, encoding: str | None) -> tuple[pd.DataFrame, str]:
    with TemporaryDirectory() as folder, duckdb.connect() as connection:
        copy = Path(folder, "table.csv")  # the sniffer needs UTF-8 and one kind of line end
        with copy.open("w", encoding="utf-8") as file:
            file.writelines(StringIO(_decode(path, encoding), newline=None))
        sniff = "SELECT Delimiter, len(Columns) FROM sniff_csv(?, null_padding=true)"
        ((delimiter, width),) = connection.execute(sniff, [str(copy)]).fetchall()
        _check_limit(path, width, MAX_COLUMNS, "columns")
        as_written = {"dtype": str, "na_filter": False, "skipinitialspace": True}
        grid = pd.read_csv(
            copy, sep=delimiter, names=range(width), nrows=MAX_ROWS + 2, **as_written
        )
    return grid, delimiter


def _decode(path: Path, encoding: str | None) -> str:
    if encoding:
        return path.read_text(encoding)
    match = charset_normalizer.from_path(path, cp_isolation=["utf_8", "utf_16", "cp1252"]).best()
    if match is None:
        raise EdubookError(
            f"{path.name} is not UTF-8, UTF-16 or Windows-1252 text. Name its `encoding`, or save "
            "it as CSV, xlsx or Parquet."
        )
    return str(match)


def _body(grid: pd.DataFrame) -> tuple[pd.DataFrame, list[str]]:
    """The header is the first row that fills over half of the columns; above it is a title."""
    if grid.empty:
        return grid, []
    filled = grid.notna().sum(axis="columns").to_numpy()
    titles = (filled > filled.max() / 2).argmax()
    header, rows = grid.iloc[titles], grid.iloc[titles + 1 :]
    footers = _count_footers(rows)
    rows = rows.iloc[: len(rows) - footers]
    repeats = rows.eq(header).all(axis="columns")
    counts = {"above the header": titles, "of totals or notes at the end": footers}
    counts["repeating the header"] = repeats.sum()
    notes = [f"Rows {kind}, left out: {count}." for kind, count in counts.items() if count]
    return rows[~repeats].set_axis(_names(header), axis="columns").reset_index(drop=True), notes


def _count_footers(rows: pd.DataFrame) -> int:
    """The last rows that begin like a total or a note, and don't fill every column."""
    upwards = (row for _, row in rows.iloc[:-20:-1].iterrows())
    footers = takewhile(lambda row: row.hasnans and FOOTER.match(row.dropna().iloc[0]), upwards)
    return len(list(footers))


def _names(header: pd.Series) -> pd.Index:
    names = pd.Index([f"column {i}" if pd.isna(name) else name for i, name in enumerate(header, 1)])
    if names.has_duplicates:
        raise EdubookError(
            f"The header has {names[names.duplicated()][0]!r} twice. The table needs one row of "
            "column names, each different."
        )
    return names


def _check_shape(path: Path, rows: int, columns: int) -> None:
    _check_limit(path, rows, MAX_ROWS, "rows")
    _check_limit(path, columns, MAX_COLUMNS, "columns")


def _check_limit(path: Path, count: int, limit: int, unit: str) -> None:
    if count > limit:
        raise EdubookError(f"{path.name} has more than {limit:,} {unit}, which is the limit.")
