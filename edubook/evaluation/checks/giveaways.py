"""Find what gives the target away, take out the fewest columns that stop it, and look again."""

from collections.abc import Collection, Iterator

import pandas as pd

from edubook.evaluation.checks.columns import is_number
from edubook.evaluation.checks.cuts import Cuts, in_order
from edubook.evaluation.checks.evidence import Rule
from edubook.evaluation.checks.findings import FOLDS, Check, Finding
from edubook.evaluation.checks.single import band_of, emptiness, gives
from edubook.evaluation.checks.sums import find_sum
from edubook.evaluation.checks.trees import Thresholds

_FEWEST_MARKS = 12  # a column with fewer different numbers is too coarse to have bands


def find_giveaways(data: pd.DataFrame, answers: pd.Series, keep: Collection[str]) -> list[Finding]:
    """`answers` are numbers, or the names of classes. The rows must be in no particular order."""
    if answers.empty or (answers != answers.mode().iloc[0]).sum() < FOLDS:
        return []
    data = data.loc[:, data.nunique(dropna=False) > 1]
    found = list(_singles(data, answers, keep))
    rest = data.drop(columns=[each.columns[0] for each in found])
    while rule := next(filter(None, _rules(rest, answers)), None):
        fewest = _fewest(rule, keep)
        columns = tuple(name for name in data if name in rule.columns)
        check = Check.RULE if len(columns) > 1 else Check.COLUMN
        found.append(Finding(check, columns, rule.detail, fewest))
        rest = rest.drop(columns=list(fewest or _fewest(rule, keep=())))
    sources = [name for each in found for name in each.leave_out]
    return [*found, *_bands_of_leaks(rest, data[sources], keep)]


def _questions(data: pd.DataFrame, answers: pd.Series) -> list[Thresholds]:
    """One for each class, since a column that reveals only who withdrew is still a leak."""
    if is_number(answers):
        return [Thresholds(data, answers.to_numpy(), "the target")]
    names = answers.value_counts(ascending=True).index
    return [Thresholds(data, (answers == name).to_numpy(), repr(name)) for name in names]


def _different(questions: list[Thresholds]) -> list[Thresholds]:
    """With two classes, the second question is the first again."""
    return questions[:1] if len(questions) == 2 else questions


def _singles(data: pd.DataFrame, answers: pd.Series, keep: Collection[str]) -> Iterator[Finding]:
    questions = _questions(data, answers)
    for name, column in data.items():
        for check, detail in _faults(column, answers, questions):
            yield Finding(check, (name,), detail, () if name in keep else (name,))
            break


def _faults(
    column: pd.Series, answers: pd.Series, questions: list[Thresholds]
) -> Iterator[tuple[Check, str]]:
    for question in questions:
        if detail := emptiness(column, question):
            yield Check.EMPTINESS, detail
    if len(questions) != 2 and (rows := band_of(column, answers)):
        yield Check.COLUMN, f"It is a band of the target, as a letter grade is of a mark, {rows}."
    for question in _different(questions):
        if verdict := gives(column, question, is_only_question=len(questions) <= 2):
            yield Check.COLUMN, f"By itself it {verdict}."


def _rules(data: pd.DataFrame, answers: pd.Series) -> Iterator[Rule | None]:
    numbers = data.select_dtypes("number")
    questions = _different(_questions(data, answers))
    if not numbers.empty and is_number(answers):
        yield find_sum(numbers, answers)
    elif not numbers.empty:
        if len(questions) > 1:
            yield Cuts(numbers, in_order(numbers, answers), "the target").rule()
        yield from (Cuts(numbers, each.answers.astype(int), each.what).rule() for each in questions)
    yield from (question.rule() for question in questions)


def _fewest(rule: Rule, keep: Collection[str]) -> tuple[str, ...]:
    """The weightiest columns, until the rest fall short. None, if the kept ones are enough."""
    free = [name for name in rule.columns if name not in keep]
    for count in range(1, len(free) + 1):
        rest = [name for name in rule.columns if name not in free[:count]]
        if not rest or not rule.holds(rest):
            return tuple(free[:count])
    return ()


def _bands_of_leaks(
    rest: pd.DataFrame, leaks: pd.DataFrame, keep: Collection[str]
) -> Iterator[Finding]:
    """A total's letter grade would bring the total back."""
    marks = [
        each for _, each in leaks.items() if is_number(each) and each.nunique() >= _FEWEST_MARKS
    ]
    for name, column in rest.items():
        for source in marks:
            if rows := band_of(column, source):
                detail = f"It is a band of {source.name!r}, which gives the target away, {rows}."
                yield Finding(Check.COLUMN, (name,), detail, () if name in keep else (name,))
                break
