"""The shared training loop."""

import numpy as np
import pandas as pd
import pytest
import torch
from hypothesis import given
from hypothesis import settings as hypothesis_settings
from hypothesis import strategies as st
from sklearn.base import clone
from torch import nn

from edubook.models.networks.adam import FusedAdam
from edubook.models.networks.estimator import NetworkClassifier, NetworkRegressor, settings
from edubook.models.networks.layers import Dropout, LayerNorm, Linear, seed_dropout
from edubook.models.networks.runs import inner_split


@settings
class Small(NetworkClassifier):
    epochs: int = 30
    batch_size: int = 32
    learning_rate: float = 0.03
    patience: int | None = 2

    def build_network(self, data, outputs):
        hidden = [Linear(data.shape[1], 8), nn.ReLU(), Dropout(0.2)]
        return nn.Sequential(*hidden, Linear(8, outputs))


@settings
class Line(NetworkRegressor):
    def build_network(self, data, outputs):
        return Linear(data.shape[1], outputs)


def table(rows=120, columns=4, seed=0):
    generator = np.random.default_rng(seed)
    data = generator.normal(size=(rows, columns))
    return data, data[:, 0] + generator.normal(size=rows) > 0


def fit_together(tables, model=None):
    models = [clone(model or Small()).set_params(random_state=n) for n in range(len(tables))]
    type(models[0]).fit_stack(models, *zip(*tables, strict=True), [None] * len(tables))
    return models


@pytest.fixture
def forward_calls():
    """The (training?, input) of every call to a whole network."""
    calls = []

    def record(module, inputs):
        if isinstance(module, nn.Sequential):
            calls.append((module.training, inputs[0]))

    with nn.modules.module.register_module_forward_pre_hook(record):
        yield calls


def test_a_stacked_run_matches_the_same_run_alone():
    shapes = [(120, 4), (118, 4), (133, 4), (125, 4), (70, 4), (120, 6), (20, 4)]
    tables = [table(*shape, seed=seed) for seed, shape in enumerate(shapes)]
    together = fit_together(tables)
    assert len({len(model.history_) for model in together[:4]}) > 1  # they stop apart
    for stacked, (data, target) in zip(together, tables, strict=True):
        alone = clone(stacked).fit(data, target)
        pd.testing.assert_frame_equal(stacked.history_, alone.history_, atol=1e-4)
        assert stacked.predict_proba(data) == pytest.approx(alone.predict_proba(data), abs=1e-4)


def test_no_run_sees_anothers_rows_or_trains_on_its_validation_rows(forward_calls):
    tables = [table(120 + run, seed=run) for run in range(3)]
    for run, (data, _) in enumerate(tables):
        data[:, -1] = 1000 * run + np.arange(len(data))  # each row carries its own name
    models = fit_together(tables, Small(epochs=2, patience=None))
    for run, (model, (data, _)) in enumerate(zip(models, tables, strict=True)):
        seen = {True: set(), False: set()}
        for training, inputs in forward_calls:
            seen[training] |= set(inputs[run, :, -1].tolist())
        held_out = set(data[model.validation_rows_, -1])
        assert seen == {True: set(data[:, -1]) - held_out, False: held_out}


def test_a_diverging_run_is_reported_and_leaves_its_neighbour_alone():
    calm, (data, target) = table(), table(seed=1)
    wild = np.sign(data) * 3e38, target
    with np.errstate(all="ignore"):
        neighbour, diverged = fit_together([calm, wild])
    assert diverged.diverged_ and not neighbour.diverged_
    assert np.isfinite(diverged.predict_proba(data)).all()
    expected = fit_together([calm, (data, target)])[0]
    assert neighbour.predict_proba(data) == pytest.approx(expected.predict_proba(data), abs=1e-5)


def test_a_stopped_run_leaves_the_stack(forward_calls):
    models = fit_together([table(seed=seed) for seed in range(4)])
    steps = sum(len(inputs) for training, inputs in forward_calls if training)
    assert steps == 4 * sum(len(model.history_) for model in models)  # four batches an epoch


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


def test_fused_adam_takes_the_steps_of_torch_adam():
    torch.manual_seed(0)
    ours = torch.randn(2, 3, 5)
    theirs = ours.clone()
    fused, plain = (
        FusedAdam([ours], 0.1, 0.01, 1e-8),
        torch.optim.Adam([theirs], 0.1, weight_decay=0.01),
    )
    for _ in range(5):
        theirs.grad = torch.randn(2, 5, 3).mT  # not contiguous, as autograd's often aren't
        fused.step([theirs.grad])
        plain.step()
    torch.testing.assert_close(ours, theirs)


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


def test_dropout_drops_its_rate_keeps_the_mean_and_changes_each_step():
    layer, ones = Dropout(0.3), torch.ones(2, 50, 40)
    seed_dropout(layer, [np.random.default_rng(run) for run in range(2)])
    steps = torch.stack([layer(ones) for _ in range(10)])
    assert (steps == 0).float().mean() == pytest.approx(0.3, abs=0.01)
    assert steps.mean() == pytest.approx(1, abs=0.02)
    assert len(steps.flatten(0, 1).unique(dim=0)) == 20
    assert torch.equal(layer.eval()(ones), ones)


def test_layer_norm_matches_torch():
    x = torch.arange(24.0).view(1, 4, 6) ** 2
    torch.testing.assert_close(LayerNorm(6)(x), nn.LayerNorm(6)(x))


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
        (Line(loss="hinge"), "not 'hinge'"),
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
