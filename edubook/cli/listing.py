"""`edubook list`: the chapters and their parameters."""

from typing import Annotated

import typer

from edubook.chapters import all_chapters, find_chapters


def list_chapters(chapter: Annotated[str | None, typer.Argument()] = None) -> None:
    """List the chapters, or one chapter's parameters."""
    from edubook.cli.terminal import print_chapters, print_parameters

    if chapter is None:
        print_chapters(all_chapters())
    for each in find_chapters([chapter] if chapter else []):
        print_parameters(each)
