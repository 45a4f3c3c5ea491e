"""Where a chapter's fits run: in this process, in workers, or on a cluster."""

import os
import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from sklearn.base import BaseEstimator

from edubook.evaluation.cluster import on_cluster
from edubook.evaluation.fitting import Fits, fit_splits
from edubook.evaluation.splits import Repeated, Split


@dataclass
class Workers:
    """`EDUBOOK_JOBS` and `EDUBOOK_SCHEDULER` override `jobs`. `seconds` adds up all fits' times.

    With `is_private`, the fits are cached in a temporary folder, which goes when this object does.
    """

    jobs: int = -1
    is_private: bool = False
    seconds: float = 0.0

    def __post_init__(self) -> None:
        self._scratch = TemporaryDirectory() if self.is_private else None

    def fit(
        self,
        models: Mapping[str, BaseEstimator],
        data: Any,
        target: Any,
        splits: Repeated | Sequence[Split],
        groups: Any,
        **options: Any,
    ) -> Fits:
        if isinstance(splits, Repeated):
            splits = splits.split(data, target, groups)
        scheduler = os.environ.get("EDUBOOK_SCHEDULER")
        jobs = -1 if scheduler else int(os.environ.get("EDUBOOK_JOBS", self.jobs))
        options |= {"cache": Path(self._scratch.name)} if self._scratch else {}
        with on_cluster(scheduler), warnings.catch_warnings():
            # joblib takes a worker that has grown by 300 MB since its first fit for a leaking one,
            # and replaces it between two fits. A network after a small model does that, and no
            # work is lost.
            warnings.filterwarnings("ignore", "A worker stopped")
            fits = fit_splits(models, data, target, splits, groups=groups, jobs=jobs, **options)
        self.seconds += fits.durations["fit_seconds"].sum()
        return fits
