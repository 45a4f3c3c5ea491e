"""What every network in `edubook.models` promises. A new one is found and tested unasked."""

import pickle
from copy import deepcopy

import numpy as np
import pandas as pd
import pytest
from estimators import public_classes
from sklearn.base import clone, is_classifier
from sklearn.dummy import DummyClassifier, DummyRegressor
from sklearn.exceptions import NotFittedError
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from torch import nn

from edubook.models.networks.estimator import NetworkEstimator

BRIEF = {"epochs": 8, "batch_size": 32, "learning_rate": 0.005, "random_state": 0}
TRAINING, TEST = slice(0, 300), slice(300, None)

NETWORKS = [
    cls
    for cls in public_classes(NetworkEstimator)
    if cls.build_network is not NetworkEstimator.build_network
]
CLASSIFIERS = [cls for cls in NETWORKS if is_classifier(cls())]


def planted(model, classes=2):
    """Noisy marks from 0 to 4 that all follow one hidden ability, and a target that does too."""
    generator = np.random.default_rng(0)
    ability = generator.normal(size=500)
    marks = (2 + ability[:, None] + generator.normal(size=(500, 12))).round().clip(0, 4)
    data = pd.DataFrame(marks).add_prefix("mark_")
    if is_classifier(model):
        return data, np.asarray(pd.qcut(ability, classes, labels=["low", "top", "mid"][:classes]))
    return data, 70 + 10 * ability


def answers(model, data):
    return model.predict_proba(data) if is_classifier(model) else model.predict(data)


def margin_over_doing_nothing(model, data, target):
    baseline = DummyClassifier() if is_classifier(model) else DummyRegressor()
    baseline.fit(data[TRAINING], target[TRAINING])
    return model.score(data[TEST], target[TEST]) - baseline.score(data[TEST], target[TEST])


@pytest.fixture(scope="module", params=NETWORKS, ids=lambda cls: cls.__name__)
def fitted(request):
    pipeline = make_pipeline(StandardScaler(), request.param(**BRIEF))
    data, target = planted(pipeline)
    return clone(pipeline).fit(data[TRAINING], target[TRAINING]), data, target


def test_networks_of_both_kinds_are_found():
    assert 0 < len(CLASSIFIERS) < len(NETWORKS)


def test_beats_doing_nothing(fitted):
    assert margin_over_doing_nothing(*fitted) > 0.2


def test_keeps_its_learning_curve(fitted):
    network = fitted[0][-1]
    assert network.history_["train_loss"].notna().all() and not network.diverged_


def test_survives_pickling(fitted):
    model, data, _ = fitted
    assert np.array_equal(answers(pickle.loads(pickle.dumps(model)), data), answers(model, data))


def test_a_rows_answer_does_not_depend_on_other_rows(fitted):
    model, data, _ = fitted
    assert answers(model, data[:1]) == pytest.approx(answers(model, data)[:1], abs=1e-4)
    assert answers(model, data[::-1])[::-1] == pytest.approx(answers(model, data), abs=1e-4)


def test_prints_as_the_plain_model_and_answers_alike_without_kernels(fitted):
    model, data, _ = fitted
    assert not any("kernels" in type(layer).__module__ for layer in model[-1].network_.modules())
    plain = deepcopy(model)
    plain[-1].fast = False
    assert answers(plain, data) == pytest.approx(answers(model, data), abs=1e-3)


def test_refuses_other_columns_and_answers_nothing_unfitted(fitted):
    model, data, _ = fitted
    with pytest.raises(ValueError, match="features"):
        model[-1].predict(data.to_numpy()[:, 1:])
    with pytest.raises(NotFittedError):
        clone(model[-1]).predict(data)


@pytest.mark.parametrize("cls", CLASSIFIERS)
def test_learns_three_classes(cls):
    model = make_pipeline(StandardScaler(), cls(**BRIEF))
    data, target = planted(model, classes=3)
    model.fit(data[TRAINING], target[TRAINING])
    assert model.predict_proba(data).sum(1) == pytest.approx(np.ones(len(data)))
    assert margin_over_doing_nothing(model, data, target) > 0.2


@pytest.mark.parametrize("cls", NETWORKS)
def test_a_stacked_run_matches_the_same_run_alone(cls):
    models = [cls(**BRIEF).set_params(epochs=1, random_state=seed) for seed in range(2)]
    data, target = planted(models[0])
    data, rows = data - 2, [slice(0, 70), slice(100, 172)]
    cls.fit_stack(models, [data[own] for own in rows], [target[own] for own in rows], [None] * 2)
    alone = clone(models[1]).fit(data[rows[1]], target[rows[1]])
    assert answers(models[1], data[TEST]) == pytest.approx(answers(alone, data[TEST]), rel=2e-3)


@pytest.mark.parametrize("cls", NETWORKS)
def test_takes_a_readers_own_network(cls):
    class Own(nn.Linear):
        def forward(self, input):
            return super().forward(input.float())

    model = cls(**BRIEF).set_params(network=Own, epochs=1)
    data, target = planted(model)
    assert type(model.fit(data[:50], target[:50]).network_) is Own
    assert np.isfinite(answers(model, data)).all()
