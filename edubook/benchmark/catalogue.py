"""Which tasks have a published run. Listing them imports nothing heavy."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from edubook.chapters import Chapter, all_chapters, choices
from edubook.errors import EdubookError
from edubook.folders import book_root


@dataclass(frozen=True)
class Listing:
    """A task, as its chapter's `run.json` records it."""

    name: str
    chapter: Chapter
    folder: Path
    run: dict[str, Any]

    @property
    def record(self) -> dict[str, Any]:
        """`experiment, metrics, unit` and the digest of the `splits`."""
        return self.run["tasks"][self.name]

    @property
    def outside_entries(self) -> list[Path]:
        """The folders of other models that `edubook benchmark` has entered on these splits."""
        files = sorted(book_root().glob(f"data/leaderboard/{self.name}/*/run.json"))
        digest = self.record["splits"]
        return [file.parent for file in files if json.loads(file.read_bytes())["splits"] == digest]


def all_tasks(runs: Path | None = None) -> list[Listing]:
    """The published tasks, or those of the reruns in the folder `runs`."""
    listings = []
    for chapter in all_chapters():
        folder = runs / chapter.name if runs else chapter.results
        if (folder / "run.json").exists():
            run = json.loads((folder / "run.json").read_bytes())
            listings += [Listing(name, chapter, folder, run) for name in run.get("tasks", {})]
    return listings


def find_task(name: str, runs: Path | None = None) -> Listing:
    known = {listing.name: listing for listing in all_tasks(runs)}
    if not known:
        raise EdubookError(f"{runs} holds no run of a task. Make one with `edubook run CHAPTER`.")
    if name not in known:
        raise EdubookError(f"There is no task {choices(name, list(known))}")
    return known[name]
