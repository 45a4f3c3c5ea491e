"""The target as the models get it: numbers, or numbered classes that end with the bad outcome."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from pandas.api.types import is_datetime64_any_dtype

from edubook.compare.bad_outcome import bad_outcomes
from edubook.compare.question import Question
from edubook.errors import EdubookError
from edubook.evaluation.checks import FOLDS, class_names, holds_classes, is_number

MOST_CLASSES = 20
TASKS = ("auto", "classes", "numbers")


@dataclass(frozen=True)
class Classes:
    """`names` are in the order of their codes, and the last `at_risk` of them make up the risk."""

    names: list[str]
    at_risk: int
    assumed: bool  # neither the user nor the names said which outcome is bad

    @property
    def bad(self) -> list[str]:
        return self.names[-self.at_risk :]

    @property
    def risk_of(self) -> str:
        return " or ".join(self.bad)

    @property
    def quoted(self) -> str:
        return " or ".join(map(repr, self.bad))

    @property
    def first_bad(self) -> int:
        return len(self.names) - self.at_risk

    def risk(self, chances: np.ndarray) -> np.ndarray:
        """From (rows, classes) probabilities."""
        return chances[:, self.first_bad :].sum(axis=1)


def has_classes(target: pd.Series, question: Question) -> bool:
    """Naming a class with `positive` says that a few different numbers are classes."""
    if question.task not in TASKS:
        raise EdubookError(f"`task` must be auto, classes or numbers, not {question.task!r}.")
    if is_datetime64_any_dtype(target):
        raise EdubookError(f"{target.name!r} holds dates. The target must be classes or numbers.")
    is_named = bool(question.positive) and target.nunique() <= MOST_CLASSES
    if question.task == "classes" or (
        question.task == "auto" and (is_named or holds_classes(target))
    ):
        _require_few_classes(target)
        return True
    if not is_number(target):
        raise EdubookError(f"`task` is numbers, but {target.name!r} holds words.")
    if question.positive:
        raise EdubookError(
            f"`positive` names a class, but {target.name!r} is predicted as a number."
        )
    return False


def _require_few_classes(target: pd.Series) -> None:
    """A few remarks among the results are left out as rare classes, and don't count here."""
    sizes = target.value_counts()
    common = sizes[sizes >= FOLDS]
    if len(common if common.sum() >= 0.8 * len(target) else sizes) > MOST_CLASSES:
        raise EdubookError(
            f"{target.name!r} has {len(sizes):,} classes, and the limit is {MOST_CLASSES}."
        )


def find_classes(target: pd.Series, positive: Sequence[str]) -> Classes:
    """The bad outcome is what the user names, or else what the names say, or else the rarest."""
    sizes = class_names(target).value_counts().sort_index().sort_values(kind="stable")
    names, column = list(sizes.index[::-1]), str(target.name)
    known = _named(names, positive, column) if positive else bad_outcomes(names, column)
    bad = sorted(known or names[-1:])
    return Classes([*(name for name in names if name not in bad), *bad], len(bad), not known)


def _named(names: list[str], positive: Sequence[str], column: str) -> list[str]:
    spelt = {name.casefold(): name for name in names}
    wanted = [each.strip() for each in positive]
    if (whole := ", ".join(wanted)).casefold() in spelt:  # a parameter is cut at its commas
        wanted = [whole]
    if unknown := [each for each in wanted if each.casefold() not in spelt]:
        raise EdubookError(
            f"`positive` must be one of {names}, the classes of {column!r} with enough rows, not "
            f"{unknown[0]!r}."
        )
    chosen = {spelt[each.casefold()] for each in wanted}
    if len(chosen) == len(names):
        raise EdubookError(
            f"`positive` names every class of {column!r}. Name only the bad outcome."
        )
    return list(chosen)
