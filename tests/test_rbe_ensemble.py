from functools import partial

import numpy as np
import pandas as pd
import pytest
import torch
from kernel_checks import check_kernel
from scipy.optimize import minimize
from sklearn.base import clone
from sklearn.datasets import make_classification
from sklearn.feature_selection import RFECV
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold
from torch import nn

from edubook.datasets import uci_student
from edubook.models.kernels.row_gru import FastRowGRU
from edubook.models.kernels.short_convolutions import FastConvolutions
from edubook.models.rbe_ensemble import (
    CLASSICAL,
    MEMBERS,
    NETWORKS,
    PAPER_WEIGHTS,
    GRUClassifier,
    RBEEnsemble,
    choices,
    rbe_pipeline,
)
from edubook.models.rbe_ensemble.network import AlexNet, RowGRU
from edubook.models.rbe_ensemble.preparation import Preparation
from edubook.models.rbe_ensemble.selection import CorrelationFilter, RecursiveElimination
from edubook.models.rbe_ensemble.weighting import least_squares_weights

SMALL = {"trees": 5, "epochs": 3}


def table(columns, seed, rows=100):
    data = np.random.default_rng(seed).normal(size=(rows, columns))
    return data, (data[:, -1] > 0).astype(int)


@pytest.mark.parametrize("bidirectional", [False, True])
@pytest.mark.parametrize("columns", [1, 7])
def test_the_gru_kernel_matches_pytorch(columns, bidirectional):
    check_kernel(partial(RowGRU, 5, bidirectional), FastRowGRU, partial(torch.randn, 6, columns))


def convolutions(change=None):
    layers = AlexNet(8, 2, width=5).convolutions
    if change:
        position, make = change
        layers[position] = make()
    return layers


@pytest.mark.parametrize(
    ("steps", "change"),
    [
        (8, None),
        (24, None),
        (8, (2, nn.Identity)),
        (11, None),  # pooling leaves a step over
        (8, (1, nn.Tanh)),
        (8, (2, partial(nn.AvgPool1d, 2))),
        (8, (2, partial(nn.MaxPool1d, 2, stride=1))),
        (8, (6, partial(nn.Conv1d, 5, 5, 5, padding=2))),
        (8, (6, partial(nn.Conv1d, 5, 5, 3, padding=1, padding_mode="circular"))),
    ],
)
def test_the_convolution_kernel_matches_pytorch_even_if_a_layer_was_changed(steps, change):
    rows = partial(torch.randn, 6, 1, steps, requires_grad=True)
    check_kernel(partial(convolutions, change), FastConvolutions, rows)


def fit_together(tables):
    models = [RBEEnsemble(random_state=seed, **SMALL) for seed in range(len(tables))]
    RBEEnsemble.fit_stack(models, *zip(*tables, strict=True), [None] * len(tables))
    return models


def test_a_stacked_run_matches_the_same_run_alone_whatever_its_width():
    tables = [table(columns, seed) for seed, columns in enumerate([2, 11, 1, 5])]
    together = fit_together(tables)
    assert [together[0].members_[name].stack_size_ for name in NETWORKS] == [3, 4, 4]
    for model, (data, target) in zip(together, tables, strict=True):
        alone = clone(model).fit(data, target)
        np.testing.assert_allclose(model.votes(data), alone.votes(data), atol=1e-4)
        bigru = model.members_["BiGRU"]
        plain = clone(bigru).set_params(fast=False).fit(data, target)
        np.testing.assert_allclose(bigru.predict_proba(data), plain.predict_proba(data), atol=1e-4)


def test_another_network_in_the_grus_place_sees_the_table_as_it_is():
    model = GRUClassifier(network=nn.Linear, epochs=1, random_state=0).fit(*table(3, 0))
    assert model.network_.in_features == 3 and not model.diverged_


def test_width_sets_the_size_of_every_network():
    members = RBEEnsemble(width=6, **SMALL).fit(*table(3, 0)).members_
    assert members["AlexNet"].network_.convolutions[3].out_channels == 6
    assert [members[name].network_.dense.in_features for name in ("GRU", "BiGRU")] == [6, 12]
    with pytest.raises(ValueError, match=r"width .* not 0"):
        RBEEnsemble(width=0, **SMALL).fit(*table(3, 0))


def test_no_run_sees_another_runs_rows():
    mine = table(3, 0)
    beside_one, neighbour = fit_together([mine, table(5, 1)])
    beside_another, other_neighbour = fit_together([mine, table(5, 2)])
    np.testing.assert_array_equal(beside_one.votes(mine[0]), beside_another.votes(mine[0]))
    probe = table(5, 3)[0]
    assert not np.allclose(neighbour.votes(probe), other_neighbour.votes(probe), atol=0.01)


def test_the_whole_method_finds_the_planted_signal_and_reports_its_parts():
    pupils = uci_student.simulate(400)
    passed = (pupils.pop("G3") >= 11).map({True: "Pass", False: "Fail"})
    model = rbe_pipeline(trees=20, epochs=15, report_parts=True)
    model.set_params(recursiveelimination__random_state=0, rbeensemble__random_state=0)
    model.fit(pupils[:300], passed[:300])
    test, parts = model[:-1].transform(pupils[300:]), model[-1].parts_
    assert list(parts) == [*MEMBERS, "Equal weights", "Learnt weights"]
    for name, part in parts.items():
        assert (part.predict(test) == passed[300:]).mean() > 0.8, name
    votes = np.array([model[-1].members_[name].predict_proba(test) for name in MEMBERS])
    by_hand = np.tensordot(PAPER_WEIGHTS, votes, 1) / 0.99
    np.testing.assert_allclose(model.predict_proba(pupils[300:]), by_hand)
    np.testing.assert_allclose(parts["Equal weights"].predict_proba(test), votes.mean(axis=0))
    np.testing.assert_allclose(parts["SVM"].predict_proba(test[::-1]), votes[1, ::-1])
    assert choices(model)["by elimination"][0] in {"G1", "G2"}


def test_learnt_weights_do_not_reward_a_forest_for_remembering_its_rows():
    data, _ = table(4, 0, rows=300)
    noise = np.random.default_rng(1).integers(2, size=300)
    model = RBEEnsemble(trees=30, epochs=2, report_parts=True, random_state=0).fit(data, noise)
    assert model.members_["Random forest"].score(data, noise) > 0.95
    assert model.learnt_weights_[CLASSICAL.index("Random forest")] < 0.5
    assert len({tuple(model.members_[name].validation_rows_) for name in NETWORKS}) == 1


@pytest.mark.parametrize("seed", range(3))
def test_learnt_weights_are_the_constrained_optimum(seed):
    generator = np.random.default_rng(seed)
    truth = generator.integers(2, size=40)
    votes = truth * generator.random((6, 1)) + generator.normal(0, 0.3, (6, 40))
    best = minimize(
        lambda weights: np.mean((weights @ votes - truth) ** 2),
        np.ones(6) / 6,
        bounds=[(0, 1)] * 6,
        constraints={"type": "eq", "fun": lambda weights: weights.sum() - 1},
        tol=1e-12,
    )
    np.testing.assert_allclose(least_squares_weights(votes, truth), best.x, atol=1e-4)


def test_the_method_takes_three_classes_and_a_wide_array():
    data, _ = table(35, 0, rows=150)
    target = np.digitize(data[:, -1], [-0.5, 0.5])
    model = rbe_pipeline(**SMALL)
    model.set_params(recursiveelimination__random_state=0, rbeensemble__random_state=0)
    assert model.fit(data, target).score(data, target) > 0.7
    wide = RBEEnsemble(random_state=0, **SMALL).fit(data, target)
    np.testing.assert_allclose(wide.predict_proba(data).sum(axis=1), 1)


@pytest.mark.parametrize("weights", [(1, 1), (-1, 1, 1, 1, 1, 1), (0,) * 6, (np.nan,) * 6])
def test_unusable_weights_are_refused(weights):
    with pytest.raises(ValueError, match="weights must be six numbers"):
        RBEEnsemble(weights=weights).fit(*table(2, 0))


@pytest.mark.parametrize("seed, separation", [(0, 0.5), (1, 1), (2, 1), (3, 6)])
def test_elimination_agrees_with_scikit_learn(seed, separation):
    data, target = make_classification(
        150, 8, n_informative=4, n_redundant=0, class_sep=separation, random_state=seed
    )
    folds = StratifiedKFold(5, shuffle=True, random_state=seed)
    logistic = LogisticRegression(solver="newton-cholesky", tol=1e-10)
    theirs = RFECV(logistic, cv=folds).fit(data, target)
    ours = RecursiveElimination(random_state=seed).fit(data, target)
    np.testing.assert_allclose(ours.accuracy_, theirs.cv_results_["mean_test_score"])
    np.testing.assert_array_equal(ours.support_, theirs.support_)


def test_the_filter_drops_weak_constant_and_repeated_columns():
    one, two, noise, jitter = np.random.default_rng(0).normal(size=(4, 2000))
    data = np.column_stack([-one + 0.4 * jitter, one, two, noise, np.full(2000, 0.1)])
    kept = CorrelationFilter().fit(data, one + two > 0).get_support()
    assert kept.tolist() == [False, True, True, False, False]
    assert CorrelationFilter(weak=1).fit(data, noise > 0).get_support(indices=True).tolist() == [3]


def test_preparation_fills_unifies_and_standardises_from_the_training_rows():
    train = pd.DataFrame(
        {
            "sex": ["Female", " F", "f", "MALE", None],
            "mark": [10, 12, None, 14, 12],
            "town": ["Puno", "Cusco", "cusco", "Tacna", "Cusco"],
            "empty": np.nan,
        }
    )
    preparation = Preparation().fit(train)
    names = ["sex=m", "mark", "town=cusco", "town=puno", "town=tacna", "empty"]
    assert preparation.get_feature_names_out().tolist() == names
    scaled = preparation.transform(train)
    np.testing.assert_allclose(scaled.std(axis=0, ddof=1), [1, 1, 1, 1, 1, 0])
    test = pd.DataFrame(
        {"sex": ["M", None], "mark": [None, 20], "town": ["Lima", None], "empty": np.nan}
    )
    raw = preparation.transform(test) * preparation.scale_ + preparation.mean_
    np.testing.assert_allclose(raw, [[1, 12, 0, 0, 0, 0], [0, 20, 1, 0, 0, 0]], atol=1e-12)
