import numpy as np
import pandas as pd
import pytest
import torch
from sklearn.dummy import DummyClassifier
from sklearn.model_selection import ShuffleSplit
from sklearn.pipeline import make_pipeline
from torch import nn
from torch.nn import functional

from edubook.evaluation.fitting import fit_splits
from edubook.evaluation.histories import keep_history, last_epochs
from edubook.evaluation.splits import Repeated
from edubook.models.cnn_lstm import (
    LSTM,
    CNNClassifier,
    CNNLSTMClassifier,
    DNNClassifier,
    LSTMClassifier,
)
from edubook.models.cnn_lstm.backward import ReluLSTMPass
from edubook.models.column_shuffle import ColumnShuffle
from edubook.models.networks.convolution import Conv1d, PooledConv1d
from edubook.models.networks.stacking import stack


@pytest.fixture(autouse=True)
def seeded():
    torch.manual_seed(0)


def two_runs(build):
    """A stack of two in double precision, with no weight left at a special value."""
    layer = stack([build(), build()]).double()
    for weight in layer.parameters():
        nn.init.normal_(weight, std=0.5)
    return layer


def random_input(*shape):
    return torch.randn(2, *shape, dtype=torch.double, requires_grad=True)


def assert_same_function(ours, theirs, inputs):
    torch.testing.assert_close(ours, theirs)
    upstream = torch.randn_like(theirs)
    gradients = [torch.autograd.grad(each, inputs, upstream) for each in (ours, theirs)]
    torch.testing.assert_close(*gradients)


def test_the_cell_with_tanh_is_torchs_lstm():
    ours, x = two_runs(lambda: LSTM(3, 5, torch.tanh)), random_input(4, 6, 3)
    for run in range(2):
        g, i, o, f = ours.weight[run].T.chunk(4)
        kernel, bias, recurrent = torch.cat([i, f, g, o]).split([3, 1, 5], dim=1)
        theirs = nn.LSTM(3, 5, batch_first=True).double()
        weights = [kernel, recurrent, bias[:, 0], torch.zeros(20)]
        theirs.load_state_dict(dict(zip(theirs.state_dict(), weights, strict=True)))
        torch.testing.assert_close(ours(x)[run], theirs(x[run])[0][:, -1])


@pytest.mark.parametrize(("batch", "steps", "width"), [(4, 6, 3), (1, 1, 1), (3, 2, 1)])
def test_the_fast_pass_is_the_readable_one(batch, steps, width):
    lstm, x = two_runs(lambda: LSTM(width, 5)), random_input(batch, steps, width)
    assert_same_function(lstm(x), lstm.step_by_step(x), [x, lstm.weight])


def test_the_hand_written_gradient_matches_finite_differences():
    lstm = two_runs(lambda: LSTM(2, 3))
    assert torch.autograd.gradcheck(ReluLSTMPass.apply, (random_input(2, 4, 2), lstm.weight))


def test_the_fast_pass_agrees_in_single_precision_where_its_products_take_another_route():
    torch.manual_seed(0)
    lstm, x = stack([LSTM(3, 5), LSTM(3, 5)]), torch.randn(2, 6, 4, 3, requires_grad=True)
    assert_same_function(lstm(x), lstm.step_by_step(x), [x, lstm.weight])


def test_a_second_pass_leaves_the_first_ones_gradient_alone():
    lstm, x = two_runs(lambda: LSTM(2, 3)), random_input(2, 4, 2)
    first = lstm(x)
    lstm(x + 1)
    assert_same_function(first, lstm.step_by_step(x), [x, lstm.weight])


def test_the_lstm_starts_as_in_keras():
    kernel, bias, recurrent = LSTM(64, 100).weight[0].detach().split([64, 1, 100])
    assert kernel.abs().max() == pytest.approx((6 / 464) ** 0.5, rel=0.01)
    assert bias[0].tolist() == [0] * 300 + [1] * 100
    torch.testing.assert_close(recurrent @ recurrent.T, torch.eye(100))


def torch_convolution(layer, x):
    """(runs, batch, filters, positions), from torch's own convolution."""
    kernels = layer.weight.unflatten(1, (layer.size, -1)).permute(0, 3, 2, 1)
    runs = zip(x.mT, kernels, layer.bias[:, 0], strict=True)
    return torch.stack([functional.conv1d(*run, padding=layer.padding) for run in runs])


@pytest.mark.parametrize(("channels", "size", "padding"), [(1, 3, 0), (2, 3, 1), (3, 2, 0)])
@pytest.mark.parametrize("length", [6, 7])
def test_the_convolutions_are_torchs(channels, size, padding, length):
    x = random_input(3, length, channels)
    plain = two_runs(lambda: Conv1d(channels, 4, size, padding))
    assert_same_function(plain(x), torch_convolution(plain, x).mT, [x, *plain.parameters()])
    pooled = two_runs(lambda: PooledConv1d(channels, 4, size, padding))
    expected = functional.max_pool2d(torch_convolution(pooled, x).relu(), (1, 2)).mT
    assert_same_function(pooled(x), expected, [x, *pooled.parameters()])


@pytest.mark.parametrize(
    ("model", "weights"),
    [
        (CNNLSTMClassifier, 256 + 66_000 + 10_100 + 202),
        (CNNClassifier, 256 + 44_900 + 202),
        (LSTMClassifier, 40_800 + 10_100 + 202),
        (DNNClassifier, 2_176 + 8_256 + 2_080 + 66),
    ],
)
def test_each_network_has_the_papers_size(model, weights):
    network = model().build_network(np.zeros((1, 16)), outputs=2)
    assert sum(weight.numel() for weight in network.parameters()) == weights


def last_column_problem(columns):
    data = np.random.default_rng(0).random((256, columns))
    return data, data[:, -1] > 0.5


@pytest.mark.parametrize("model", [CNNLSTMClassifier, CNNClassifier])
@pytest.mark.parametrize("columns", [1, 3, 5])
def test_pooling_loses_no_column_of_a_narrow_or_odd_table(model, columns):
    data, target = last_column_problem(columns)
    fitted = model(learning_rate=0.01, random_state=0).fit(data, target)
    assert fitted.score(data, target) > 0.9


@pytest.mark.parametrize("setting", [{"units": 0}, {"filters": -1}, {"dense_units": 2.5}])
def test_a_bad_layer_size_is_named(setting):
    with pytest.raises(ValueError, match=f"^{next(iter(setting))} must be"):
        CNNLSTMClassifier(**setting).fit(*last_column_problem(4))


def test_a_fit_that_diverges_is_scored_and_reported():
    models = {
        "wild": make_pipeline(ColumnShuffle(), LSTMClassifier(epochs=2, learning_rate=1e6)),
        "calm": LSTMClassifier(epochs=2),
        "no network": DummyClassifier(),
    }
    data, target = last_column_problem(8)
    splits = Repeated(ShuffleSplit(1), 1).split(data, target)
    fits = fit_splits(models, data, target, splits, inspect=keep_history, jobs=1)
    assert last_epochs([fits])["diverged"].to_dict() == {"wild": True, "calm": False}
    assert fits.predictions.query("model == 'wild'")["p_True"].between(0, 1).all()


def test_shuffled_columns_keep_one_order_for_training_and_test_rows():
    train = pd.DataFrame([range(10)])
    shuffle = ColumnShuffle(random_state=0).fit(train)
    order = shuffle.transform(train)[0].tolist()
    assert order != sorted(order) == list(range(10))
    assert (shuffle.transform(train + 10)[0] - 10).tolist() == order
    assert ColumnShuffle(random_state=1).fit_transform(train)[0].tolist() != order
