"""Find a table among a user's files, and read it in a form that all true copies share."""

import io
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import IO

BLOCK_CHARACTERS = 1 << 21
# zipfile raises RuntimeError for a password or an unknown compression method.
UNREADABLE = (OSError, EOFError, UnicodeError, RuntimeError, zipfile.BadZipFile, zlib.error)


@dataclass(frozen=True)
class Copy:
    """One copy of a table: a file, or the end of a chain of `members` in nested archives."""

    path: Path
    members: tuple[str, ...] = ()

    def __str__(self) -> str:
        return f"{self.members[-1]} in {self.path}" if self.members else str(self.path)

    @contextmanager
    def open(self) -> Iterator[IO[bytes]]:
        with ExitStack() as stack:
            stream: IO[bytes] = stack.enter_context(self.path.open("rb"))
            for member in self.members:
                archive = stack.enter_context(zipfile.ZipFile(stream))
                stream = stack.enter_context(archive.open(member))
            yield stream

    def blocks(self) -> Iterator[bytes]:
        """Whole lines, with no byte-order mark, quotes or `?` for an empty cell, ending in LF.

        No cell of these datasets holds a separator, so the quotes carry nothing. Loaders parse
        the very bytes that are hashed, so copies with one checksum give one result.
        """
        with self.open() as stream, io.TextIOWrapper(stream, encoding="utf-8-sig") as text:
            while lines := text.read(BLOCK_CHARACTERS) + text.readline():
                if block := lines.encode().translate(None, b'"?').rstrip(b"\n"):
                    yield block + b"\n"


def find_copy(folder: Path, table: str) -> Copy | None:
    """The file named `table` under `folder`, or else in a zip archive there."""
    for path in _nearest_first(folder, table):
        return Copy(path)
    for path in _nearest_first(folder, "*.zip"):
        try:
            if copy := _find_member(Copy(path), table):
                return copy
        except UNREADABLE:
            return Copy(path, (table,))  # reading it reports the damage
    return None


def _nearest_first(folder: Path, pattern: str) -> list[Path]:
    """Hidden files are left out: they are unfinished downloads, or the metadata of macOS."""
    found = [path for path in folder.rglob(pattern) if _is_visible(path.relative_to(folder))]
    return sorted(found, key=lambda path: (len(path.parts), path))


def _is_visible(path: Path | PurePosixPath) -> bool:
    return not any(part.startswith(".") for part in path.parts)


def _find_member(archive: Copy, table: str) -> Copy | None:
    with archive.open() as stream, zipfile.ZipFile(stream) as opened:
        members = [name for name in opened.namelist() if _is_visible(PurePosixPath(name))]
    for member in members:
        inside = Copy(archive.path, (*archive.members, member))
        if PurePosixPath(member).name == table:
            return inside
        if (
            member.endswith(".zip")
            and not archive.members
            and (copy := _find_member(inside, table))
        ):
            return copy
    return None
