"""The look-ups behind FDPN's kernels: by a row's levels, and by its pairs of levels."""

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from edubook.models.kernels.products import product, transpose


class Levels:
    """A batch's (batch, fields) codes, each below `count`, which is at most 256."""

    def __init__(self, codes: Tensor, count: int) -> None:
        self.codes, self.fields, self.total = codes, codes.shape[1], count * codes.shape[1]
        self.numbers = codes + torch.arange(0, self.total, count, dtype=codes.dtype)

    def sum_by_row(self, table: Tensor) -> Tensor:
        """(fields, levels, width) -> (batch, width): the sum over each row's levels."""
        return functional.embedding_bag(self.numbers, table.flatten(0, 1), mode="sum")

    def sum_by_level(self, values: Tensor) -> Tensor:
        """(batch, width) -> (fields, levels, width): the sum over each level's rows."""
        # NumPy sorts bytes by counting, several times faster than torch compares them.
        rows = np.argsort(self.codes.numpy().T.astype(np.uint8), kind="stable").ravel()
        counts = self.numbers.flatten().bincount(minlength=self.total)
        starts = counts.cumsum(0) - counts
        sums = functional.embedding_bag(torch.from_numpy(rows), values, starts, mode="sum")
        return sums.view(self.fields, -1, values.shape[1])


class Pairs:
    """Each row's inner products times a (pairs, width) weight, and the gradients of that.

    One Gram matrix holds the product of every level's vector with every other's.
    """

    def __init__(self, levels: Levels, vectors: Tensor, weight: Tensor) -> None:
        self.shape, self.weight, self.cells = vectors.shape, weight, _gram_cells(levels)
        self.vectors = transposed(vectors.flatten(0, 1))  # (size, all levels)
        gram = product(self.vectors.T.contiguous(), self.vectors)
        self.products = gram.flatten().index_select(0, self.cells).view(len(weight), -1)

    def weighted_sums(self) -> Tensor:
        return product(transposed(self.products), self.weight)

    def gradient_of_weight(self, gradient: Tensor) -> Tensor:
        return product(self.products, gradient)

    def gradient_of_vectors(self, gradient: Tensor) -> Tensor:
        count, of_products = self.vectors.shape[1], product(self.weight, gradient.T)
        of_gram = gradient.new_zeros(count, count)
        of_gram.view(-1).scatter_add_(0, self.cells, of_products.flatten())
        both_sides = product(self.vectors, of_gram) + product(self.vectors, of_gram.T)
        return both_sides.T.reshape(self.shape)


def transposed(matrix: Tensor) -> Tensor:
    return transpose(matrix[None])[0]


def _gram_cells(levels: Levels) -> Tensor:
    """Where each pair's product lies in the flattened Gram matrix: (pairs, batch), flattened."""
    i, j = torch.triu_indices(levels.fields, levels.fields, offset=1)
    numbers = levels.numbers.T.contiguous()
    row_starts = (numbers * levels.total).index_select(0, i)
    return row_starts.add_(numbers.index_select(0, j)).long().flatten()
