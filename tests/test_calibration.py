"""Reliability tables, against scikit-learn and against risks that are known to be off."""

import numpy as np
import pandas as pd
import pytest
from sklearn.calibration import calibration_curve
from sklearn.metrics import brier_score_loss

from edubook.display.figures.calibration import plot_calibration
from edubook.evaluation.calibration import calibration_summary, reliability

GENERATOR = np.random.default_rng(0)
RISK = GENERATOR.uniform(0, 0.8, 5000)
TRUTH = np.where(GENERATOR.random(5000) < RISK, "fail", "pass")


def predictions(**risks):
    known = {"row": np.arange(len(TRUTH)), "truth": TRUTH}
    return pd.concat(
        pd.DataFrame(known | {"model": model, "p_fail": risk, "p_pass": 1 - risk})
        for model, risk in risks.items()
    ).reset_index(drop=True)


def test_the_curve_is_scikit_learns():
    curve = reliability(predictions(honest=RISK), "fail")
    observed, predicted = calibration_curve(TRUTH == "fail", RISK, n_bins=10, strategy="quantile")
    assert curve["observed"].to_numpy() == pytest.approx(observed)
    assert curve["predicted"].to_numpy() == pytest.approx(predicted)
    assert (curve["low"] < curve["observed"]).all()
    assert (curve["observed"] < curve["high"]).all()


def test_the_summary_measures_a_planted_bias_and_skips_a_model_without_probabilities():
    table = predictions(honest=RISK, gloomy=RISK + 0.2, silent=np.nan)
    summary = calibration_summary(table, "fail")
    assert list(summary.index) == ["honest", "gloomy"]
    assert summary["calibration error"].tolist() == pytest.approx([0, 0.2], abs=0.025)
    assert summary["Brier score"]["honest"] == pytest.approx(
        brier_score_loss(TRUTH == "fail", RISK)
    )
    assert calibration_summary(table)["observed"]["honest"] == np.mean(TRUTH == "pass")


def test_testing_the_same_rows_twice_does_not_narrow_an_interval():
    once = predictions(honest=RISK)
    twice = pd.concat([once, once], ignore_index=True)
    pd.testing.assert_frame_equal(reliability(twice), reliability(once))


def test_a_row_that_changes_bin_from_seed_to_seed_still_counts_once():
    seeds = pd.concat([predictions(honest=RISK), predictions(honest=RISK[::-1])], ignore_index=True)
    assert reliability(seeds)["rows"].tolist() == [500] * 10


def test_one_answer_for_everyone_is_one_bin_and_can_be_drawn():
    curves = reliability(predictions(honest=RISK, constant=0.4))
    assert curves["model"].value_counts().to_dict() == {"honest": 10, "constant": 1}
    assert "honest, constant" in plot_calibration(curves, "Title").alt


def test_an_unknown_class_is_named():
    with pytest.raises(ValueError, match="'Fail'"):
        reliability(predictions(honest=RISK), "Fail")
