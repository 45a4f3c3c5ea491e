"""A user's own school transcripts, for the RBE chapter."""

from pathlib import Path

import pandas as pd
from pandas.api.types import is_datetime64_any_dtype, is_numeric_dtype

from edubook.datasets.table import read_table, require_columns
from edubook.errors import EdubookError

PASS_MARK, TOP_MARK = 11, 20
PASS_WORDS = {"pass", "passed", "yes", "true", "aprobado"}
MOST_CATEGORIES = 50
FEWEST_IN_A_CLASS = 20  # half of them train, and five folds of those choose the features


def load(path: str | Path, target: str) -> pd.DataFrame:
    """The rows that have a target, without dates and without text that names a single pupil."""
    pupils = read_table(path).data
    require_columns(pupils, [target])
    pupils = pupils.dropna(subset=target).reset_index(drop=True)
    usable = [name for name, column in pupils.items() if name != target and _is_usable(column)]
    if not usable:
        raise EdubookError(f"{Path(path).name} has no numbers or categories beside {target!r}.")
    return pupils[[*usable, target]]


def passed(results: pd.Series) -> pd.Series:
    """1 for a pass and 0 for a fail, from marks out of 20, from 0 and 1, or from two words."""
    if not is_numeric_dtype(results):
        passes = results.str.casefold().isin(PASS_WORDS)
        if results.nunique() > 2 or not passes.any():
            raise EdubookError(
                f"{results.name!r} must hold marks out of {TOP_MARK}, 0 and 1, or Pass and Fail, "
                f"but holds {sorted(results.unique())[:4]}."
            )
    elif not results.between(0, TOP_MARK).all():
        span = f"{results.min():g} to {results.max():g}"
        raise EdubookError(f"{results.name!r} must be out of {TOP_MARK}, but runs from {span}.")
    else:
        passes = results >= (1 if results.isin([0, 1]).all() else PASS_MARK)
    if min(passes.sum(), (~passes).sum()) < FEWEST_IN_A_CLASS:
        raise EdubookError(
            f"The protocol needs at least {FEWEST_IN_A_CLASS} passes and as many fails, but "
            f"{results.name!r} has {passes.sum()} and {(~passes).sum()}."
        )
    return passes.astype(int)


def _is_usable(column: pd.Series) -> bool:
    few = column.nunique() <= min(MOST_CATEGORIES, len(column) / 2)
    return is_numeric_dtype(column) or (few and not is_datetime64_any_dtype(column))
