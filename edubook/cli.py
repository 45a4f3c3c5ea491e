"""The `edubook` command. Each command imports what it needs, so that `--help` is quick."""

import io
import os
import sys
from pathlib import Path
from typing import Annotated

import typer

from edubook.chapters import all_chapters, find_chapters, published_chapters
from edubook.claims.audit import audit
from edubook.compare.command import compare
from edubook.errors import EdubookError

app = typer.Typer(
    help="Rerun papers on predicting student performance, and judge what comes back.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
data_app = typer.Typer(help="Download and verify the datasets.", no_args_is_help=True)
app.add_typer(data_app, name="data")

Chapters = Annotated[list[str], typer.Argument(metavar="CHAPTER...", help="Chapters, or `all`.")]
Datasets = Annotated[list[str] | None, typer.Argument(metavar="[NAME]...", help="Default: all.")]
Jobs = Annotated[int | None, typer.Option(min=1, help="Worker processes. Default: one a core.")]


@app.command()
def build(
    runs: Annotated[Path | None, typer.Option(help="Show the reruns in this folder.")] = None,
    out: Annotated[Path, typer.Option(help="The folder for the site.")] = Path("_build/html"),
) -> None:
    """Render the site. Needs no dataset."""
    from edubook.site import build_site

    print(f"Open {build_site(out, runs)}")


@app.command(context_settings={"ignore_unknown_options": True})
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

    from edubook.report import print_side_by_side
    from edubook.results import Results
    from edubook.runner import run_chapter

    if scheduler:
        os.environ["EDUBOOK_SCHEDULER"] = scheduler  # for the notebooks' kernels
    for chapter, parameters in plans:
        yours = run_chapter(chapter, parameters, out, jobs)
        published = Results.read(chapter.results) if chapter.notebook.exists() else None
        print_side_by_side(chapter, yours, published)
        print(f"Wrote {out / chapter.name}")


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


@app.command()
def publish(
    chapters: Chapters,
    text: Annotated[bool, typer.Option("--text", help="Carry over the prose alone.")] = False,
    jobs: Jobs = None,
) -> None:
    """Run at paper scale and replace the published run. Needs a checkout."""
    from edubook.runner import publish_chapter, publish_prose, publish_scoreboard

    for chapter in find_chapters(chapters):
        if text:
            publish_prose(chapter)
        else:
            publish_chapter(chapter, jobs)
            publish_scoreboard()
        print(f"Published {chapter.name}")


@app.command()
def verify(
    chapters: Annotated[list[str] | None, typer.Argument(metavar="[CHAPTER]...")] = None,
    jobs: Jobs = None,
) -> None:
    """Retrain at quick scale, and fail where a score has left the published one."""
    from edubook.report import print_drift
    from edubook.runner import verify_chapter

    failed = []
    for chapter in find_chapters(chapters) if chapters else published_chapters():
        matched, rounds_alike = verify_chapter(chapter, jobs)
        if not rounds_alike:
            print(f"{chapter.name}: this processor rounds differently, so the margins are wider.")
        if matched.empty or matched["drifted"].any():
            print_drift(chapter, matched[matched["drifted"]])
            failed.append(chapter.name)
        else:
            print(f"{chapter.name}: all {len(matched):,} scores match the published run.")
    if failed:
        raise EdubookError(f"The published run did not come back for {', '.join(failed)}.")


@app.command("list")
def list_chapters(chapter: Annotated[str | None, typer.Argument()] = None) -> None:
    """List the chapters, or one chapter's parameters."""
    from edubook.report import print_chapters, print_parameters

    if chapter is None:
        print_chapters(all_chapters())
    for each in find_chapters([chapter] if chapter else []):
        print_parameters(each)


@data_app.command()
def fetch(names: Datasets = None) -> None:
    """Download the datasets that are missing, and verify them."""
    from edubook.datasets import sources

    for name in names or sources.NAMES:
        sources.fetch(name)
        print(f"{name}: ready")


@data_app.command()
def check(names: Datasets = None) -> None:
    """Verify the datasets, and download nothing."""
    from edubook.datasets import sources

    for name in names or sources.NAMES:
        sources.check(name)
        print(f"{name}: intact")


app.command()(compare)
app.command()(audit)


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):  # Windows pipes lack the minus sign, among others
        sys.stdout.reconfigure(encoding="utf-8")
    try:
        app()
    except EdubookError as error:
        sys.exit(f"Error: {error}")
