"""What kind of thing each column of an unfamiliar table is."""

import numpy as np
import pandas as pd
from pandas.api.types import is_bool_dtype, is_datetime64_any_dtype, is_numeric_dtype

MOST_NUMBERED_CLASSES = 10


def holds_classes(target: pd.Series) -> bool:
    """Words are classes, and so are numbers that take only a few values."""
    return not is_numeric_dtype(target) or target.nunique() <= MOST_NUMBERED_CLASSES


def class_names(target: pd.Series) -> pd.Series:
    """The target as text, in which 1 and 1.0 are both "1"."""
    return (
        target.astype("str").str.removesuffix(".0") if is_number(target) else target.astype("str")
    )


def is_number(column: pd.Series) -> bool:
    return is_numeric_dtype(column) and not is_bool_dtype(column)


def as_features(table: pd.DataFrame) -> pd.DataFrame:
    """Every column as floats or as text. Dates become days, and an infinity is a gap."""
    return pd.DataFrame({name: _as_feature(column) for name, column in table.items()}, table.index)


def _as_feature(column: pd.Series) -> pd.Series:
    if is_datetime64_any_dtype(column):
        return (column - pd.Timestamp(0, tz=column.dt.tz)) / pd.Timedelta(days=1)
    if is_number(column):
        return column.astype(float).replace([np.inf, -np.inf], np.nan)
    return column.astype("str")


def row_codes(table: pd.DataFrame) -> np.ndarray:
    """One whole number a row, the same for equal rows."""
    return pd.factorize(pd.util.hash_pandas_object(table, index=False))[0]


def group_codes(column: pd.Series) -> np.ndarray:
    """One whole number a group. A row with no group is a group of its own."""
    codes, names = pd.factorize(column)
    return np.where(codes < 0, len(names) + np.cumsum(codes < 0) - 1, codes)
