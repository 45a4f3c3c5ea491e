"""Find the rows that are no pupil's: points possible, totals, averages and footnotes.

A word alone is weak evidence, since Max and Sum are names, and "Average" is a rating.
"""

from collections.abc import Collection
from functools import cached_property

import numpy as np
import pandas as pd

from edubook.datasets.table.cells import NO_MARK, each_cell, folded, is_gap
from edubook.datasets.table.values import is_value, matches, numbers

_STATISTIC = r"(sub)?totals?|averages?|avg|mean|median|sum"
_CERTAIN = (
    r"(points|marks) (possible|available)"
    r"|(possible|available|max(imum)?\.?) (points|marks?|score|grade)"
    r"|out of|manual posting|muted|student, test|test student|\{\"importid\".*"
    rf"|(overall|grand|class|group|course|cohort|year) ({_STATISTIC})\b.*"
)
_LIKELY = (
    r"(.* )?((sub)?totals?|averages?|avg\.?|median|(max|min)imum|highest|lowest)( .*)?"
    r"|(mean|top|best) (marks?|score|grade)|st(d|andard)?\.? ?dev(iation)?\.?|range|count|pass rate"
    r"|number .*|students|pupils|points|possible|weight(ing)?s?|date|due( date)?|deadline"
    r"|moyenne|promedio|média|durchschnitt|mittelwert|summe|gesamt|totale|totaal|gemiddelde"
)
_COULD_BE_A_NAME = r"max|min|sum|mean|media|sd|n|all"
_FOOTNOTE = (
    r"(sources?|notes?|page|end of|generated|exported|printed)\b.*|[#*`(].*|.*:.*|(\S+ ){5}.*"
)
_LABEL_COLUMNS, _FIRST_ROWS, _LAST_ROWS = 3, 5, 15


def certain_rows(grid: pd.DataFrame) -> pd.Index:
    """The rows that begin with words that nobody is called."""
    return grid.index[_labelled(_first_cells(grid), _CERTAIN)]


def summary_rows(body: pd.DataFrame, categories: Collection[str] = ()) -> pd.Index:
    """`categories` are words that pupils' rows are known to hold."""
    labels = _first_cells(body)
    likely = labels[_labelled(labels, _LIKELY)]
    likely = likely[~folded(likely).isin(folded(pd.Series(list(categories), dtype="str")))]
    filled = body.count(axis="columns")
    is_lone = filled <= (2 if filled.median() > 4 else body.shape[1] > 2)
    is_labelled = body.index.isin(likely.index) | _labelled(labels, _COULD_BE_A_NAME)
    pupils = _Pupils(body, ~(is_lone | is_labelled))
    edges = body.index[:_FIRST_ROWS].union(body.index[-_LAST_ROWS:])
    found = pupils.labelled(likely).union(pupils.notes(labels[is_lone]))
    return found.union(pupils.computed(edges, is_labelled[edges]))


def _first_cells(grid: pd.DataFrame) -> pd.Series:
    """Each row's first cell that isn't empty. Only near the edges is it looked for far along."""
    first = grid.iloc[:, 0]
    for place in range(1, min(_LABEL_COLUMNS, grid.shape[1])):
        first = first.fillna(grid.iloc[:, place])
    edges = first.index[:_FIRST_ROWS].union(first.index[-_LAST_ROWS:])
    for row in edges[first[edges].isna()]:
        first[row] = next(iter(grid.loc[row].dropna()), np.nan)
    return first


def _labelled(cells: pd.Series, pattern: str) -> pd.Series:
    return matches(cells, f"({pattern}):?")


class _Pupils:
    """What the ordinary rows are like, against which to hold a doubtful one."""

    def __init__(self, body: pd.DataFrame, is_ordinary: pd.Series) -> None:
        self.body, self.is_ordinary = body, is_ordinary
        sample = body[is_ordinary & (is_ordinary.cumsum() <= 200)]
        self.holds_values = 2 * each_cell(sample, is_value).sum() > sample.count()
        self.is_varied = sample.nunique() > 0.5 * len(sample)
        self.always_has_words = (sample.notna().mean() > 0.8) & ~self.holds_values

    def labelled(self, labels: pd.Series) -> pd.Index:
        """The rows with no word but their label, unless the label is a category like any other."""
        if labels.empty:
            return labels.index
        rows = self.body.loc[labels.index]
        is_out_of_place = (
            rows.notna().idxmax(axis="columns").map(self.is_varied | self.holds_values)
        )
        is_bare = self._words(rows) == 1
        is_summary = is_bare & (is_out_of_place | self._is_hollow(rows))
        return labels.index[is_summary.groupby(labels).transform("all")]

    def notes(self, cells: pd.Series) -> pd.Index:
        """A row of a cell or two is a pupil with no marks, unless it reads like a remark."""
        columns = self.body.loc[cells.index].notna().idxmax(axis="columns")
        is_remark = matches(cells, _FOOTNOTE) | columns.map(self.holds_values).astype(bool)
        return cells.index[is_remark & ~is_value(cells) & ~is_gap(cells) & cells.notna()]

    def computed(self, edges: pd.Index, is_labelled: pd.Series) -> pd.Index:
        """The rows whose numbers are worked out from the others'. Doubtful ones need less."""
        rows = self.body.loc[edges]
        words, is_hollow = self._words(rows), self._is_hollow(rows)
        found = []
        for row in edges[words <= 1]:
            is_nameless = words[row] == 0 and is_hollow[row]
            if self._is_computed(row, is_labelled[row] or is_nameless, is_hollow[row]):
                found.append(row)
        return pd.Index(found, dtype=int)

    def _is_computed(self, row: int, is_doubtful: bool, is_hollow: bool) -> bool:
        own = self._numbers.loc[row].dropna()
        others = self._numbers.loc[self.is_ordinary & (self.body.index != row), own.index]
        if own.empty or len(others) < (2 if is_doubtful else 10):
            return False
        decimals = (
            self.body.loc[row, own.index].str.replace(r"^[^.,]*.?|%", "", regex=True).str.len()
        )
        rounding = 0.51 * 10.0**-decimals
        is_sum = ((own - others.sum()).abs() <= rounding * 10) & (own > 2 * others.max())
        is_mean = (own - others.mean()).abs() <= rounding
        if not is_doubtful:
            is_telling = is_mean & (rounding < others.std() / 200)
            return is_sum.mean() >= 0.5 or (is_mean.all() and is_telling.sum() + is_hollow >= 2)
        statistics = (others.sum(), others.mean(), others.min(), others.std(), others.count())
        is_equal = [((own - each).abs() <= rounding).mean() > 0.5 for each in statistics]
        is_maximum = (own >= others.max()).all() and (is_hollow or len(others) >= 10)
        return any(is_equal[:2]) or is_maximum or (len(others) >= 10 and any(is_equal))

    @cached_property
    def _numbers(self) -> pd.DataFrame:
        """A few columns are proof enough."""
        columns = self.body.loc[:, self.holds_values].iloc[:, -8:]
        return each_cell(columns, lambda cells: numbers(cells, ".").fillna(numbers(cells, ",")))

    def _words(self, rows: pd.DataFrame) -> pd.Series:
        is_word = each_cell(
            rows, lambda cells: ~(is_value(cells) | is_gap(cells) | matches(cells, NO_MARK))
        )
        return is_word.sum(axis="columns")

    def _is_hollow(self, rows: pd.DataFrame) -> pd.Series:
        return rows.loc[:, self.always_has_words].isna().any(axis="columns")
