"""Run, publish and verify chapters."""

import os
import signal
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import nbformat
import pandas as pd

from edubook.chapters import Chapter
from edubook.errors import EdubookError
from edubook.folders import PACKAGE, book_root, staged, writable
from edubook.publishing import notebooks
from edubook.publishing.handover import hand_over, replace_together
from edubook.publishing.readable import readable
from edubook.publishing.single_page import single_page
from edubook.results import FILES, Results


def run_chapter(
    chapter: Chapter, parameters: dict[str, Any], out: Path, jobs: int | None = None
) -> Results:
    """Execute the chapter and, on success only, write its files to `out/CHAPTER`."""
    folder = out / chapter.name
    if folder.resolve() == chapter.results.resolve():
        raise EdubookError(f"{folder} holds the published run. Choose another --out.")
    writable(folder)
    with executed(chapter, parameters, jobs) as scratch:
        notebook = readable(nbformat.read(scratch / chapter.notebook.name, as_version=4))
        page = single_page(notebook.cells, chapter.title, code=True)
        (scratch / f"{chapter.name}.html").write_text(page, "utf-8")
        hand_over(scratch, [file.name for file in scratch.iterdir()], folder)
    return Results.read(folder)


def publish_chapter(chapter: Chapter, jobs: int | None = None) -> Results:
    """Run with default parameters and, on success only, replace the published run."""
    _require_checkout()
    with executed(chapter, {}, jobs) as scratch:
        written = [name for name in FILES if (scratch / name).exists()]
        results = {scratch / name: chapter.results / name for name in written}
        stale = [chapter.results / name for name in FILES if name not in written]
        replace_together(results | {scratch / chapter.notebook.name: chapter.notebook}, stale)
    return Results.read(chapter.results)


def publish_prose(chapter: Chapter) -> None:
    _require_checkout()
    _require_published(chapter)
    notebook = notebooks.with_new_prose(chapter)
    with staged(chapter.notebook) as draft:
        nbformat.write(notebook, draft)


def publish_scoreboard() -> None:
    """Redraw the README's figure from the published results."""
    from edubook.claims.headlines import read_headlines
    from edubook.display.figures.scoreboard import plot_scoreboard

    folder = book_root() / "data" / "results"
    if entries := read_headlines(folder):
        with staged(folder / "scoreboard.png") as draft:
            draft.write_bytes(plot_scoreboard(entries).png)


def verify_chapter(chapter: Chapter, jobs: int | None = None) -> tuple[pd.DataFrame, bool]:
    """Retrain at quick scale from an empty cache, and match its scores with the published ones.

    Also says whether this processor rounds as the published run's did.
    """
    from edubook.publishing.drift import all_scores, match_scores

    _require_published(chapter)
    published = Results.read(chapter.results)
    with (
        TemporaryDirectory() as cache,
        executed(chapter, {"scale": "quick"}, jobs, EDUBOOK_CACHE=cache) as scratch,
    ):
        rerun = Results.read(scratch)
    alike = rerun.run["hardware"]["rounding"] == published.run["hardware"].get("rounding")
    return match_scores(all_scores(published), all_scores(rerun), rounds_alike=alike), alike


@contextmanager
def executed(
    chapter: Chapter, parameters: dict[str, Any], jobs: int | None, **variables: str
) -> Iterator[Path]:
    """A scratch folder that holds a finished run. Its kernel gets the environment `variables`."""
    with _tidying_if_stopped(), TemporaryDirectory() as scratch, TemporaryDirectory() as temporary:
        # A kernel that is stopped can't remove its temporary files, which may hold a user's rows.
        variables |= {"EDUBOOK_OUT": scratch, "TMPDIR": temporary}
        variables |= {"EDUBOOK_JOBS": str(jobs)} if jobs else {}
        if any(name.endswith("_path") and value for name, value in parameters.items()):
            variables["EDUBOOK_CACHE"] = temporary  # even if the chapter hides the file from `Run`
        with _environment(variables):
            notebooks.execute(chapter.source, parameters, Path(scratch) / chapter.notebook.name)
        if not (Path(scratch) / "run.json").exists():
            raise EdubookError(f"{chapter.name} stopped before `run.finish()`, so has no results.")
        with _tidying_if_stopped():  # again, since nbclient puts the default back
            yield Path(scratch)


@contextmanager
def _environment(variables: dict[str, str]) -> Iterator[None]:
    before = os.environ.copy()
    os.environ.update(variables)
    try:
        yield
    finally:
        os.environ.clear()
        os.environ.update(before)


@contextmanager
def _tidying_if_stopped() -> Iterator[None]:
    """By default these signals skip all clean-up, and the scratch folder may name students."""
    stops = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]
    with ExitStack() as handlers:
        for stop in stops:
            if signal.getsignal(stop) == signal.SIG_DFL:  # under nohup, a hangup stays ignored
                signal.signal(stop, lambda number, _frame: sys.exit(128 + number))
                handlers.callback(signal.signal, stop, signal.SIG_DFL)
        yield


def _require_checkout() -> None:
    if book_root() != PACKAGE.parent:
        raise EdubookError("Publishing needs a checkout, installed with `pip install -e .`.")


def _require_published(chapter: Chapter) -> None:
    if not chapter.notebook.exists():
        raise EdubookError(f"{chapter.name} has no published run yet.")
