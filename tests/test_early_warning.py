"""Our blend, the scores of a list of flagged students, and the splits that guard the contest."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_array_equal
from scipy.special import expit
from sklearn.metrics import average_precision_score, roc_auc_score

from edubook.evaluation.flagging import (
    error_rates,
    intervals,
    ranking_scores,
    resampled_scores,
    scores_by_split,
)
from edubook.evaluation.splits import Split
from edubook.evaluation.untested import never_testing
from edubook.models.early_warning import RiskBlend


def students(rows=4000):
    generator = np.random.default_rng(0)
    effort, course = generator.normal(size=rows), generator.choice(["art", "law"], rows)
    mark = np.where(generator.random(rows) < 0.3, np.nan, effort + generator.normal(size=rows))
    risk = expit(-2 * effort + (course == "law"))
    data = pd.DataFrame({"clicks": np.exp(3 + effort), "mark": mark, "course": course})
    return data, np.where(generator.random(rows) < risk, "at risk", "safe"), risk


def test_the_blend_comes_near_the_true_risk_and_repeats_itself():
    data, target, risk = students()
    test = data[3000:].replace({"course": {"art": "a new course"}})
    first, second = (
        RiskBlend(trees=150, random_state=0).fit(data[:3000], target[:3000]) for _ in "ab"
    )
    assert np.abs(first.predict_proba(test)[:, 0] - risk[3000:]).mean() < 0.1
    assert_array_equal(first.predict_proba(test), second.predict_proba(test))
    assert (first.predict(test) == target[3000:]).mean() > 0.7


def test_the_weights_are_those_of_the_trees_the_network_and_the_line():
    data, target, _ = students(200)
    for weights, kind in zip(np.eye(3), ["LGBM", "SmallNetwork", "Logistic"], strict=True):
        model = RiskBlend(weights=2 * weights, trees=5, epochs=1).fit(data, target)
        member, view = model.members_[weights.argmax()], model._views(data)[weights.argmax()]
        assert kind in type(member).__name__
        assert model.predict_proba(data) == pytest.approx(member.predict_proba(view))


def test_the_blend_names_what_it_cannot_take():
    data, target, _ = students(60)
    with pytest.raises(ValueError, match="two classes, not 3"):
        RiskBlend().fit(data, np.arange(60) % 3)
    with pytest.raises(ValueError, match=r"\(1, -1, 1\)"):
        RiskBlend(weights=(1, -1, 1)).fit(data, target)


@settings(max_examples=30, deadline=None, derandomize=True, database=None)
@given(seed=st.integers(0, 10**6), levels=st.sampled_from([1, 4, 1000]))
def test_weighted_ranking_scores_are_scikit_learns_with_or_without_ties(seed, levels):
    generator = np.random.default_rng(seed)
    chance, happened = generator.integers(levels, size=80) / levels, generator.random(80) < 0.4
    weights = generator.poisson(1, size=(2, 80))
    scores = ranking_scores(chance, happened, weights)
    for name, oracle in {
        "auc": roc_auc_score,
        "average precision": average_precision_score,
    }.items():
        expected = [oracle(happened, chance, sample_weight=each) for each in weights]
        assert scores[name].tolist() == pytest.approx(expected)


def tidy(truth, **risks):
    known = {"repeat": 0, "fold": 0, "row": np.arange(len(truth)), "truth": truth}
    return pd.concat(
        pd.DataFrame(known | {"model": model, "predicted": risk > 0.5, "p_True": risk})
        for model, risk in risks.items()
    ).reset_index(drop=True)


def test_the_flagged_are_the_top_tenth_and_a_tie_counts_for_its_mean():
    truth = np.isin(np.arange(40), [0, 1, 3, 10, 20, 30, 31, 32])
    scores = scores_by_split(tidy(truth, ordered=np.linspace(1, 0, 40), flat=np.full(40, 0.3)))
    assert scores["flagged who are at risk"].tolist() == pytest.approx([3 / 4, 8 / 40])
    assert scores["at risk who are flagged"].tolist() == pytest.approx([3 / 8, 0.1])


def test_resampling_draws_whole_students_and_the_same_ones_for_every_model():
    _, target, risk = students(300)
    truth, groups = target == "at risk", np.arange(300)
    once = resampled_scores(tidy(truth, a=risk, b=risk / 2), groups, draws=50)
    copies = resampled_scores(tidy(np.tile(truth, 3), a=np.tile(risk, 3)), [*groups] * 3, draws=50)
    assert once["a"].equals(once["b"])
    assert copies["a"].to_numpy() == pytest.approx(once["a"].to_numpy())
    mean, low, high = intervals(once).loc["a", "auc"]
    assert low < mean < high
    assert mean == pytest.approx(roc_auc_score(truth, risk))
    with pytest.raises(ValueError, match="one split"):
        resampled_scores(pd.concat([tidy(truth, a=risk)] * 2), groups)


def test_error_rates_follow_each_row_to_its_group():
    truth = np.array([True, True, False, False, True, False, True])
    risk = np.array([0.9, 0.1, 0.1, 0.1, 0.9, 0.9, 0.1])
    traits = pd.DataFrame({"age": [*["young"] * 4, "old", "old", None]}, index=range(10, 17))
    rates = error_rates(tidy(truth, a=risk)[::-1], traits).iloc[0]
    assert rates["Missed"].to_dict() == {"old": 0, "young": 0.5}
    assert rates["False alarms"].to_dict() == {"old": 1, "young": 0}


@pytest.mark.parametrize(("train_on", "train"), [(True, [0, 1, 3]), (False, [0, 1])])
def test_barred_rows_are_never_tested(train_on, train):
    split = Split(0, 0, np.array([0, 1]), np.array([2, 3, 4]), seed=5)
    (kept,) = never_testing([split], [True, False, False, True, False], train_on=train_on)
    assert (kept.train.tolist(), kept.test.tolist(), kept.seed) == (train, [2, 4], 5)
