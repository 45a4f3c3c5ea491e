"""`edubook worksheet`: a chapter as a notebook for a class."""

from pathlib import Path
from typing import Annotated

import typer

from edubook.chapters import find_chapters
from edubook.errors import EdubookError
from edubook.folders import staged


def worksheet(
    chapter: Annotated[str, typer.Argument(metavar="CHAPTER")],
    solutions: Annotated[bool, typer.Option("--solutions", help="The teacher's copy.")] = False,
    out: Annotated[Path, typer.Option(help="The folder for CHAPTER.ipynb.")] = Path("worksheets"),
) -> None:
    """Write a chapter for a class: its question, its model to edit, and no answers."""
    chapters = find_chapters([chapter])

    import nbformat

    from edubook.publishing.worksheet import has_worksheet, worksheet

    for each in filter(has_worksheet, chapters) if chapter == "all" else chapters:
        file = out / f"{each.name}.ipynb"
        copy = nbformat.writes(worksheet(each, solutions=solutions)).encode()
        if file.exists() and file.read_bytes() != copy:
            raise EdubookError(
                f"{file} exists, and may be the other copy or someone's work. Choose another --out."
            )
        with staged(file) as draft:
            draft.write_bytes(copy)
        print(f"Wrote {file}")
