"""Finished fits on disk, so that an interrupted or repeated run does no work twice."""

import pickle
import zlib
from pathlib import Path

import joblib

from edubook.evaluation.block import Fit
from edubook.evaluation.fingerprint import Code
from edubook.evaluation.splits import Split
from edubook.folders import staged


class CacheEntry:
    """The place of one block's fits. Code without a fingerprint has none, and always misses."""

    def __init__(self, folder: Path, code: Code | None, data: str, splits: list[Split]) -> None:
        self.code = code
        self.file: Path | None = None
        if code:
            key = joblib.hash((code.digest, data, splits))
            self.file = folder / "fits" / f"{key}.pickle"

    def load(self) -> list[Fit] | None:
        if self.file is None:
            return None
        try:
            return pickle.loads(zlib.decompress(self.file.read_bytes()))
        except (OSError, zlib.error):  # absent or damaged: fit again
            return None

    def store(self, fits: list[Fit]) -> None:
        if self.file and self.code and self.code.is_current():
            with staged(self.file) as draft:
                # Level 0 compresses nothing, but adds the checksum that reveals damage.
                draft.write_bytes(zlib.compress(pickle.dumps(fits), 0))
