"""Folds, the choice of a model, and what is said of its predictions."""

import numpy as np
import pandas as pd
import pytest

from edubook.compare import contest, counts, risk
from edubook.compare.folds import Folds, time_order
from edubook.errors import EdubookError
from edubook.evaluation.experiment import Experiment
from edubook.evaluation.splits import Split


@pytest.mark.parametrize("seed", range(3))
def test_folds_keep_groups_whole_and_share_out_a_rare_class(seed):
    groups = np.random.default_rng(seed).integers(0, 60, 400)
    target = np.where(groups < 5, 2, groups % 2)
    folds = Folds(classes=True, random_state=seed).split(None, target, groups)
    assert sorted(np.concatenate([test for _, test in folds])) == list(range(400))
    for train, test in folds:
        assert not set(groups[train]) & set(groups[test])
        assert len(set(groups[test][target[test] == 2])) == 1


@pytest.mark.parametrize("periods", [2, 7, 400])
@pytest.mark.parametrize("students", [20, 400])
def test_timed_folds_train_on_the_past_and_on_other_students(periods, students):
    rng = np.random.default_rng(0)
    times, groups = rng.permutation(400) % periods, rng.permutation(400) % students
    folds = Folds(classes=False, times=times).split(None, rng.random(400), groups)
    assert len(folds) == 5
    for train, test in folds:
        assert times[train].max() < times[test].min()
        assert not set(groups[train]) & set(groups[test])


def test_a_class_that_appears_only_late_cannot_be_split_by_time():
    with pytest.raises(EdubookError, match="only 0 of 5 folds"):
        Folds(classes=True, times=np.arange(100)).split(None, np.arange(100) // 90, None)


@pytest.mark.parametrize(
    "terms",
    [
        ["2013B", "2013J", "2014B"],
        ["Term 2", "Term 9", "Term 10"],
        ["T2 2023", "T1 2024", "T2 2024"],
    ],
)
def test_terms_are_put_in_order(terms):
    assert time_order(pd.Series(terms[::-1])).tolist() == [2, 1, 0]


@pytest.mark.parametrize("spread", [0.1, 1])
def test_a_student_who_is_in_several_groups_is_never_on_both_sides(spread):
    rng = np.random.default_rng(0)
    students = np.arange(600) // 6
    groups = np.where(rng.random(600) < spread, rng.integers(0, 10, 600), students % 10)
    folds = Folds(classes=False, students=students).split(None, rng.random(600), groups)
    assert len(folds) == 5
    for train, test in folds:
        assert not set(groups[train]) & set(groups[test])
        assert not set(students[train]) & set(students[test])


def decided(metric, **by_fold):
    by_fold["Do nothing"] = by_fold.pop("nothing")
    scores = pd.DataFrame(by_fold).rename_axis(index="fold", columns="model").stack()
    scores = scores.reset_index(name="value").assign(repeat=0, metric=metric)
    splits = [Split(0, 0, np.arange(80), np.arange(20), 0)]
    return contest.decide(Experiment(splits, None, None, {}, "", scores), metric, "favourite")


@pytest.mark.parametrize(("metric", "sign"), [("auc", 1), ("rmse", -1)])
def test_a_likely_lead_unseats_the_favourite_and_only_a_clear_one_is_called_ahead(metric, sign):
    usual = np.array([0.70, 0.72, 0.68, 0.71, 0.69])
    lucky = usual + sign * np.array([0.25, -0.15, 0.2, -0.1, 0.1])
    likely = usual + sign * np.array([0.05, 0, 0.03, 0.06, 0.01])
    worse = usual - sign * np.array([0.15, 0.14, 0.15, 0.16, 0.15])
    plain = {"favourite": usual, "nothing": [0.7 - 0.2 * sign] * 5, "worse": worse}
    outcome = decided(metric, lucky=lucky, **plain)
    assert (outcome.recommended, outcome.level) == ("favourite", ["lucky"])
    assert (outcome.beats_nothing, outcome.standings["worse"]) == (True, "clearly behind")
    outcome = decided(metric, lucky=lucky, likely=likely, **plain)
    assert (outcome.recommended, outcome.level) == ("likely", ["lucky", "favourite"])
    assert not decided(metric, favourite=usual, lucky=lucky, nothing=usual).beats_nothing


def test_calibration_corrects_an_overconfident_model():
    rng = np.random.default_rng(0)
    chance = rng.uniform(0.05, 0.6, 4000)
    said = 5 * chance**2 / (5 * chance**2 + (1 - chance) ** 2)
    known = {"model": "m", "repeat": 0, "fold": np.arange(4000) // 800, "p_0": 1 - said}
    predictions = pd.DataFrame(known).assign(p_1=said, truth=rng.binomial(1, chance))
    assert np.abs(said - chance).mean() > 0.1
    assert np.abs(risk.recalibrated(predictions)["p_1"] - chance).mean() < 0.02


def test_calibration_on_a_small_table_does_little_harm_to_chances_that_were_right():
    rng = np.random.default_rng(0)
    right = rng.dirichlet(np.ones(6), 2150)
    known = pd.DataFrame(right[:150]).add_prefix("p_")
    known["truth"] = rng.multinomial(1, right[:150]).argmax(axis=1)
    after = risk.calibrated(right[150:], known)
    assert (right[150:] * np.log(right[150:] / after)).sum(axis=1).mean() < 0.06


@pytest.mark.parametrize("rows", [30, 300])
def test_an_interval_holds_nine_new_values_in_ten_even_if_errors_are_skewed(rows):
    rng = np.random.default_rng(0)
    covered = []
    for old, new in 1 - rng.exponential(size=(400, 2, rows)):  # errors with a mean of zero
        low, high = risk.margins(pd.DataFrame({"truth": old, "predicted": 0}))
        covered.append(np.mean((low <= new) & (new <= high)))
    assert np.mean(covered) == pytest.approx(0.9, abs=0.012)


def risks(truth, chance):
    return pd.DataFrame({"repeat": 0, "row": range(len(truth)), "truth": truth, "p_1": chance})


def test_the_shortlist_counts_the_bad_outcomes_at_the_top_and_shares_out_ties():
    truth = np.repeat([1, 0, 1, 0], [15, 5, 15, 65])
    assert counts.shortlist(risks(truth, -np.arange(100))) == (100, 30, 20, 15, 6)
    assert counts.shortlist(risks(truth, 0.3)) == (100, 30, 20, 6, 6)


def test_error_rates_are_by_group_and_blank_where_they_would_tell_of_a_few():
    groups = pd.Series(np.repeat(["seen", "overlooked", "small"], [40, 40, 20]))
    truth = np.repeat([1, 0, 1, 0, 1, 0], [10, 30, 10, 30, 2, 18])
    chance = np.repeat([0.9, 0.1, 0.2, 0.1, 0.9, 0.8, 0.1], [10, 30, 10, 30, 2, 10, 8])
    rates = counts.misses_by(risks(truth, chance), groups).fillna(-1)
    assert rates.loc["seen"].tolist() == [40, 0, 0]
    assert rates.loc["overlooked"].tolist() == [40, 1, 0]
    assert rates.loc["small"].tolist() == pytest.approx([20, -1, 10 / 18])


def test_a_group_is_named_only_if_it_has_ten_students():
    column = pd.Series(np.repeat(["large", "one pupil", "few", "more"], [20, 30, 6, 5]))
    students = np.where(column == "one pupil", 99, np.arange(61))
    assert set(counts.broad_groups(column, students)) == {"large", counts.OTHERS}
    assert counts.broad_groups(column[:50], students[:50]).dropna().tolist() == ["large"] * 20
    marks = counts.broad_groups(pd.Series(np.arange(80.0)), np.arange(80))
    assert marks.value_counts().tolist() == [20] * 4
