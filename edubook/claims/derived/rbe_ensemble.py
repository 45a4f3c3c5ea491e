"""The RBE paper's tests and rankings, run by run, and a count of its claims' outcomes."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from edubook.claims.derived import Figures
from edubook.claims.ledger import Ledger
from edubook.claims.rule import Reason
from edubook.evaluation.diebold_mariano import beats_all, squared_errors
from edubook.evaluation.experiment import Experiment

MARKS = ["G1", "G2"]


def significance(scenarios: Mapping[str, Experiment], members: Sequence[str]) -> Figures:
    """Whether the ensemble beats every member in each run, by the Diebold-Mariano test."""
    figures: Figures = {}
    for name, scenario in scenarios.items():
        for kind, column in {"probabilities": "p_1", "labels": "predicted"}.items():
            errors = squared_errors(scenario.predictions, column)
            gaps = np.array([errors["Ensemble"] - errors[member] for member in members])
            figures[name, "Ensemble", f"significant on one run's {kind}"] = beats_all(gaps)
    return figures


def leading_features(chosen: pd.DataFrame) -> Figures:
    """What heads each run's two rankings. `chosen` has a row of the model's `choices` a run."""
    figures: Figures = {}
    for ranking in ("by elimination", "by correlation"):
        orders = chosen[ranking]
        after = [next((name for name in order if name not in MARKS), "") for order in orders]
        figures["importance", ranking, "a mark comes first"] = orders.str[0].isin(MARKS)
        figures["importance", ranking, "failures come next"] = np.equal(after, "failures")
    return figures


def outcomes(verdicts: pd.DataFrame, ledger: Ledger) -> pd.DataFrame:
    """Every claim, counted by its outcome on the stand-in, with restatements apart."""
    found = verdicts["note"].str.extract(r"On the stand-in: ([a-z ]+)\.")[0].str.capitalize()
    found = found.mask(verdicts["reason"] == Reason.LACKING.label, "No stand-in can test it")
    kinds = [f"{ledger.claim(says).counts_as.capitalize()}s" for says in verdicts["claim"]]
    counts = pd.crosstab(found.fillna("No verdict in this run"), np.array(kinds), margins=True)
    return counts.rename_axis(index="On the stand-in", columns=None).sort_index(
        axis=1, ascending=False
    )
