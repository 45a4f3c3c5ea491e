"""`edubook publish`: replace a chapter's published run."""

from typing import Annotated

import typer

from edubook.chapters import find_chapters
from edubook.cli.options import Jobs

Chapters = Annotated[list[str], typer.Argument(metavar="CHAPTER...", help="Chapters, or `all`.")]


def publish(
    chapters: Chapters,
    text: Annotated[bool, typer.Option("--text", help="Carry over the prose alone.")] = False,
    jobs: Jobs = None,
) -> None:
    """Run at paper scale and replace the published run. Needs a checkout."""
    from edubook.publishing.runner import publish_chapter, publish_prose, publish_scoreboard

    for chapter in find_chapters(chapters):
        if text:
            publish_prose(chapter)
        else:
            publish_chapter(chapter, jobs)
            publish_scoreboard()
        print(f"Published {chapter.name}")
