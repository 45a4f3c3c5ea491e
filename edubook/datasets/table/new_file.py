"""Read next term's file by the conventions of the one that a model learnt from."""

from collections.abc import Collection, Iterable
from dataclasses import replace
from pathlib import Path

import pandas as pd

from edubook.datasets.table.cells import column_as_text, folded, is_gap
from edubook.datasets.table.columns import Column, Given, read_column, shown_styles, spellings
from edubook.datasets.table.kinds import Kind, read_as
from edubook.datasets.table.layout import Layout, lay_out
from edubook.datasets.table.reading import Table, require_columns
from edubook.errors import EdubookError

# Canvas and Blackboard end a column's name with a number that changes from course to course.
_ITEM_NUMBER = r" ?(\(\d{3,}\)|\|\d+)$"
_FEW = 8


def read_like(
    old: Table,
    path: str | Path,
    columns: Iterable[str],
    *,
    sheet: str | None = None,
    skip_rows: Collection[int] = (),
    keep: Collection[str] = (),
) -> Table:
    """Read only `columns`, in the names, types, spellings and scales that they have in `old`.

    A few rows can't show what kind a column is, or what 1,250 means, so the old table decides.
    The columns in `keep` are taken as they are, however far from the old values they lie.
    """
    used = {name: old.read[name] for name in columns}
    words = [each.data for each in used.values() if each.kind == Kind.TEXT]
    categories = {str(word) for column in words for word in column.dropna().unique()}
    path = Path(path).expanduser()
    layout = lay_out(path, sheet, old.given.encoding, skip_rows, list(old.read), categories)
    layout = _renamed(layout, list(old.read))
    require_columns(layout.cells, used)
    layout = _with_blank_rows(layout) if set(layout.cells) <= set(used) else layout
    read = _read(layout, used, old.given)
    for name in used:
        if name not in keep and used[name].kind in (Kind.NUMBER, Kind.DURATION):
            _require_same_scale(name, used[name], read[name])
    return Table(layout, read, old.given)


def _renamed(layout: Layout, old_names: list[str]) -> Layout:
    """Names match across case, accents and spacing, wherever that leaves only one choice."""
    cells = layout.cells
    for ignored in (r"[\s_]+", rf"{_ITEM_NUMBER}|[\s_]+"):
        old = _by_key([name for name in old_names if name not in cells], ignored)
        new = _by_key([name for name in cells if name not in old_names], ignored)
        cells = cells.rename(columns={new[key]: old[key] for key in old.keys() & new.keys()})
    pairs = zip(layout.cells, cells, strict=True)
    notes = [f"{new!r} was taken for {old!r}." for new, old in pairs if new.lower() != old.lower()]
    return replace(layout, cells=cells, notes=[*layout.notes, *notes])


def _by_key(names: list[str], ignored: str) -> dict[str, str]:
    keys = folded(pd.Series(names, names, "str")).str.replace(ignored, "", regex=True)
    return {key: name for name, key in keys.drop_duplicates(keep=False).items()}


def _with_blank_rows(layout: Layout) -> Layout:
    """Where only their places tell pupils apart, a blank row among them is a pupil too."""
    every = pd.RangeIndex(layout.cells.index[0], layout.cells.index[-1] + 1)
    rows = every.difference(layout.left_out)
    blank = len(rows) - len(layout.cells)
    if not 0 < blank < len(layout.cells):
        return layout
    note = f"Blank rows, taken as pupils of whom nothing is known: {blank:,}."
    return replace(layout, cells=layout.cells.reindex(rows), notes=[*layout.notes, note])


def _read(layout: Layout, used: dict[str, Column], given: Given) -> dict[str, Column]:
    cells = {name: column_as_text(layout.cells[name]) for name in used}
    readings = {
        name: read_as(old.kind, spellings(cells[name], given).index.to_series())
        for name, old in used.items()
        if old.kind not in (Kind.TEXT, Kind.YEARLESS)
    }
    shown, read = shown_styles(readings.values()), {}
    for name, old in used.items():
        if name in readings:
            style = {"day_first" if old.kind == Kind.DATE else "decimal": old.style}
            as_before = given if old.style is None else replace(given, **style)
            read[name] = read_column(
                cells[name], readings[name], as_before, shown, layout.delimiter
            )
        else:
            read[name] = _old_categories(cells[name], old, given)
        if read[name].data.isna().all():
            read[name] = replace(read[name], note=f"{name!r} is empty in every new row.")
    return read


def _old_categories(cells: pd.Series, old: Column, given: Given) -> Column:
    known = pd.Series(old.data.dropna().unique()).astype("str")
    by_key = dict(zip(folded(known), known, strict=True))
    matched = cells.where(cells.isin(known), folded(cells).map(by_key).astype("str"))
    data = matched.fillna(cells.mask(is_gap(cells, given.missing)))
    unseen = (data.notna() & matched.isna()).sum()
    note = f"New rows whose {cells.name!r} is a category that the model never saw: {unseen:,}."
    return replace(old, data=data, note=note if unseen else "")


def _require_same_scale(name: str, old: Column, new: Column) -> None:
    if old.out_of and new.out_of and old.out_of != new.out_of:
        difference = f"is out of {new.out_of:g} here, but out of {old.out_of:g}"
    elif _scales_differ(_sizes(old.data), _sizes(new.data)):
        difference = f"runs from {_span(new.data)} here, but from {_span(old.data)}"
    else:
        return
    raise EdubookError(
        f"Column {name!r} {difference} in the first file. Put both on one scale, leave the column "
        "out with `drop`, or, if the values are right, name it with `keep`."
    )


def _sizes(column: pd.Series) -> pd.Series:
    """Zero is the same on every scale."""
    sizes = column.astype(float).abs()
    return sizes[sizes > 0]


def _scales_differ(old: pd.Series, new: pd.Series) -> bool:
    """A few pupils may all be weak or strong, and a term's number moves on, so those need more."""
    if old.empty or new.empty:
        return False
    ratio, is_many = new.median() / old.median(), new.nunique() >= _FEW
    margin = 5 if old.nunique() <= 5 else 1.5 if is_many else 2.5
    if (new > margin * old.max()).mean() >= 0.5:
        return True
    are_shares = new.max() <= 1 and (new < 1).any()
    smallest_ratio = 1 / 3 if is_many else 1 / 8 if are_shares else 1 / 200
    return bool(new.max() < old.quantile(0.25) and ratio <= smallest_ratio)


def _span(column: pd.Series) -> str:
    return f"{column.min():g} to {column.max():g}"
