"""From a table and the user's question to rows that the models can be given."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from pandas.api.types import is_datetime64_any_dtype

from edubook.compare.folds import time_order
from edubook.datasets.table import require_columns
from edubook.errors import EdubookError
from edubook.evaluation.checks import FOLDS, Check, Finding, check_table, class_sizes
from edubook.evaluation.checks.columns import (
    as_features,
    class_names,
    group_codes,
    holds_classes,
    is_number,
    row_codes,
)

FEWEST_ROWS, MOST_CLASSES = 30, 20
TASKS = ("auto", "classes", "numbers")


@dataclass(frozen=True)
class Question:
    """The options of `edubook compare` that say what to predict, and from what."""

    target: str
    group: str = ""
    time: str = ""
    positive: str = ""
    task: str = "auto"
    drop: Sequence[str] = ()
    keep: Sequence[str] = ()


@dataclass(frozen=True, repr=False)
class Problem:
    """Classes are numbered in the order of `classes`, which ends with the class of interest."""

    question: Question
    data: pd.DataFrame
    target: np.ndarray
    classes: list[str]  # empty for a numeric target
    groups: np.ndarray | None
    times: np.ndarray | None
    findings: list[Finding]
    uses: dict[str, str]  # what became of each of the table's columns
    notes: list[str]

    @property
    def regression(self) -> bool:
        return not self.classes

    @property
    def metrics(self) -> list[str]:
        """The first one decides the contest."""
        if self.regression:
            return ["rmse", "mae", "r2"]
        return ["auc", "accuracy", "recall" if len(self.classes) == 2 else "f1_macro"]

    @property
    def identifiers(self) -> list[str]:
        return _identifiers(self.findings)


def pose(table: pd.DataFrame, question: Question) -> Problem:
    """Check the table, and leave out the rows and columns that no model should be given."""
    _require_sense(table, question)
    rows, notes = _answered_rows(table, question)
    has_classes = _has_classes(rows[question.target], question)
    findings = _checked(rows, question, has_classes)
    groups = _groups(rows, question, findings)
    if has_classes:
        rows, groups = _without_rare_classes(rows, question.target, groups)
    uses = _uses(rows, question, _identifiers(findings))
    data = as_features(rows[[name for name, use in uses.items() if use == "predictor"]])
    if data.empty:
        raise EdubookError(f"No column is left from which to predict {question.target!r}.")
    target, classes = _target(rows[question.target], has_classes, question.positive)
    times = time_order(rows[question.time]) if question.time else None
    return Problem(question, data, target, classes, groups, times, findings, uses, notes)


def _require_sense(table: pd.DataFrame, question: Question) -> None:
    if not question.target:
        raise EdubookError("Name the column to predict with `target`.")
    if question.task not in TASKS:
        raise EdubookError(f"`task` must be auto, classes or numbers, not {question.task!r}.")
    roles = [name for name in (question.target, question.group, question.time) if name]
    require_columns(table, [*roles, *question.drop, *question.keep])
    named = pd.Index([*roles, *set(question.keep), *(set(question.drop) - set(roles[1:]))])
    if named.has_duplicates:
        raise EdubookError(
            f"{named[named.duplicated()][0]!r} is named by two of `target`, `group`, `time`, "
            "`drop` and `keep`, but can have only one role."
        )


def _answered_rows(table: pd.DataFrame, question: Question) -> tuple[pd.DataFrame, list[str]]:
    notes = []
    for name in filter(None, [question.target, question.time]):
        is_empty = as_features(table[[name]])[name].isna()
        table = table[~is_empty]
        notes += [f"Rows without {name!r}, left out: {is_empty.sum():,}."] if is_empty.any() else []
    _require_enough(table[question.target], "with a value of")
    if question.group and (count := table[question.group].isna().sum()):
        notes.append(f"Rows without {question.group!r}, each taken as its own group: {count:,}.")
    return table.reset_index(drop=True), notes


def _require_enough(target: pd.Series, which: str) -> None:
    if len(target) and target.nunique() < 2:
        raise EdubookError(
            f"All rows {which} {target.name!r} have the same one. With only one class there is "
            "nothing to predict."
        )
    if len(target) < FEWEST_ROWS:
        raise EdubookError(
            f"Too few rows: there are {len(target)} {which} {target.name!r}, and a comparison "
            f"needs at least {FEWEST_ROWS}."
        )


def _has_classes(target: pd.Series, question: Question) -> bool:
    if is_datetime64_any_dtype(target):
        raise EdubookError(f"{target.name!r} holds dates. The target must be classes or numbers.")
    has_classes = holds_classes(target) if question.task == "auto" else question.task == "classes"
    if has_classes and target.nunique() > MOST_CLASSES:
        raise EdubookError(
            f"{target.name!r} has {target.nunique():,} classes, and the limit is {MOST_CLASSES}."
        )
    if not has_classes and not is_number(target):
        raise EdubookError(f"`task` is numbers, but {target.name!r} holds words.")
    if not has_classes and question.positive:
        raise EdubookError(
            f"`positive` names a class, but {target.name!r} is predicted as a number. If its "
            "values are classes, set `task` to classes."
        )
    return has_classes


def _checked(rows: pd.DataFrame, question: Question, has_classes: bool) -> list[Finding]:
    time = [question.time] if question.time else []
    return check_table(
        rows,
        question.target,
        group=question.group or None,
        classes=has_classes,
        drop=[*question.drop, *time],
        keep=[*question.keep, *time],
    )


def _identifiers(findings: list[Finding]) -> list[str]:
    return [each.columns[0] for each in findings if each.check == Check.IDENTIFIER]


def _groups(rows: pd.DataFrame, question: Question, findings: list[Finding]) -> np.ndarray | None:
    if question.group:
        return group_codes(rows[question.group])
    compared = [list(each.columns) for each in findings if each.check == Check.DUPLICATES]
    return row_codes(rows[compared[0]]) if compared else None


def _without_rare_classes(
    rows: pd.DataFrame, target: str, groups: np.ndarray | None
) -> tuple[pd.DataFrame, np.ndarray | None]:
    sizes = class_sizes(rows[target], np.arange(len(rows)) if groups is None else groups)
    if (sizes >= FOLDS).sum() < 2:
        raise EdubookError(
            f"Too few {'rows' if groups is None else 'groups'}: {target!r} needs two classes with "
            f"at least {FOLDS} each, but its two largest have {sizes.nlargest(2).tolist()}."
        )
    kept = class_names(rows[target]).isin(sizes.index[sizes >= FOLDS]).to_numpy()
    _require_enough(rows[target][kept], "outside the rare classes of")
    return rows[kept].reset_index(drop=True), None if groups is None else groups[kept]


def _uses(rows: pd.DataFrame, question: Question, identifiers: list[str]) -> dict[str, str]:
    uses = dict.fromkeys(rows.columns, "predictor")
    uses |= dict.fromkeys(rows.columns[rows.nunique(dropna=False) < 2], "left out: never varies")
    uses |= dict.fromkeys(identifiers, "left out: identifier")
    uses |= dict.fromkeys(question.drop, "left out: dropped")
    roles = {question.group: "groups", question.time: "time", question.target: "target"}
    return uses | {name: role for name, role in roles.items() if name}


def _target(column: pd.Series, has_classes: bool, positive: str) -> tuple[np.ndarray, list[str]]:
    if not has_classes:
        return column.to_numpy(dtype=float), []
    names = class_names(column)
    classes = list(names.value_counts().sort_index().sort_values(kind="stable").index[::-1])
    if positive:
        spelt = [name for name in classes if name.casefold() == positive.strip().casefold()]
        if not spelt:
            raise EdubookError(
                f"`positive` must be one of {classes}, the classes of {column.name!r} with enough "
                f"rows, not {positive!r}."
            )
        classes.sort(key=spelt[0].__eq__)
    return pd.Index(classes).get_indexer(names), classes
