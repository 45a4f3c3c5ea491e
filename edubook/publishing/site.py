"""Build the book's site."""

import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import nbformat
from ipykernel.kernelspec import write_kernel_spec

from edubook.chapters import all_chapters
from edubook.errors import EdubookError
from edubook.folders import book_root, writable
from edubook.publishing.launch import add_launch_buttons
from edubook.publishing.readable import readable

SOURCES = ("_config.yml", "_toc.yml", "book", "notebooks", "data")


def build_site(out: Path, runs: Path | None = None) -> Path:
    """Render the site into `out`, with warnings fatal, and return its front page."""
    writable(out)
    with tempfile.TemporaryDirectory() as scratch:
        stage = Path(scratch)
        for name in SOURCES:
            source = book_root() / name
            (shutil.copytree if source.is_dir() else shutil.copy)(source, stage / name)
        if runs:
            _stand_in(runs, stage)
        add_launch_buttons(stage)
        _render(stage)
        _offer_readable_downloads(stage)
        _offer_every_claim(stage)
        shutil.copytree(stage / "_build" / "html", out, dirs_exist_ok=True)
    return out / "index.html"


def _stand_in(runs: Path, stage: Path) -> None:
    from edubook.results import FILES, Results

    rerun = [chapter for chapter in all_chapters() if (runs / chapter.name / "run.json").exists()]
    if not rerun:
        raise EdubookError(f"{runs} holds no finished run. Make one with `edubook run CHAPTER`.")
    for chapter in rerun:
        folder, results = runs / chapter.name, stage / "data" / "results" / chapter.name
        if (folder / "report.html").exists():  # about a user's own table, so no page of the book
            continue
        Results.read(folder)  # names a damaged file more clearly than a failed page would
        shutil.copy(folder / chapter.notebook.name, stage / "notebooks")
        shutil.rmtree(results, ignore_errors=True)
        for name in FILES:
            if (folder / name).exists():
                shutil.copy(folder / name, writable(results))


def _offer_readable_downloads(stage: Path) -> None:
    for file in (stage / "_build" / "html" / "_sources" / "notebooks").glob("*.ipynb"):
        nbformat.write(readable(nbformat.read(file, as_version=4)), file)


def _offer_every_claim(stage: Path) -> None:
    from edubook.claims.headlines import every_verdict, read_headlines
    from edubook.results import write_csv

    verdicts = every_verdict(read_headlines(stage / "data" / "results"))
    write_csv(
        verdicts, writable(stage / "_build" / "html" / "book") / "claims.csv", encoding="utf-8-sig"
    )


def _render(stage: Path) -> None:
    # The user's own `python3` kernel may be another environment, so this one comes first.
    write_kernel_spec(stage / ".jupyter" / "kernels" / "python3")
    settings = os.environ | {"JUPYTER_PATH": str(stage / ".jupyter")}
    jupyter_book = [sys.executable, "-c", "from jupyter_book.cli.main import main; main()"]
    command = [*jupyter_book, "build", "--quiet", "--warningiserror", "--keep-going", str(stage)]
    done = subprocess.run(
        command, capture_output=True, encoding="utf-8", errors="replace", env=settings
    )
    if done.returncode:
        raise EdubookError(f"The site did not build.\n{_cause(done.stderr)}")


def _cause(stderr: str) -> str:
    """Sphinx's warnings and, if a page failed, its cell and that cell's error."""
    plain = re.sub(r"\x1b\[[\d;]*m", "", stderr)
    warnings = plain.partition("Traceback (most recent call last)")[0].strip()
    cell = re.search(r"An error occurred while executing.*?(?=\nThe above |\Z)", plain, re.S)
    page = re.search(r"ExecutionError: .*[/\\](\S+\.md)", plain)
    failure = [page and f"The page {page[1]} failed.", cell and cell[0].strip()]
    return "\n".join(filter(None, [warnings, *failure])) or plain
