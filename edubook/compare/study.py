"""Everything that is settled before any training, and so can be refused at once."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from edubook.compare.event_log import log_notes
from edubook.compare.new_rows import NewRows, read_new_rows
from edubook.compare.problem import Problem, pose
from edubook.compare.question import Question, with_flags
from edubook.datasets.table import (
    Table,
    parse_day_first,
    parse_rows,
    read_table,
    require_columns,
    require_year,
)
from edubook.evaluation.splits import derive_seed


@dataclass(frozen=True, repr=False)
class Study:
    source: Table
    problem: Problem
    new: NewRows | None
    log_notes: list[str]

    @property
    def notes(self) -> list[str]:
        """Whatever was left out or assumed, beyond the checks' findings. None quotes a cell."""
        notes = [*self.log_notes, *self.source.notes, *self.problem.notes]
        notes += _idle_columns(self.problem)
        notes += [_target_note(self.problem), *(self.new.notes if self.new else [])]
        return list(map(with_flags, notes))


def prepare(question: Question) -> Study:
    """Read the files, check the table, and make sure that it can be split."""
    source = _read(question)
    notes = log_notes(source, question)
    problem = pose(source.data, question)
    first_folds = replace(problem.folds, random_state=derive_seed(question.seed, 0))
    first_folds.split(problem.data, problem.target, problem.groups)
    new = read_new_rows(source, problem) if question.predict_path else None
    return Study(source, problem, new, notes)


def _read(question: Question) -> Table:
    source = read_table(
        question.data_path,
        sheet=question.sheet or None,
        encoding=question.encoding or None,
        decimal=question.decimal or None,
        day_first=parse_day_first(question.day_first),
        missing=question.missing,
        text=question.text,
        skip_rows=parse_rows(question.skip_rows),
        unused=question.drop,
    )
    if question.time:
        require_columns(source.data, [question.time])
        require_year(source, question.time)
    return source


def _idle_columns(problem: Problem) -> Iterator[str]:
    for why, words in {"dropped": "as you asked", "never varies": "since they never vary"}.items():
        if names := [name for name, use in problem.uses.items() if use == f"left out: {why}"]:
            yield f"Columns left out {words}: {', '.join(map(repr, names))}."


def _target_note(problem: Problem) -> str:
    target, classes = problem.question.target, problem.classes
    if classes is None:
        is_few = problem.question.task == "auto" and problem.rows[target].nunique() <= 20
        hint = " If its values are classes, set `task` to classes." if is_few else ""
        return f"{target!r} is predicted as a number.{hint}"
    risk = f"Risk is the chance that {target!r} is {classes.quoted}"
    if classes.assumed:
        return f"{risk}, only because that is the rarest. Name the bad outcome with `positive`."
    return f"{risk}."
