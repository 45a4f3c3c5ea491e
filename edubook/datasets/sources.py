"""Download the real datasets, and hand out their tables only once they are verified."""

import hashlib
import io
import os
import tempfile
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import quote

from edubook.datasets import downloading
from edubook.datasets.copies import UNREADABLE, Copy, find_copy
from edubook.datasets.registry import DATASETS, Download
from edubook.errors import EdubookError
from edubook.folders import data_folder, staged

NAMES = tuple(DATASETS)
_used: dict[str, str] = {}


def fetch(name: str) -> Path:
    """Download what the dataset lacks, verify all of it, and return its folder."""
    for download in _downloads(name):
        for table in download.checksums:
            locate(name, table)
    return check(name)


def check(name: str) -> Path:
    """Verify the dataset without downloading or writing anything, and return its folder."""
    for download in _downloads(name):
        for table in download.checksums:
            copy = find_copy(_folder(name), table)
            if copy is None:
                problem = f"The {name} dataset lacks {table}."
                raise EdubookError(
                    f"{problem} Run `edubook data fetch {name}`. {_by_hand(name, download)}"
                )
            for _ in verified_blocks(name, table, copy):
                pass
    return _folder(name)


def try_addresses(name: str) -> Iterator[tuple[str, str]]:
    """Download from each of the dataset's addresses and keep nothing. Yields it, and any fault."""
    for download in _downloads(name):
        for address in _addresses(name, download):
            with tempfile.TemporaryDirectory() as scratch:
                try:
                    _try_addresses((address,), download, Path(scratch) / download.file)
                except EdubookError as error:
                    yield address, str(error)
                else:
                    yield address, ""


def used_checksums() -> dict[str, str]:
    """The checksum of each real table that this process has loaded, by file name."""
    return dict(sorted(_used.items()))


def read(name: str, table: str) -> io.BytesIO:
    """The verified content of a small table, downloaded first if it is missing."""
    content = b"".join(verified_blocks(name, table, locate(name, table)))
    record_use(name, table)
    return io.BytesIO(content)


def record_use(name: str, table: str) -> str:
    """Note that a result rests on this table, and return its checksum."""
    _used[table] = _download_with(name, table).checksums[table]
    return _used[table]


def locate(name: str, table: str) -> Copy:
    """The user's copy of a table, not yet verified. A missing one is downloaded."""
    while (copy := find_copy(_folder(name), table)) is None:
        _download(name, _download_with(name, table))
    return copy


def verified_blocks(name: str, table: str, copy: Copy) -> Iterator[bytes]:
    """Stream a table. Damage raises at the end, so keep nothing until the stream is spent."""
    download = _download_with(name, table)
    try:
        yield from _matching_blocks(copy, download.checksums[table])
    except (*UNREADABLE, ValueError) as error:
        problem = f"{copy} is damaged or unreadable ({_reason(error)})."
        remedy = f"Move {copy.path.name} away and run `edubook data fetch {name}`."
        raise EdubookError(f"{problem} {remedy} {_by_hand(name, download)}") from error


def _matching_blocks(copy: Copy, checksum: str) -> Iterator[bytes]:
    digest = hashlib.sha256()
    for block in copy.blocks():
        digest.update(block)
        yield block
    if digest.hexdigest() != checksum:
        raise ValueError("its content differs from the published table")


def _download(name: str, download: Download) -> None:
    destination = _folder(name) / download.file
    try:
        if os.path.lexists(destination):
            raise EdubookError(f"{destination} is in the way and lacks a table. Move it away.")
        with staged(destination) as draft:
            _try_addresses(_addresses(name, download), download, draft)
    except EdubookError as error:
        problem = f"Could not fetch the {name} dataset. {error}"
        raise EdubookError(f"{problem} {_by_hand(name, download)}") from error


def _try_addresses(addresses: tuple[str, ...], download: Download, draft: Path) -> None:
    failures = []
    for address in addresses:
        try:
            downloading.download(address, draft)
            return _verify_draft(download, draft)
        except (*UNREADABLE, ValueError) as error:
            failures.append(f"{address} failed ({_reason(error)}).")
    raise EdubookError(" ".join(failures))


def _verify_draft(download: Download, draft: Path) -> None:
    for table, checksum in download.checksums.items():
        copy = find_copy(draft.parent, table)
        if copy is None:
            raise ValueError(f"it lacks {table}")
        for _ in _matching_blocks(copy, checksum):
            pass


def _reason(error: BaseException) -> str:
    """The words of the first cause, which `requests` buries under several wrappers."""
    while error.__context__ is not None:
        error = error.__context__
    return getattr(error, "strerror", None) or str(error)


def _addresses(name: str, download: Download) -> tuple[str, ...]:
    if mirror := os.environ.get("EDUBOOK_MIRROR"):
        return (f"{mirror.rstrip('/')}/{name}/{quote(download.file)}",)
    return download.addresses


def _by_hand(name: str, download: Download) -> str:
    destination = _folder(name) / download.file
    return (
        f"To place it by hand, save {download.addresses[0]} as {destination}, "
        "or set EDUBOOK_DATA to the folder that holds your datasets."
    )


def _folder(name: str) -> Path:
    return data_folder() / name


def _downloads(name: str) -> list[Download]:
    if name not in DATASETS:
        raise EdubookError(f"There is no dataset {name!r}. Choose from {', '.join(DATASETS)}.")
    return DATASETS[name]


def _download_with(name: str, table: str) -> Download:
    return next(download for download in _downloads(name) if table in download.checksums)
