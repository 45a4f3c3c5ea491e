"""Splits, tests and importances whose unit is a group of rows."""

import numpy as np
import pandas as pd
import pytest
from scipy.stats import bootstrap
from sklearn.linear_model import LinearRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from edubook.evaluation.block import HeldOut
from edubook.evaluation.extrapolation import clipping_gains
from edubook.evaluation.group_splits import LastPeriod, without_shared
from edubook.evaluation.group_tests import (
    errors_by_group,
    group_bootstrap,
    levelled,
    pooled_by_repeat,
    wilcoxon_holm,
)
from edubook.evaluation.permutation import donor_rows, group_importance, permutation_importance
from edubook.evaluation.splits import Split
from edubook.models.tuned_boosting import TunedBoosting

GROUPS = np.array(list("cabd") * 50)


def test_errors_are_averaged_within_each_group():
    predictions = pd.DataFrame(
        {"model": "M", "repeat": 0, "row": [2, 0, 1], "truth": 10, "predicted": [4, 11, 7]}
    )
    assert errors_by_group(predictions, ["a", "a", "b"])["M"].to_dict() == {
        (0, "a"): 2,
        (0, "b"): 6,
    }


def test_pooling_weighs_each_group_of_a_repeat_by_its_rows():
    index = pd.MultiIndex.from_tuples([(0, "a"), (0, "b"), (1, "b")], names=["repeat", "group"])
    values, sizes = pd.DataFrame({"M": [2.0, 6.0, 5.0]}, index), pd.Series({"b": 1, "a": 3})
    assert pooled_by_repeat(values, sizes)["M"].tolist() == [3, 5]


def test_levelling_removes_each_groups_offset_and_nothing_else():
    truth, noise = np.arange(6.0), np.array([-1, 0, 4] * 2)
    first = pd.DataFrame({"model": "M", "repeat": 0, "row": range(6), "truth": truth})
    second = first.assign(repeat=1, predicted=truth + noise - 7)
    both = pd.concat([first.assign(predicted=truth + noise + np.repeat([20, -3], 3)), second])
    moved = levelled(both.reset_index(drop=True), pd.Series(list("aaabbb"), range(10, 16)))
    assert moved["predicted"].tolist() == [*(truth + noise)] * 2


def test_the_group_bootstrap_agrees_with_scipy():
    generator = np.random.default_rng(0)
    values, sizes = generator.normal(size=22), generator.integers(1, 100, 22)
    ours = group_bootstrap(pd.DataFrame({"M": values}), pd.Series(sizes)[::-1]).loc["M"]

    def pooled(values, sizes, axis):
        return np.average(values, axis, sizes)

    theirs = bootstrap((values, sizes), pooled, paired=True, method="percentile", rng=generator)
    assert ours["mean"] == pytest.approx(pooled(values, sizes, 0))
    assert tuple(ours[["low", "high"]]) == pytest.approx(theirs.confidence_interval, abs=0.03)


def test_wilcoxon_is_exact_and_holm_steps_down():
    ranks = np.arange(1.0, 9)
    one_loss = ranks * np.where(ranks == 1, -1, 1)
    tests = wilcoxon_holm(pd.DataFrame({"none": ranks * 0, "all": ranks, "most": one_loss}))
    assert tests["p"].tolist() == pytest.approx([1, 2 / 256, 4 / 256])
    assert tests["adjusted"].tolist() == pytest.approx([1, 3 * 2 / 256, 2 * 4 / 256])


def test_a_learners_column_is_shuffled_within_groups():
    donors = donor_rows(pd.Series(range(200)), GROUPS, np.random.default_rng(0))
    assert sorted(donors) == list(range(200)) and (GROUPS[donors] == GROUPS).all()
    assert (donors != np.arange(200)).mean() > 0.9


@pytest.mark.parametrize("seed", range(5))
def test_a_groups_column_is_swapped_between_groups(seed):
    donors = donor_rows(pd.Series(GROUPS), GROUPS, np.random.default_rng(seed))
    swaps = set(zip(GROUPS, GROUPS[donors], strict=True))
    assert len(swaps) == len(set(GROUPS[donors])) == 4 and all(own != new for own, new in swaps)


def test_importance_finds_what_the_model_uses():
    generator = np.random.default_rng(0)
    data = pd.DataFrame(generator.integers(0, 2, (200, 2)), columns=["used", "idle"])
    data["design"] = (GROUPS == "a") * 1.0
    target = (4 * data["used"] + 3 * data["design"]).to_numpy()
    test = HeldOut(data.copy(), target, GROUPS, Split(0, 0, np.arange(0), np.arange(200), 0))
    rises = group_importance(LinearRegression().fit(data, target), test)
    assert rises["used"].mean() == pytest.approx(2, abs=0.4)  # half the rows change, by 4 each
    assert rises["idle"].abs().max() < 1e-9
    assert sorted(rises["design"]) == pytest.approx([0, 0, 3, 3])
    assert test.data.equals(data)


def test_importance_without_groups_takes_any_loss_and_only_the_named_columns():
    data = pd.DataFrame({"used": np.arange(200) % 2, "idle": np.arange(200), "unasked": 1})

    def probabilities(rows):
        return np.eye(2)[rows["used"]]

    def wrong_share(chances):
        return (chances.argmax(axis=1) != data["used"]).mean()

    rises = permutation_importance(
        probabilities, data, wrong_share, seed=0, columns=["used", "idle"]
    )
    assert rises == {"used": pytest.approx(0.5, abs=0.1), "idle": 0}


def test_clipping_finds_the_column_and_the_group_that_lead_a_model_astray():
    seen = pd.DataFrame({"design": [-1.0, 1.0] * 2, "idle": [-1.0, -1.0, 1.0, 1.0]})
    fitted = make_pipeline(StandardScaler(), LinearRegression()).fit(seen, 2 * seen["design"])
    unseen = pd.DataFrame({"design": np.where(GROUPS == "a", 19.0, 1.0), "idle": 50.0})
    test = HeldOut(unseen, np.full(200, 2.0), GROUPS, None)
    gains = clipping_gains(fitted, test)
    assert gains["design"].tolist() == pytest.approx([2 * (19 - 3), 0, 0, 0])
    assert gains["idle"].abs().max() < 1e-9


def test_tested_people_leave_the_training_rows():
    split = Split(1, 2, np.array([0, 1, 2]), np.array([3, 4]), 7)
    (apart,) = without_shared([split], ["Ann", "Bo", "Cy", "Bo", "Di"])
    assert (apart.train.tolist(), apart.test.tolist(), apart.seed) == ([0, 2], [3, 4], 7)


def test_the_last_period_is_tested():
    ((train, test),) = LastPeriod(["2014J", "2013J", "2014B", "2014J"]).split()
    assert (train.tolist(), test.tolist()) == ([1, 2], [0, 3])


def test_tuned_boosting_picks_the_better_candidate():
    data = np.random.default_rng(0).normal(size=(200, 2))
    slow, quick = {"learning_rate": 1e-4}, {"learning_rate": 0.3}
    model = TunedBoosting([slow, quick, slow], 30, random_state=0).fit(data, data[:, 0], GROUPS)
    assert model.settings_ == quick and model.score(data, data[:, 0]) > 0.8


def test_tuned_boosting_is_not_rewarded_for_memorising_groups():
    groups = np.repeat(np.arange(6), 50)
    data, target = groups[:, None], groups % 2 * 10.0  # a group's neighbours all mislead
    model = TunedBoosting([{}], 30, random_state=0)
    assert model.fit(data, target, groups).trees_ < 5 < model.fit(data, target).trees_
