"""FDPN's three parts, computed as table look-ups.

A field has a few levels and a batch has hundreds of rows. So it is cheaper to work out a layer's
answer once for each level, or pair of levels, and let every row look its answer up.
"""

from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor, nn
from torch.autograd.function import once_differentiable

from edubook.models.fdpn.network import DNN, FM, PNN, Embedding
from edubook.models.kernels.levels import Levels, Pairs, transposed
from edubook.models.kernels.stacked import over_runs

MOST_LEVELS = 32  # with more, most of a table would be worked out for no row


class LookupFM(FM):
    def forward(self, codes: Tensor, embedding: Embedding) -> Tensor:
        if not (_can_look_up(embedding) and _can_look_up(self.weights)):
            return super().forward(codes, embedding)
        return _run_by_run(_Machine.apply, codes, embedding.table, self.weights.table)


class LookupDNN(DNN):
    def forward(self, codes: Tensor, embedding: Embedding) -> Tensor:
        if not (_can_look_up(embedding) and _starts_affine(self.hidden)):
            return super().forward(codes, embedding)
        return _through(self.hidden, codes, embedding)


class LookupPNN(PNN):
    def forward(self, codes: Tensor, embedding: Embedding) -> Tensor:
        if not (_can_look_up(embedding) and _starts_affine(self.hidden)):
            return super().forward(codes, embedding)
        return _through(self.hidden, codes, embedding)


def _can_look_up(embedding: Embedding) -> bool:
    """A changed embedding layer may do more than look a vector up."""
    is_plain = type(embedding) is Embedding
    return is_plain and embedding.table.is_cpu and embedding.table.shape[1] <= MOST_LEVELS


def _starts_affine(hidden: nn.Module) -> bool:
    first = next(hidden.children(), None)
    return type(hidden) is nn.Sequential and type(first) is nn.Linear and first.bias is not None


def _through(hidden: nn.Sequential, codes: Tensor, embedding: Embedding) -> Tensor:
    first, *later = hidden
    values = _run_by_run(_FirstLayer.apply, codes, embedding.table, first.weight, first.bias)
    for layer in later:
        values = layer(values)
    return values


def _run_by_run(function: Callable[..., Tensor], *tensors: Any) -> Tensor:
    """FDPN's steps are too large to gain from a stack, so the runs of one simply take turns."""
    if not torch._C._are_functorch_transforms_active():
        return function(*tensors)
    return over_runs(lambda *stacks: torch.stack(list(map(function, *stacks))), *tensors)


class _Machine(torch.autograd.Function):
    """Σ (w_i - |e_i|² / 2) + |Σ e_i|² / 2, with both sums from one look-up."""

    @staticmethod
    def forward(ctx: Any, codes: Tensor, vectors: Tensor, weights: Tensor) -> Tensor:
        ctx.levels, ctx.sizes = (
            Levels(codes, vectors.shape[1]),
            (weights.shape[2], vectors.shape[2]),
        )
        own_terms = weights.sub((vectors * vectors).sum(2, keepdim=True), alpha=0.5)
        sums = ctx.levels.sum_by_row(torch.cat([own_terms, vectors], dim=2))
        own, total = sums.split_with_sizes(ctx.sizes, dim=1)
        ctx.save_for_backward(vectors, total)
        return own.add((total * total).sum(1, keepdim=True), alpha=0.5)

    @staticmethod
    @once_differentiable
    def backward(ctx: Any, gradient: Tensor) -> tuple[None, Tensor, Tensor]:
        vectors, total = ctx.saved_tensors
        of_sums = torch.cat([gradient, gradient.sum(1, keepdim=True) * total], dim=1)
        of_weights, of_total = ctx.levels.sum_by_level(of_sums).split_with_sizes(ctx.sizes, dim=2)
        return None, of_total - of_weights.sum(2, keepdim=True) * vectors, of_weights


class _FirstLayer(torch.autograd.Function):
    """A linear layer over a row's vectors and, if its weight has more columns, their products."""

    @staticmethod
    def forward(ctx: Any, codes: Tensor, vectors: Tensor, weight: Tensor, bias: Tensor) -> Tensor:
        fields, levels, size = vectors.shape
        by_field, by_pair = transposed(weight).tensor_split([fields * size])
        by_field = by_field.view(fields, size, -1)
        ctx.save_for_backward(vectors, by_field)
        ctx.levels = Levels(codes, levels)
        ctx.pairs = Pairs(ctx.levels, vectors, by_pair) if len(by_pair) else None
        table = vectors.bmm(by_field)
        table[0] += bias  # every row has one level of the first field
        sums = ctx.levels.sum_by_row(table)
        return sums.add_(ctx.pairs.weighted_sums()) if ctx.pairs else sums

    @staticmethod
    @once_differentiable
    def backward(ctx: Any, gradient: Tensor) -> tuple[None, Tensor, Tensor, Tensor]:
        (vectors, by_field), gradient = ctx.saved_tensors, gradient.contiguous()
        of_table = ctx.levels.sum_by_level(gradient)
        of_vectors, of_weight = of_table.bmm(by_field.mT), vectors.mT.bmm(of_table).flatten(0, 1)
        if ctx.pairs:
            of_vectors += ctx.pairs.gradient_of_vectors(gradient)
            of_weight = torch.cat([of_weight, ctx.pairs.gradient_of_weight(gradient)])
        return None, of_vectors, transposed(of_weight), of_table[0].sum(0)
