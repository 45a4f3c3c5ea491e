"""FDPN's parts against the paper's sums written out, and the estimator on plain tables."""

from itertools import combinations

import numpy as np
import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.metrics import roc_auc_score
from torch import nn

from edubook.models.fdpn import FDPN, STRUCTURES
from edubook.models.fdpn.estimator import bin_edges
from edubook.models.fdpn.network import DNN, FM, PNN, Embedding, hidden_layers

CODES = torch.tensor([[0, 3, 1, 1], [2, 2, 0, 3]])


def random_embedding(size):
    torch.manual_seed(size)
    return Embedding(fields=4, levels=4, size=size, spread=1)


def written_out(embedding, row):
    """A row's vectors, and the product of each pair of them."""
    vectors = [embedding.table[field, level] for field, level in enumerate(row)]
    return vectors, [(a @ b)[None] for a, b in combinations(vectors, 2)]


def test_fm_is_a_weight_for_each_level_plus_the_sum_over_pairs():
    embedding, fm = random_embedding(3), FM(fields=4, levels=4, outputs=2)
    fm.weights = random_embedding(2)
    for row, answer in zip(CODES, fm(CODES, embedding), strict=True):
        (weights, _), (_, products) = written_out(fm.weights, row), written_out(embedding, row)
        torch.testing.assert_close(answer, sum(weights) + sum(products))


def test_the_dnn_reads_the_vectors_and_the_pnn_their_products_too():
    embedding = random_embedding(3)
    vectors, products = written_out(embedding, CODES[1])
    dnn, pnn = (part(nn.Sequential())(CODES, embedding)[1] for part in (DNN, PNN))
    torch.testing.assert_close(dnn, torch.cat(vectors))
    torch.testing.assert_close(pnn, torch.cat(vectors + products))


def test_hidden_layers_are_as_many_and_as_wide_as_asked():
    hidden = hidden_layers(inputs=5, width=7, layers=3, activation=nn.Tanh)
    assert [layer.weight.shape for layer in hidden[::2]] == [(7, 5), (7, 7), (7, 7)]
    assert [type(layer) for layer in hidden[1::2]] == [nn.Tanh] * 3


def quick(**changes):
    defaults = {"width": 16, "epochs": 12, "batch_size": 64, "learning_rate": 0.02}
    return FDPN(random_state=0, **defaults | changes)


@pytest.mark.parametrize("parts", STRUCTURES.values(), ids=STRUCTURES)
def test_every_structure_learns_a_pure_interaction(parts):
    data = np.random.default_rng(0).integers(2, size=(600, 4))
    target = data[:, 0] ^ data[:, 1]
    model = quick(parts=parts).fit(data[:400], target[:400])
    assert tuple(model.network_.parts) == parts
    assert model.score(data[400:], target[400:]) > 0.95


def test_columns_need_no_scaling():
    data = np.random.default_rng(0).normal(size=(300, 3))
    target = data[:, 0] > 0
    plain, stretched = (quick().fit(x, target).predict_proba(x) for x in (data, np.exp(4 * data)))
    np.testing.assert_array_equal(plain, stretched)
    assert roc_auc_score(target, plain[:, 1]) > 0.95


def test_a_missing_value_is_a_level_of_its_own():
    data = np.random.default_rng(0).normal(size=(400, 3))
    target = np.arange(400) % 2
    data[target == 1, 0], data[:, 1], data[:, 2] = np.nan, np.nan, 7
    assert quick().fit(data, target).predict([[np.nan, 1, 7], [99, 1, 7]]).tolist() == [1, 0]


def test_a_single_column_has_no_pairs_but_still_fits():
    data = np.linspace(0, 1, 300)[:, None]
    assert quick().fit(data, data[:, 0] > 0.6).score(data, data[:, 0] > 0.6) > 0.9


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.lists(st.integers(-20, 20), min_size=1, max_size=80), st.integers(2, 15))
def test_bins_are_few_and_none_is_empty(values, bins):
    column = np.array(values, dtype=np.float32)
    edges = bin_edges(column, bins)
    assert len(edges) <= bins
    assert set(np.searchsorted(edges, column)) == set(range(len(edges)))
    if len(set(values)) <= bins:
        assert len(edges) == len(set(values))


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("parts", ()),
        ("parts", "fm"),
        ("parts", ("fm", "cnn")),
        ("activation", "gelu"),
        ("width", 0),
        ("layers", 1.5),
        ("embedding_size", -1),
        ("levels", 2),
        ("levels", 8.0),
    ],
)
def test_a_bad_setting_is_named(name, value):
    with pytest.raises(ValueError, match=name):
        FDPN(**{name: value}).fit(np.eye(10), np.arange(10) % 2)


def test_a_table_too_wide_for_pairs_is_refused_with_a_way_out():
    data, target = np.eye(20, 301), np.arange(20) % 2
    with pytest.raises(ValueError, match="not 301"):
        quick().fit(data, target)
    assert quick(parts=("fm", "dnn"), epochs=1).fit(data, target).predict(data).shape == (20,)


def test_a_fitted_network_prints_its_plain_layers_and_sizes():
    printed = repr(quick(epochs=1).fit(np.eye(10), np.arange(10) % 2).network_)
    assert "Embedding(fields=10, levels=16, size=8)" in printed
    assert "Linear(in_features=125, out_features=16" in printed  # 80 numbers and 45 products
    assert "Lookup" not in printed
