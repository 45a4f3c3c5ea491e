"""Scores of a list of students by risk, their intervals, and the paired test by student."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.special import expit
from sklearn.metrics import average_precision_score, brier_score_loss, roc_auc_score

from edubook.evaluation.flagging import (
    change_in_auc,
    paired_by_student,
    resampled_calls,
    resampled_errors,
    resampled_scores,
)
from edubook.evaluation.group_tests import bootstrap_counts


def tidy(truth, repeat=0, **risks):
    known = {"repeat": repeat, "fold": 0, "row": np.arange(len(truth)), "truth": truth}
    return pd.concat(
        pd.DataFrame(known | {"model": model, "predicted": risk > 0.5, "p_True": risk})
        for model, risk in risks.items()
    ).reset_index(drop=True)


def school(rows=300, seed=0):
    """Outcomes, the true risks, and a function that gives noisy guesses at those."""
    generator = np.random.default_rng(seed)
    effort = generator.normal(size=rows)
    truth = generator.random(rows) < expit(2 * effort)
    return truth, expit(2 * effort), lambda: expit(2 * effort + 2 * generator.normal(size=rows))


@settings(max_examples=15, deadline=None, derandomize=True, database=None)
@given(seed=st.integers(0, 10**6), levels=st.sampled_from([1, 4, 1000]))
def test_each_draws_scores_are_scikit_learns_with_or_without_ties(seed, levels):
    generator = np.random.default_rng(seed)
    risk, truth = generator.integers(levels, size=80) / levels, generator.random(80) < 0.4
    scores = resampled_scores(tidy(truth, a=risk), np.arange(80), draws=2, seed=seed)["a"]
    oracles = [roc_auc_score, average_precision_score, brier_score_loss]
    for name, oracle in zip(scores, oracles, strict=True):
        expected = [oracle(truth, risk, sample_weight=w) for w in bootstrap_counts(80, 2, seed)]
        assert scores[name].tolist() == pytest.approx(expected)


def test_each_course_has_its_own_list_and_a_tie_counts_for_its_mean():
    truth = np.isin(np.arange(40), [0, 1, 3, 10, 20, 30, 31, 32])
    predictions = tidy(truth, ordered=np.linspace(1, 0, 40), flat=np.full(40, 0.3))
    one_list = resampled_calls(predictions, np.arange(40), np.zeros(40)).iloc[0]
    assert one_list["ordered"].tolist() == pytest.approx([3 / 4, 3 / 8])
    assert one_list["flat"].tolist() == pytest.approx([8 / 40, 0.1])
    four_lists = resampled_calls(predictions, np.arange(40), np.arange(40) // 10).iloc[0]
    assert four_lists["ordered"].tolist() == pytest.approx([4 / 4, 4 / 8])
    assert four_lists["flat"].tolist() == pytest.approx([8 / 40, 0.1])


def test_whole_students_are_drawn_whatever_the_order_of_the_rows():
    truth, risk, _ = school()
    once = resampled_scores(tidy(truth, a=risk), np.arange(300), draws=20)
    copies = tidy(np.tile(truth, 3), a=np.tile(risk, 3))[::-1]
    thrice = resampled_scores(copies, [*range(300)] * 3, draws=20)
    assert thrice.to_numpy() == pytest.approx(once.to_numpy())


def test_seeds_are_averaged_and_their_luck_widens_the_interval():
    truth, risk, _ = school()
    predictions = pd.concat([tidy(truth, 0, a=risk), tidy(truth, 1, a=1 - risk)])
    aucs = resampled_scores(predictions, np.arange(300), draws=50)["a", "auc"]
    assert aucs[0] == pytest.approx(0.5)
    assert aucs.min() < 0.3 < 0.7 < aucs.max()


def test_a_model_ties_with_itself_and_leads_a_worse_one_on_every_metric():
    truth, risk, guess = school(1000)
    predictions = pd.concat(tidy(truth, seed, a=risk, twin=risk, worse=guess()) for seed in (0, 1))
    table = paired_by_student(predictions, np.arange(1000), "a")
    assert list(table) == ["model", "rival", "metric", "lead", "low", "high", "p"]
    assert table.query("rival == 'twin'").iloc[:, 3:].to_numpy().tolist() == [[0, 0, 0, 1]] * 3
    worse = table.query("rival == 'worse'")
    assert worse.eval("0 < low < lead < high and p < 0.001").tolist() == [True] * 3


def test_two_equally_good_models_are_seldom_told_apart():
    def p_value(seed):
        truth, _, guess = school(150, seed)
        return paired_by_student(tidy(truth, a=guess(), b=guess()), np.arange(150), "a")["p"][0]

    p_values = np.array([p_value(seed) for seed in range(40)])
    assert (p_values < 0.05).sum() <= 5
    assert 0.35 < p_values.mean() < 0.65


def test_a_model_is_ranked_by_its_margins_or_else_has_no_score():
    truth, risk, _ = school()
    margins = tidy(truth, margins=risk).assign(decision=risk - 5, p_True=np.nan)
    labels = tidy(truth, labels=risk).assign(p_True=np.nan)
    predictions = pd.concat([tidy(truth, a=risk), margins, labels])
    scores = resampled_scores(predictions, np.arange(300), draws=2)
    assert scores["margins", "auc"].equals(scores["a", "auc"])
    assert scores[["labels"]].join(scores[[("margins", "brier")]]).isna().all(axis=None)


def test_models_tested_on_different_rows_are_refused():
    truth, risk, _ = school()
    predictions = pd.concat([tidy(truth, a=risk), tidy(truth, b=risk)[1:]])
    with pytest.raises(ValueError, match="same test rows and seeds"):
        resampled_scores(predictions, np.arange(300))


def test_error_rates_follow_each_row_to_its_group():
    truth = np.array([True, True, False, False, True, False, True])
    risk = np.array([0.9, 0.1, 0.1, 0.1, 0.9, 0.9, 0.1])
    ages = pd.Series([*["young"] * 4, "old", "old", None], index=range(10, 17))
    rates = resampled_errors(tidy(truth, a=risk)[::-1], np.arange(7), pd.get_dummies(ages))["a"]
    assert rates["Missed"].iloc[0].to_dict() == {"old": 0, "young": 0.5}
    assert rates["False alarms"].iloc[0].to_dict() == {"old": 1, "young": 0}


def test_a_change_is_measured_against_the_same_model_under_the_same_seed():
    truth, risk, guess = school()
    first = guess()
    before = pd.concat([tidy(truth, 0, a=first, b=guess()), tidy(truth, 1, a=guess(), b=guess())])
    mean, low, high = change_in_auc(tidy(truth, 0, a=risk), before, np.arange(300))
    assert mean == pytest.approx(roc_auc_score(truth, risk) - roc_auc_score(truth, first))
    assert 0 < low < mean < high
