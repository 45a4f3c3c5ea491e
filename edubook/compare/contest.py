"""Which model to use, and which of the others are level with it."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from edubook.evaluation.experiment import Experiment
from edubook.evaluation.group_tests import holm
from edubook.evaluation.metrics import METRICS
from edubook.evaluation.statistics import Range, corrected_t_test

BLEND, NOTHING = "Blend", "Do nothing"
LINEAR = ("Logistic regression", "Linear regression")
ALPHA = 0.05


@dataclass(frozen=True, repr=False)
class Outcome:
    """`leads` has each rival's lead over `recommended`, best first: `mean, low, high, p_value`."""

    metric: str
    recommended: str
    leads: pd.DataFrame
    beats_nothing: bool

    @property
    def standings(self) -> pd.Series:
        """A gap whose range leaves out zero is probable, and clear if it survives Holm too."""
        leads = self.leads
        side = (leads["mean"] > 0).map({True: "ahead", False: "behind"})
        sureness = (leads["p_value"] < ALPHA).map({True: "clearly ", False: "probably "})
        return (sureness + side).where((leads["low"] > 0) | (leads["high"] < 0), "level")

    @property
    def level(self) -> list[str]:
        return list(self.leads.index[self.standings == "level"])


def score_ranges(experiment: Experiment) -> pd.DataFrame:
    """`experiment, model, metric, mean, low, high`: the corrected 95% interval over the folds.

    The other chapters take their ranges over repeats, of which a quick run has only one.
    """
    rows = []
    for (model, metric), values in experiment.scores.groupby(["model", "metric"], sort=False):
        interval = corrected_t_test(values["value"], experiment.test_to_train)
        rows.append(
            (experiment.name, model, metric, *Range(*interval[:3]).within_bounds_of(metric))
        )
    return pd.DataFrame(rows, columns=["experiment", "model", "metric", *Range._fields])


def paired_ranges(differences: pd.DataFrame, experiment: Experiment) -> pd.DataFrame:
    """The corrected t-test of each column, whose rows are the splits. The largest comes first."""
    tests = [corrected_t_test(each, experiment.test_to_train) for _, each in differences.items()]
    return pd.DataFrame(tests, differences.columns).sort_values("mean", ascending=False)


def decide(experiment: Experiment, metric: str, favourite: str) -> Outcome:
    """One of many rivals often differs by luck, so their p-values get Holm's correction."""
    merit = experiment.by_split(metric) * (-1 if METRICS[metric].lower_is_better else 1)
    nothing = merit.pop(NOTHING)
    best = _expected_best(merit, favourite, experiment.test_to_train)
    leads = paired_ranges(merit.drop(columns=best).sub(merit[best], axis="index"), experiment)
    leads["p_value"] = holm(leads["p_value"])
    over_nothing = corrected_t_test(merit[best] - nothing, experiment.test_to_train)
    return Outcome(metric, best, leads, bool(over_nothing.low > 0))


def _expected_best(merit: pd.DataFrame, favourite: str, test_to_train: float) -> str:
    """The favourite, unless a rival leads it by more than one standard error.

    To take the top score would reward luck, and to ask for significance would waste real leads.
    """
    leads = merit.sub(merit[favourite], axis="index")
    margins = leads.mean() - leads.std() * np.sqrt(1 / len(leads) + test_to_train)
    return str(margins.idxmax()) if margins.max() > 0 else favourite
