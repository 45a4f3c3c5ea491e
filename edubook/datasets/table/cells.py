"""Cells as text: what counts as empty, and which spellings are the same."""

from collections.abc import Callable, Collection
from datetime import timedelta
from typing import Any

import pandas as pd
from pandas.api.types import is_datetime64_any_dtype

GAPS = {"?", "na", "n/a", "n.a.", "#n/a", "<na>", "nan", "nat", "null", "-", "--", "–", "—", "."}
# These are categories among words, and gaps among numbers or dates.
NO_MARK = (
    r"none|missing|unknown|-?inf|#div/0!|#value!|#ref!|#num!|#name\?|#null!|ex|excused|exempt(ed)?"
    r"|(needs|requires) grading.*|in progress.*|not (yet )?graded|ungraded|\(read only\)"
)
_ODD_SPACE = "^ | $|  |[\t\n\r\u00a0\u202f\u200b\ufeff\u0300-\u036f]"


def tidy(cells: pd.Series) -> pd.Series:
    """The cells as text without stray spaces, an empty one being missing."""
    cells = cells.astype("str")
    if (is_odd := cells.str.contains(_ODD_SPACE)).any():
        odd = cells[is_odd].str.normalize("NFC").str.replace("[\u200b\ufeff]", "", regex=True)
        cells = cells.mask(
            is_odd, odd.str.replace("[\\s\u00a0\u202f]+", " ", regex=True).str.strip()
        )
    return cells.mask(cells == "")


def is_gap(cells: pd.Series, missing: Collection[str] = ()) -> pd.Series:
    return cells.isna() | cells.str.lower().isin(GAPS | {word.lower() for word in missing})


def folded(words: pd.Series) -> pd.Series:
    """Equal for spellings that differ only in case, accents or a last full stop."""
    bare = words.astype("str").str.normalize("NFKD").str.replace("[\u0300-\u036f]", "", regex=True)
    return bare.str.casefold().str.rstrip(".")


def each_cell(grid: pd.DataFrame, function: Callable[[pd.Series], pd.Series]) -> pd.DataFrame:
    """Apply a function of text to all columns at once, and to each different cell only once."""
    codes, cells = pd.factorize(grid.to_numpy().ravel(), use_na_sentinel=False)
    results = function(pd.Series(cells, dtype="str")).to_numpy()
    return pd.DataFrame(results[codes].reshape(grid.shape), grid.index, grid.columns)


def as_text(value: Any) -> str:
    """A stored value, spelt so that it can be read in only one way."""
    if isinstance(value, float):
        text = str(int(value)) if value.is_integer() else str(value)
        return text + "0" if text[-4:-3] == "." else text  # 1.250 could be over a thousand
    if isinstance(value, timedelta):
        minutes, seconds = divmod(round(value.total_seconds()), 60)
        return f"{minutes // 60}:{minutes % 60:02}:{seconds:02}"
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    return "" if value is None else str(value)


def column_as_text(column: pd.Series) -> pd.Series:
    if column.dtype == "str" or is_datetime64_any_dtype(column):
        return tidy(column)
    return tidy(column.astype(object).map(as_text, na_action="ignore"))
