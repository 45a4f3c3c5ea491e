import numpy as np
import pandas as pd
import pytest
import torch
from kernel_checks import check_kernel
from sklearn.dummy import DummyClassifier
from sklearn.model_selection import ShuffleSplit
from sklearn.pipeline import make_pipeline
from torch import nn

from edubook.claims.derived import cnn_lstm as derived
from edubook.claims.ledger import load_ledger
from edubook.datasets import oulad
from edubook.evaluation.experiment import Experiment
from edubook.evaluation.fitting import fit_splits
from edubook.evaluation.histories import keep_history, last_epochs
from edubook.evaluation.splits import Repeated
from edubook.models.cnn_lstm import CNNClassifier, CNNLSTMClassifier, DNNClassifier, LSTMClassifier
from edubook.models.cnn_lstm.network import PooledConvolution, ReluLSTM
from edubook.models.column_shuffle import ColumnShuffle
from edubook.models.kernels.pooled_convolution import FastPooledConvolution
from edubook.models.kernels.relu_lstm import FastReluLSTM
from edubook.tasks import cnn_lstm


def last_column_problem(columns, rows=256):
    data = np.random.default_rng(0).random((rows, columns))
    return data, data[:, -1] > 0.5


def test_the_cell_is_torchs_lstm_but_for_its_relus(monkeypatch):
    torch.manual_seed(0)
    ours, theirs, sequence = ReluLSTM(3, 5), nn.LSTM(3, 5, batch_first=True), torch.randn(4, 6, 3)
    candidate, write, keep, show = torch.column_stack([*ours.gates.parameters()]).chunk(4)
    kernel, recurrent, bias = torch.cat([write, keep, candidate, show]).split([3, 5, 1], dim=1)
    weights = [kernel, recurrent, bias[:, 0], torch.zeros(20)]
    theirs.load_state_dict(dict(zip(theirs.state_dict(), weights, strict=True)))
    expected = theirs(sequence)[0][:, -1]
    assert not torch.allclose(ours(sequence), expected, atol=0.01)
    monkeypatch.setattr(torch.Tensor, "relu", torch.Tensor.tanh)
    torch.testing.assert_close(ours(sequence), expected)


@pytest.mark.parametrize("dtype", [torch.float32, torch.float64])
@pytest.mark.parametrize(("batch", "steps", "inputs"), [(4, 6, 3), (1, 1, 1), (3, 2, 1)])
def test_the_lstm_kernel_is_the_plain_layer(batch, steps, inputs, dtype):
    check_kernel(
        lambda: ReluLSTM(inputs, 5).to(dtype),
        FastReluLSTM,
        lambda: torch.randn(batch, steps, inputs, dtype=dtype, requires_grad=True),
    )


@pytest.mark.parametrize("columns", [4, 7, 16])
def test_the_convolution_kernel_is_the_plain_layer(columns):
    check_kernel(
        lambda: PooledConvolution(6),
        FastPooledConvolution,
        lambda: torch.randn(3, columns, requires_grad=True),
    )


def test_the_lstm_kernel_keeps_each_pass_for_as_many_gradients_as_are_asked():
    torch.manual_seed(0)
    lstm, sequence = FastReluLSTM(2, 3), torch.randn(4, 5, 2)
    expected = torch.autograd.grad(ReluLSTM.forward(lstm, sequence).sum(), lstm.gates.weight)
    first = lstm(sequence).sum()
    lstm(sequence + 1)
    for _ in range(2):
        found = torch.autograd.grad(first, lstm.gates.weight, retain_graph=True)
        torch.testing.assert_close(found, expected)


def test_the_hybrid_starts_as_in_keras():
    unmoved = CNNLSTMClassifier(epochs=1, learning_rate=1e-12, random_state=0)
    network = unmoved.fit(*last_column_problem(4, rows=8)).network_.requires_grad_(False)
    kernel, recurrent = network.lstm.gates.weight.split([64, 100], dim=1)
    assert kernel.abs().max() == pytest.approx((6 / 464) ** 0.5, rel=0.01)
    torch.testing.assert_close(recurrent.T @ recurrent, torch.eye(100))
    assert network.lstm.gates.bias.tolist() == pytest.approx(
        [0] * 200 + [1] * 100 + [0] * 100, abs=1e-6
    )
    assert network.convolution.filters.weight.abs().max() <= (6 / 195) ** 0.5


@pytest.mark.parametrize(
    ("model", "weights"),
    [
        (CNNLSTMClassifier, 256 + 66_000 + 10_100 + 202),
        (CNNClassifier, 256 + 44_900 + 202),
        (LSTMClassifier, 40_800 + 10_100 + 202),
        (DNNClassifier, 2_176 + 8_256 + 2_080 + 66),
    ],
)
def test_each_network_has_the_papers_size_and_learns_in_a_stack_what_it_learns_plain(
    model, weights
):
    data, target = last_column_problem(16, rows=40)
    stack = [model(epochs=1, random_state=seed) for seed in range(2)]
    model.fit_stack(stack, [data] * 2, [target] * 2, [None] * 2)
    plain = model(epochs=1, random_state=1, fast=False).fit(data, target)
    assert sum(weight.numel() for weight in plain.network_.parameters()) == weights
    assert stack[1].stack_size_ == 2
    np.testing.assert_allclose(stack[1].predict_proba(data), plain.predict_proba(data), atol=1e-3)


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


def test_a_bad_hidden_width_is_named():
    with pytest.raises(ValueError, match=r"^hidden must be"):
        DNNClassifier(hidden=(8, 0)).fit(*last_column_problem(4))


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


def test_the_task_is_the_complete_enrolments_then_smotes_rows():
    task, tables = cnn_lstm.task(simulated=True, kept=5), oulad.load(simulated=True)
    real = cnn_lstm.passed(tables)[cnn_lstm.columns_of(tables.at()).dropna().index]
    assert task.target[: len(real)].tolist() == real.tolist()
    assert task.target.value_counts().tolist() == [real.value_counts().max()] * 2
    assert task.data.shape == (len(task.target), 5)
    assert task.data.stack().between(0, 1 + 1e-9).all()


def as_printed(dataset):
    """Table 4 or 5, as an experiment of one split."""
    printed = derived.printed_scores(load_ledger("cnn_lstm")).loc[dataset].stack()
    scores = printed.str.removesuffix("%").astype(float).rename_axis(["model", "metric"])
    scores = scores.reset_index(name="value").assign(repeat=0, fold=0)
    return Experiment([], None, None, {}, dataset, scores)


def test_the_test_between_datasets_is_the_papers_and_needs_its_sign():
    def findings(first, second):
        figures = derived.between_datasets(as_printed(first), as_printed(second))
        return {key[-1]: round(values.item(), 3) for key, values in figures.items()}

    t = pytest.approx(3.35, abs=0.005)
    assert findings("OULAD", "WOU") == {"t": t, "p": 0.044, "higher on OULAD": True}
    t = pytest.approx(-3.35, abs=0.005)
    assert findings("WOU", "OULAD") == {"t": t, "p": 1, "higher on OULAD": False}


def test_a_win_is_a_lead_at_the_papers_level():
    wins = derived.hybrid_wins(as_printed("WOU"))
    assert {rival: won.item() for (_, rival, _), won in wins.items()} == {
        "DNN": True,
        "CNN": True,
        "LSTM": False,
    }


def test_rates_and_batch_sizes_are_each_judged_against_their_own_kind():
    accuracies = {"paper": [0.8, 0.8], "rate": [0.9, 0.7], "batch": [0.7, 0.9]}
    histories = {
        name: [
            pd.DataFrame({"repeat": repeat, "validation_accuracy": [0.5, last]})
            for repeat, last in enumerate(values)
        ]
        for name, values in accuracies.items()
    }
    search = Experiment([], None, None, histories, "search", None)
    found = derived.search_findings(search, "paper", ["rate"], ["batch"])
    assert found["best setting", "CNN–LSTM", "the paper's rate"].tolist() == [False, True]
    assert found["best setting", "CNN–LSTM", "the paper's batch size"].tolist() == [True, False]
