"""The checks that this book teaches, for any table, before any model is trained on it."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from enum import StrEnum

import numpy as np
import pandas as pd

from edubook.errors import EdubookError
from edubook.evaluation.columns import (
    as_features,
    class_names,
    group_codes,
    holds_classes,
    row_codes,
)
from edubook.evaluation.giveaways import SAMPLE_ROWS, Probe, marks_out
from edubook.evaluation.identifiers import (
    could_be_code,
    find_identifiers,
    find_key,
    is_personal,
    named_student,
)

FOLDS = 5

# True for the rows of one class, or the target's numbers, under the words that name it.
Questions = dict[str, np.ndarray]


class Check(StrEnum):
    COLUMN = "column gives the target"
    RULE = "rule gives the target"
    EMPTINESS = "emptiness gives the target"
    REPEATED = "repeated students"
    DUPLICATES = "duplicate rows"
    IDENTIFIER = "identifier"
    RARE = "rare class"


@dataclass(frozen=True)
class Finding:
    """`detail` holds counts and the names of columns and classes, and never a row's values."""

    check: Check
    columns: tuple[str, ...]
    detail: str

    @property
    def listed(self) -> str:
        """The columns as text. Duplicates are compared on nearly all, which needs no list."""
        return "" if self.check == Check.DUPLICATES else "; ".join(map(str, self.columns))

    @property
    def gives_away(self) -> bool:
        return self.check in (Check.COLUMN, Check.RULE, Check.EMPTINESS)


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
        classes: whether the target holds classes. By default, words and up to 10 numbers do.
        drop: columns that no model will see. They can still show that students repeat.
        keep: columns that are not identifiers, whatever they look like.
    """
    if missing := [name for name in (target, group) if name is not None and name not in table]:
        raise EdubookError(f"There is no column {missing[0]!r}.")
    table = table.dropna(subset=[target]).reset_index(drop=True)
    if table[target].nunique() < 2:
        raise EdubookError(f"{target!r} needs at least two different values to be predicted.")
    classes = holds_classes(table[target]) if classes is None else classes
    groups = np.arange(len(table)) if group is None else group_codes(table[group])
    data = table.drop(columns=[name for name in (target, group) if name is not None])
    suspects, is_first = data.drop(columns=list(keep), errors="ignore"), ~table.duplicated()
    people = list(_people(suspects, is_first.to_numpy(), None if group is None else groups))
    identifiers = [each.columns[0] for each in people if each.check == Check.IDENTIFIER]
    features = as_features(data.drop(columns=[*identifiers, *drop], errors="ignore"))
    findings = [
        *_giveaways(features, _questions(table[target], classes), groups),
        *people,
        *_duplicates(table, identifiers, group),
        *(_rare_classes(table[target], groups) if classes else []),
    ]
    return sorted(findings, key=lambda finding: list(Check).index(finding.check))


def as_table(findings: Iterable[Finding]) -> pd.DataFrame:
    """The rows of `checks.csv`: `check, columns, detail`."""
    rows = [(str(each.check), each.listed, each.detail) for each in findings]
    return pd.DataFrame(rows, columns=["check", "columns", "detail"])


def class_sizes(target: pd.Series, groups: np.ndarray) -> pd.Series:
    """How many groups have a row of each class."""
    return pd.Series(groups).groupby(class_names(target).to_numpy()).nunique()


def _questions(target: pd.Series, classes: bool) -> Questions:
    """One for each class, since a column that reveals only who withdrew is still a leak."""
    if not classes:
        return {"the target": target.to_numpy(dtype=float)}
    names = class_names(target)
    counts = names.value_counts(ascending=True)
    return {f"{name!r}": (names == name).to_numpy() for name in counts[counts >= FOLDS].index}


def _giveaways(data: pd.DataFrame, questions: Questions, groups: np.ndarray) -> list[Finding]:
    found: dict[tuple[str, ...], Finding] = {}
    for finding in _emptiness(data, questions):
        found.setdefault(finding.columns, finding)
    probes = _probes(data, questions, groups)
    for what, probe in probes.items():
        for name, score in probe.columns():
            detail = f"By itself it {_verdict(what, probe, score)}. Is it known in time?"
            found.setdefault((name,), Finding(Check.COLUMN, (name,), detail))
    single = [name for (name,) in found]
    for what, probe in probes.items():
        names, score = probe.rule(without=single) or ((), 0)
        if names and not any(set(earlier) <= set(names) for earlier in found):
            verdict = _verdict(what, probe, score)
            detail = f"A short rule on them {verdict}. Was the target computed from them?"
            found[names] = Finding(Check.RULE, names, detail)
    return list(found.values())


def _probes(data: pd.DataFrame, questions: Questions, groups: np.ndarray) -> dict[str, Probe]:
    rows = np.random.default_rng(0).permutation(len(data))[:SAMPLE_ROWS]
    # With two classes, the second question is the first again.
    is_pair = len(questions) == 2 and np.logical_xor(*questions.values()).all()
    asked = list(questions.items())[: 1 if is_pair else None]
    sample = data.iloc[rows]
    return {
        what: Probe(sample, answers[rows], groups[rows])
        for what, answers in asked
        if np.sum(answers[rows] != np.median(answers[rows])) >= FOLDS
    }


def _verdict(what: str, probe: Probe, score: float) -> str:
    if probe.is_class:
        return f"tells {what} from the rest on unseen rows, with a Cohen's kappa of {score:.2f}"
    return f"gives {what} on unseen rows, with an R² of {score:.2f}"


def _emptiness(data: pd.DataFrame, questions: Questions) -> Iterator[Finding]:
    for name in data.columns[data.isna().any()]:
        empty = data[name].isna().to_numpy()
        for what, answers in questions.items():
            for state, rows in (("filled", ~empty), ("empty", empty)):
                if marks_out(rows, answers):
                    outcome = f"{what} barely varies"
                    if answers.dtype == bool:
                        here, there = answers[rows].mean(), answers[~rows].mean()
                        outcome = f"{here:.1%} are {what}, against {there:.1%} elsewhere"
                    detail = f"In the {rows.sum():,} rows where it is {state}, {outcome}."
                    yield Finding(Check.EMPTINESS, (name,), f"{detail} Is it filled in afterwards?")


def _people(
    data: pd.DataFrame, is_first: np.ndarray, groups: np.ndarray | None
) -> Iterator[Finding]:
    """The identifiers, and the one that shows students on both sides of a split.

    `is_first` is False for an exact copy of a row, which is a finding of its own.
    """
    identifiers, evidence = find_identifiers(data), ""
    student = named_student(data[is_first], identifiers)
    if student is None and groups is None and (key := find_key(data[is_first])):
        student, fixed = key
        evidence = f" Rows that share it also share {', '.join(map(repr, fixed[:4]))}."
        if could_be_code(data[student]):
            identifiers.setdefault(student, evidence.strip())
    for name, why in identifiers.items():
        yield Finding(Check.IDENTIFIER, (name,), f"{why} It is left out of the models.")
    if student is not None:
        sides = pd.Series(data.index if groups is None else groups)[is_first]
        if count := (sides.groupby(data[student]).transform("nunique") > 1).sum():
            detail = (
                f"In {count:,} of {len(data):,} rows, its value is that of another row too."
                f"{evidence} If these are students, a model can recognise them in the test rows. "
                "Name the students' column with --group."
            )
            yield Finding(Check.REPEATED, (student,), detail)


def _duplicates(
    table: pd.DataFrame, identifiers: list[str], group: str | None
) -> Iterator[Finding]:
    """With few columns, different students give equal rows by chance, and that is no finding."""
    bare = table.drop(columns=identifiers)
    exact, alike = _count_copies(table), _count_copies(bare)
    has_student = group is not None or any(map(is_personal, identifiers))
    if alike > max(exact, len(table) / 50) and alike > 10 * _count_copies(_shuffled(bare)):
        compared, count, aside = bare, alike, ", identifiers aside"
    elif exact and (has_student or exact > 10 * _count_copies(_shuffled(table))):
        compared, count, aside = table, exact, ""
    else:
        return
    detail = f"{count:,} of {len(table):,} rows repeat an earlier row{aside}."
    effect = "Copies are kept on one side of each split."
    yield Finding(Check.DUPLICATES, tuple(compared), f"{detail} {effect}")


def _count_copies(table: pd.DataFrame) -> int:
    return int(len(table) - row_codes(table).max() - 1)


def _shuffled(table: pd.DataFrame) -> pd.DataFrame:
    generator = np.random.default_rng(0)
    return table.apply(lambda column: generator.permutation(pd.factorize(column)[0]))


def _rare_classes(target: pd.Series, groups: np.ndarray) -> Iterator[Finding]:
    unit = "rows" if groups.max() + 1 == len(groups) else "groups"
    for name, size in class_sizes(target, groups).items():
        if size < 2 * FOLDS:
            effect = "A test fold holds one or two, so its scores are very uncertain."
            if size < FOLDS:
                effect = f"That is too few for {FOLDS} folds, so the class is left out."
            detail = f"Only {size} of the {unit} can show what {name!r} is like. {effect}"
            yield Finding(Check.RARE, (str(target.name),), detail)
