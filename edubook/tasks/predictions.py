"""The out-of-fold predictions that a task's paired test needs, small enough to publish.

They hold no true value and no identifier. A split's predictions lie in the order of its test
rows, so only someone who has the dataset can tell whose they are.
"""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from edubook.evaluation.splits import Split
from edubook.tasks import Task

FILE = "task_predictions.parquet"
REPEATS = 5  # the first ones are kept


def compact(task: Task, predictions: pd.DataFrame) -> pd.DataFrame:
    """`task, model, repeat, fold, predicted`, and `chance` or `decision` for two classes."""
    kept = predictions[predictions["repeat"] < REPEATS]
    kept = kept.rename(columns={f"p_{task.target.max()}": "chance"})
    digits = {"predicted": 2, "chance": 4, "decision": 3}
    values = kept.reindex(columns=list(digits)).astype(float).round(digits).astype("float32")
    return kept[["model", "repeat", "fold"]].assign(task=task.name).join(values)


def write(compacted: Sequence[pd.DataFrame], folder: Path) -> None:
    pd.concat(compacted).to_parquet(folder / FILE, index=False, compression="zstd")


def restore(task: Task, splits: Sequence[Split], compacted: pd.DataFrame) -> pd.DataFrame:
    """Tidy predictions again, with each row's position and true value."""
    tested = np.concatenate([split.test for split in splits if split.repeat < REPEATS])
    own = compacted[compacted["task"] == task.name].drop(columns="task").reset_index(drop=True)
    rows = tested[own.groupby("model").cumcount()]
    tidy = own.assign(row=rows, truth=task.target.to_numpy()[rows])
    if task.is_regression:
        return tidy.drop(columns=["chance", "decision"])
    chance = tidy.pop("chance").astype(float)
    chances = {f"p_{task.target.min()}": 1 - chance, f"p_{task.target.max()}": chance}
    return tidy.assign(predicted=tidy["predicted"].astype(tidy["truth"].dtype), **chances)
