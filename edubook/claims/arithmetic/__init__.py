"""Do a paper's numbers agree with each other?

Each check takes numbers as printed, so that it knows their precision, and allows for both rounding
and truncation. It answers "possible", "impossible" under a named assumption, or "can't tell".

>>> whole_rows("98.82%", rows=98).verdict
'impossible if it comes from one test set of 98 rows'
"""

from edubook.claims.arithmetic.confusion import confusion_matrix
from edubook.claims.arithmetic.counts import matrix_agrees, rows_from_interval, whole_rows
from edubook.claims.arithmetic.printed import Span, printed
from edubook.claims.arithmetic.regression import (
    mae_agrees,
    r2_agrees,
    residuals_agree,
    weights_sum_to_one,
)
from edubook.claims.arithmetic.result import CANT_TELL, IMPOSSIBLE, POSSIBLE, Check, as_table
from edubook.claims.arithmetic.scores import (
    AVERAGES,
    auc_agrees,
    class_share,
    f1_agrees,
    hamming_agrees,
    macro_recall_agrees,
    weighted_recall_agrees,
)
from edubook.claims.arithmetic.table_row import check_scores

__all__ = [
    "AVERAGES",
    "CANT_TELL",
    "IMPOSSIBLE",
    "POSSIBLE",
    "Check",
    "Span",
    "as_table",
    "auc_agrees",
    "check_scores",
    "class_share",
    "confusion_matrix",
    "f1_agrees",
    "hamming_agrees",
    "macro_recall_agrees",
    "mae_agrees",
    "matrix_agrees",
    "printed",
    "r2_agrees",
    "residuals_agree",
    "rows_from_interval",
    "weighted_recall_agrees",
    "weights_sum_to_one",
    "whole_rows",
]
