"""Where the book's own files, the datasets and the cache are."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import platformdirs

from edubook.errors import EdubookError

PACKAGE = Path(__file__).parent


def book_root() -> Path:
    """The folder with `_toc.yml`, `notebooks/` and `data/`: inside the wheel, or the checkout."""
    bundled = PACKAGE / "_book"
    return bundled if bundled.is_dir() else PACKAGE.parent


def data_folder() -> Path:
    """The datasets' folder, which may be read-only."""
    return _chosen("EDUBOOK_DATA", platformdirs.user_data_dir("edubook"))


def cache_folder() -> Path:
    """The folder for finished fits and derived tables, which is safe to delete."""
    return _chosen("EDUBOOK_CACHE", platformdirs.user_cache_dir("edubook"))


def writable(folder: Path) -> Path:
    """Create `folder` and prove that it takes files, before any work depends on it."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        raise EdubookError(f"Cannot write to the folder {folder}: {error.strerror}.") from error
    return folder


@contextmanager
def staged(destination: Path) -> Iterator[Path]:
    """Yield a scratch path that atomically becomes the file `destination` if the block succeeds."""
    with tempfile.TemporaryDirectory(dir=writable(destination.parent), prefix=".") as scratch:
        draft = Path(scratch) / destination.name
        yield draft
        draft.replace(destination)


def _chosen(variable: str, default: str) -> Path:
    return Path(os.environ.get(variable) or default).expanduser().absolute()
