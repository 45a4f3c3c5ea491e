"""From what a researcher brings to an estimator that a task can fit."""

import sys
from collections.abc import Sequence
from copy import deepcopy
from functools import partial
from importlib import import_module
from inspect import signature
from pathlib import Path
from typing import Any

from sklearn.base import BaseEstimator, is_classifier, is_regressor
from sklearn.pipeline import make_pipeline

from edubook.errors import EdubookError
from edubook.models.scaling import scaled_table
from edubook.tasks import Task


def load_models(addresses: Sequence[str]) -> dict[str, Any]:
    """What each `FILE.py:NAME` names, under that name unless two share it."""
    names = [address.rpartition(":")[2] for address in addresses]
    return {
        name if names.count(name) == 1 else Path(address).name: _load(address)
        for name, address in zip(names, addresses, strict=True)
    }


def _load(address: str) -> Any:
    path, _, name = address.rpartition(":")
    file = Path(path).resolve()
    if file.suffix != ".py" or not name:
        raise EdubookError(f"--model needs FILE.py:NAME, such as mine.py:model, not {address!r}.")
    if not file.is_file():
        raise EdubookError(f"There is no file {path}.")
    # As an ordinary module, it can import its neighbours, reach the workers and be cached.
    sys.path.insert(0, str(file.parent))
    module = None if "." in file.stem else import_module(file.stem)
    if getattr(module, "__file__", None) != str(file):
        raise EdubookError(f"Python can't import {path} under that name. Please rename the file.")
    if not hasattr(module, name):
        raise EdubookError(f"{path} defines nothing called {name!r}.")
    return getattr(module, name)


def as_estimator(name: str, model: Any, task: Task) -> BaseEstimator:
    """An estimator, a function that returns one, or a torch network in any of its forms."""
    if _is_module(model):
        return _trained_by_us(partial(_fresh_copy, model), task)
    if isinstance(model, type) or not hasattr(model, "fit"):
        needed = _needed_arguments(model)
        if needed == 0:
            return as_estimator(name, model(), task)
        if needed == 2:
            return _trained_by_us(model, task)
    elif hasattr(model, "get_params"):
        return _checked(name, model, task)
    raise EdubookError(
        f"{name} must be a scikit-learn estimator, a function that returns one, or a torch network "
        f"made from (inputs, outputs). It is of type {type(model).__name__}."
    )


def _needed_arguments(model: Any) -> int | None:
    if not callable(model):
        return None
    parameters = signature(model).parameters.values()
    return sum(p.default is p.empty and p.kind <= p.POSITIONAL_OR_KEYWORD for p in parameters)


def _checked(name: str, model: BaseEstimator, task: Task) -> BaseEstimator:
    if is_classifier(model) if task.is_regression else is_regressor(model):
        needed = "regressor" if task.is_regression else "classifier"
        raise EdubookError(f"The task {task.name} needs a {needed}, which {name} is not.")
    return model


def _is_module(model: Any) -> bool:
    return "torch" in sys.modules and isinstance(model, sys.modules["torch"].nn.Module)


def _fresh_copy(network: Any, inputs: int, outputs: int) -> Any:
    """With new starting weights, so that each split's seed decides them."""
    copy = deepcopy(network)
    for layer in copy.modules():
        if hasattr(layer, "reset_parameters"):
            layer.reset_parameters()
    return copy


def _trained_by_us(network: Any, task: Task) -> BaseEstimator:
    from edubook.models.networks.estimator import NetworkClassifier, NetworkRegressor

    estimator = NetworkRegressor if task.is_regression else NetworkClassifier
    return make_pipeline(scaled_table(), estimator(network=network))
