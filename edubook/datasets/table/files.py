"""Open a file. Text and workbooks give a grid of cells, and the other formats name columns."""

import csv
import struct
from collections import Counter
from collections.abc import Callable, Collection
from io import BytesIO, TextIOWrapper
from itertools import islice
from pathlib import Path
from typing import NamedTuple
from zipfile import BadZipFile

import charset_normalizer
import pandas as pd
from pyarrow import ArrowException, parquet
from pyreadstat import PyreadstatError, ReadstatError
from python_calamine import CalamineError
from scipy.io import arff

from edubook.datasets.table.cells import tidy
from edubook.datasets.table.workbooks import is_workbook, read_sheet
from edubook.errors import EdubookError

MAX_ROWS, MAX_COLUMNS, MAX_BYTES = 2_000_000, 2_000, 2 * 10**9
_SAVE_AS = "Save the table as CSV, xlsx or Parquet."
_NOT_READ = {".pdf", ".doc", ".docx", ".numbers", ".json", ".jsonl", ".xml", ".html", ".htm"}
_NOT_READ |= {".zip", ".gz", ".rds", ".rda", ".rdata", ".por", ".sas7bdat", ".sqlite", ".accdb"}
_UNREADABLE = (
    *(OSError, ValueError, LookupError, NotImplementedError, StopIteration, struct.error),
    *(csv.Error, BadZipFile, ArrowException, CalamineError, PyreadstatError, ReadstatError),
)
_ROWS_TO_SNIFF = 1000


class Opened(NamedTuple):
    """A grid's rows and columns are numbered from 1, as a spreadsheet numbers them."""

    cells: pd.DataFrame
    is_grid: bool
    notes: list[str]
    delimiter: str = ""


def open_file(path: Path, sheet: str | None, encoding: str | None, skip: Collection[int]) -> Opened:
    try:
        _check_limit(path, path.stat().st_size, MAX_BYTES, "bytes")
        opened = _open(path, sheet, encoding, skip)
    except _UNREADABLE as error:
        reason = getattr(error, "strerror", None) or str(error).strip().partition("\n")[0]
        kind, _ = _STORED.get(path.suffix.lower(), ("a table", None))
        raise EdubookError(
            f"Could not read {path} as {kind}: {reason or 'it ends early'}"
        ) from error
    _check_shape(path, len(opened.cells) - opened.is_grid, opened.cells.shape[1])
    cells = opened.cells.drop(index=list(skip), errors="ignore")
    if opened.is_grid and not cells.empty:
        cells = cells.apply(tidy).dropna(how="all").dropna(how="all", axis="columns")
    return opened._replace(cells=cells)


def _open(path: Path, sheet: str | None, encoding: str | None, skip: Collection[int]) -> Opened:
    suffix = path.suffix.lower()
    if suffix in _NOT_READ:
        raise EdubookError(f"{path.name} is a {suffix[1:].upper()} file, not read here. {_SAVE_AS}")
    if suffix in _STORED:
        stored = _STORED[suffix][1](path)
        stored = stored.reset_index(drop=not any(stored.index.names)).rename(columns=str)
        return Opened(stored.set_axis(range(2, len(stored) + 2)), False, [])
    if is_workbook(path):
        grid, notes = read_sheet(path, sheet)
        return Opened(grid, True, notes)
    text, notes = _decode(path, encoding)
    is_binary = text.count("\0") > len(text) / 20
    if is_binary or text.lstrip()[:5].lower() in ("<html", "<?xml", "<!doc", "<tabl"):
        raise EdubookError(f"{path.name} holds a web page or binary data, not a table. {_SAVE_AS}")
    grid, delimiter = _split(path, text.replace("\0", "").encode(), skip)
    return Opened(grid, True, notes, delimiter)


def _read_parquet(path: Path) -> pd.DataFrame:
    metadata = parquet.read_metadata(path)
    _check_shape(path, metadata.num_rows, metadata.num_columns)
    return pd.read_parquet(path)


_STORED: dict[str, tuple[str, Callable[[Path], pd.DataFrame]]] = {
    ".parquet": ("Parquet", _read_parquet),
    ".pq": ("Parquet", _read_parquet),
    ".dta": ("Stata", pd.read_stata),
    ".sav": ("SPSS", pd.read_spss),
    ".zsav": ("SPSS", pd.read_spss),
    ".arff": ("ARFF", lambda path: pd.DataFrame(arff.loadarff(path)[0])),
}


def _decode(path: Path, encoding: str | None) -> tuple[str, list[str]]:
    if encoding:
        return path.read_text(encoding).removeprefix("\ufeff"), []
    match = charset_normalizer.from_path(path, cp_isolation=["utf_8", "utf_16", "cp1252"]).best()
    if match is None:
        raise EdubookError(
            f"{path.name} is not UTF-8, UTF-16 or Windows-1252 text. Name its `encoding`."
        )
    assumed = "The text is not Unicode, so Windows-1252 was assumed. If it is not, set `encoding`."
    return str(match), [assumed] if match.encoding == "cp1252" else []


def _split(path: Path, text: bytes, skip: Collection[int]) -> tuple[pd.DataFrame, str]:
    """The delimiter is the one that cuts the most rows into the same number of cells."""
    samples = {delimiter: _first_rows(text, delimiter) for delimiter in "\t;,|"}
    delimiter = max(samples, key=lambda each: _usual_width(samples[each])[::-1])
    width = max(map(len, samples[delimiter]), default=0)
    if not width:
        return pd.DataFrame(), delimiter
    _check_limit(path, width, MAX_COLUMNS, "columns")
    _require_no_overflow(path, samples[delimiter], skip)
    grid = pd.read_csv(
        _lines(text),
        sep=delimiter,
        names=range(1, width + 1),
        nrows=MAX_ROWS + 2,
        dtype=str,
        na_filter=False,
        skipinitialspace=True,
        skip_blank_lines=False,
    )
    return grid.set_axis(range(1, len(grid) + 1)), delimiter


def _lines(text: bytes) -> TextIOWrapper:
    return TextIOWrapper(BytesIO(text), encoding="utf-8")  # gives every line the same end


def _first_rows(text: bytes, delimiter: str) -> list[list[str]]:
    rows = csv.reader(_lines(text), delimiter=delimiter, skipinitialspace=True)
    try:
        return list(islice(rows, _ROWS_TO_SNIFF))
    except csv.Error:  # the wrong delimiter can leave a quotation open
        return []


def _usual_width(rows: list[list[str]]) -> tuple[int, int]:
    """The commonest number of cells above one, and how many rows have it."""
    widths = Counter(len(row) for row in rows if len(row) > 1)
    return max(widths.items(), key=lambda item: item[::-1], default=(1, 0))


def _require_no_overflow(path: Path, rows: list[list[str]], skip: Collection[int]) -> None:
    """A delimiter inside an unquoted cell pushes the rest of its row into the wrong columns."""
    widths, (usual, count) = list(map(len, rows)), _usual_width(rows)
    if count < 3:
        return
    width = max(widths[: widths.index(usual) + 1])
    for number, row in enumerate(rows, 1):
        if any(row[width:]) and number not in skip:
            raise EdubookError(
                f"Row {number} of {path.name} has {len(row)} cells, where the others have {width}. "
                "Put quotes around a cell that holds the delimiter, or list the row in `skip_rows`."
            )


def _check_shape(path: Path, rows: int, columns: int) -> None:
    _check_limit(path, rows, MAX_ROWS, "rows")
    _check_limit(path, columns, MAX_COLUMNS, "columns")


def _check_limit(path: Path, count: int, limit: int, unit: str) -> None:
    if count > limit:
        raise EdubookError(f"{path.name} has more than {limit:,} {unit}, which is the limit.")
