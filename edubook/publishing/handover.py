"""Put a run's files in their folder in place of an earlier run's, and tell those from a user's."""

import json
import shutil
import tempfile
from collections.abc import Iterable
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from edubook.errors import EdubookError
from edubook.folders import writable
from edubook.results import checksum


def hand_over(scratch: Path, names: Iterable[str], folder: Path) -> None:
    """Copy these files of a finished run, and remove those that only the earlier run wrote."""
    moves = {scratch / name: folder / name for name in names}
    written = {file.name: checksum(file) for file in sorted(moves) if file.name != "run.json"}
    record = json.dumps(recorded(scratch) | {"files": written}, indent=2)
    (scratch / "run.json").write_text(record + "\n", "utf-8")
    replace_together(moves, stale=untouched(folder) - set(moves.values()))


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


def replace_together(moves: dict[Path, Path], stale: Iterable[Path] = ()) -> None:
    """Copy each file to its destination and remove the `stale` ones: all of that, or none.

    If a destination is locked, as one that is open in Excel is on Windows, the earlier run stays
    whole, and the new files are kept in a folder beside it.
    """
    with ExitStack() as cleanup:

        def beside(file: Path) -> Path:
            scratch = tempfile.TemporaryDirectory(dir=writable(file.parent), prefix=".")
            return Path(cleanup.enter_context(scratch)) / file.name

        # Copying comes first, so that a full disk or a kill can't leave a half-written file.
        arrivals = [(shutil.copyfile(new, beside(file)), file) for new, file in moves.items()]
        departures = [(file, beside(file)) for file in [*moves.values(), *stale] if file.is_file()]
        try:
            _rename_all(departures + arrivals)
        except OSError as error:
            raise EdubookError(
                f"Cannot replace {error.filename}: {error.strerror}. Is it open in another "
                f"program? The earlier files are untouched, and the new ones are in {_keep(moves)}."
            ) from error


def _rename_all(renames: list[tuple[Path, Path]]) -> None:
    with ExitStack() as undo:
        for old, new in renames:
            old.rename(new)
            undo.callback(new.rename, old)
        undo.pop_all()


def _keep(moves: dict[Path, Path]) -> Path:
    folder = Path(tempfile.mkdtemp(dir=next(iter(moves.values())).parent, prefix="new-"))
    for source, destination in moves.items():
        shutil.copyfile(source, folder / destination.name)
    return folder
