from functools import partial

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics as reference

from edubook.evaluation.curves import confusion_counts, roc_curves
from edubook.evaluation.metrics import METRICS, score

AVERAGED = {
    "precision": reference.precision_score,
    "recall": reference.recall_score,
    "f1": reference.f1_score,
    "jaccard": reference.jaccard_score,
}


def answers(seed, classes):
    generator = np.random.default_rng(seed)
    truth = generator.permutation(np.r_[range(classes), generator.integers(classes, size=30)])
    votes = generator.integers(1, 4, (len(truth), classes))  # few values, so many ties
    if seed % 3 == 0:
        votes[:, -1] = 0  # a class that is never predicted
    chances = votes / votes.sum(axis=1, keepdims=True)
    return truth, chances.argmax(axis=1), chances


def tidy(truth, predicted, chances=(), **extra):
    columns = {f"p_{number}": column for number, column in enumerate(np.transpose(chances))}
    place = {"model": "m", "repeat": 0, "fold": 0}
    return pd.DataFrame(place | {"truth": truth, "predicted": predicted} | columns | extra)


def expected_scores(truth, predicted, chances):
    members = np.eye(chances.shape[1])[truth]
    expected = {
        "accuracy": reference.accuracy_score(truth, predicted),
        "balanced_accuracy": reference.balanced_accuracy_score(truth, predicted),
        "error": reference.zero_one_loss(truth, predicted),
        "hamming_loss": reference.hamming_loss(truth, predicted),
        "kappa": reference.cohen_kappa_score(truth, predicted),
        "mcc": reference.matthews_corrcoef(truth, predicted),
        "auc": reference.roc_auc_score(members, chances),
        "auc_micro": reference.roc_auc_score(members, chances, average="micro"),
        "mae": reference.mean_absolute_error(truth, predicted),
        "rmse": reference.root_mean_squared_error(truth, predicted),
        "r2": reference.r2_score(truth, predicted),
    }
    is_binary = chances.shape[1] == 2
    for name, function in AVERAGED.items():
        compute = partial(function, truth, predicted, zero_division=0)
        expected |= {f"{name}_{how}": compute(average=how) for how in ("macro", "weighted")}
        expected |= {name: compute()} if is_binary else {}
    if is_binary:
        expected |= {
            "sensitivity": expected["recall"],
            "specificity": reference.recall_score(truth, predicted, pos_label=0),
            "auc_labels": reference.roc_auc_score(truth, predicted),
            "brier": reference.brier_score_loss(truth, chances[:, 1]),
            "brier_labels": reference.brier_score_loss(truth, predicted),
        }
    return expected


@pytest.mark.parametrize("classes", [2, 4])
@pytest.mark.parametrize("seed", range(6))
def test_every_metric_is_scikit_learns(seed, classes):
    outcome = answers(seed, classes)
    expected = expected_scores(*outcome)
    ours = score(tidy(*outcome), list(expected)).set_index("metric")["value"]
    assert ours.to_dict() == pytest.approx(expected)
    assert classes > 2 or set(expected) == set(METRICS)


def test_a_model_without_probabilities_is_ranked_by_its_margins_and_has_no_brier_score():
    margins = [-900.0, -800.0, 50.0, 60.0]
    predictions = tidy([0, 1, 0, 1], [0, 0, 1, 1], decision=margins)
    auc, brier = score(predictions, ["auc", "brier"])["value"]
    assert auc == 0.75
    assert np.isnan(brier)


def test_a_diverged_fit_has_no_auc_rather_than_a_wrong_one():
    predictions = tidy([0, 1], [0, 0], np.full((2, 2), np.nan))
    assert score(predictions, ["auc"])["value"].isna().all()


@pytest.mark.parametrize(("metric", "message"), [("precision", "2 classes"), ("acc", "'acc'")])
def test_a_metric_that_does_not_apply_is_an_error(metric, message):
    with pytest.raises(ValueError, match=message):
        score(tidy(*answers(1, 3)), [metric])


def test_confusion_counts_are_means_over_folds():
    folds = pd.concat([tidy([0, 1, 1], [0, 1, 0]), tidy([0, 1, 1], [0, 1, 1], fold=1)])
    assert confusion_counts(folds).loc[("m", 0)].to_numpy().tolist() == [[1, 0], [0.5, 1.5]]


def test_the_area_under_a_pooled_curve_is_the_micro_auc():
    predictions = tidy(*answers(1, 3))
    curve = roc_curves(predictions)["m"]
    auc = score(predictions, ["auc_micro"])["value"].item()
    assert np.trapezoid(curve, curve.index) == pytest.approx(auc, abs=0.005)


@pytest.mark.parametrize("classes", [(0, 1), ("fail", "pass")])
def test_any_scorer_or_function_is_a_metric(classes):
    truth, chance = np.array([0, 1, 1, 0, 1]), np.array([0.2, 0.7, 0.4, 0.6, 0.9])
    named, said = np.array(classes), (chance > 0.5).astype(int)
    chances = {f"p_{classes[0]}": 1 - chance, f"p_{classes[1]}": chance}
    rows = pd.DataFrame({"model": "m", "truth": named[truth], "predicted": named[said]} | chances)

    def misses(truth, predicted):
        return (truth != predicted).sum()

    metrics = ["average_precision", "neg_log_loss", reference.roc_auc_score, misses]
    assert score(rows, metrics, ["model"]).set_index("metric")["value"].to_dict() == pytest.approx(
        {
            "average_precision": reference.average_precision_score(truth, chance),
            "neg_log_loss": -reference.log_loss(truth, chance),
            "roc_auc_score": 5 / 6,
            "misses": 2,
        }
    )
