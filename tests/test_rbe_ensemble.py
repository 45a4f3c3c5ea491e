import numpy as np
import pandas as pd
import pytest
import torch
from scipy.optimize import minimize
from sklearn.base import clone
from sklearn.datasets import make_classification
from sklearn.feature_selection import RFECV
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold
from torch import nn
from torch.nn import functional

from edubook.datasets import uci_student
from edubook.models.networks.stacking import stack
from edubook.models.rbe_ensemble import (
    CLASSICAL,
    MEMBERS,
    NETWORKS,
    PAPER_WEIGHTS,
    RBEEnsemble,
    choices,
    least_squares_weights,
    rbe_pipeline,
)
from edubook.models.rbe_ensemble.alexnet import ConvolutionBlock
from edubook.models.rbe_ensemble.networks import GRU
from edubook.models.rbe_ensemble.preparation import Preparation
from edubook.models.rbe_ensemble.selection import CorrelationFilter, RecursiveElimination

SMALL = {"trees": 5, "epochs": 3}


def table(columns, seed, rows=100):
    data = np.random.default_rng(seed).normal(size=(rows, columns))
    return data, (data[:, -1] > 0).astype(int)


def torch_gru(ours, directions):
    gru = nn.GRU(1, 5, batch_first=True, bidirectional=directions == 2).double()
    recurrent, inputs = ours.recurrent[0].detach(), ours.inputs[0].detach()
    weights = {}
    for side, suffix in enumerate(["_l0", "_l0_reverse"][:directions]):
        weights[f"weight_hh{suffix}"] = recurrent[side, :, :-1]
        weights[f"bias_hh{suffix}"] = recurrent[side, :, -1]
        weights[f"weight_ih{suffix}"] = inputs[side, :, 1:]
        weights[f"bias_ih{suffix}"] = inputs[side, :, 0]
    gru.load_state_dict(weights)
    return gru


@pytest.mark.parametrize("directions", [1, 2])
def test_grus_of_different_lengths_match_pytorch_with_their_gradients(directions):
    torch.manual_seed(0)
    lengths = [7, 3, 3, 1]
    singles = [GRU(length, 8, 5, directions).double() for length in lengths]
    together = stack(singles)
    x, pull = torch.randn(4, 6, 8).double(), torch.randn(4, 6, 5 * directions).double()
    states = together(x)
    states.backward(pull)
    for run, length in enumerate(lengths):
        gru = torch_gru(singles[run], directions)
        expected = gru(x[run, :, :length, None])[1].transpose(0, 1).flatten(1)
        expected.backward(pull[run])
        torch.testing.assert_close(states[run], expected)
        for side, weights in enumerate(gru.all_weights):
            w_ih, w_hh, b_ih, b_hh = (weight.grad for weight in weights)
            found = together.recurrent.grad[run, side], together.inputs.grad[run, side]
            wanted = torch.column_stack([w_hh, b_hh]), torch.column_stack([b_ih, w_ih])
            torch.testing.assert_close(found, wanted)


def test_a_gru_stack_out_of_order_is_refused():
    with pytest.raises(ValueError, match="longest first"):
        stack([GRU(2, 4, 3, 1), GRU(4, 4, 3, 1)])(torch.zeros(2, 1, 4))


@pytest.mark.parametrize("pooled", [False, True])
@pytest.mark.parametrize("channels, length", [(1, 8), (4, 2)])
def test_the_convolution_matches_pytorch_with_its_gradients(channels, length, pooled):
    torch.manual_seed(0)
    block = stack([ConvolutionBlock(channels, 3, pooled).double() for _ in range(2)])
    nn.init.normal_(block.weight)
    x = torch.randn(2, channels, length, 5).double().requires_grad_()
    expected = []
    for own, weight in zip(x, block.weight, strict=True):
        kernel = weight[:, :-1].unflatten(1, (3, channels)).mT
        filtered = functional.conv1d(own.permute(2, 0, 1), kernel, weight[:, -1], padding=1).relu()
        expected.append(functional.max_pool1d(filtered, 1 + pooled).permute(1, 2, 0))
    found, expected = block(x), torch.stack(expected)
    torch.testing.assert_close(found, expected)
    pull = torch.randn_like(found)
    gradients = (torch.autograd.grad(y, [x, block.weight], pull) for y in (found, expected))
    torch.testing.assert_close(*gradients)


def fit_together(tables):
    models = [RBEEnsemble(random_state=seed, **SMALL) for seed in range(len(tables))]
    RBEEnsemble.fit_stack(models, *zip(*tables, strict=True), [None] * len(tables))
    return models


def test_a_stacked_run_matches_the_same_run_alone_whatever_its_width():
    tables = [table(columns, seed) for seed, columns in enumerate([2, 11, 1, 5])]
    for model, (data, target) in zip(fit_together(tables), tables, strict=True):
        alone = clone(model).fit(data, target)
        np.testing.assert_allclose(model.votes(data), alone.votes(data), atol=1e-4)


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
