"""The rule's branches, and how often it wrongs a true claim."""

from math import nan

import numpy as np
import pytest

from edubook.claims import rule
from edubook.claims.rule import Reason, Verdict
from edubook.evaluation.statistics import Range, corrected_t_test, prediction_range

REPEATS, PAPERS = 20, 2000


@pytest.mark.parametrize(
    ("claimed", "ours", "margin", "reason"),
    [
        (0.992, (0.982, 0.981, 0.983), 0.01, Reason.NEAR),  # exactly one margin from the mean
        (0.905, (0.90, 0.855, 0.945), 0.01, Reason.NEAR),  # a wide range, but a firm mean
        (0.115, (0.11, -0.31, 0.53), 0.01, Reason.UNSTEADY),
        (0.925, (0.90, 0.87, 0.93), 0.01, Reason.INSIDE),  # a range of exactly three margins
        (0.925, (0.90, 0.869, 0.931), 0.01, Reason.WIDE),
        (0.93, (0.90, 0.88, 0.92), 0.01, Reason.JUST_OUTSIDE),  # by exactly a margin
        (0.87, (0.90, 0.88, 0.92), 0.01, Reason.JUST_OUTSIDE),
        (0.931, (0.90, 0.88, 0.92), 0.01, Reason.LOWER),
        (0.869, (0.90, 0.88, 0.92), 0.01, Reason.HIGHER),
        (0.905, (0.90, nan, nan), 0.01, Reason.FEW),
        (24153, (24153, 24153, 24153), 0, Reason.NEAR),
        (24153, (24154, 24154, 24154), 0, Reason.HIGHER),
    ],
)
def test_a_number(claimed, ours, margin, reason):
    assert rule.judge_number(claimed, Range(*ours), REPEATS, margin) == reason


@pytest.mark.parametrize(
    ("low", "high", "claimed", "reason"),
    [
        (0.001, 0.02, 0.067, Reason.AHEAD),
        (-0.02, -0.001, None, Reason.BEHIND),
        (-0.018, 0.0, 0.067, Reason.SHORT),
        (-0.018, 0.0, 0.02, Reason.OPEN),  # a single run could show the paper's lead
        (-0.018, 0.0, None, Reason.OPEN),
        (-0.004, 0.006, 0.02, Reason.LEVEL),
        (-0.004, 0.006, 0.067, Reason.SHORT),
        (nan, nan, 0.067, Reason.FEW),
    ],
)
def test_a_lead(low, high, claimed, reason):
    interval, singles = Range((low + high) / 2, low, high), Range(0, -0.03, 0.03)
    assert rule.judge_lead(interval, singles, claimed, 0.01) == reason


@pytest.mark.parametrize(
    ("agreeing", "repeats", "reason"),
    [
        (20, 20, Reason.MOSTLY),
        (16, 20, Reason.MOSTLY),
        (15, 20, Reason.SOMETIMES),
        (5, 20, Reason.SOMETIMES),
        (4, 20, Reason.RARELY),
        (0, 20, Reason.RARELY),
        (0, 1, Reason.FEW),
        (3, 3, Reason.FEW),
    ],
)
def test_an_outcome(agreeing, repeats, reason):
    assert rule.judge_agreement(agreeing, repeats) == reason


def failed(reasons):
    return np.mean([reason.verdict == Verdict.NOT_REPRODUCED for reason in reasons])


def judged_numbers(spread, bias):
    draws = np.random.default_rng(0).normal(0.8, spread, (PAPERS, 1 + REPEATS))
    return [rule.judge_number(d[0] + bias, prediction_range(d[1:]), REPEATS, 0.01) for d in draws]


@pytest.mark.parametrize("spread", [0.001, 0.01, 0.05])
def test_a_true_number_is_seldom_failed_and_a_false_one_often(spread):
    assert failed(judged_numbers(spread, bias=0)) <= 0.05
    assert failed(judged_numbers(spread, bias=0.02 + 4 * spread)) > 0.9


def judged_leads(lead, boast=0.0):
    """The paper's lead is one run's, and it claims to be ahead only if that is above zero."""
    draws = np.random.default_rng(0).normal(lead, 0.01, (2 * PAPERS, 1 + REPEATS))
    for theirs, *ours in draws[draws[:, 0] > 0]:
        interval = Range(*corrected_t_test(ours, 0.25)[:3])
        yield rule.judge_lead(interval, prediction_range(ours), theirs + boast, 0.01)


@pytest.mark.parametrize("lead", [0.001, 0.005, 0.01, 0.03])
def test_a_true_lead_is_seldom_failed(lead):
    assert failed(judged_leads(lead)) <= 0.05


def test_a_large_lead_that_is_not_there_is_failed():
    assert failed(judged_leads(0, boast=0.05)) > 0.95


@pytest.mark.parametrize("repeats", [1, 3, 5, REPEATS, 500])
@pytest.mark.parametrize("chance", [0.5, 0.7, 0.95])
def test_an_outcome_that_usually_holds_is_seldom_failed(chance, repeats):
    agreeing = np.random.default_rng(0).binomial(repeats, chance, PAPERS)
    assert failed(rule.judge_agreement(count, repeats) for count in agreeing) <= 0.05
