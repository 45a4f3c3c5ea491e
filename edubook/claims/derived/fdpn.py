"""FDPN's Table 6 as printed, and the rankings that its ledger tests on each of our splits."""

from collections.abc import Sequence

import pandas as pd

from edubook.claims import arithmetic
from edubook.claims.ledger import Ledger

METRICS = ["accuracy", "precision", "recall", "f1", "auc"]


def printed_table(ledger: Ledger, models: Sequence[str]) -> pd.DataFrame:
    """Table 6, as text, so that its digits are kept. A row is a model and a column a metric."""
    rows = [[ledger.printed("as described", model, each) for each in METRICS] for model in models]
    return pd.DataFrame(rows, pd.Index(models, name="Model"), METRICS)


def in_printed_order(ours: pd.DataFrame, printed: pd.Series) -> pd.Series:
    """Whether each split, a row of `ours`, ranks the models as the printed scores do."""
    return (ours[printed.index].rank(axis=1) == printed.astype(float).rank()).all(axis=1)


def row_checks(table: pd.DataFrame) -> pd.DataFrame:
    """Whether each printed F1 and AUC follows from the rest of its row, allowing for rounding."""
    checks = {
        row.Index: [
            arithmetic.f1_agrees(row.precision, row.recall, row.f1, average="binary"),
            arithmetic.auc_agrees(row.auc, row.accuracy, row.precision, row.recall),
        ]
        for row in table.itertuples()
    }
    return arithmetic.as_table(checks).rename_axis(table.index.name)
