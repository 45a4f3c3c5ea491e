"""What `edubook compare` prints, before the wait and after it."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from edubook.compare.advice import action, next_step
from edubook.compare.folder import PREDICTIONS
from edubook.compare.question import DEFAULT_OUT, Question
from edubook.compare.study import Study
from edubook.compare.target import Classes


def before_training(study: Study) -> Iterator[str]:
    findings = study.problem.findings
    yield "The checks found:" if findings else "The checks found nothing."
    for each in findings:
        what = f"{each.check}: {each.listed}" if each.listed else each.check
        yield f"  {what}. {action(each, study.problem) or each.detail}"
    yield from study.notes


def after_training(
    run: Mapping[str, Any], question: Question, classes: Classes | None, out: Path
) -> Iterator[str]:
    """Unlike the report's, this command has the user's folders, and so runs from here."""
    advice, asked = next_step(question, classes, run["beats_nothing"])
    elsewhere = [] if out == DEFAULT_OUT else ["--out", str(out)]
    yield from ["", *run["summary"].splitlines(), f"What next? {advice}:"]
    yield from [f"  {asked.command(*elsewhere, folders=True)}", ""]
    yield f"Recommended: {run['recommended']}"
    if PREDICTIONS in run["files"]:
        yield f"Wrote {out / PREDICTIONS}, which names students."
    yield f"Open {out / 'report.html'}"
