"""The blend takes any table, and is the weighted mean of its members."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal
from scipy.special import expit

from edubook.evaluation.fitting import fit_splits
from edubook.evaluation.splits import Split
from edubook.models.blend import MEMBERS, BlendClassifier, BlendRegressor, members


def students(rows=4000):
    generator = np.random.default_rng(0)
    effort, course = generator.normal(size=rows), generator.choice(["art", "law"], rows)
    mark = np.where(generator.random(rows) < 0.3, np.nan, effort + generator.normal(size=rows))
    risk = expit(-2 * effort + (course == "law"))
    data = pd.DataFrame({"clicks": np.exp(3 + effort), "mark": mark, "course": course})
    return data, np.where(generator.random(rows) < risk, "at risk", "safe"), risk


def test_it_comes_near_the_true_risk_and_repeats_itself():
    data, target, risk = students()
    test = data[3000:].replace({"course": {"art": "a new course"}})
    first, second = (
        BlendClassifier(trees=100, random_state=0).fit(data[:3000], target[:3000]) for _ in "ab"
    )
    assert np.abs(first.predict_proba(test)[:, 0] - risk[3000:]).mean() < 0.1
    assert_array_equal(first.predict_proba(test), second.predict_proba(test))
    assert (first.predict(test) == target[3000:]).mean() > 0.7


def test_a_hundred_rows_are_enough_for_a_number_whatever_the_columns_are_called():
    data, _, risk = students(400)
    data = data.set_axis([2, 0, "course"], axis=1)
    model = BlendRegressor(trees=100, random_state=0).fit(
        data[:100].rename(columns=str), risk[:100]
    )
    assert model.score(data[100:].rename(columns=str), risk[100:]) > 0.9
    numbered = data.set_axis([2, 0, 1], axis=1)
    same = BlendRegressor(trees=100, random_state=0).fit(numbered[:100], risk[:100])
    assert_array_equal(same.predict(numbered), model.predict(data.rename(columns=str)))


def test_an_experiment_scores_the_members_whose_weighted_mean_the_blend_is():
    data, target, _ = students(200)
    models = {
        "Blend": BlendClassifier(weights=(1, 1, 2, 4), trees=8, score_members=True),
        "Another": BlendClassifier(trees=8),
    }
    split = Split(0, 0, np.arange(150), np.arange(150, 200), seed=0)
    predictions = fit_splits(models, data, target, [split], jobs=1).predictions
    chances = predictions.pivot(index="row", columns="model", values="p_safe")
    assert set(chances) == {*models, *MEMBERS}
    assert chances["Blend"].to_numpy() == pytest.approx(chances[[*MEMBERS]] @ [1, 1, 2, 4] / 8)


@pytest.mark.parametrize("kind", [BlendClassifier, BlendRegressor])
def test_the_weight_goes_to_the_member_that_suits_the_table(kind):
    data = np.random.default_rng(0).normal(size=(400, 6))

    def weights(signal):
        target = signal > 0.3 if kind is BlendClassifier else signal
        return members.Members(*kind(trees=60, random_state=0).fit(data, target).weights_)

    assert weights(data.sum(axis=1)).linear > 0.8
    assert weights(1.0 * (data[:, 0] > 0.3) * (data[:, 1] < 1)).sharp > 0.8


def test_a_students_other_rows_do_not_earn_memory_a_weight():
    generator, student = np.random.default_rng(0), np.repeat(np.arange(100), 4)
    data, noise = generator.normal(size=(100, 8))[student], generator.normal(size=100)[student]
    model = BlendRegressor(trees=60, random_state=0)
    assert members.Members(*model.fit(data, data[:, 0] + noise).weights_).extra > 0.8
    assert members.Members(*model.fit(data, data[:, 0] + noise, student).weights_).extra < 0.3


@pytest.mark.parametrize("groups", [np.zeros(40), np.arange(40) % 2])
def test_groups_that_allow_no_trial_leave_the_usual_weights(groups):
    model = BlendClassifier(trees=8).fit(students(40)[0], np.arange(40) % 2, groups)
    assert model.weights_ == pytest.approx([1 / 3, 1 / 6, 1 / 3, 1 / 6])


def test_a_long_table_is_sampled_for_two_members_and_loses_no_class(monkeypatch):
    monkeypatch.setattr(members, "MOST_ROWS", 100)
    data, target, _ = students(600)
    target[-1] = "rare"
    model = BlendClassifier(trees=8, random_state=0).fit(data, target)
    boosted, _, _, extra = model.members_
    assert extra.estimators_[0].tree_.n_node_samples[0] == 100
    assert boosted.booster_.trees_to_dataframe()["count"].max() == 600
    assert model.classes_.tolist() == ["at risk", "rare", "safe"]
    assert model.predict_proba(data).sum(axis=1) == pytest.approx(1)


@pytest.mark.parametrize(
    ("settings", "classes", "message"),
    [
        ({"weights": (1, -1, 1, 1)}, 2, r"\(1, -1, 1, 1\)"),
        ({"weights": (2, 2, 1)}, 2, "four numbers"),
        ({"trees": 0}, 2, "at least 1, not 0"),
        ({}, 1, "only one class"),
    ],
)
def test_it_names_what_it_cannot_take(settings, classes, message):
    with pytest.raises(ValueError, match=message):
        BlendClassifier(**settings).fit(students(60)[0], np.arange(60) % classes)
