"""From a table and the user's question to rows that the models can be given."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd

from edubook.compare.folds import Folds, time_order
from edubook.compare.question import Question
from edubook.compare.target import Classes, find_classes, has_classes
from edubook.datasets.table import require_columns
from edubook.errors import EdubookError
from edubook.evaluation.checks import (
    FOLDS,
    Check,
    Finding,
    as_features,
    check_table,
    class_names,
    class_sizes,
    copy_codes,
    group_codes,
    merged_groups,
    student_columns,
)

FEWEST_ROWS = 30
PREDICTOR, GIVEAWAY = "predictor", "left out: gives the target away"


@dataclass(frozen=True, repr=False)
class Problem:
    question: Question
    rows: pd.DataFrame  # those that the models get, with every column of the table
    data: pd.DataFrame  # their predictors
    classes: Classes | None  # None for a numeric target
    students: np.ndarray  # a code a row, shared by one student's rows and by copies of a row
    findings: list[Finding]
    uses: dict[str, str]  # what became of each column
    notes: list[str]  # the rows that were left out

    @property
    def target(self) -> np.ndarray:
        column = self.rows[self.question.target]
        if self.classes is None:
            return column.to_numpy(dtype=float)
        return pd.Index(self.classes.names).get_indexer(class_names(column))

    @property
    def metrics(self) -> list[str]:
        """The first one decides the contest."""
        if self.classes is None:
            return ["rmse", "mae", "r2"]
        return ["auc", "accuracy", "recall" if len(self.classes.names) == 2 else "f1_macro"]

    @property
    def students_repeat(self) -> bool:
        return len(np.unique(self.students)) < len(self.students)

    @property
    def groups(self) -> np.ndarray | None:
        """What the folds are dealt by."""
        if self.question.group:
            return group_codes(self.rows[self.question.group])
        return self.students if self.students_repeat else None

    @property
    def folds(self) -> Folds:
        times = time_order(self.rows[self.question.time]) if self.question.time else None
        return Folds(self.classes is not None, times, self.students)

    @property
    def giveaways(self) -> list[Finding]:
        return [each for each in self.findings if each.gives_away]

    @property
    def involved(self) -> list[str]:
        """Every column that has a part in giving the target away."""
        return [*dict.fromkeys(name for each in self.giveaways for name in each.columns)]

    @property
    def left_out(self) -> list[str]:
        """The columns that were left out because they give the target away."""
        return [name for name, use in self.uses.items() if use == GIVEAWAY]

    @property
    def kept(self) -> list[str]:
        """The columns that still give the target away, because the user said to keep them."""
        whole = [each.columns for each in self.giveaways if set(each.columns) <= set(self.data)]
        return [name for name in self.data if any(name in columns for columns in whole)]


def pose(table: pd.DataFrame, question: Question) -> Problem:
    """Check the table, and leave out the rows and columns that no model should be given."""
    _require_sense(table, question)
    rows, notes = _answered_rows(table, question)
    is_classes = has_classes(rows[question.target], question)
    findings = _checked(rows, question, is_classes)
    students, classes = _students(rows, findings, question), None
    if is_classes:
        common = _in_common_class(rows, question, students)
        notes += _counted(f"Rows whose {question.target!r} too few others share, left out", ~common)
        rows, students = rows[common].reset_index(drop=True), students[common]
        classes = find_classes(rows[question.target], question.positive)
    uses = _uses(rows, question, findings)
    return Problem(
        question, rows, _predictors(rows, uses), classes, students, findings, uses, notes
    )


def _require_sense(table: pd.DataFrame, question: Question) -> None:
    if not question.target:
        raise EdubookError("Name the column to predict with `target`.")
    roles = [name for name in (question.target, question.group, question.time) if name]
    require_columns(table, [*roles, *question.drop, *question.keep, *question.by])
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
        notes += _counted(f"Rows without {name!r}, left out", is_empty)
    _require_enough(table[question.target], "with a value of")
    if group := question.group:
        notes += _counted(f"Rows without {group!r}, each its own group", table[group].isna())
    return table.reset_index(drop=True), notes


def _counted(what: str, rows: pd.Series | np.ndarray) -> list[str]:
    return [f"{what}: {rows.sum():,}."] if rows.any() else []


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


def _checked(rows: pd.DataFrame, question: Question, is_classes: bool) -> list[Finding]:
    time = [question.time] if question.time else []
    return check_table(
        rows,
        question.target,
        group=question.group or None,
        classes=is_classes,
        drop=[*question.drop, *time],
        keep=[*question.keep, *time],
    )


def _students(rows: pd.DataFrame, findings: list[Finding], question: Question) -> np.ndarray:
    copies, group = partial(copy_codes, target=question.target), question.group
    coders: dict[Check, Callable] = {Check.REPEATED: group_codes, Check.DUPLICATES: copies}
    codes = [coders[f.check](rows[list(f.columns)]) for f in findings if f.check in coders]
    if group and student_columns(rows[[group]]):
        codes.append(group_codes(rows[group]))
    return merged_groups(np.arange(len(rows)), *codes)


def _in_common_class(rows: pd.DataFrame, question: Question, students: np.ndarray) -> np.ndarray:
    """Each fold needs its own student, and its own group, of every class."""
    target = rows[question.target]
    sizes, unit = class_sizes(target, students), "students"
    if question.group:
        sizes = sizes.clip(upper=class_sizes(target, group_codes(rows[question.group])))
        unit = "groups"
    if (sizes >= FOLDS).sum() < 2:
        raise EdubookError(
            f"Too few {unit}: {target.name!r} needs two classes with at least {FOLDS} each, but "
            f"its two largest have {sizes.nlargest(2).tolist()}."
        )
    common = class_names(target).isin(sizes.index[sizes >= FOLDS]).to_numpy()
    _require_enough(target[common], "outside the rare classes of")
    return common


def _uses(rows: pd.DataFrame, question: Question, findings: list[Finding]) -> dict[str, str]:
    uses = dict.fromkeys(rows.columns, PREDICTOR)
    uses |= dict.fromkeys(rows.columns[rows.nunique(dropna=False) < 2], "left out: never varies")
    for each in findings:
        use = GIVEAWAY if each.gives_away else f"left out: {each.check}"
        uses |= dict.fromkeys(each.leave_out, use)
    uses |= dict.fromkeys(question.drop, "left out: dropped")
    roles = {question.group: "groups", question.time: "time", question.target: "target"}
    return uses | {name: role for name, role in roles.items() if name}


def _predictors(rows: pd.DataFrame, uses: dict[str, str]) -> pd.DataFrame:
    if PREDICTOR in uses.values():
        return as_features(rows[[name for name, use in uses.items() if use == PREDICTOR]])
    lost = "".join(f"\n  {name!r} is {use}" for name, use in uses.items() if "left out" in use)
    advice = "\nIf one of them should be used, name it with `keep`." if lost else ""
    raise EdubookError(f"No column is left from which to predict.{lost}{advice}")
