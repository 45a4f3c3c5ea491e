"""Run every check on a table."""

from collections.abc import Iterable, Iterator

import numpy as np
import pandas as pd

from edubook.errors import EdubookError
from edubook.evaluation.checks.columns import (
    as_features,
    class_names,
    group_codes,
    holds_classes,
    merged_groups,
    row_codes,
)
from edubook.evaluation.checks.duplicates import copy_codes, find_duplicates
from edubook.evaluation.checks.findings import FOLDS, Check, Finding
from edubook.evaluation.checks.giveaways import find_giveaways
from edubook.evaluation.checks.headings import names_student
from edubook.evaluation.checks.identifiers import find_identifiers
from edubook.evaluation.checks.students import Key, find_key

SAMPLE_ROWS = 5000
_FEWEST_STUDENTS = 20  # fewer groups than this are schools or classes


def check_table(
    table: pd.DataFrame,
    target: str,
    *,
    group: str | None = None,
    classes: bool | None = None,
    drop: Iterable[str] = (),
    keep: Iterable[str] = (),
) -> list[Finding]:
    """Look for what would make a score on this table better than it would be in use.

    Args:
        target: the column to predict. Rows without one are ignored.
        group: the column whose rows the splits will keep together.
        classes: whether the target holds classes. By default, words and a few codes do.
        drop: columns that no model will see. They can still show that students repeat.
        keep: columns that no finding may leave out, and that are not identifiers.
    """
    table, keep = _answered(table, target, group), list(keep)
    classes = holds_classes(table[target]) if classes is None else classes
    is_first = ~pd.Series(row_codes(table)).duplicated()  # exact copies are a finding of their own
    key = find_key(table[is_first], target, never=keep)
    given = np.arange(len(table)) if group is None else group_codes(table[group])
    students = _students(table, key, given)
    roles = [target] if group is None else [target, group]
    people = find_identifiers(table[is_first].drop(columns=[target, *keep], errors="ignore"), key)
    people = [each for each in people if each.columns != (group,)]
    left_out = [name for each in people for name in each.leave_out]
    data = table.drop(columns=[*roles, *left_out, *drop], errors="ignore")
    answers = _answers(table[target], classes, students)
    has_student = group is not None or any(map(names_student, left_out))
    copies = list(find_duplicates(table, target, left_out, has_student))
    alike = merged_groups(
        students, *(copy_codes(table[list(each.columns)], target) for each in copies)
    )
    rows = _independent_rows(answers.dropna(), alike)
    findings = [
        *find_giveaways(as_features(data.loc[rows]), answers[rows], keep),
        *people,
        *(_repeats(key, students[is_first], given[is_first]) if key else []),
        *copies,
        *(_rare_classes(table[target], merged_groups(given, students)) if classes else []),
    ]
    return sorted(findings, key=lambda finding: list(Check).index(finding.check))


def class_sizes(target: pd.Series, groups: np.ndarray) -> pd.Series:
    """How many groups have a row of each class."""
    return pd.Series(groups).groupby(class_names(target).to_numpy()).nunique()


def _answered(table: pd.DataFrame, target: str, group: str | None) -> pd.DataFrame:
    if missing := [name for name in (target, group) if name is not None and name not in table]:
        raise EdubookError(f"There is no column {missing[0]!r}.")
    table = table.dropna(subset=[target]).reset_index(drop=True)
    if table[target].nunique() < 2:
        raise EdubookError(f"{target!r} needs at least two different values to be predicted.")
    return table


def _students(table: pd.DataFrame, key: Key | None, given: np.ndarray) -> np.ndarray:
    if key:
        return group_codes(table[list(key.columns)])
    return given if given.max() >= _FEWEST_STUDENTS else np.arange(len(table))


def _answers(target: pd.Series, classes: bool, students: np.ndarray) -> pd.Series:
    """Numbers, or the names of classes. A class too rare to be named or tested is a gap."""
    if not classes:
        return as_features(target.to_frame()).iloc[:, 0].astype(float)
    names = class_names(target)
    return names.where(names.map(class_sizes(target, students)) >= FOLDS)


def _independent_rows(answers: pd.Series, students: np.ndarray) -> pd.Index:
    """A random sample. A result that is copied to all of a student's rows is evidence only once."""
    answers = answers.sample(frac=1, random_state=0)
    pairs = pd.DataFrame({"student": students[answers.index], "answer": answers}).drop_duplicates()
    is_copied = len(pairs) < 1.2 * pairs["student"].nunique()
    return (pairs if is_copied else answers).index[:SAMPLE_ROWS]


def _repeats(key: Key, students: np.ndarray, given: np.ndarray) -> Iterator[Finding]:
    is_split = pd.Series(given).groupby(students).transform("nunique") > 1
    if is_split.any():
        shared = (
            f" Those rows also share {', '.join(map(repr, key.fixed[:4]))}." if key.fixed else ""
        )
        detail = (
            f"{len(set(students[is_split])):,} students have several rows each, {is_split.sum():,} "
            f"of the {len(students):,}.{shared} A model that has seen one of a student's rows can "
            "recognise the others."
        )
        yield Finding(Check.REPEATED, key.columns, detail)


def _rare_classes(target: pd.Series, groups: np.ndarray) -> Iterator[Finding]:
    unit = "rows" if groups.max() + 1 == len(groups) else "groups"
    sizes, column = class_sizes(target, groups), (str(target.name),)
    if len(rarest := sizes.index[sizes < FOLDS]):
        detail = (
            f"Values that fewer than {FOLDS} {unit} have: {len(rarest):,}. That is too few to "
            f"test, so their rows are left out: {class_names(target).isin(rarest).sum():,}."
        )
        yield Finding(Check.RARE, column, detail)
    for name, size in sizes[sizes.between(FOLDS, 2 * FOLDS - 1)].items():
        effect = "A test fold holds one or two, so its scores are very uncertain."
        detail = f"Only {size} of the {unit} can show what {name!r} is like. {effect}"
        yield Finding(Check.RARE, column, detail)
