"""What a check reports."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum

import pandas as pd

FOLDS = 5  # a class needs a student for each, and a value that fewer have is never quoted


class Check(StrEnum):
    COLUMN = "column gives the target"
    RULE = "rule gives the target"
    EMPTINESS = "emptiness gives the target"
    REPEATED = "repeated students"
    DUPLICATES = "duplicate rows"
    IDENTIFIER = "identifier"
    FREE_TEXT = "free text"
    RARE = "rare class"


@dataclass(frozen=True)
class Finding:
    """`detail` holds counts and the names of columns and common classes, never a row's values.

    `leave_out` is what no model should be given: for a rule, the fewest columns that break it.
    """

    check: Check
    columns: tuple[str, ...]
    detail: str
    leave_out: tuple[str, ...] = ()

    @property
    def listed(self) -> str:
        """The columns as text. Duplicates are compared on nearly all, which needs no list."""
        return "" if self.check == Check.DUPLICATES else "; ".join(map(str, self.columns))

    @property
    def gives_away(self) -> bool:
        return self.check in (Check.COLUMN, Check.RULE, Check.EMPTINESS)


def as_table(findings: Iterable[Finding]) -> pd.DataFrame:
    """The rows of `checks.csv`: `check, columns, detail`."""
    rows = [(str(each.check), each.listed, each.detail) for each in findings]
    return pd.DataFrame(rows, columns=["check", "columns", "detail"])
