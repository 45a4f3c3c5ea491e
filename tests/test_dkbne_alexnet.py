"""DKBNE-AlexNet's layers, its token kernel, and its two stages."""

from copy import deepcopy
from dataclasses import replace

import numpy as np
import pytest
import torch
from kernel_checks import check_kernel
from torch import nn
from torch.testing import assert_close

from edubook.models.dkbne_alexnet import DKBNEAlexNetRegressor, DKNRegressor
from edubook.models.dkbne_alexnet.network import DKN, DKBNEAlexNet, KroneckerLinear, TokenBranch
from edubook.models.kernels.tokens import FastTokenBranch, distinct_pairs


@pytest.fixture(autouse=True)
def seeded():
    torch.manual_seed(0)


def records(rows=30):
    """Mostly repeated values, as in student records, and one column with none."""
    x = torch.randint(-2, 3, (rows, 7)) / 2
    x[:, 0] = torch.randn(rows)
    return x


def token_branch():
    branch = TokenBranch(7)
    for norm in branch.stages[1::3]:  # both signs, and none of the ones and zeros that hide faults
        nn.init.normal_(norm.weight)
        nn.init.normal_(norm.bias)
    return branch


def with_kernel(plain):
    fast = deepcopy(plain)
    fast.__class__ = FastTokenBranch
    return fast


@pytest.mark.parametrize(("inputs", "outputs"), [(84, 256), (256, 128), (97, 96), (1, 7)])
def test_kronecker_layer_is_a_sum_of_kronecker_products(inputs, outputs):
    layer, x = KroneckerLinear(inputs, outputs, rank=3), torch.randn(5, inputs)
    weight = sum(map(torch.kron, layer.a, layer.b))[:inputs, :outputs]
    assert_close(layer(x), x @ weight + layer.bias)


def test_kronecker_layer_has_far_fewer_weights_than_a_dense_one():
    layer = KroneckerLinear(256, 128, rank=4)
    assert layer.a.numel() + layer.b.numel() == 4 * (16 * 8 + 16 * 16)


def test_the_order_of_the_columns_means_nothing_to_the_token_branch():
    branch, x, order = token_branch().eval(), records(), torch.randperm(7)
    before = branch(x)
    for parameter in (branch.direction, branch.origin):
        parameter.data = parameter.data[order]
    assert_close(branch(x[:, order]), before)


def test_distinct_pairs_rebuild_the_batch():
    x = records()
    pairs = distinct_pairs(x)
    assert torch.equal(pairs.value[pairs.of_cell], x)
    assert torch.equal(pairs.feature[pairs.of_cell], torch.arange(7).expand(30, 7))
    assert pairs.share.count_nonzero() == sum(len(column.unique()) for column in x.T)


@pytest.mark.parametrize(("dtype", "tolerance"), [(torch.float64, 1e-8), (torch.float32, 5e-3)])
@pytest.mark.parametrize("rows", [1, 300])
def test_token_kernel_matches_the_plain_branch(rows, dtype, tolerance):
    check_kernel(
        lambda: token_branch().to(dtype),
        FastTokenBranch,
        lambda: records(rows).to(dtype),
        runs=[1],
        tolerance=tolerance,
    )


def test_token_kernel_keeps_the_same_running_statistics():
    plain = token_branch()
    fast = with_kernel(plain)
    for x in (records(), records()):
        assert_close(fast(x), plain(x), rtol=1e-4, atol=1e-4)
    assert_close(fast.state_dict(), plain.state_dict())


@pytest.mark.parametrize(
    ("place", "layer"),
    [
        (2, nn.ReLU()),
        (2, nn.ELU(alpha=2)),
        (0, nn.Conv1d(24, 32, 3, padding=1, bias=False)),
        (0, nn.Conv1d(24, 32, 1)),
    ],
)
def test_token_kernel_gives_way_to_a_changed_stage(place, layer):
    plain, x = token_branch(), records()
    plain.stages[place] = layer
    assert torch.equal(with_kernel(plain.eval())(x), plain(x))


def test_token_kernel_gives_way_when_the_input_needs_a_gradient():
    plain, x = token_branch(), records().requires_grad_()
    ours, theirs = (torch.autograd.grad(each(x).sum(), x) for each in (with_kernel(plain), plain))
    assert_close(ours, theirs)


def test_an_untrained_hybrid_answers_as_its_anchor_even_in_training():
    anchor, x = DKN(7, 1, width=8, rank=2, dropout=0.5), records()
    assert torch.equal(DKBNEAlexNet(anchor, 7, 1, dropout=0.5).train()(x), anchor.eval()(x))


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
    assert_close(hybrid.network_.anchor.state_dict(), alone.network_.state_dict())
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


def test_hubers_loss_is_swayed_less_by_a_long_tail():
    target = np.where(np.arange(200) % 10, 80.0, 0.0)
    options = {"epochs": 30, "patience": None, "width": 4, "learning_rate": 0.02, "random_state": 0}
    squared, huber = (
        DKNRegressor(loss=loss, **options).fit(np.zeros((200, 1)), target).predict([[0]])[0]
        for loss in ("squared", "huber")
    )
    assert huber > squared + 3


@pytest.mark.parametrize("setting", [{"width": 1}, {"width": 2.5}, {"rank": 0}, {"loss": "l1"}])
def test_a_bad_setting_is_named(setting):
    with pytest.raises(ValueError, match=f"{next(iter(setting))} must be"):
        DKBNEAlexNetRegressor(**setting).fit(*marks())
