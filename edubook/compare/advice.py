"""What was done about each finding, and what to run next. It needs no trained model."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from edubook.compare.problem import Problem
from edubook.compare.question import Question
from edubook.compare.target import Classes
from edubook.evaluation.checks import Check, Finding

NEW_FILE = "new_students.csv"


def quoted(names: Iterable[str], most: int = 6) -> str:
    return in_a_list(map(repr, names), most)


def in_a_list(words: Iterable[str], most: int = 6) -> str:
    """As in "a, b and c", or "a, b and 9 more"."""
    every = list(words)
    if len(every) > most:
        every[most - 1 :] = [f"{len(every) - most + 1} more"]
    *others, last = every
    return f"{', '.join(others)} and {last}" if others else last


def action(finding: Finding, problem: Problem) -> str:
    """What became of it. The findings on duplicates and rare classes say so themselves."""
    if finding.check == Check.REPEATED:
        return "Each student's rows are kept on one side of every split."
    if finding.gives_away and set(finding.columns) <= set(problem.kept):
        return "Kept, as you asked."
    if finding.gives_away and len(finding.columns) > 1 and finding.leave_out:
        return f"Left out, which breaks the rule: {quoted(finding.leave_out)}."
    return "Left out." if finding.leave_out else ""


def remaining_parts(problem: Problem) -> list[str]:
    """The columns of a broken rule that still predict unasked, unless there are no others."""
    parts = [name for name in problem.involved if name in problem.data]
    unasked = [name for name in parts if name not in problem.question.keep]
    return unasked if len(unasked) < problem.data.shape[1] else []


def alternatives(problem: Problem) -> Iterator[tuple[str, str]]:
    """Only the user knows when a column was recorded, so each answer gets its command."""
    asked, involved = _afresh(problem.question), problem.involved
    if staying := remaining_parts(problem):
        advice = f"If you won't have {quoted(staying)} either when you predict, run this instead:"
        dropped = [name for name in involved if name not in asked.keep]
        yield advice, replace(asked, drop=[*asked.drop, *dropped]).command()
    if problem.left_out:
        advice = f"Only if you really will have {quoted(problem.left_out)} when you predict, run:"
        yield advice, replace(asked, keep=[*dict.fromkeys([*asked.keep, *involved])]).command()


def next_step(question: Question, classes: Classes | None, is_useful: bool) -> tuple[str, Question]:
    """What to do next, in words that lead up to a command, and the question that it asks."""
    asked = _afresh(question)
    if not is_useful:
        advice = (
            "Don't act on this model. Add earlier marks, or more students, to the table. Then run"
        )
    elif asked.predict_path:
        first = "the highest risk" if classes else "the lowest prediction"
        advice = f"Open predictions.csv, where rank 1 is {first}. To make it again, run"
    else:
        advice = f"Save this year's students, with the same columns, as {NEW_FILE}. Then run"
        asked = replace(asked, predict_path=NEW_FILE)
    if classes and classes.assumed:
        asked = replace(asked, positive=classes.bad)
        advice = f"If {classes.quoted} is not the bad outcome, change it after --positive. {advice}"
    return advice, asked


def _afresh(question: Question) -> Question:
    """A smoke test is not worth repeating."""
    return replace(question, scale="quick") if question.scale == "smoke" else question
