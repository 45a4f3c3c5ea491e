"""Find the row, or two, that names a grid's columns, by how unlike the rows below it it is."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np
import pandas as pd

from edubook.datasets.table.cells import NO_MARK, folded, is_gap
from edubook.datasets.table.values import is_value, matches

_ROWS_TO_TRY, _ROWS_TO_COMPARE = 40, 200
_NO_EVIDENCE = NO_MARK + "|abs|absent"


@dataclass(frozen=True)
class Header:
    """`rows` are the header's own, and those under it that describe the columns further."""

    names: pd.Series  # by column, with a gap for a column that has no name
    rows: list[int]


def find_header(grid: pd.DataFrame, known: Collection[str] = ()) -> Header:
    """`known` are names that the columns are expected to have. A file may have no header."""
    top = grid.head(_ROWS_TO_COMPARE)
    votes = _votes(top, known)
    scores = _name_scores(top.iloc[: _first_pupil(votes)], votes)
    if scores.empty:
        return Header(pd.Series(np.nan, grid.columns, "str"), [])
    row = scores.idxmax()
    below = votes.loc[row:].iloc[1:]
    describes = (below["words"] > 0) & (4 * below["like"] <= below["unlike"])
    further = list(below.index[describes.cummin()])
    return Header(_names(top, row, further), [row, *further])


def _votes(top: pd.DataFrame, known: Collection[str]) -> pd.DataFrame:
    """For each of the first rows, how many cells are `like` those below them, and how many not."""
    cells = pd.Series(top.to_numpy().ravel(), dtype="str")
    is_known = folded(cells).isin(folded(pd.Series(list(known), dtype="str")))
    is_silent = is_gap(cells) | matches(cells, _NO_EVIDENCE)
    shapes = cells.str.replace(r"\d+", "9", regex=True).str.replace(r"[A-Za-z]+", "a", regex=True)
    # Codes and addresses never recur, but their shape does.
    keys = shapes.where(cells.str.contains(r"\d\d|@") & ~is_value(cells), cells.str.lower())
    codes = pd.factorize(keys.mask(is_silent))[0].reshape(top.shape)
    values = is_value(cells).to_numpy().reshape(top.shape)
    labels = (is_known | cells.str.endswith(":")).to_numpy().reshape(top.shape)
    tried = range(min(len(top), _ROWS_TO_TRY))
    votes = [_vote(codes[i:], values[i:], labels[i], top.iloc[i]) for i in tried]
    return pd.DataFrame(votes, top.index[tried], ["like", "unlike", "words", "filled"])


def _vote(codes: np.ndarray, values: np.ndarray, is_label: np.ndarray, row: pd.Series) -> list[int]:
    """The arrays start at the row in question. Equal cells have equal codes, and gaps have -1."""
    others = np.flatnonzero((codes != codes[0]).any(axis=1))  # a header may be repeated
    below, says = codes[others], codes[0] >= 0
    filled = (below >= 0).sum(axis=0)
    holds_values = 2 * values[others].sum(axis=0) >= filled
    distinct = (np.diff(np.sort(below, axis=0), axis=0, prepend=-1) > 0).sum(axis=0)
    recurs = (below == codes[0]).any(axis=0)
    words = says & ~values[0] & ~recurs & holds_values & (filled > 0)
    unlike = words | is_label | (says & ~recurs & ~holds_values & (4 * distinct <= filled))
    like = says & ~is_label & np.where(values[0], holds_values, recurs)
    if unlike.any() and _counts_up(row[values[0]]):
        like &= ~values[0]
    return [like.sum(), unlike.sum(), words.sum(), row.count()]


def _counts_up(cells: pd.Series) -> bool:
    """Weeks, questions, years and dates can be columns' names."""
    if len(cells) < 2:
        return False
    if matches(cells, r"\d+[-/.]\d+[-/.]\d+").all():
        return cells.is_unique
    steps = pd.to_numeric(cells, errors="coerce").diff().iloc[1:]
    return bool((steps == 1).mean() > 0.6)


def _first_pupil(votes: pd.DataFrame) -> int:
    """The place of the first of two pupils' rows running, since one alone could be a title."""
    is_pupil = (votes["like"] > votes["unlike"]) & (2 * votes["filled"] > votes["filled"].median())
    starts = is_pupil & is_pupil.shift(-1, fill_value=True)
    return int(starts.argmax()) if starts.any() else len(votes)


def _name_scores(rows: pd.DataFrame, votes: pd.DataFrame) -> pd.Series:
    """The header names the most columns. A title has labels and values, or a blank row after it."""
    votes = votes.loc[rows.index]
    rows = rows[(votes["like"] <= votes["unlike"]) & (votes["filled"] > (rows.shape[1] > 2))]
    if rows.empty:
        return pd.Series()
    titular = rows.apply(lambda row: row.str.contains(r":$|^\d").any(), axis="columns")
    stands_apart = ~(rows.index + 1).isin(votes.index) & (rows.index != votes.index[-1])
    is_unlike = votes["unlike"][rows.index] > 0
    is_early = ~is_unlike.cummax() | is_unlike  # under a header, a full row of words is a pupil
    return (rows.nunique(axis="columns") - 1.5 * titular - 0.5 * stands_apart)[is_early]


def _names(top: pd.DataFrame, row: int, further: list[int]) -> pd.Series:
    """One row's names, completed by the row beside it where they are missing or repeated."""
    names = top.loc[row]
    if names.is_unique and not names.hasnans:
        return names
    is_unnamed = names.isna() | names.duplicated()
    if further and top.loc[further[0]][is_unnamed].notna().any():
        return _joined(names, top.loc[further[0]], names)
    if row - 1 in top.index and _are_headings(above := top.loc[row - 1]):
        return _joined(above, names, names)
    return names


def _are_headings(row: pd.Series) -> bool:
    """A title begins in the first column, and may name a person."""
    spans = row.notna() & row.shift(-1).isna()
    is_title = pd.notna(row.iloc[0]) and spans.iloc[:-1].sum() < 2
    return not is_title and not row.str.contains(":").any()


def _joined(upper: pd.Series, lower: pd.Series, main: pd.Series) -> pd.Series:
    """Under a heading that spans columns, the lower name, with the heading if it needs one."""
    heading = upper.ffill()
    is_spanned = heading.duplicated(keep=False) & heading.notna() & lower.notna()
    names = lower.where(is_spanned, main.fillna(lower).fillna(upper))
    needs_heading = names.duplicated(keep=False) & heading.notna() & lower.notna()
    return names.mask(needs_heading, heading + " " + lower)
