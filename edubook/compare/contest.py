"""Which model to use: the simple one, unless another is ahead of it by more than chance."""

from dataclasses import dataclass

import pandas as pd
from statsmodels.stats.multitest import multipletests

from edubook.evaluation.experiment import Experiment
from edubook.evaluation.metrics import METRICS
from edubook.evaluation.statistics import PairedTest, Range, corrected_t_test

NOTHING = "Do nothing"
LEVEL = 0.05


@dataclass(frozen=True, repr=False)
class Outcome:
    """`leads` has each rival's lead over `simple`, best first: `mean, low, high, p_value`."""

    metric: str
    simple: str
    winner: str
    recommended: str
    leads: pd.DataFrame
    over_nothing: PairedTest  # the recommended model's lead


def score_ranges(experiment: Experiment) -> pd.DataFrame:
    """`model, metric, mean, low, high`: the corrected 95% interval over the folds.

    The other chapters take their ranges over repeats, of which a quick run has only one.
    """
    rows = []
    for (model, metric), values in experiment.scores.groupby(["model", "metric"], sort=False):
        interval = corrected_t_test(values["value"], experiment.test_to_train)
        rows.append((model, metric, *Range(*interval[:3]).within_bounds_of(metric)))
    return pd.DataFrame(rows, columns=["model", "metric", *Range._fields])


def paired_ranges(differences: pd.DataFrame, experiment: Experiment) -> pd.DataFrame:
    """The corrected t-test of each column, whose rows are the splits. The largest comes first."""
    tests = [corrected_t_test(each, experiment.test_to_train) for _, each in differences.items()]
    return pd.DataFrame(tests, differences.columns).sort_values("mean", ascending=False)


def decide(experiment: Experiment, metric: str, simple: str) -> Outcome:
    """One of many rivals is often ahead by luck, so their p-values get Holm's correction."""
    merit = experiment.by_split(metric) * (-1 if METRICS[metric].lower_is_better else 1)
    rivals = merit.drop(columns=[simple, NOTHING])
    leads = paired_ranges(rivals.sub(merit[simple], axis="index"), experiment)
    leads["p_value"] = multipletests(leads["p_value"].fillna(1), method="holm")[1]
    ahead = leads[leads["mean"] > 0]
    winner = next(iter(ahead.index), simple)
    recommended = next(iter(ahead.index[ahead["p_value"] < LEVEL]), simple)
    over_nothing = corrected_t_test(merit[recommended] - merit[NOTHING], experiment.test_to_train)
    return Outcome(metric, simple, winner, recommended, leads, over_nothing)
