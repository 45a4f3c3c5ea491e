"""The report's first half page, for a reader who doesn't program. The terminal repeats it."""

from collections.abc import Iterator
from typing import Any

from edubook.compare import counts, risk
from edubook.compare.advice import in_a_list, quoted, remaining_parts
from edubook.compare.comparison import WITHOUT, Comparison
from edubook.compare.contest import LINEAR, NOTHING
from edubook.compare.problem import Problem
from edubook.display.numbers import figure
from edubook.evaluation.checks import Check, Finding


def answers(comparison: Comparison) -> dict[str, str]:
    """Each question that a reader brings, with its answer."""
    problem = comparison.problem
    how_good = _shortlist if problem.classes else _errors
    return {
        "What is predicted?": _subject(problem),
        "Is the table sound?": " ".join(_soundness(problem)),
        "Which model?": " ".join(_choice(comparison)),
        "How good is it?": " ".join([how_good(comparison), *_caution(comparison)]),
    }


def record(comparison: Comparison) -> dict[str, Any]:
    """For `run.json`, from which the terminal takes the summary."""
    classes = comparison.problem.classes
    summary = "\n".join(map(" ".join, answers(comparison).items()))
    return {
        "recommended": comparison.best,
        "beats_nothing": comparison.outcome.beats_nothing,
        "risk_of": classes.risk_of if classes else "",
        "summary": summary,
    }


def is_alarming(comparison: Comparison) -> bool:
    is_suspect = comparison.problem.kept or _parts_in_use(comparison)
    return bool(is_suspect) or not comparison.outcome.beats_nothing


def _subject(problem: Problem) -> str:
    target, classes = problem.question.target, problem.classes
    if classes is None:
        return f"Each student's {target!r}, as a number."
    guess = " That is only the rarest value, since the names don't show which is bad."
    risk = f"Each student's risk: the chance that {target!r} is {classes.quoted}."
    return risk + (guess if classes.assumed else "")


def _soundness(problem: Problem) -> Iterator[str]:
    leaks = in_a_list(map(_leak, problem.giveaways), 3) if problem.giveaways else ""
    if not leaks:
        yield "The checks found no column that gives the answer away."
    else:
        yield f"Not as it came: the answer can be worked out {leaks}."
    if problem.left_out:
        yield f"So we left out {quoted(problem.left_out)}."
    if problem.kept:
        yield (
            f"You kept {quoted(problem.kept)}, so the figures below are too good unless you will "
            "really have that when you predict."
        )
    if any(each.check == Check.REPEATED for each in problem.findings):
        yield "Students have several rows each, so no model was tested on a student that it knew."


def _leak(finding: Finding) -> str:
    if finding.check == Check.EMPTINESS:
        return f"from whether {quoted(finding.columns)} is filled in"
    return f"from {quoted(finding.columns)}" + (" together" if len(finding.columns) > 1 else "")


def _choice(comparison: Comparison) -> Iterator[str]:
    outcome = comparison.outcome
    if not outcome.beats_nothing:
        yield (
            f"None can be trusted yet. The pick is {outcome.recommended}, but it is not shown to "
            "beat guessing."
        )
        return
    yield f"{outcome.recommended}."
    if len(outcome.level) == len(outcome.leads):
        yield f"All {len(outcome.leads) + 1} models are level: this table can't tell them apart."
    elif outcome.level:
        yield f"Level with it, as far as this table can tell: {in_a_list(outcome.level, 9)}."
    else:
        yield "It is ahead of every other."
    for linear in set(LINEAR) & set(outcome.level):
        if outcome.leads["mean"][linear] > -_negligible(comparison):
            yield f"Plain {linear.lower()} is as good."


def _negligible(comparison: Comparison) -> float:
    """A hundredth of the AUC's scale, or of the target's spread."""
    return 0.01 * (1 if comparison.problem.classes else comparison.problem.target.std())


def _shortlist(comparison: Comparison) -> str:
    problem = comparison.problem
    assert problem.classes
    count = counts.shortlist(risk.as_risks(comparison.out_of_fold, problem.classes))
    rows = "rows" if problem.students_repeat else "students"
    return (
        f"Of the {count.flagged:,} {rows} it flags first, about {count.found:,} get "
        f"{problem.classes.quoted} for {problem.question.target!r}; picking at random finds "
        f"{count.by_chance:,}. In all, {count.bad:,} of the {count.tested:,} tested did."
    )


def _errors(comparison: Comparison) -> str:
    ours, nothing = (comparison.contest.mean(name, "mae") for name in (comparison.best, NOTHING))
    below, above = risk.margins(comparison.out_of_fold)
    digits = digits_for(nothing)
    return (
        f"On average it is off by {figure(ours, digits)}; guessing the mean for everyone is off by "
        f"{figure(nothing, digits)}. Nine times in ten, the truth is between "
        f"{figure(-below, digits)} below its prediction and {figure(above, digits)} above."
    )


def digits_for(error: float) -> int:
    """Decimals that show an error of this size to about two figures."""
    return 1 + (error < 1) + (error < 0.1) + (error < 0.01)


def _caution(comparison: Comparison) -> Iterator[str]:
    leaned_on = _leaned_on(comparison)
    if not leaned_on or not comparison.outcome.beats_nothing:
        return
    parts = _parts_in_use(comparison)
    if not parts:
        yield f"It leans most on {quoted(leaned_on)}."
        yield "Any column that you won't have when you predict must be left out with --drop."
        return
    yield f"Take care: it leans on {quoted(parts)}, from the rule that gives the answer away."
    if _fails_without_the_rule(comparison):
        yield "With none of that rule's columns, it is not shown to beat guessing."
    yield "Unless you will have them when you predict, run the first command under The checks."


def _fails_without_the_rule(comparison: Comparison) -> bool:
    rung = comparison.ladder[comparison.ladder["experiment"] == WITHOUT].set_index("model")
    if rung.empty:
        return False
    ours, nothing = rung.loc[comparison.best], rung["mean"][NOTHING]
    return ours["low"] <= nothing if comparison.problem.classes else ours["high"] >= nothing


def _leaned_on(comparison: Comparison) -> list[str]:
    losses = comparison.importances["mean"]
    return list(losses.index[losses > max(losses.max() / 5, 0)][:3])


def _parts_in_use(comparison: Comparison) -> list[str]:
    """What is left of a broken rule, if the model leans on it and could do without."""
    parts = remaining_parts(comparison.problem)
    return [name for name in _leaned_on(comparison) if name in parts]
