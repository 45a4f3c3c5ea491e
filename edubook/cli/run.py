"""`edubook run`: rerun chapters with parameters of your own."""

import os
from pathlib import Path
from typing import Annotated

import typer

from edubook.chapters import find_chapters
from edubook.cli.options import Jobs


def run(
    words: Annotated[list[str], typer.Argument(metavar="CHAPTER... [-p NAME VALUE]...")],
    scale: Annotated[str | None, typer.Option(help="paper (default), quick or smoke.")] = None,
    out: Annotated[Path, typer.Option(help="Results go to OUT/CHAPTER.")] = Path("runs"),
    jobs: Jobs = None,
    scheduler: Annotated[str, typer.Option(help="A Dask scheduler's address.")] = "",
) -> None:
    """Rerun chapters, or `all`. Each -p NAME VALUE sets a parameter; `edubook list` shows them."""
    names, values = _split_parameters(words)
    values |= {"scale": scale} if scale else {}
    plans = [(each, each.checked(values, from_text=True)) for each in find_chapters(names)]

    from edubook.cli.terminal import print_rerun
    from edubook.publishing.runner import run_chapter
    from edubook.results import Results

    if scheduler:
        os.environ["EDUBOOK_SCHEDULER"] = scheduler  # for the notebooks' kernels
    for chapter, parameters in plans:
        yours = run_chapter(chapter, parameters, out, jobs)
        published = Results.read(chapter.results) if chapter.notebook.exists() else None
        print_rerun(chapter, yours, published)
        print(f"Wrote {out / chapter.name}. To read it or send it on: {chapter.name}.html\n")


def _split_parameters(words: list[str]) -> tuple[list[str], dict[str, str]]:
    """Typer has no repeatable option of two values, so `-p` arrives among the chapters."""
    names, values = [], {}
    while words:
        word, *words = words
        if word == "-p" and len(words) >= 2:
            name, values[name], *words = words
        elif word.startswith("-"):
            problem = "-p needs a name and a value" if word == "-p" else f"No such option: {word}"
            raise typer.BadParameter(problem)
        else:
            names.append(word)
    if not names:
        raise typer.BadParameter("Name a chapter, or `all`.")
    return names, values
