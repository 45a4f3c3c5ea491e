"""Put a run's files in their folder in place of an earlier run's, and tell those from a user's."""

import json
import shutil
from collections.abc import Iterable
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from edubook.folders import staged
from edubook.results import checksum


def hand_over(scratch: Path, names: Iterable[str], folder: Path) -> None:
    """Copy these files of a finished run, and remove those that only the earlier run wrote."""
    moves = {scratch / name: folder / name for name in names}
    written = {file.name: checksum(file) for file in sorted(moves) if file.name != "run.json"}
    record = json.dumps(recorded(scratch) | {"files": written}, indent=2)
    (scratch / "run.json").write_text(record + "\n", "utf-8")
    stale = untouched(folder) - set(moves.values())
    replace_together(moves)
    for file in stale:
        file.unlink()


def untouched(folder: Path) -> set[Path]:
    """The files that the run in this folder wrote, and that nobody has changed since."""
    written = recorded(folder).get("files", {})
    files = (file for file in folder.glob("*") if file.name in written and file.is_file())
    return {file for file in files if checksum(file) == written[file.name]}


def recorded(folder: Path) -> dict[str, Any]:
    """What `run.json` says, if the folder has one of ours."""
    try:
        record = json.loads((folder / "run.json").read_bytes())
    except (OSError, ValueError):
        return {}
    return record if isinstance(record, dict) and "chapter" in record else {}


def replace_together(moves: dict[Path, Path]) -> None:
    """Copy everything first, so that a full disk or a kill can't leave a half-written file."""
    with ExitStack() as drafts:
        for source, destination in moves.items():
            shutil.copyfile(source, drafts.enter_context(staged(destination)))
