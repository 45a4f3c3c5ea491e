"""One model's lead over each other one, by the test that the task's chapter uses.

A test gives `rival, metric, lead, low, high, p`, and a positive lead favours the model.
"""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from edubook.evaluation.flagging import leads, resampled_scores
from edubook.evaluation.group_tests import group_bootstrap, holm, wilcoxon_holm
from edubook.evaluation.metrics import MetricLike, better_sign, score
from edubook.evaluation.statistics import corrected_t_test
from edubook.tasks import Task

COLUMNS = ["model", "rival", "metric", "lead", "low", "high", "p"]
METHODS = {
    "split": "corrected resampled t-test over the splits",
    "presentation": "signed-rank test and bootstrap over the presentations, in the first 5 repeats",
    "student": "bootstrap of the students and the seeds",
}


def by_split(scores: pd.DataFrame, model: str, test_to_train: float) -> pd.DataFrame:
    # Rounded as `scores.csv` is, so that a model ties exactly with its published self.
    stored = scores.assign(value=scores["value"].map("{:.7g}".format).astype(float))
    gaps = _gaps(stored, model, ["repeat", "fold"])
    tests = [corrected_t_test(column, test_to_train) for _, column in gaps.items()]
    return pd.DataFrame(tests, gaps.columns, ["lead", "low", "high", "p"]).reset_index()


def by_group(
    predictions: pd.DataFrame, model: str, task: Task, metrics: Sequence[MetricLike]
) -> pd.DataFrame:
    groups = np.asarray(task.groups)
    if task.unit == "student":
        return leads(resampled_scores(predictions, groups), model)
    grouped = predictions.assign(group=groups[predictions["row"]])
    gaps = _gaps(score(grouped, metrics, ["model", "repeat", "group"]), model, ["group"])
    tests = group_bootstrap(gaps).assign(p=wilcoxon_holm(gaps)["p"])
    return tests.rename(columns={"mean": "lead"}).reset_index()


def gathered(tests: Mapping[str, pd.DataFrame], standings: pd.DataFrame) -> pd.DataFrame:
    """The rows of `comparison.csv`, in order of place, with p corrected for the rivals' number."""
    table = pd.concat([own.assign(model=model) for model, own in tests.items()])
    places = standings[["model", "metric"]].rename(columns={"model": "rival"})
    table = places.merge(table).dropna(subset="lead").sort_values("model", kind="stable")
    adjusted = table.groupby(["model", "metric"])["p"].transform(holm)
    return table.assign(p=adjusted.where(table["p"].notna()))[COLUMNS].reset_index(drop=True)


def _gaps(scores: pd.DataFrame, model: str, unit: list[str]) -> pd.DataFrame:
    """A row a unit, and a column for each (rival, metric) that the model was scored on too."""
    wide = scores.groupby([*unit, "model", "metric"])["value"].mean(skipna=False)
    wide = wide.unstack(["model", "metric"])
    gaps = {
        (rival, metric): better_sign(metric) * (wide[model, metric] - wide[rival, metric]) + 0.0
        for rival, metric in wide
        if rival != model and (model, metric) in wide
    }
    return pd.DataFrame(gaps).rename_axis(columns=["rival", "metric"])
