"""Scores from real predictions, however they are printed, are never called impossible."""

import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn import metrics
from statsmodels.stats.proportion import proportion_confint

from edubook.claims import arithmetic as ar

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")  # classes missing from tiny tests
quick = settings(max_examples=40, derandomize=True, deadline=None, database=None)
generators = st.integers(0, 2**32 - 1).map(np.random.default_rng)
skills = st.sampled_from([-1, 0, 1, 2, 4, 20])


@st.composite
def printers(draw):
    decimals = draw(st.sampled_from([1, 2, 3, 4, 5, 9]))
    cut = draw(st.sampled_from([round, math.trunc]))
    percent = decimals >= 2 and draw(st.booleans())

    def show(value):
        kept = cut(float(np.float32(value)) * 10**decimals) / 10**decimals
        return f"{kept:.{decimals - 2}%}" if percent else f"{kept:.{decimals}f}"

    return show


def predict(rng, rows, classes, skill):
    shares = rng.dirichlet(np.ones(classes))
    truth = rng.choice(classes, rows, p=shares)
    evidence = skill * np.eye(classes)[truth] + rng.normal(size=(rows, classes)) + np.log(shares)
    return truth, evidence


def score(truth, labels, average, undefined=0):
    p, r, f1, _ = metrics.precision_recall_fscore_support(
        truth, labels, average=average, zero_division=undefined
    )
    return {"accuracy": np.mean(truth == labels), "precision": p, "recall": r, "f1": f1}


def assert_none_impossible(*checks):
    assert [check for check in checks if check.answer == ar.IMPOSSIBLE] == []


@pytest.mark.parametrize("average", ar.AVERAGES)
@quick
@given(generators, st.integers(2, 60) | st.integers(61, 20_000), skills, printers(), st.booleans())
def test_two_classes(average, rng, rows, skill, show, coin):
    truth, evidence = predict(rng, rows, 2, skill)
    scores = score(truth, evidence.argmax(axis=1), average, undefined=int(coin))
    if 0 < truth.sum() < rows:
        scores["auc"] = metrics.roc_auc_score(truth, evidence[:, 1] - evidence[:, 0])
    texts = {name: show(value) for name, value in scores.items()}
    positives = int(truth.sum()) if rng.random() < 0.5 else None
    assert_none_impossible(
        *ar.check_scores(rows, average=average, positives=positives, **texts),
        ar.confusion_matrix(None, average=average, **texts),
    )


@pytest.mark.parametrize("average", ["macro", "weighted"])
@quick
@given(generators, st.integers(20, 500), skills, printers())
def test_f1_of_the_averages(average, rng, rows, skill, show):
    truth, evidence = predict(rng, rows, 2, skill)
    scores = score(truth, evidence.argmax(axis=1), average)
    p, r = scores["precision"], scores["recall"]
    texts = {name: show(v) for name, v in (scores | {"f1": 2 * p * r / (p + r or 1)}).items()}
    assert_none_impossible(*ar.check_scores(rows, average=average, **texts))


@settings(quick, max_examples=300)
@given(st.tuples(*[st.integers(0, 5) | st.integers(0, 3000)] * 4), printers())
def test_implied_share_and_balanced_accuracy_hold_the_truth(cells, show):
    tp, fn, fp, tn = cells[0] + 1, cells[1], cells[2], cells[3] + 1
    rows, balanced = tp + fn + fp + tn, (tp / (tp + fn) + tn / (tn + fp)) / 2
    trio = show((tp + tn) / rows), show(tp / (tp + fp)), show(tp / (tp + fn))
    share, auc = ar.class_share(*trio, show((tp + fn) / rows)), ar.auc_agrees(show(balanced), *trio)
    assert_none_impossible(share, auc)
    for check, truth in ((share, (tp + fn) / rows), (auc, balanced)):
        assert check.implied is None or check.implied.low <= truth <= check.implied.high


@quick
@given(generators, st.integers(3, 5), st.integers(2, 5), skills, printers())
def test_means_over_stratified_folds(rng, classes, folds, skill, show):
    sizes = rng.integers(folds, 60, classes).tolist()
    truth = np.repeat(range(classes), sizes)
    labels = (skill * np.eye(classes)[truth] + rng.normal(size=(len(truth), classes))).argmax(1)
    parts = [(truth[i::folds], labels[i::folds]) for i in range(folds)]
    texts = {}
    for average in ("macro", "weighted"):
        each = [score(*part, average) for part in parts]
        texts[average] = {name: show(np.mean([s[name] for s in each])) for name in each[0]}
        setting = {"average": average, "classes": classes, "folds": folds}
        assert_none_impossible(*ar.check_scores(len(truth), **setting, **texts[average]))
    matrix = [[f"{n / folds:.1f}" for n in row] for row in metrics.confusion_matrix(truth, labels)]
    accuracy, diagonal = texts["macro"]["accuracy"], np.diag(matrix).tolist()
    assert_none_impossible(
        ar.matrix_agrees(matrix, sizes, accuracy, folds),
        ar.macro_recall_agrees(texts["macro"]["recall"], diagonal, sizes, folds),
        ar.hamming_agrees(accuracy, show(np.mean([np.mean(t != p) for t, p in parts]))),
    )


@settings(quick, max_examples=200)
@given(generators, st.integers(10, 300), st.integers(1, 10), st.integers(1, 3), printers())
def test_accuracy_over_uneven_folds_and_repeats(rng, rows, folds, repeats, show):
    right = rng.random((repeats, rows)) < rng.random()
    mean = np.mean([fold.mean() for run in right for fold in np.array_split(run, folds)])
    assert ar.whole_rows(show(mean), rows, folds, repeats).answer == ar.POSSIBLE


@pytest.mark.parametrize("method", ["normal", "wilson", "beta", "agresti_coull", "jeffreys"])
@quick
@given(st.integers(5, 200) | st.integers(5, 50_000), st.floats(0, 1), printers())
def test_binomial_intervals(method, rows, share, show):
    right = round(rows * share)
    low, high = proportion_confint(right, rows, method=method)
    assert_none_impossible(ar.rows_from_interval(show(right / rows), show(low), show(high), rows))


@quick
@given(generators, st.integers(2, 300), st.floats(-3, 3), st.sampled_from([0, 1]), printers())
def test_regression_scores_and_weights(rng, rows, bias, ddof, show):
    target, residuals = rng.normal(50, 15, rows), rng.normal(bias, rng.uniform(0.1, 20), rows)
    rmse = show(np.sqrt(np.mean(residuals**2)))
    r2 = show(metrics.r2_score(target, target - residuals))
    assert_none_impossible(
        ar.mae_agrees(show(np.abs(residuals).mean()), rmse),
        ar.residuals_agree(rmse, show(residuals.mean()), show(residuals.std(ddof=ddof)), rows),
        ar.r2_agrees(rmse, r2, show(target.std(ddof=ddof)), rows),
        ar.weights_sum_to_one([show(weight) for weight in rng.dirichlet(np.ones(6))]),
    )
