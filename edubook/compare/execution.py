"""Execute the notebook on a user's table, and hand over the files that are theirs to keep."""

import json
import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from unittest.mock import patch

import pandas as pd

from edubook.chapters import Chapter
from edubook.compare.report import render_report
from edubook.errors import EdubookError
from edubook.folders import writable
from edubook.publishing.handover import replace_together
from edubook.publishing.runner import executed

# Not `predictions.parquet`, which holds every student's true result.
SHAREABLE = ("report.html", "checks.csv", "scores.csv", "run.json", "your_data.ipynb")


def run_comparison(
    chapter: Chapter, parameters: dict[str, Any], out: Path, jobs: int | None
) -> dict[str, Path]:
    """The files by name. They are written on success only."""
    names = [*SHAREABLE, *(["predictions.csv"] if "predict_path" in parameters else [])]
    files = {name: out / name for name in names}
    if out.resolve() == chapter.results.resolve():
        raise EdubookError(f"{out} holds the published run. Choose another --out.")
    for name in ("data_path", "predict_path") & parameters.keys():
        _require_input(Path(parameters[name]), files)
    writable(out)
    # A cluster would be sent the rows, and these must stay on this machine.
    at_home = patch.dict(os.environ, EDUBOOK_SCHEDULER="")
    with at_home, executed(chapter, parameters, jobs) as scratch:
        title = f"Predicting {parameters['target']} from {Path(parameters['data_path']).name}"
        page = render_report(scratch / chapter.notebook.name, title)
        (scratch / "report.html").write_text(page, "utf-8")
        replace_together({scratch / name: file for name, file in files.items()})
    return files


def _require_input(path: Path, outputs: dict[str, Path]) -> None:
    if not path.is_file():
        raise EdubookError(f"There is no file {path}.")
    if any(file.exists() and file.samefile(path) for file in outputs.values()):
        raise EdubookError(f"The results would overwrite {path}. Choose another --out.")


def summary_lines(files: dict[str, Path]) -> Iterator[str]:
    checks = pd.read_csv(files["checks.csv"], dtype=str, keep_default_na=False)
    yield "The checks found:" if len(checks) else "The checks found nothing."
    for check, columns, _detail in checks.itertuples(index=False):
        yield f"  {check}: {columns}" if columns else f"  {check}"
    yield f"Recommended: {json.loads(files['run.json'].read_bytes())['recommended']}"
    if "predictions.csv" in files:
        yield f"Wrote {files['predictions.csv']}, which names students."
    yield f"Open {files['report.html']}"
