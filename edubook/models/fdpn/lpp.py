"""Locality preserving projections: the linear map that keeps neighbouring rows closest."""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from scipy import linalg, sparse
from sklearn.base import BaseEstimator, ClassNamePrefixFeaturesOutMixin, TransformerMixin
from sklearn.neighbors import kneighbors_graph
from sklearn.utils import check_scalar
from sklearn.utils.validation import check_is_fitted, validate_data


class LocalityPreservingProjection(
    ClassNamePrefixFeaturesOutMixin, TransformerMixin, BaseEstimator
):
    """Project rows onto the directions along which neighbours differ least.

    With W the weights of the neighbour graph, D its degrees and L = D - W, the directions solve
    X'LX a = λ X'DX a for the smallest λ. W is sparse, so memory grows with rows × `n_neighbors`.
    Distances are Euclidean: scale the columns first.

    Fitted attributes: `mean_` (features,), `components_` (n_components, features) and
    `eigenvalues_` (n_components,), smallest first.
    """

    def __init__(self, n_components: int = 2, n_neighbors: int = 5) -> None:
        self.n_components = n_components
        self.n_neighbors = n_neighbors

    def fit(self, X: ArrayLike, y: object = None) -> Self:
        check_scalar(self.n_components, "n_components", int, min_val=1)
        rows = validate_data(self, X, dtype=np.float64, ensure_min_samples=2)
        weights = neighbour_weights(rows, self.n_neighbors)
        degrees = weights.sum(axis=1)
        self.mean_ = np.average(rows, axis=0, weights=degrees)
        whitening = self._whitening(rows - self.mean_, degrees)
        white = (rows - self.mean_) @ whitening
        roughness = np.eye(white.shape[1]) - white.T @ (weights @ white)
        self.eigenvalues_, directions = linalg.eigh(
            roughness, subset_by_index=(0, self.n_components - 1)
        )
        self.components_ = _largest_entry_positive((whitening @ directions).T)
        return self

    def transform(self, X: ArrayLike) -> np.ndarray:
        """Map (rows, features) to (rows, n_components)."""
        check_is_fitted(self)
        rows = validate_data(self, X, dtype=np.float64, reset=False)
        return (rows - self.mean_) @ self.components_.T

    @property
    def _n_features_out(self) -> int:
        return len(self.components_)

    def _whitening(self, centred: np.ndarray, degrees: np.ndarray) -> np.ndarray:
        """A (features, rank) map under which X'DX is the identity.

        One-hot columns make X'DX singular, so directions with no spread are left out.
        """
        spread, axes = linalg.eigh((centred.T * degrees) @ centred)
        kept = spread > spread[-1] * 1e-10
        if kept.sum() < self.n_components:
            raise ValueError(
                f"n_components={self.n_components} is more than the {kept.sum()} directions "
                f"in which the rows differ (n_features={centred.shape[1]})."
            )
        return axes[:, kept] / np.sqrt(spread[kept])


def neighbour_weights(rows: np.ndarray, n_neighbors: int) -> sparse.csr_array:
    """Symmetric (rows, rows) weights exp(-d²/t) between neighbours, with t the mean d²."""
    graph = sparse.csr_array(kneighbors_graph(rows, n_neighbors, mode="distance"))
    squared = graph.data**2
    graph.data = np.exp(-squared / (squared.mean() or 1.0))
    return graph.maximum(graph.T)


def _largest_entry_positive(components: np.ndarray) -> np.ndarray:
    """Settle each eigenvector's sign, which otherwise depends on the LAPACK build."""
    largest = np.take_along_axis(components, np.abs(components).argmax(1, keepdims=True), axis=1)
    return components * np.sign(largest)
