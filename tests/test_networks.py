"""The shared training loop."""

from functools import partial
from typing import ClassVar

import numpy as np
import pandas as pd
import pytest
import torch
from hypothesis import given
from hypothesis import settings as hypothesis_settings
from hypothesis import strategies as st
from kernel_checks import check_kernel
from sklearn.base import clone
from torch import nn

from edubook.models.kernels.stacked import over_runs
from edubook.models.networks.estimator import NetworkClassifier, NetworkRegressor, settings
from edubook.models.networks.initial_weights import start_like_keras
from edubook.models.networks.randomness import Masks, seeded
from edubook.models.networks.runs import inner_split
from edubook.models.networks.stacking import Stack


@settings
class Small(NetworkClassifier):
    epochs: int = 30
    batch_size: int = 32
    learning_rate: float = 0.03
    patience: int | None = 2

    def build_network(self, data, outputs):
        hidden = [nn.Linear(data.shape[1], 8), nn.ReLU(), nn.Dropout(0.2)]
        return nn.Sequential(*hidden, nn.Linear(8, outputs))


@settings
class Line(NetworkRegressor):
    def build_network(self, data, outputs):
        return nn.Linear(data.shape[1], outputs)


def table(rows=120, columns=4, seed=0):
    generator = np.random.default_rng(seed)
    data = generator.normal(size=(rows, columns))
    return data, data[:, 0] + generator.normal(size=rows) > 0


def fit_together(tables, model=None):
    models = [clone(model or Small()).set_params(random_state=n) for n in range(len(tables))]
    type(models[0]).fit_stack(models, *zip(*tables, strict=True), [None] * len(tables))
    return models


@pytest.fixture
def stack_calls(monkeypatch):
    """The (training?, inputs) of every call to a stack, but for the trials before training."""
    calls, call = [], Stack.__call__

    def record(stack, inputs):
        if inputs.shape[1] > 5 or len(inputs) != 2:
            calls.append((stack.network.training, inputs))
        return call(stack, inputs)

    monkeypatch.setattr(Stack, "__call__", record)
    return calls


def assert_as_if_alone(together, tables):
    for stacked, (data, target) in zip(together, tables, strict=True):
        alone = clone(stacked).fit(data, target)
        pd.testing.assert_frame_equal(stacked.history_, alone.history_, atol=1e-4)
        assert stacked.predict_proba(data) == pytest.approx(alone.predict_proba(data), abs=1e-4)


def test_a_stacked_run_matches_the_same_run_alone():
    shapes = [(120, 4), (118, 4), (133, 4), (125, 4), (70, 4), (120, 6), (20, 4)]
    tables = [table(*shape, seed=seed) for seed, shape in enumerate(shapes)]
    together = fit_together(tables)
    assert [model.stack_size_ for model in together] == [4, 4, 4, 4, 1, 1, 1]
    assert len({len(model.history_) for model in together[:4]}) > 1  # they stop apart
    assert_as_if_alone(together, tables)


class Between(nn.Module):
    """A dense layer on each side of some layer, or of some function of the network and its rows."""

    def __init__(self, inputs, outputs, layer=nn.Identity, function=None):
        super().__init__()
        self.first, self.last = nn.Linear(inputs, 6, bias=False), nn.Linear(6, outputs)
        self.layer, self.function = layer(), function
        self.register_buffer("level", torch.zeros(()))

    def forward(self, x):
        x = self.first(x)
        return self.last(self.function(self, x) if self.function else self.layer(x))


def last_state(network, x):
    return network.layer(x[..., None])[0][:, -1]


def replace_buffer(network, x):
    if network.training:
        network.level = network.level + 0.1
    return x + network.level


def tied_layers():
    first, second = nn.Linear(6, 6), nn.Linear(6, 6)
    second.weight = first.weight
    return nn.Sequential(first, nn.Tanh(), second, nn.Tanh(), first)


def own_constant():
    layer = nn.Identity()
    layer.shift = torch.randn(6)  # neither a parameter nor a buffer
    return layer


TOGETHER, IF_EQUAL, APART = [3, 3, 3], [2, 2, 1], [1, 1, 1]
LAYERS = {
    "dropout twice": (nn.Dropout, lambda net, x: net.layer(net.layer(x)), TOGETHER),
    "layer norm": (partial(nn.LayerNorm, 6), None, TOGETHER),
    "lazy": (partial(nn.LazyLinear, 6), None, TOGETHER),
    "tied": (tied_layers, None, TOGETHER),
    "batch norm": (partial(nn.BatchNorm1d, 6), None, IF_EQUAL),
    "mixed rows": (nn.Identity, lambda net, x: x - x.mean(0), IF_EQUAL),
    "dropout, rows last": (nn.Dropout, lambda net, x: net.layer(x.T).T, IF_EQUAL),
    "LSTM": (partial(nn.LSTM, 1, 6, 2, batch_first=True, dropout=0.2), last_state, APART),
    "GRU": (partial(nn.GRU, 1, 6, batch_first=True), last_state, APART),
    "noise": (nn.Identity, lambda net, x: x + torch.randn_like(x), APART),
    "branch": (nn.Identity, lambda net, x: x if x.sum() > 0 else x / 2, APART),
    "replaced buffer": (nn.Identity, replace_buffer, APART),
    "own constant": (own_constant, lambda net, x: x + net.layer.shift, APART),
}


@pytest.mark.parametrize(("layer", "function", "sizes"), LAYERS.values(), ids=LAYERS)
def test_any_module_learns_in_a_stack_what_it_learns_alone(layer, function, sizes):
    network = partial(Between, layer=layer, function=function)
    model = NetworkClassifier(network=network, epochs=3, batch_size=16, learning_rate=0.03)
    tables = [table(rows, seed=seed) for seed, rows in enumerate([39, 39, 45])]
    before = torch.get_rng_state()
    together = fit_together(tables, model)
    assert len(tables[0][1]) - len(together[0].validation_rows_) == 33  # a last batch of one row
    assert [each.stack_size_ for each in together] == sizes
    assert_as_if_alone(together, tables)
    assert torch.equal(torch.get_rng_state(), before)


def test_the_loop_takes_the_steps_of_a_textbook_loop():
    data, target = table(40)
    model = NetworkClassifier(network=Between, epochs=2, batch_size=32, learning_rate=0.1)
    model.set_params(patience=None, validation_share=0, random_state=0)
    run = clone(model)._start_run(data, target, None, seed=0)
    adam = torch.optim.Adam(run.network.parameters(), lr=0.1)
    for _ in range(2):
        for rows in torch.tensor(run.generator.permutation(40)).split(32):
            adam.zero_grad()
            nn.functional.cross_entropy(run.network(run.inputs[rows]), run.target[rows]).backward()
            adam.step()
    torch.testing.assert_close(
        model.fit(data, target).network_.state_dict(), run.network.state_dict()
    )


def test_a_run_sees_its_own_training_rows_once_an_epoch_and_no_others(stack_calls):
    tables = [table(130 + run, seed=run) for run in range(3)]
    for run, (data, _) in enumerate(tables):
        data[:, -1] = 1000 * run + np.arange(len(data))  # each row carries its own name
    models = fit_together(tables, Small(epochs=1, patience=None))
    for run, (model, (data, _)) in enumerate(zip(models, tables, strict=True)):
        seen = {True: [], False: []}
        for training, inputs in stack_calls:
            seen[training] += inputs[run, :, -1].tolist()
        held_out = set(data[model.validation_rows_, -1])
        assert (set(seen[True]), set(seen[False])) == (set(data[:, -1]) - held_out, held_out)
    assert len(seen[True]) == len(set(seen[True]))  # the longest run has no fillers


def test_a_stopped_run_leaves_the_stack(stack_calls):
    models = fit_together([table(seed=seed) for seed in range(4)])
    steps = sum(len(inputs) for training, inputs in stack_calls if training)
    assert steps == 4 * sum(len(model.history_) for model in models)  # four batches an epoch


def test_dropout_drops_its_rate_keeps_the_mean_and_changes_each_step():
    masks = Masks([0, 1])
    steps = torch.stack([masks.drop(torch.ones(2, 50, 41), 0.3) for _ in range(10)]).flatten(0, 1)
    assert (steps == 0).float().mean() == pytest.approx(0.3, abs=0.01)
    assert steps.mean() == pytest.approx(1, abs=0.02)
    assert (steps.flatten(1).corrcoef() - torch.eye(20)).abs().max() < 0.1


class Doubled(nn.Linear):
    """A wrong kernel, so that it shows where it is used."""

    def forward(self, input):
        return over_runs(lambda x, weight: 2 * x.bmm(weight.mT), input, self.weight) + self.bias


class StudentsLinear(nn.Linear):
    pass


def test_a_kernel_stands_in_for_exactly_its_layer_and_leaves_no_trace():
    class Hasty(Small):
        kernels: ClassVar = {nn.Linear: Doubled}

    tables = [table(), table(seed=1)]
    fast, plain, slow, changed = (
        fit_together(tables, model.set_params(epochs=2))[0]
        for model in (Hasty(), Small(), Hasty(fast=False), Hasty(network=StudentsLinear))
    )
    assert fast.stack_size_ == 2 and repr(fast.network_) == repr(plain.network_)
    assert slow.history_.equals(plain.history_) and not fast.history_.equals(plain.history_)
    data = tables[0][0]
    for model, has_kernel in (fast, True), (slow, False), (changed, False):
        own = model.network_(torch.tensor(data).float()).softmax(1).detach()
        assert np.allclose(model.predict_proba(data), own, atol=1e-6) != has_kernel


def test_the_check_of_kernels_catches_a_wrong_one():
    with pytest.raises(AssertionError, match="not close"):
        check_kernel(partial(nn.Linear, 3, 2), Doubled, partial(torch.randn, 5, 3))


def test_keras_starts_from_glorots_weights_and_no_bias():
    with seeded(0):
        dense, convolution = start_like_keras(
            nn.Sequential(nn.Linear(100, 50), nn.Conv1d(20, 30, 3))
        )
    for layer in dense, convolution:  # each has 150 connections in and out
        assert layer.weight.abs().max().item() == pytest.approx(0.2, abs=0.002)
        assert not layer.bias.any()


def test_a_diverging_run_is_reported_and_leaves_its_neighbour_alone():
    calm, (data, target) = table(), table(seed=1)
    wild = np.sign(data) * 3e38, target
    with np.errstate(all="ignore"):
        neighbour, diverged = fit_together([calm, wild])
    assert diverged.diverged_ and not neighbour.diverged_
    assert np.isfinite(diverged.predict_proba(data)).all()
    expected = fit_together([calm, (data, target)])[0]
    assert neighbour.predict_proba(data) == pytest.approx(expected.predict_proba(data), abs=1e-5)


def test_early_stopping_keeps_the_best_epoch():
    data, target = table()
    model = Small(random_state=0).fit(data, target)
    curve = model.history_.set_index("epoch")["validation_loss"]
    assert model.best_epoch_ == curve.idxmin() == len(curve) - model.patience
    rows = model.validation_rows_
    chance = model.predict_proba(data[rows])[np.arange(len(rows)), target[rows].astype(int)]
    assert -np.log(chance).mean() == pytest.approx(curve.min(), abs=1e-5)


def test_fixed_epochs_use_every_row():
    model = Small(epochs=3, patience=None, validation_share=0).fit(*table())
    assert list(model.history_) == ["epoch", "train_loss", "train_accuracy"]
    assert (model.best_epoch_, len(model.validation_rows_)) == (3, 0)


def test_weight_decay_gives_the_ridge_solution():
    data, _ = table()
    target = data[:, 0] - data[:, 0].mean()
    options = {"patience": None, "validation_share": 0, "epochs": 200, "learning_rate": 0.03}
    model = Line(weight_decay=2.0, random_state=0, **options).fit(data, target)
    design = np.c_[data, np.ones(len(data))]
    ridge = np.linalg.solve(design.T @ design + len(data) * np.eye(5), design.T @ target)
    assert model.predict(data) == pytest.approx(design @ ridge, abs=1e-3)


@hypothesis_settings(max_examples=40, derandomize=True, deadline=None)
@given(
    st.lists(st.integers(0, 9), min_size=2).filter(lambda g: len(set(g)) > 1), st.floats(0.01, 0.99)
)
def test_validation_takes_whole_groups(groups, share):
    groups = np.array(groups)
    training, validation = inner_split(groups * 0, groups, share, np.random.default_rng(0))
    assert len(training) and len(validation)
    assert sorted([*training, *validation]) == list(range(len(groups)))
    assert not set(groups[training]) & set(groups[validation])


def test_fit_hands_its_groups_to_the_inner_split():
    groups = np.repeat(list("abcdef"), 20)
    model = Small(epochs=1, random_state=0).fit(*table(), groups=groups)
    assert pd.Series(groups[model.validation_rows_]).value_counts().tolist() == [20]


def test_validation_without_groups_is_stratified():
    classes = np.repeat([0, 1], [90, 10])
    _, validation = inner_split(classes, None, 0.2, np.random.default_rng(0))
    assert np.bincount(classes[validation]).tolist() == [18, 2]


def test_fitting_leaves_torch_as_it_found_it():
    before = torch.get_rng_state()
    Small(epochs=1, random_state=0).fit(*table())
    assert torch.equal(torch.get_rng_state(), before)
    assert torch.tensor(1e-40) * 1 > 0  # denormals are no longer flushed


@pytest.mark.parametrize(
    ("model", "message"),
    [
        (Small(epochs=0), "epochs .* not 0"),
        (Small(batch_size=2.5), "batch_size .* not 2.5"),
        (Small(learning_rate=-1), "learning_rate .* not -1"),
        (Small(validation_share=1), "validation_share .* not 1"),
        (Small(validation_share=0), "patience=2 needs"),
        (NetworkClassifier(), "needs a `network`"),
        (NetworkClassifier(network=nn.Linear(4, 2)), "a function or a class .* not a Linear"),
        (NetworkClassifier(network=lambda *_: nn.Linear(4, 3)), r"\(2, 2\) .* not \(2, 3\)"),
        (NetworkClassifier(network=nn.GRU), "not a tuple"),
    ],
)
def test_bad_settings_are_named(model, message):
    with pytest.raises(ValueError, match=message):
        model.fit(*table())


def test_bad_rows_are_named():
    data, target = table()
    with pytest.raises(ValueError, match="one class"):
        Small().fit(data, np.ones(len(data), int))
    with pytest.raises(ValueError, match="at least 2 groups"):
        Small().fit(data, target, groups=["a"] * len(data))
    with pytest.raises(ValueError, match="must share epochs: 2 is not 1"):
        Small.fit_stack([Small(epochs=1), Small(epochs=2)], [data] * 2, [target] * 2, [None] * 2)


def test_rows_in_any_memory_order_give_the_same_answers():
    data, target = table()
    data = data.astype(np.float32)
    model = Small(epochs=1, random_state=0).fit(np.asfortranarray(data), target)
    assert model.predict_proba(data[::-1])[::-1] == pytest.approx(
        model.predict_proba(data), abs=1e-6
    )
