from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from scipy.stats import norm
from statsmodels.tsa.stattools import acovf, diebold_mariano_test

from edubook.chapters import Chapter
from edubook.claims.derived import rbe_ensemble as derived
from edubook.claims.ledger import load_ledger
from edubook.evaluation import diebold_mariano as dm
from edubook.results import Results


def test_p_values_match_statsmodels():
    truth, one, other = np.random.default_rng(0).random((3, 5, 60))
    expected = [
        diebold_mariano_test(*run, lags=0).pvalue for run in zip(truth, one, other, strict=True)
    ]
    ours = dm.diebold_mariano((truth - one) ** 2 - (truth - other) ** 2)
    np.testing.assert_allclose(ours, expected)


def test_a_longer_horizon_adds_the_autocovariances():
    differences = np.convolve(np.random.default_rng(1).normal(0.1, 1, 80), [1, 1, 1], "valid")
    variance = acovf(differences, nlag=2) @ [1, 2, 2] / len(differences)
    expected = 2 * norm.sf(abs(differences.mean()) / np.sqrt(variance))
    assert dm.diebold_mariano(differences, horizon=3) == pytest.approx(expected)
    with pytest.raises(ValueError, match="not 0"):
        dm.diebold_mariano(differences, horizon=0)


def test_losses_that_never_vary():
    assert dm.diebold_mariano([[0, 0, 0], [1, 1, 1]]).tolist() == [1, 0]


def test_errors_are_paired_by_run_and_row_whatever_the_order():
    predictions = pd.DataFrame(
        [
            (model, repeat, 0, row, 1, 1 - 0.1 * (3 * repeat + row + shift))
            for model, shift in [("a", 0), ("b", 1)]
            for repeat in range(3)
            for row in range(3)
        ],
        columns=["model", "repeat", "fold", "row", "truth", "p_1"],
    )
    errors = dm.squared_errors(predictions.sample(frac=1, random_state=0))
    np.testing.assert_allclose(np.sqrt(errors["a"]), np.arange(9).reshape(3, 3) / 10)
    np.testing.assert_allclose(np.sqrt(errors["b"]), np.arange(1, 10).reshape(3, 3) / 10)
    experiment = SimpleNamespace(predictions=predictions, test_to_train=1 / 3)
    pairs = dm.pairwise_p_values(experiment, ["a", "b"])
    assert list(pairs.index) == [("a", "b")]
    assert pairs.loc[("a", "b"), dm.POOLED] == dm.diebold_mariano(
        (errors["a"] - errors["b"]).ravel()
    )


def test_beating_all_needs_a_significant_lead_over_each_rival():
    noise = np.random.default_rng(0).normal(size=(2, 50))
    level = noise - noise.mean(axis=1, keepdims=True)
    assert dm.beats_all(level - 1)
    assert not dm.beats_all(level + 1)
    assert not dm.beats_all(level - [[1], [0.01]])


def test_the_outcomes_on_the_stand_in_add_up_to_every_claim():
    ledger = load_ledger("rbe_ensemble")
    verdicts = Results.read(Chapter("rbe_ensemble").results).verdicts
    counts = derived.outcomes(verdicts, ledger)
    assert counts.loc["All", "All"] == counts["All"].drop("All").sum() == len(ledger.claims)
    assert counts.loc["No stand-in can test it", "All"] == 2


def test_only_the_tests_that_count_runs_as_evidence_cry_wolf():
    alarms = dm.false_alarms(schools=400, pupils=200, runs=60).mean()
    assert alarms[[dm.ONE_RUN, dm.CORRECTED]].between(0.02, 0.09).all()
    assert (alarms[[dm.OVER_RUNS, dm.POOLED]] > 0.5).all()
