"""The FDPN's look-ups against the paper's sums written out, and the estimator on plain tables."""

from itertools import combinations

import numpy as np
import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.metrics import roc_auc_score

from edubook.models.fdpn import FDPN, STRUCTURES, DeepNetwork, FactorizationMachine, bin_edges
from edubook.models.fdpn.lookups import OneHot
from edubook.models.networks.stacking import stack

RUNS, BATCH, LEVELS, SIZE = 2, 7, 4, 3


def batch_of(fields, levels=LEVELS):
    torch.manual_seed(fields)
    codes = torch.randint(levels, (RUNS, BATCH, fields), dtype=torch.int16)
    vectors = torch.randn(RUNS, fields, levels, SIZE, dtype=torch.double, requires_grad=True)
    return codes, vectors


def embed(table, codes):
    """One (runs, batch, size) tensor for each field."""
    runs = torch.arange(RUNS)[:, None]
    return [table[runs, field, codes[..., field].long()] for field in range(codes.shape[2])]


def pair_products(embedded):
    return [(a * b).sum(-1, keepdim=True) for a, b in combinations(embedded, 2)]


def assert_same_values_and_gradients(actual, expected, weights):
    torch.testing.assert_close(actual, expected)
    direction = torch.randn_like(expected)
    gradients = [
        torch.autograd.grad(side, weights, direction, materialize_grads=True)
        for side in (actual, expected)
    ]
    torch.testing.assert_close(*gradients)


@pytest.mark.parametrize("fields", [1, 2, 6])
@pytest.mark.parametrize("outputs", [1, 3])
def test_fm_equals_first_order_terms_plus_the_sum_over_pairs(fields, outputs):
    codes, vectors = batch_of(fields)
    fm = stack([FactorizationMachine(fields, LEVELS, outputs)] * RUNS).double()
    torch.nn.init.normal_(fm.weight)
    expected = sum(embed(fm.weight, codes)) + sum(pair_products(embed(vectors, codes)))
    actual = fm(OneHot(codes, LEVELS), vectors)
    assert_same_values_and_gradients(actual, expected, [vectors, fm.weight])


@pytest.mark.parametrize(("fields", "levels"), [(2, 3), (6, 4), (3, 181)])
def test_product_layer_equals_each_pairs_inner_product(fields, levels):
    codes, vectors = batch_of(fields, levels)
    codes[:, 0] = levels - 1
    expected = torch.cat(pair_products(embed(vectors, codes)), dim=-1)
    actual = OneHot(codes, levels).inner_products(vectors).mT
    assert_same_values_and_gradients(actual, expected, [vectors])


@pytest.mark.parametrize("products", [False, True])
@pytest.mark.parametrize("activation", ["relu", "tanh"])
def test_deep_parts_equal_dense_layers_over_the_joined_vectors(products, activation):
    codes, vectors = batch_of(5)
    runs = [DeepNetwork(5, SIZE, 6, 2, activation, products=products) for _ in range(RUNS)]
    part, act = stack(runs).double(), getattr(torch, activation)
    inputs, weight = embed(vectors, codes), part.vector_weight.flatten(1, 2)
    if products:
        inputs += pair_products(inputs)
        weight = torch.cat([weight, part.product_weight], dim=1)
    first, second = act(torch.cat(inputs, dim=-1) @ weight + part.bias), part.rest[1]
    expected = act(first @ second.weight + second.bias)
    actual = part(OneHot(codes, LEVELS), vectors)
    assert_same_values_and_gradients(actual, expected, [vectors, *part.parameters()])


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
        ("levels", 182),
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
