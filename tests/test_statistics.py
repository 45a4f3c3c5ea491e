import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from scipy import stats

from edubook.evaluation.statistics import Range, corrected_t_test, prediction_range, summarise

VALUES = np.random.default_rng(0).normal(0.02, 0.05, 12)


def test_the_range_of_a_standard_deviation_stops_at_zero():
    assert Range(1.8, -1.5, 5.1).within_bounds_of("SD over folds") == (1.8, 0, 5.1)
    assert Range(1.8, -1.5, 5.1).within_bounds_of("lead") == (1.8, -1.5, 5.1)


def test_the_prediction_range_is_that_of_a_regression_on_a_constant():
    frame = sm.OLS(VALUES, np.ones(len(VALUES))).fit().get_prediction([1]).summary_frame()
    expected = frame[["mean", "obs_ci_lower", "obs_ci_upper"]].iloc[0].tolist()
    assert list(prediction_range(VALUES)) == pytest.approx(expected)


def test_two_repeats_give_a_mean_and_no_range():
    assert list(prediction_range([0.4, 0.6])) == pytest.approx([0.5, np.nan, np.nan], nan_ok=True)


def test_the_correction_inflates_the_plain_t_tests_variance():
    plain = stats.ttest_1samp(VALUES, 0)
    assert corrected_t_test(VALUES, 0)[1:] == pytest.approx(
        (*plain.confidence_interval(), plain.pvalue)
    )
    # 1/12 + 1/4 is four times 1/12, so t halves.
    assert corrected_t_test(VALUES, 0.25).p_value == pytest.approx(
        2 * stats.t.sf(abs(plain.statistic) / 2, 11)
    )


def test_identical_models_do_not_differ():
    assert corrected_t_test([0, 0, 0], 0.25) == (0, 0, 0, 1)


def scores(values):
    rows = [("e", "m", n // 2, n % 2, "accuracy", value) for n, value in enumerate(values)]
    return pd.DataFrame(rows, columns=["experiment", "model", "repeat", "fold", "metric", "value"])


def test_a_summary_ranges_over_repeats_not_folds_and_stops_at_one():
    assert summarise(scores([0.8, 1.0] * 3)).iloc[0, 3:].tolist() == pytest.approx([0.9] * 3)
    assert summarise(scores([1, 1, 0.9, 0.9, 1, 1]))["high"].item() == 1


def test_a_fit_without_a_score_is_not_dropped_from_the_mean():
    assert summarise(scores([0.8, np.nan] * 3))["mean"].isna().all()
