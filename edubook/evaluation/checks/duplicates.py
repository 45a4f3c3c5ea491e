"""Find rows that are copies of others."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from edubook.evaluation.checks.columns import row_codes
from edubook.evaluation.checks.findings import Check, Finding


def find_duplicates(
    table: pd.DataFrame, identifiers: list[str], has_student: bool
) -> Iterator[Finding]:
    """With few columns, different students give equal rows by chance, and that is no finding."""
    bare = table.drop(columns=identifiers)
    exact, alike = _count_copies(table), _count_copies(bare)
    if alike > max(exact, 2, len(table) / 50) and alike > 10 * _count_copies(_shuffled(bare)):
        compared, count, aside = bare, alike, ", identifiers aside"
    elif exact and (has_student or exact > 2 + 10 * _count_copies(_shuffled(table))):
        compared, count, aside = table, exact, ""
    else:
        return
    detail = f"{count:,} of {len(table):,} rows repeat an earlier row{aside}."
    effect = "Copies are kept on one side of each split."
    yield Finding(Check.DUPLICATES, tuple(compared), f"{detail} {effect}")


def _count_copies(table: pd.DataFrame) -> int:
    return int(len(table) - row_codes(table).max() - 1)


def _shuffled(table: pd.DataFrame) -> pd.DataFrame:
    generator = np.random.default_rng(0)
    return table.apply(lambda column: generator.permutation(pd.factorize(column)[0]))
