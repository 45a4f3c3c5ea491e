"""What kind of thing each column of an unfamiliar table is."""

import numpy as np
import pandas as pd
from pandas.api.types import is_bool_dtype, is_datetime64_any_dtype, is_numeric_dtype
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components


def holds_classes(target: pd.Series) -> bool:
    """Words are classes, and so are two numbers, or up to five codes from 0 to 5. Marks are not."""
    if not is_number(target) or target.nunique() <= 2:
        return True
    return target.nunique() <= 5 and bool(target.dropna().isin(range(6)).all())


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


def group_codes(columns: pd.Series | pd.DataFrame) -> np.ndarray:
    """One whole number a group. A row with no group is a group of its own."""
    table = pd.DataFrame(columns)
    is_empty = table.isna().all(axis="columns").to_numpy()
    return pd.factorize(np.where(is_empty, -np.cumsum(is_empty), row_codes(table)))[0]


def merged_groups(*groupings: np.ndarray) -> np.ndarray:
    """The smallest groups that keep together all that any one of the groupings does."""
    rows = np.arange(len(groupings[0]))
    firsts = [pd.Series(rows).groupby(codes).transform("first") for codes in groupings]
    ends = np.tile(rows, len(firsts)), np.concatenate(firsts)
    links = coo_array((np.ones(len(ends[0])), ends), shape=(len(rows), len(rows)))
    return connected_components(links, directed=False)[1]
