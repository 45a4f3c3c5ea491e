"""What happened while a network trained: its learning curves, and whether it diverged."""

from collections.abc import Iterable
from typing import Any

import pandas as pd

from edubook.evaluation.block import HeldOut, last_step
from edubook.evaluation.fitting import Fits


def keep_history(fitted: Any, test: HeldOut) -> pd.DataFrame | None:
    """An `inspect` function: one row an epoch for a network, and None for any other model."""
    network = last_step(fitted)
    if not hasattr(network, "history_"):
        return None
    split = test.split
    return network.history_.assign(repeat=split.repeat, fold=split.fold, diverged=network.diverged_)


def last_epochs(experiments: Iterable[Fits]) -> pd.DataFrame:
    """One row for each fit that kept a history: its last epoch, indexed by model."""
    rows = [
        {"model": model, **history.iloc[-1]}
        for experiment in experiments
        for model, histories in experiment.inspections.items()
        for history in histories
        if history is not None
    ]
    return pd.DataFrame(rows).set_index("model")
