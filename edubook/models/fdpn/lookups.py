"""The FDPN's sums over fields and products over pairs of fields, computed as table look-ups.

A field has a few levels and a batch has hundreds of rows. So it is cheaper to work out a layer's
answer once for each level, or pair of levels, and let every row look its answer up.
"""

from functools import cached_property
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional


class OneHot:
    """A batch of one-hot fields, held as level numbers: `codes` is (runs, batch, fields)."""

    def __init__(self, codes: Tensor, levels: int) -> None:
        self.runs, self.batch, self.fields = codes.shape
        self.codes, self.levels = codes, levels
        firsts = levels * torch.arange(self.runs * self.fields, device=codes.device)
        self.table_rows = (codes + firsts.view(self.runs, 1, self.fields)).flatten(0, 1)

    def __matmul__(self, table: Tensor) -> Tensor:
        """Sum each field's row of (runs, fields, levels, width) into (runs, batch, width)."""
        return _SumOfRows.apply(table, self)

    def inner_products(self, vectors: Tensor) -> Tensor:
        """(runs, fields, levels, size) -> (runs, pairs, batch): <e_i, e_j> for every i < j."""
        i, j = torch.triu_indices(self.fields, self.fields, 1, device=vectors.device)
        table = vectors.index_select(1, i) @ vectors.index_select(1, j).mT
        codes = self.codes.mT.contiguous()
        cells = (codes * self.levels).index_select(1, i).add_(codes.index_select(1, j))
        return table.flatten(2).gather(2, cells.long())

    @cached_property
    def transposed(self) -> tuple[Tensor, Tensor]:
        """The batch's row numbers, listed level by level, and where each level's list starts."""
        # NumPy sorts small integers by counting, several times faster than torch compares them.
        order = np.argsort(self.codes.mT.cpu().numpy(), kind="stable")
        order += self.batch * np.arange(self.runs)[:, None, None]
        counts = self.table_rows.flatten().bincount(minlength=self.runs * self.fields * self.levels)
        return torch.from_numpy(order).flatten().to(counts.device), counts.cumsum(0) - counts


class _SumOfRows(torch.autograd.Function):
    """`embedding_bag`, whose gradient is a second `embedding_bag` over the transposed matrix."""

    @staticmethod
    def forward(ctx: Any, table: Tensor, one_hot: OneHot) -> Tensor:
        ctx.one_hot, ctx.shape = one_hot, table.shape
        rows = table.detach().flatten(0, 2)
        sums = functional.embedding_bag(one_hot.table_rows, rows, mode="sum")
        return sums.view(one_hot.runs, one_hot.batch, -1)

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> tuple[Tensor, None]:
        rows, starts = ctx.one_hot.transposed
        gradient = gradient.flatten(0, 1).contiguous()
        return functional.embedding_bag(rows, gradient, starts, mode="sum").view(ctx.shape), None
