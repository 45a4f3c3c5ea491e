"""What one worker does: fit one model on one block of splits, and predict their test rows.

An estimator, or the last step of a pipeline, may offer three hooks:

- `fit(X, y, groups=None)` receives the training rows' groups;
- `stack_size` and `fit_stack(estimators, datas, targets, groups)` fit a block side by side;
- `parts_` maps names to fitted predictors, each of which is scored as a model of its own.
"""

import sys
from collections import defaultdict, deque
from collections.abc import Callable
from dataclasses import dataclass
from itertools import count
from time import process_time
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy.sparse import issparse
from sklearn.base import BaseEstimator, clone
from sklearn.pipeline import Pipeline
from sklearn.utils import _safe_indexing
from sklearn.utils.validation import has_fit_parameter
from threadpoolctl import threadpool_limits

from edubook.evaluation.splits import Split


class Rows(NamedTuple):
    data: Any
    target: np.ndarray
    groups: np.ndarray | None

    def take(self, positions: np.ndarray) -> "Rows":
        groups = None if self.groups is None else self.groups[positions]
        return Rows(_safe_indexing(self.data, positions), self.target[positions], groups)


class HeldOut(NamedTuple):
    """The untransformed test rows, as `inspect` receives them."""

    data: Any
    target: np.ndarray
    groups: np.ndarray | None
    split: Split


Inspect = Callable[[Any, HeldOut], Any]
Columns = dict[str, np.ndarray]


@dataclass
class Fit:
    """One model on one split. `predictions` is keyed by part, with `None` for the model itself."""

    predictions: dict[str | None, Columns]
    fit_seconds: float
    predict_seconds: float
    inspection: Any


def last_step(model: BaseEstimator) -> Any:
    return model[-1] if isinstance(model, Pipeline) else model


def fit_block(
    model: BaseEstimator, rows: Rows, splits: list[Split], inspect: Inspect | None
) -> list[Fit]:
    # Threads change the last digits, and fight the other workers for cores.
    if torch := sys.modules.get("torch"):
        torch.set_num_threads(1)
    with threadpool_limits(1):
        started = process_time()
        models = [_seeded(model, split.seed) for split in splits]
        pairs = list(zip(models, splits, strict=True))
        prepared = [_fit_earlier_steps(each, rows.take(split.train)) for each, split in pairs]
        _fit_last_steps([last_step(each) for each in models], prepared)
        seconds = (process_time() - started) / len(splits)
        return [
            _test(each, HeldOut(*rows.take(split.test), split), seconds, inspect)
            for each, split in pairs
        ]


def _seeded(model: BaseEstimator, seed: int) -> BaseEstimator:
    names = [name for name in model.get_params() if name.split("__")[-1] == "random_state"]
    return clone(model).set_params(**dict.fromkeys(names, seed))


def _earlier_steps(model: BaseEstimator) -> list[Any]:
    steps = model.steps[:-1] if isinstance(model, Pipeline) else []
    return [step for _, step in steps if step not in (None, "passthrough")]


def _fit_earlier_steps(model: BaseEstimator, rows: Rows) -> Rows:
    data, target, groups = rows
    for step in _earlier_steps(model):
        if hasattr(step, "fit_resample"):
            before = Rows(data, target, groups)
            data, target = step.fit_resample(data, target)
            groups = _resampled_groups(step, before, data)
        else:
            data = step.fit_transform(data, target)
    return Rows(data, target, groups)


def _resampled_groups(sampler: Any, before: Rows, data: Any) -> np.ndarray | None:
    """Rows that a sampler keeps stay in their group; rows that it invents each get a new one."""
    if before.groups is None:
        return None
    if hasattr(sampler, "sample_indices_"):
        return before.groups[sampler.sample_indices_]
    # Other samplers don't say which rows they kept, so each is found again by its values.
    names, codes = np.unique(before.groups, return_inverse=True)
    unclaimed: dict[int, deque[int]] = defaultdict(deque)
    for row, code in zip(_row_digests(before.data), codes, strict=True):
        unclaimed[row].append(code)
    new = count(len(names))
    rows = _row_digests(data)
    return np.array([unclaimed[row].popleft() if unclaimed[row] else next(new) for row in rows])


def _row_digests(data: Any) -> list[int]:
    table = pd.DataFrame(data.toarray() if issparse(data) else data)
    return pd.util.hash_pandas_object(table, index=False).tolist()


def _fit_last_steps(estimators: list[Any], prepared: list[Rows]) -> None:
    if hasattr(estimators[0], "fit_stack"):
        estimators[0].fit_stack(estimators, *map(list, zip(*prepared, strict=True)))
        return
    for estimator, (data, target, groups) in zip(estimators, prepared, strict=True):
        extra = {"groups": groups} if has_fit_parameter(estimator, "groups") else {}
        estimator.fit(data, target, **extra)


def _test(model: BaseEstimator, test: HeldOut, fit_seconds: float, inspect: Inspect | None) -> Fit:
    started = process_time()
    data, final = test.data, last_step(model)
    for step in _earlier_steps(model):
        if not hasattr(step, "fit_resample"):
            data = step.transform(data)
    predictors = {None: final} if hasattr(final, "predict") else {}
    predictors |= getattr(final, "parts_", {})
    predictions: dict[str | None, Columns] = {
        part: _predict(predictor, data) for part, predictor in predictors.items()
    }
    predict_seconds = process_time() - started
    return Fit(predictions, fit_seconds, predict_seconds, inspect and inspect(model, test))


def _predict(predictor: Any, data: Any) -> Columns:
    columns = {"predicted": np.asarray(predictor.predict(data)).ravel()}
    if hasattr(predictor, "predict_proba"):
        names = [f"p_{label}" for label in predictor.classes_]
        columns.update(zip(names, predictor.predict_proba(data).T, strict=True))
    elif hasattr(predictor, "decision_function") and len(predictor.classes_) == 2:
        columns["decision"] = predictor.decision_function(data)
    return columns
