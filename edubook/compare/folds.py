"""Five folds that keep each group and each student on one side, and never train on the future."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.types import is_string_dtype

from edubook.errors import EdubookError
from edubook.evaluation.checks import FOLDS
from edubook.evaluation.statistics import MINIMUM_REPEATS

FEWEST_TO_TRAIN, FEWEST_OF_A_CLASS = 15, 4

Pair = tuple[np.ndarray, np.ndarray]


@dataclass
class Folds:
    """A splitter for `Repeated`. With `classes`, the target numbers them from 0."""

    classes: bool
    times: np.ndarray | None = None
    students: np.ndarray | None = None  # who may each be in several groups
    random_state: int = 0

    def split(self, _data: Any, target: np.ndarray, groups: np.ndarray | None) -> list[Pair]:
        """The folds that can be trained on and scored, of which a range needs three."""
        groups = np.arange(len(target)) if groups is None else pd.factorize(groups)[0]
        if groups.max() + 1 < FOLDS:
            raise EdubookError(f"Too few groups: {groups.max() + 1}, and {FOLDS} folds need more.")
        generator = np.random.default_rng(self.random_state)
        turns = generator.permutation(groups.max() + 1)
        if self.times is None:
            pairs = _across_groups(self._deal(target, groups, turns))
        else:
            forwards = _forwards(self.times, turns[groups])
            pairs = [_apart(*pair, turns[groups]) for pair in forwards]
        if self.students is not None:
            students = generator.permutation(self.students.max() + 1)[self.students]
            pairs = [_apart(*pair, students) for pair in pairs]
        usable = [pair for pair in pairs if self._is_usable(target, *pair)]
        if len(usable) < MINIMUM_REPEATS:
            raise EdubookError(
                f"Too few rows to split: only {len(usable)} of {FOLDS} folds have "
                f"{FEWEST_TO_TRAIN} rows to train on, about {FOLDS} of each class among them, and "
                "every class to test. Merge the rare classes, or do without `time` or `group`."
            )
        return usable

    def _deal(self, target: np.ndarray, groups: np.ndarray, turns: np.ndarray) -> np.ndarray:
        """Each row's fold. Groups are sorted by their rarest class, and dealt out like cards.

        `StratifiedGroupKFold` loops over the groups in Python, which is slow for many students.
        """
        rarity = np.bincount(target).argsort().argsort()[target] if self.classes else 0 * groups
        order = np.lexsort((turns, pd.Series(rarity).groupby(groups).min()))
        return order.argsort()[groups] % FOLDS

    def _is_usable(self, target: np.ndarray, train: np.ndarray, test: np.ndarray) -> bool:
        if len(train) < FEWEST_TO_TRAIN or len(test) < 2:
            return False
        if not self.classes:
            return bool(np.ptp(target[train]) and np.ptp(target[test]))
        seen, asked = (np.bincount(target[rows], None, target.max() + 1) for rows in (train, test))
        # The papers' models cut the training rows in five again, which needs a class of five.
        return bool(seen.min() >= FEWEST_OF_A_CLASS and seen.max() >= FOLDS and asked.min())


def _across_groups(folds: np.ndarray) -> list[Pair]:
    return [(np.flatnonzero(folds != each), np.flatnonzero(folds == each)) for each in range(FOLDS)]


def _forwards(times: np.ndarray, turns: np.ndarray) -> Iterator[Pair]:
    """The later half of the rows is cut in five, and each part trains on what came before it."""
    order = np.lexsort((turns, times))
    start = max(times[order[len(order) // 2]], 1)
    for test in np.array_split(order[times[order] >= start], FOLDS):
        yield np.flatnonzero(times < times[test].min(initial=times.max())), np.sort(test)


def _apart(train: np.ndarray, test: np.ndarray, owners: np.ndarray) -> Pair:
    """No owner of a test row trains. `owners` are numbered in a random order."""
    # If the same students fill both sides, only some of them can be tested.
    if len(train) and np.isin(owners[train], owners[test]).mean() > 0.5:
        test = test[owners[test] <= np.quantile(owners[test], 0.3)]
    return train[~np.isin(owners[train], owners[test])], test


def time_order(column: pd.Series) -> np.ndarray:
    """Each row's period, counted from 0."""
    periods = list(column.drop_duplicates())
    if len(periods) < 2:
        raise EdubookError(f"{column.name!r} has only one value, so it cannot be the `time`.")
    ordered = (
        _sorted_terms(column.drop_duplicates()) if is_string_dtype(column) else sorted(periods)
    )
    return pd.Index(ordered).get_indexer(column)


def _sorted_terms(names: pd.Series) -> list[str]:
    """Names such as 2013J, Term 10 or T1 2024. Those of seasons have no order that we can trust."""
    if names.str.fullmatch(r"\d{4}\W?[A-Z]").all():
        return sorted(names)
    if names.str.replace(r"\d+", "0", regex=True).nunique() > 1:
        raise EdubookError(
            f"The order of {names.name!r} is not clear. `time` needs dates, numbers, or names that "
            "differ only in their numbers, such as 2023/24 or Term 2."
        )
    numbers = names.str.findall(r"\d+")
    years_first = [[int(n) for n in sorted(each, key=lambda n: len(n) != 4)] for each in numbers]
    return [name for _, name in sorted(zip(years_first, names, strict=True))]
