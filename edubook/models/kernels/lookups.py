"""FDPN's three parts, computed as table look-ups.

A field has a few levels and a batch has hundreds of rows. So it is cheaper to work out a layer's
answer once for each level, or pair of levels, and let every row look its answer up.
"""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.autograd.function import once_differentiable
from torch.nn import functional

from edubook.models.fdpn.network import DNN, FM, PNN, Embedding
from edubook.models.kernels.products import multiply, transpose
from edubook.models.kernels.stacked import over_runs

MOST_LEVELS = 32  # with more, most of a table would be worked out for no row


class LookupFM(FM):
    def forward(self, codes: Tensor, embedding: Embedding) -> Tensor:
        if not (_can_look_up(embedding) and _can_look_up(self.weights)):
            return super().forward(codes, embedding)
        vectors = embedding.table
        own_terms = self.weights.table - vectors.square().sum(2, keepdim=True) / 2
        sums = _run_by_run(_SumOverFields.apply, torch.cat([own_terms, vectors], dim=2), codes)
        own, total = sums.split([own_terms.shape[2], vectors.shape[2]], dim=1)
        return own + total.square().sum(1, keepdim=True) / 2


class LookupDNN(DNN):
    def forward(self, codes: Tensor, embedding: Embedding) -> Tensor:
        first, *later = self.hidden
        if not (_can_look_up(embedding) and _is_affine(first)):
            return super().forward(codes, embedding)
        weighted = _weighted_vectors(embedding.table, first.weight, codes)
        return _through(later, weighted + first.bias)


class LookupPNN(PNN):
    def forward(self, codes: Tensor, embedding: Embedding) -> Tensor:
        first, *later = self.hidden
        fields = codes.shape[1]
        if not (_can_look_up(embedding) and _is_affine(first) and fields > 1):
            return super().forward(codes, embedding)
        pairs = fields * (fields - 1) // 2
        of_vectors, of_products = first.weight.split([first.in_features - pairs, pairs], dim=1)
        weighted = _weighted_vectors(embedding.table, of_vectors, codes)
        products = _run_by_run(_WeightedProducts.apply, embedding.table, of_products, codes)
        return _through(later, (weighted + products).add_(first.bias))


def _can_look_up(embedding: nn.Module) -> bool:
    """A changed embedding layer may do more than look a vector up."""
    is_plain = type(embedding) is Embedding
    return is_plain and embedding.table.is_cpu and embedding.table.shape[1] <= MOST_LEVELS


def _is_affine(layer: nn.Module) -> bool:
    return type(layer) is nn.Linear and layer.bias is not None


def _through(layers: Sequence[nn.Module], values: Tensor) -> Tensor:
    for layer in layers:
        values = layer(values)
    return values


def _run_by_run(function: Callable[..., Tensor], *tensors: Tensor) -> Tensor:
    """FDPN's steps are too large to gain from a stack, so the runs of one simply take turns."""

    def on_stacks(*stacks: Tensor) -> Tensor:
        if len(stacks[0]) == 1:  # spares the copies
            return function(*(stack.squeeze(0) for stack in stacks)).unsqueeze(0)
        return torch.stack([function(*own) for own in zip(*stacks, strict=True)])

    return over_runs(on_stacks, *tensors)


def _weighted_vectors(vectors: Tensor, weight: Tensor, codes: Tensor) -> Tensor:
    """Each row's vectors, end to end, times a (width, fields * size) weight."""
    by_field = weight.T.contiguous().unflatten(0, (len(vectors), -1))
    return _run_by_run(_SumOverFields.apply, vectors @ by_field, codes)


def _numbered_on(codes: Tensor, levels: int) -> Tensor:
    """Level numbers that run on from each field to the next."""
    return codes + torch.arange(0, levels * codes.shape[1], levels, dtype=codes.dtype)


class _SumOverFields(torch.autograd.Function):
    """Look a row's levels up in (fields, levels, width), and add them into (batch, width).

    The gradient is the same kind of sum: for each level, over the rows that have it.
    """

    @staticmethod
    def forward(ctx: Any, table: Tensor, codes: Tensor) -> Tensor:
        ctx.codes, ctx.numbers, ctx.shape = codes, _numbered_on(codes, table.shape[1]), table.shape
        return functional.embedding_bag(ctx.numbers, table.detach().flatten(0, 1), mode="sum")

    @staticmethod
    @once_differentiable
    def backward(ctx: Any, gradient: Tensor) -> tuple[Tensor, None]:
        # NumPy sorts bytes by counting, several times faster than torch compares them.
        rows = torch.from_numpy(np.argsort(ctx.codes.numpy().T.astype(np.uint8), kind="stable"))
        counts = ctx.numbers.flatten().bincount(minlength=ctx.shape[:2].numel())
        starts = counts.cumsum(0) - counts
        sums = functional.embedding_bag(rows.flatten(), gradient.contiguous(), starts, mode="sum")
        return sums.view(ctx.shape), None


class _WeightedProducts(torch.autograd.Function):
    """Each row's inner products times a (width, pairs) weight, as (batch, width).

    One Gram matrix holds the product of every level's vector with every other's. The matrices here
    have a leading axis of one, which `multiply` expects.
    """

    @staticmethod
    def forward(ctx: Any, table: Tensor, weight: Tensor, codes: Tensor) -> Tensor:
        vectors, weight = table.flatten(0, 1)[None].contiguous(), weight[None].contiguous()
        cells = _gram_cells(codes, levels=table.shape[1])
        gram = multiply(vectors, vectors.mT)
        products = gram.flatten().index_select(0, cells).view(1, -1, len(codes))  # pairs by rows
        ctx.save_for_backward(table, weight, cells, products)
        return multiply(transpose(products), weight.mT)[0]

    @staticmethod
    @once_differentiable
    def backward(ctx: Any, gradient: Tensor) -> tuple[Tensor, Tensor, None]:
        table, weight, cells, products = ctx.saved_tensors
        vectors, gradient = table.flatten(0, 1).T[None].contiguous(), gradient[None].contiguous()
        count = vectors.shape[2]
        of_products = multiply(transpose(weight), gradient.mT).flatten()
        of_gram = table.new_zeros(count**2).scatter_add_(0, cells, of_products).view(1, count, -1)
        of_vectors = multiply(vectors, of_gram) + multiply(vectors, of_gram.mT)
        of_weight = multiply(transpose(gradient), products.mT)
        return of_vectors.mT.reshape(table.shape), of_weight[0], None


def _gram_cells(codes: Tensor, levels: int) -> Tensor:
    """Where each pair's product lies in the flattened Gram matrix: (pairs, batch), flattened."""
    fields = codes.shape[1]
    i, j = torch.triu_indices(fields, fields, offset=1)
    numbers = _numbered_on(codes, levels).T.contiguous()
    row_starts = (numbers * (fields * levels)).index_select(0, i)
    return row_starts.add_(numbers.index_select(0, j)).long().flatten()
