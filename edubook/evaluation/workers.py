"""Where a chapter's fits run: in this process, in workers, or on a cluster."""

import os
import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from sklearn.base import BaseEstimator

from edubook.evaluation.cluster import on_cluster
from edubook.evaluation.fitting import Fits, fit_splits
from edubook.evaluation.splits import Repeated, Split


@dataclass
class Workers:
    """`EDUBOOK_JOBS` and `EDUBOOK_SCHEDULER` override `jobs`. `seconds` adds up all fits' times."""

    jobs: int = -1
    seconds: float = 0.0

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
        with on_cluster(scheduler), warnings.catch_warnings():
            # joblib takes a worker that has grown by 300 MB since its first fit for a leaking one,
            # and replaces it between two fits. A network after a small model does that, and no
            # work is lost.
            warnings.filterwarnings("ignore", "A worker stopped")
            fits = fit_splits(models, data, target, splits, groups=groups, jobs=jobs, **options)
        self.seconds += fits.durations["fit_seconds"].sum()
        return fits
