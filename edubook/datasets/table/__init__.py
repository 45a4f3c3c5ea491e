"""Read a user's own table as schools' systems export it, and as people save it.

A file becomes cells of text (`files`, `workbooks`), the cells become a header and pupils' rows
(`header`, `summaries`), and each column becomes numbers, dates or text (`columns`, `values`).
"""

from edubook.datasets.table.new_file import read_like
from edubook.datasets.table.reading import (
    Table,
    parse_day_first,
    parse_rows,
    read_table,
    require_columns,
    require_year,
)

__all__ = [
    "Table",
    "parse_day_first",
    "parse_rows",
    "read_like",
    "read_table",
    "require_columns",
    "require_year",
]
