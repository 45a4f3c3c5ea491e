"""What `edubook compare` prints, before the wait and after it."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from edubook.compare.advice import action, next_step
from edubook.compare.folder import PREDICTIONS
from edubook.compare.problem import Problem
from edubook.compare.question import DEFAULT_OUT
from edubook.compare.study import Study


def before_training(study: Study) -> Iterator[str]:
    findings = study.problem.findings
    yield "The checks found:" if findings else "The checks found nothing."
    for each in findings:
        what = f"{each.check}: {each.listed}" if each.listed else each.check
        yield f"  {what}. {action(each, study.problem) or each.detail}"
    yield from study.notes


def next_command(problem: Problem, out: Path) -> list[str]:
    """Unlike the report's, this one has the user's folders, and so runs from here."""
    elsewhere = [] if out == DEFAULT_OUT else ["--out", str(out)]
    advice, command = next_step(problem, *elsewhere, folders=True)
    return [f"What next? {advice}", f"  {command}"]


def after_training(run: Mapping[str, Any], out: Path) -> Iterator[str]:
    yield f"Recommended: {run['recommended']}"
    if PREDICTIONS in run["files"]:
        yield f"Wrote {out / PREDICTIONS}, which names students."
    yield f"Open {out / 'report.html'}"
