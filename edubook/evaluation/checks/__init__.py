"""The checks that this book teaches, for any table, before any model is trained on it."""

from edubook.evaluation.checks.checking import check_table, class_sizes
from edubook.evaluation.checks.columns import (
    as_features,
    class_names,
    group_codes,
    holds_classes,
    is_number,
    merged_groups,
)
from edubook.evaluation.checks.duplicates import copy_codes
from edubook.evaluation.checks.findings import FOLDS, Check, Finding, as_table
from edubook.evaluation.checks.identifiers import student_columns
from edubook.evaluation.checks.trees import strongest_columns

__all__ = [
    "FOLDS",
    "Check",
    "Finding",
    "as_features",
    "as_table",
    "check_table",
    "class_names",
    "class_sizes",
    "copy_codes",
    "group_codes",
    "holds_classes",
    "is_number",
    "merged_groups",
    "strongest_columns",
    "student_columns",
]
