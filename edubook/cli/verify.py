"""`edubook verify`: check that the published runs still come back."""

from typing import Annotated

import typer

from edubook.chapters import find_chapters, published_chapters
from edubook.cli.options import Jobs
from edubook.errors import EdubookError


def verify(
    chapters: Annotated[list[str] | None, typer.Argument(metavar="[CHAPTER]...")] = None,
    jobs: Jobs = None,
) -> None:
    """Retrain at quick scale, and fail where a score has left the published one."""
    from edubook.cli.terminal import print_drift
    from edubook.publishing.runner import verify_chapter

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
