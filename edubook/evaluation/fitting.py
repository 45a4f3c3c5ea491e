"""Fit any estimators over any splits: parallel, seeded, cached and resumable."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from joblib import Parallel, delayed
from sklearn.base import BaseEstimator, clone
from tqdm import tqdm

from edubook.evaluation.block import Fit, Inspect, Rows, fit_block, last_step
from edubook.evaluation.cache import CacheEntry
from edubook.evaluation.fingerprint import code_of, data_digest
from edubook.evaluation.splits import Split
from edubook.folders import cache_folder, writable

_BAR = "{desc}: {n_fmt}/{total_fmt} fits |{bar:20}| {elapsed}, about {remaining} left"


@dataclass(frozen=True, repr=False)
class Fits:
    """What fitting gave.

    - `predictions`: `model, repeat, fold, row, truth, predicted`, then `p_CLASS` for each class
      (or `decision`). `row` is a position in the data.
    - `durations`: `model, repeat, fold, fit_seconds, predict_seconds`, in processor time. A model's
      parts are counted in it, and runs in one stack share its time equally.
    - `inspections`: for each model, what `inspect` returned on each split, in order.
    """

    splits: Sequence[Split]
    predictions: pd.DataFrame
    durations: pd.DataFrame
    inspections: dict[str, list[Any]]


@dataclass
class _Task:
    name: str
    model: BaseEstimator
    inspect: Inspect | None
    splits: list[Split]
    entry: CacheEntry
    fits: list[Fit] | None


def fit_splits(
    models: Mapping[str, BaseEstimator],
    data: Any,
    target: Any,
    splits: Sequence[Split],
    *,
    groups: Any = None,
    inspect: Inspect | Mapping[str, Inspect] | None = None,
    jobs: int = -1,
    progress: str | None = None,
    cache: Path | None = None,
) -> Fits:
    """Fit a seeded clone of each model on each split, and predict the test rows.

    `inspect(fitted, test)` runs after each fit; a mapping gives each named model its own.
    `progress` labels a progress bar, and without it there is none. `cache` is a folder to keep the
    fits in, in place of the usual one.
    """
    rows = Rows(data, np.asarray(target), None if groups is None else np.asarray(groups))
    for name, values in zip(rows._fields, rows, strict=True):
        if values is not None and len(values) != len(data):
            raise ValueError(f"data has {len(data)} rows, but {name} has {len(values)}")
    cache = writable(cache or cache_folder())
    digest = "".join(map(data_digest, rows))
    tasks = []
    for name, model in models.items():
        own = inspect.get(name) if isinstance(inspect, Mapping) else inspect
        tasks += _plan(name, clone(model), own, splits, digest, cache)
    _work([task for task in tasks if task.fits is None], rows, jobs, progress)
    return _collect(tasks, rows.target, splits)


def _plan(
    name: str,
    model: BaseEstimator,
    inspect: Inspect | None,
    splits: Sequence[Split],
    data: str,
    cache: Path,
) -> list[_Task]:
    size = getattr(last_step(model), "stack_size", 1)
    code = code_of((model, inspect, fit_block))
    blocks = [list(splits[start : start + size]) for start in range(0, len(splits), size)]
    entries = [CacheEntry(cache, code, data, block) for block in blocks]
    return [
        _Task(name, model, inspect, block, entry, entry.load())
        for block, entry in zip(blocks, entries, strict=True)
    ]


def _work(tasks: list[_Task], rows: Rows, jobs: int, progress: str | None) -> None:
    if not tasks:
        return
    # Mixing the models keeps the estimate of the time left honest.
    tasks.sort(key=lambda task: (task.splits[0].repeat, task.splits[0].fold))
    calls = (
        delayed(_numbered)(number, task.model, rows, task.splits, task.inspect)
        for number, task in enumerate(tasks)
    )
    # Without `max_nbytes=None` workers get read-only arrays, which torch warns of.
    parallel = Parallel(jobs, return_as="generator_unordered", batch_size=1, max_nbytes=None)
    total = sum(len(task.splits) for task in tasks)
    with tqdm(
        desc=progress, total=total, disable=not progress, bar_format=_BAR, smoothing=0
    ) as bar:
        for number, fits in parallel(calls):
            tasks[number].fits = fits
            tasks[number].entry.store(fits)
            bar.update(len(fits))


def _numbered(number: int, *arguments: Any) -> tuple[int, list[Fit]]:
    return number, fit_block(*arguments)


def _collect(tasks: list[_Task], target: np.ndarray, splits: Sequence[Split]) -> Fits:
    frames: dict[tuple[str, int, int], pd.DataFrame] = {}
    durations = []
    inspections: dict[str, list[Any]] = {task.name: [] for task in tasks}
    for task in tasks:
        for split, fit in zip(task.splits, task.fits or [], strict=True):
            place = (split.repeat, split.fold)
            durations.append((task.name, *place, fit.fit_seconds, fit.predict_seconds))
            inspections[task.name].append(fit.inspection)
            for part, columns in fit.predictions.items():
                key = (part or task.name, *place)
                if key in frames:
                    raise ValueError(f"Two models, parts or splits share the name {key}")
                known = {"row": split.test, "truth": target[split.test]}
                frames[key] = pd.DataFrame(known | columns, copy=False)
    names = ["model", "repeat", "fold"]
    return Fits(
        splits,
        pd.concat(frames, names=[*names, None]).reset_index(names).reset_index(drop=True),
        pd.DataFrame(durations, columns=[*names, "fit_seconds", "predict_seconds"]),
        inspections,
    )
