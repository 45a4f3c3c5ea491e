"""DKBNE-AlexNet's layers against their plain forms, and its two stages."""

from dataclasses import replace

import numpy as np
import pytest
import torch
from torch.testing import assert_close

from edubook.models.dkbne_alexnet import DKBNEAlexNetRegressor, DKNRegressor
from edubook.models.dkbne_alexnet.kronecker import KroneckerLinear
from edubook.models.dkbne_alexnet.tokens import TokenBranch, distinct_pairs
from edubook.models.networks.stacking import stack
from tests.plain_token_branch import PlainTokenBranch


@pytest.fixture(autouse=True)
def seeded():
    torch.manual_seed(0)


def records(*shape):
    """Mostly repeated values, as in student records, and one column with none."""
    x = torch.randint(-2, 3, shape) / 2
    x[..., 0] = torch.randn(shape[:-1])
    return x.double()


@pytest.mark.parametrize(("inputs", "outputs"), [(84, 256), (256, 128), (97, 96), (1, 7)])
def test_kronecker_layer_is_a_sum_of_kronecker_products(inputs, outputs):
    layer = stack([KroneckerLinear(inputs, outputs, rank=3) for _ in range(2)])
    x = torch.randn(2, 5, inputs)
    for run in range(2):
        weight = sum(map(torch.kron, layer.a[run], layer.b[run]))[:inputs, :outputs]
        assert_close(layer(x)[run], x[run] @ weight + layer.bias[run])


def test_kronecker_layer_has_far_fewer_weights_than_a_dense_one():
    layer = KroneckerLinear(256, 128, rank=4)
    assert layer.a.numel() + layer.b.numel() == 4 * (16 * 8 + 16 * 16)


def test_distinct_pairs_rebuild_the_batch():
    x = records(40, 6)
    pairs = distinct_pairs(x)
    assert torch.equal(pairs.value[pairs.of_cell], x)
    assert torch.equal(pairs.feature[pairs.of_cell], torch.arange(6).expand(40, 6))
    assert len(pairs.value) == sum(len(column.unique()) for column in x.T)


@pytest.mark.parametrize("run", [0, 1])
def test_token_branch_matches_the_plain_convolutions(run):
    fast = stack([TokenBranch(7) for _ in range(2)]).double()
    for stage in fast.stages:  # both signs, and away from the ones and zeros that hide mistakes
        torch.nn.init.normal_(stage.scale)
        torch.nn.init.normal_(stage.shift)
    plain = PlainTokenBranch(fast, run)
    for _ in range(2):
        x, pull = records(2, 30, 7), torch.randn(30, TokenBranch.OUTPUTS)
        ours, theirs = fast(x)[run], plain(x[run])
        assert_close(ours, theirs)
        ((ours + theirs) * pull).sum().backward()

    for name in ["direction", "origin", "attention"]:
        assert_close(getattr(fast, name).grad[run], getattr(plain, name).grad)
    for stage, (convolution, norm, _) in zip(fast.stages, plain.stages, strict=True):
        assert_close(stage.weight.grad[run], convolution.weight.grad[:, :, 0].T)
        assert_close(stage.scale.grad[run], norm.weight.grad)
        assert_close(stage.shift.grad[run], norm.bias.grad)
        assert_close(stage.running_mean[run], norm.running_mean)
        assert_close(stage.running_var[run], norm.running_var)
    with torch.no_grad():
        assert_close(fast.eval()(x)[run], plain.eval()(x[run]))


def marks():
    generator = np.random.default_rng(0)
    data = generator.integers(-2, 3, size=(200, 5)).astype(float)
    return data, 70 + 5 * data[:, 0] + generator.normal(size=200), np.arange(200) // 20


def test_the_anchor_is_the_dkn_alone_and_stays_frozen():
    data, target, groups = marks()
    options = {"epochs": 2, "batch_size": 64, "random_state": 3}
    hybrid = DKBNEAlexNetRegressor(**options).fit(data, target, groups)
    alone = DKNRegressor(**options).fit(data, target, groups)
    assert np.array_equal(hybrid.parts_["DKN"].predict(data), alone.predict(data))
    assert not hybrid.kept_anchor_
    assert hybrid.history_["validation_loss"].min() < alone.history_["validation_loss"].min()


def test_both_stages_hold_out_the_same_rows_even_unseeded():
    hybrid = DKBNEAlexNetRegressor(epochs=1).fit(*marks())
    assert np.array_equal(hybrid.validation_rows_, hybrid.anchor_.validation_rows_)


def test_validation_keeps_the_anchor_when_the_correction_harms():
    class Harmful(DKBNEAlexNetRegressor):
        def _schedule(self):
            return replace(super()._schedule(), learning_rate=50.0)  # the second stage's alone

    data, target, groups = marks()
    hybrid = Harmful(epochs=2, batch_size=64, random_state=0).fit(data, target, groups)
    assert hybrid.kept_anchor_
    assert np.array_equal(hybrid.predict(data), hybrid.anchor_.predict(data))
