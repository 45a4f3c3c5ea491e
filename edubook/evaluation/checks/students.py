"""Find the column, or the two, by which the same student appears in several rows."""

from collections.abc import Collection
from dataclasses import dataclass
from itertools import combinations, pairwise

import numpy as np
import pandas as pd
from pandas.api.types import is_datetime64_any_dtype, is_numeric_dtype

from edubook.evaluation.checks import headings
from edubook.evaluation.checks.columns import group_codes, is_number

FEWEST_VALUES = 10  # with fewer, a column is a category whatever it is called
_FEWEST_PAIRS, _MOST_PAIRS = 10, 2000
_ROWS_TO_READ = 1000


@dataclass(frozen=True)
class Key:
    """`fixed` are the other columns that stay the same from one of a student's rows to the next."""

    columns: tuple[str, ...]
    fixed: list[str]
    students: int


def is_free_text(column: pd.Series) -> bool:
    """Remarks have small letters after their spaces, where names have capitals."""
    if not is_text(column) or headings.names_student(column.name):
        return False
    texts = column.dropna().head(_ROWS_TO_READ).astype("str")
    is_prose = texts.str.contains(r" [a-z]{3}| [a-z]+ [a-z]|\d:\d\d|(?:\S+ ){6}").mean() > 0.4
    return bool(is_prose) or headings.names_remarks(column.name)


def is_text(column: pd.Series) -> bool:
    return not (is_numeric_dtype(column) or is_datetime64_any_dtype(column))


def could_be_code(column: pd.Series) -> bool:
    """Whole numbers or short texts. Never a percentile, a time or a remark."""
    if is_number(column):
        return bool((column.dropna() % 1 == 0).all())
    return is_text(column) and not is_free_text(column)


def name_pairs(table: pd.DataFrame) -> list[tuple[str, str]]:
    """Two columns that may hold given and family names: headed so, or side by side and so spelt."""
    texts = [name for name, column in table.items() if is_text(column) and could_be_code(column)]
    parts = [name for name in texts if headings.names_part_of_name(name)]
    if len(parts) == 1:  # as in "Name" and "Surname"
        parts = [name for name in texts if name in parts or headings.names_full_name(name)]
    if len(parts) > 1:
        return sorted(combinations(parts, 2), key=lambda pair: -table[list(pair)].count().sum())[:1]
    spelt = {name for name in texts if _is_spelt_like_names(table[name])}
    return [pair for pair in pairwise(table) if set(pair) <= spelt]


def _is_spelt_like_names(column: pd.Series) -> bool:
    words = pd.Series(column.dropna().unique()[:_ROWS_TO_READ]).astype("str")
    is_name = words.str[:1].str.isupper() & ~words.str.contains(r"\d")
    is_likely = len(words) >= FEWEST_VALUES and is_name.mean() > 0.9
    return bool(is_likely) and not headings.names_other_thing(column.name)


def find_key(table: pd.DataFrame, target: str, never: Collection[str] = ()) -> Key | None:
    """Rows that share a student's number or name also share that student's sex, age and so on.

    The more plainly a column's heading names the student, the less such evidence it needs.
    """
    usable = table.drop(columns=[target, *never], errors="ignore")
    singles = [(name,) for name, column in usable.items() if could_be_code(column)]
    codes = table.apply(_ordered_codes)
    candidates = [*singles, *name_pairs(usable)]
    found = [
        each for columns in candidates if (each := _Candidate(table, codes, columns)).is_varied
    ]
    # A column that names a different student in each row settles the matter.
    is_settled = any(each.repeats == 0 and each.is_named and not each.is_bare_id for each in found)
    keys = {each: key for each in found if (key := each.key(target, is_settled))}
    names = {name for key in keys.values() for name in key.columns}

    def merit(each: _Candidate) -> tuple[bool, bool, int, int]:
        key = keys[each]
        return each.is_student_code, each.is_named, len(set(key.fixed) - names), -key.students

    return keys[max(keys, key=merit)] if keys else None


def _ordered_codes(column: pd.Series) -> np.ndarray:
    return pd.factorize(column if not is_text(column) else column.astype("str"), sort=True)[0]


class _Candidate:
    def __init__(self, table: pd.DataFrame, codes: pd.DataFrame, columns: tuple[str, ...]) -> None:
        self.codes, self.columns, first = codes, columns, columns[0]
        is_pair = len(columns) > 1
        self.own = group_codes(table[list(columns)]) if is_pair else codes[first].to_numpy()
        self.sizes = np.bincount(self.own[self.own >= 0])
        self.repeats = 1 - len(self.sizes) / max(self.sizes.sum(), 1)
        self.is_varied = len(self.sizes) >= FEWEST_VALUES and self.sizes.sum() > len(table) / 2
        self.is_student_code = not is_pair and headings.names_student_code(first)
        is_name = any(map(headings.names_part_of_name, columns)) if is_pair else False
        self.is_named = is_name or (not is_pair and headings.names_student(first))
        self.is_bare_id = str(first).casefold() == "id"

    def key(self, target: str, is_settled: bool) -> Key | None:
        if not self.repeats or not (self.is_named or self._has_few_rows_each()):
            return None
        fixed = self._fixed()
        is_key = self._is_borne_out(fixed, target) and (not is_settled or (self.is_named and fixed))
        return Key(self.columns, fixed, len(self.sizes)) if is_key else None

    def _is_borne_out(self, fixed: list[str], target: str) -> bool:
        if self.is_student_code:
            return True
        if self.is_named:  # a few namesakes are to be expected
            return bool(fixed) or self.repeats > (1 / 3 if len(self.columns) > 1 else 0.05)
        return len(fixed) >= 2 - (target in fixed or headings.names_code(self.columns[0]))

    def _has_few_rows_each(self) -> bool:
        """A count or a mark has a few values that very many rows share."""
        is_even = self.sizes.max() <= 20 * np.median(self.sizes) and self.sizes.mean() <= 200
        is_possible = not any(map(headings.names_other_thing, self.columns))
        return bool(is_even and is_possible and len(self.sizes) >= 2 * FEWEST_VALUES)

    def _fixed(self) -> list[str]:
        """Unlike the grade that follows from a mark, these don't rise with the key."""
        # In the file's own order, neighbours would share whatever it is sorted by.
        shuffled = np.random.default_rng(0).permutation(np.flatnonzero(self.own >= 0))
        order = shuffled[np.argsort(self.own[shuffled], kind="stable")]
        is_same = np.diff(self.own[order]) == 0
        if is_same.sum() < _FEWEST_PAIRS:
            return []
        within, between = (self._agreement(order, pairs) for pairs in (is_same, ~is_same))
        by_luck = between ** min(is_same.sum(), _MOST_PAIRS)
        fixed = self.codes.columns[(within >= 0.95) & (between <= 0.85) & (by_luck < 1e-4)]
        own = pd.Series(self.own, self.codes.index)
        others = [name for name in fixed if name not in self.columns]
        return [name for name in others if self.is_named or abs(self.codes[name].corr(own)) < 0.7]

    def _agreement(self, order: np.ndarray, is_pair: np.ndarray) -> np.ndarray:
        """For each column, how often it is equal in these rows and the ones after them."""
        places = np.flatnonzero(is_pair)
        places, codes = places[:: 1 + len(places) // _MOST_PAIRS], self.codes.to_numpy()
        return (codes[order[places]] == codes[order[places + 1]]).mean(axis=0)
