"""Why a student is flagged: the cells whose change to a typical value would help them most."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import logit

from edubook.compare.new_rows import NewRows
from edubook.compare.target import Classes
from edubook.evaluation.block import HeldOut
from edubook.evaluation.checks import is_number

MOST_COLUMNS, MOST_REASONS = 20, 3
SMALLEST_EFFECT = 0.02  # in log-odds, or in standard deviations of a numeric target
NO_REASON = "nothing stands out"


def typical_values(data: pd.DataFrame) -> dict[str, Any]:
    return {
        str(name): column.median() if is_number(column) else column.mode(dropna=False)[0]
        for name, column in data.items()
    }


def effects(
    fitted: Any, test: HeldOut, typical: Mapping[str, Any], classes: Classes | None
) -> pd.DataFrame:
    """An `inspect` function: how much each cell raises its row's risk, or lowers its number."""

    def concern(data: pd.DataFrame) -> np.ndarray:
        if classes is None:
            return -fitted.predict(data)
        return logit(classes.risk(fitted.predict_proba(data)).clip(1e-12, 1 - 1e-12))

    intact, found = concern(test.data), {}
    for name, value in typical.items():
        changed = test.data.copy(deep=False)
        changed[name] = pd.Series(value, changed.index, changed[name].dtype)
        found[name] = intact - concern(changed)
    return pd.DataFrame(found)


def in_words(effects: pd.DataFrame, new: NewRows, typical: Mapping[str, Any]) -> list[str]:
    """For each row, its largest effects, as in "quiz is low (20); homework is empty"."""
    phrases = np.column_stack([_phrases(new, name, typical[name]) for name in effects])
    sizes = effects.to_numpy()
    largest = np.argsort(-sizes, axis=1)[:, :MOST_REASONS]
    return [
        "; ".join(phrases[row, columns[sizes[row, columns] >= SMALLEST_EFFECT]]) or NO_REASON
        for row, columns in enumerate(largest)
    ]


def _phrases(new: NewRows, name: str, typical: Any) -> np.ndarray:
    values, written = new.data[name], new.table.written[name].reset_index(drop=True)
    if is_number(values):
        less, more = (
            ("early", "late") if new.table.data[name].dtype.kind == "M" else ("low", "high")
        )
        written = written.str.replace(
            r"^-?\d+\.\d{6,}$", lambda n: f"{float(n[0]):.4g}", regex=True
        )
        written = (values < typical).map({True: less, False: more}) + " (" + written + ")"
    return (f"{name} is " + written.mask(values.isna(), "empty")).to_numpy(dtype=object)
