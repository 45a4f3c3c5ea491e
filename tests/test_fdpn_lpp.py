"""Locality preserving projections against the dense textbook solution."""

import tracemalloc

import numpy as np
import pytest
from scipy import linalg
from scipy.spatial.distance import cdist
from sklearn.utils.estimator_checks import check_estimator

from edubook.models.fdpn.lpp import LocalityPreservingProjection, neighbour_weights


def test_it_solves_the_generalised_eigenproblem():
    rows = np.random.default_rng(0).normal(size=(80, 5)) * [1, 2, 3, 4, 5] + 10
    squared = cdist(rows, rows, "sqeuclidean")
    rank = squared.argsort(1).argsort(1)
    near = (rank >= 1) & (rank <= 4)
    weights = np.exp(-squared / squared[near].mean()) * (near | near.T)
    degrees = np.diag(weights.sum(1))
    centred = rows - weights.sum(1) @ rows / weights.sum()
    values, vectors = linalg.eigh(
        centred.T @ (degrees - weights) @ centred, centred.T @ degrees @ centred
    )
    lpp = LocalityPreservingProjection(3, n_neighbors=4).fit(rows)
    np.testing.assert_allclose(lpp.eigenvalues_, values[:3])
    np.testing.assert_allclose(abs(lpp.transform(rows)), abs(centred @ vectors[:, :3]), atol=1e-9)


def test_it_keeps_two_strips_apart_where_the_widest_direction_mixes_them():
    random = np.random.default_rng(0)
    strip = np.arange(400) % 2
    rows = np.c_[random.uniform(-5, 5, 400), strip + random.normal(0, 0.005, 400)]
    projected = LocalityPreservingProjection(1).fit_transform(rows)[:, 0]
    assert abs(np.corrcoef(projected, strip)[0, 1]) > 0.8


def test_repeated_rows_are_the_closest_neighbours():
    weights = neighbour_weights(np.repeat(np.eye(2), 2, axis=0), n_neighbors=1)
    np.testing.assert_array_equal(weights.toarray(), np.eye(4)[[1, 0, 3, 2]])


def test_one_hot_columns_are_fine_up_to_their_rank():
    rows = np.eye(4)[np.arange(60) % 4]
    assert np.linalg.matrix_rank(LocalityPreservingProjection(3).fit_transform(rows)) == 3
    with pytest.raises(ValueError, match="more than the 3 directions"):
        LocalityPreservingProjection(4).fit(rows)


def test_memory_stays_far_below_a_dense_graph():
    rows = np.random.default_rng(0).normal(size=(6000, 3))
    tracemalloc.start()
    LocalityPreservingProjection().fit(rows)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 6000**2 / 4  # a dense graph of single bytes would take four times this


def test_it_is_a_scikit_learn_transformer():
    check_estimator(LocalityPreservingProjection(n_components=1), on_skip=None)
