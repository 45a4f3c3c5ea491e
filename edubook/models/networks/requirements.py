"""What the estimator asks of a network and of a stack, with errors that name the cause."""

from collections.abc import Sequence

import torch
from sklearn.base import BaseEstimator
from torch import Tensor, nn


def check_maker(network: object) -> None:
    """One module would carry what it learnt on one split into the next."""
    if network is not None and (isinstance(network, nn.Module) or not callable(network)):
        raise ValueError(
            "network must be a function or a class that makes a new module for each fit, "
            f"such as `lambda inputs, outputs: ...`, not a {type(network).__name__}."
        )


def check_answer(network: nn.Module, inputs: Tensor, outputs: int) -> None:
    """Try two rows, which also gives lazy layers their sizes."""
    with torch.no_grad():
        answer = network.eval()(inputs[:2])
    found = tuple(answer.shape) if isinstance(answer, Tensor) else f"a {type(answer).__name__}"
    if found != (2, outputs):
        raise ValueError(f"For 2 rows the network must give (2, {outputs}) numbers, not {found}.")


def check_alike(estimators: Sequence[BaseEstimator]) -> None:
    first = estimators[0].get_params(deep=False)
    for other in estimators[1:]:
        for name, value in first.items():
            own = getattr(other, name)
            if name != "random_state" and repr(own) != repr(value):
                raise ValueError(f"Runs of one stack must share {name}: {own!r} is not {value!r}.")
