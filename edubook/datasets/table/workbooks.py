"""Choose a workbook's sheet, and read its cells as text."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from pathlib import Path
from typing import Any
from zipfile import ZipFile, is_zipfile

import openpyxl
import pandas as pd
from openpyxl.utils import column_index_from_string
from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from edubook.datasets.table.cells import as_text
from edubook.errors import EdubookError

_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_HARMLESS_AREA = 2_000_000


def is_workbook(path: Path) -> bool:
    """Blackboard and others export plain text under the name .xls, so the first bytes decide."""
    with path.open("rb") as file:
        return file.read(4) in _SIGNATURES or path.suffix.lower() in (".xlsx", ".xlsm", ".ods")


def read_sheet(path: Path, sheet: str | None) -> tuple[pd.DataFrame, list[str]]:
    """The named sheet, or else the only visible one that holds a table, and any notes."""
    with path.open("rb") as file, CalamineWorkbook.from_filelike(file) as book:
        sheets = [each for each in book.sheets_metadata if each.typ == SheetTypeEnum.WorkSheet]
        visible = [each.name for each in sheets if each.visible == SheetVisibleEnum.Visible]
        wanted = [each.name for each in sheets if each.name == sheet] or visible
        is_sparse = _has_far_cell(path)
        grids = {
            name: _grid(_streamed(path, name) if is_sparse else _whole(book, name))
            for name in wanted
        }
    # A sheet of one column is a note, not a table.
    filled = [name for name, grid in grids.items() if grid.shape[1] > 1] or wanted
    if sheet not in grids and (sheet is not None or len(filled) != 1):
        raise EdubookError(f"{path.name} has the sheets {filled}. Name one of them with `sheet`.")
    hidden = 0 if sheet else len(sheets) - len(visible)
    return grids[sheet or filled[0]], [f"Hidden sheets, not read: {hidden}."] if hidden else []


def _whole(book: CalamineWorkbook, name: str) -> Iterable[Sequence[Any]]:
    return book.get_sheet_by_name(name, load_merged_cells=False).to_python(skip_empty_area=False)


def _streamed(path: Path, name: str) -> Iterator[Sequence[Any]]:
    with (
        path.open("rb") as file,
        closing(openpyxl.load_workbook(file, read_only=True, data_only=True)) as book,
    ):
        book[name].reset_dimensions()
        yield from book[name].values


def _grid(rows: Iterable[Sequence[Any]]) -> pd.DataFrame:
    filled = {
        number: {
            place: as_text(cell) for place, cell in enumerate(row, 1) if cell not in ("", None)
        }
        for number, row in enumerate(rows, 1)
        if row
    }
    return pd.DataFrame(list(filled.values()), list(filled), dtype="str").sort_index(axis="columns")


def _has_far_cell(path: Path) -> bool:
    """Calamine is much the faster, but it makes room for every cell up to the farthest."""
    if not is_zipfile(path):
        return False
    with ZipFile(path) as archive:
        parts = [name for name in archive.namelist() if re.search(r"worksheets/[^/]+\.xml$", name)]
        return any(_area(xml) > max(_HARMLESS_AREA, len(xml)) for xml in map(archive.read, parts))


def _area(xml: bytes) -> int:
    letters = set(re.findall(rb' r="([A-Z]+)', xml))
    width = max((column_index_from_string(each.decode()) for each in letters), default=0)
    return width * max(map(int, re.findall(rb'row r="(\d+)', xml)), default=0)
