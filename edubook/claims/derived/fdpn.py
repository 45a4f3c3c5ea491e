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


def allowed_by_rounding(table: pd.DataFrame) -> pd.DataFrame:
    """Each printed F1 and AUC, beside the span that the rest of its row implies for it."""
    rows = []
    for accuracy, precision, recall, f1, auc in table[METRICS].itertuples(index=False):
        harmonic_mean = arithmetic.f1_agrees(precision, recall, f1, average="binary").implied
        balanced = arithmetic.auc_agrees(auc, accuracy, precision, recall).implied
        rows.append((f1, f"{harmonic_mean:.4f}", auc, f"{balanced:.4f}"))
    headings = ["Printed F1", "Implied F1", "Printed AUC", "Balanced accuracy"]
    return pd.DataFrame(rows, table.index, headings)
