"""Find rows that are copies of others."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from edubook.evaluation.checks.columns import row_codes
from edubook.evaluation.checks.findings import Check, Finding

SMALLEST_CROWD = 4


def find_duplicates(
    table: pd.DataFrame, target: str, identifiers: list[str], has_student: bool
) -> Iterator[Finding]:
    """With few columns, different students give equal rows by chance, and that is no finding."""
    bare = table.drop(columns=identifiers)
    exact, alike = (_count_repeats(copy_codes(each, target)) for each in (table, bare))
    if alike > max(exact, 2, len(table) / 50) and alike > 10 * _by_chance(bare):
        compared, count, aside = bare, alike, ", identifiers aside"
    elif exact and (has_student or exact > 2 + 10 * _by_chance(table)):
        compared, count, aside = table, exact, ""
    else:
        return
    detail = f"{count:,} of {len(table):,} rows repeat an earlier row{aside}."
    effect = "Copies are kept on one side of each split."
    yield Finding(Check.DUPLICATES, tuple(compared), f"{detail} {effect}")


def copy_codes(table: pd.DataFrame, target: str) -> np.ndarray:
    """Equal for copies of a row, but not for students who are only alike, such as absent ones.

    Those differ in their targets, or form one crowd far larger than any set of copies. Were they
    grouped by target, each fold would learn the opposite of what it is tested on.
    """
    others = table.drop(columns=target)
    codes = row_codes(others) if others.shape[1] else np.zeros(len(table), int)
    is_alike = table[target].groupby(codes).transform("nunique").to_numpy() > 1
    sizes = np.bincount(codes)
    second, largest = np.sort(np.append(sizes, 0))[-2:]
    if largest >= SMALLEST_CROWD and largest > 2 * second:
        is_alike = is_alike | (codes == sizes.argmax())
    return pd.factorize(np.where(is_alike, -1 - np.arange(len(table)), codes))[0]


def _count_repeats(codes: np.ndarray) -> int:
    return int(len(codes) - codes.max() - 1)


def _by_chance(table: pd.DataFrame) -> int:
    generator = np.random.default_rng(0)
    shuffled = table.apply(lambda column: generator.permutation(pd.factorize(column)[0]))
    return _count_repeats(row_codes(shuffled))
