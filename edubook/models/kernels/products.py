"""Matrix products through oneDNN, where PyTorch has it.

PyTorch's own products call MKL, which leaves half of an AMD processor's vector width unused.
A call to oneDNN has more overhead, so only products of millions of multiplications should use it.
"""

from typing import Any

import torch
from torch import Tensor
from torch.autograd.function import once_differentiable

_HAS_ONEDNN = torch.backends.mkldnn.is_available()


def multiply(a: Tensor, b: Tensor, out: Tensor | None = None) -> Tensor:
    """(runs, m, k) @ (runs, k, n), with no gradient. It is fastest if `a` is contiguous."""
    if not (_HAS_ONEDNN and a.is_cpu and a.dtype == torch.float32):
        return torch.bmm(a, b, out=out)
    linear = torch.ops.mkldnn._linear_pointwise.default
    runs = [linear(x, y, None, "none", [], "") for x, y in zip(a, b.mT, strict=True)]
    return runs[0][None] if len(runs) == 1 and out is None else torch.stack(runs, out=out)


def transpose(x: Tensor) -> Tensor:
    """`x.mT.contiguous()`, but faster: a shuffle of channels is a vectorised transpose."""
    runs, rows, columns = x.shape
    pixel = x.reshape(runs, 1, 1, -1).permute(0, 3, 1, 2)
    return torch.channel_shuffle(pixel, rows).permute(0, 2, 3, 1).reshape(runs, columns, rows)


class TransposedProduct(torch.autograd.Function):
    """`a.mT @ b` for (runs, k, m) and (runs, k, n), with its gradient."""

    @staticmethod
    def forward(ctx: Any, a: Tensor, b: Tensor) -> Tensor:
        ctx.save_for_backward(a, b)
        return multiply(transpose(a), b)

    @staticmethod
    @once_differentiable
    def backward(ctx: Any, gradient: Tensor) -> tuple[Tensor, Tensor]:
        a, b = ctx.saved_tensors
        return multiply(b, gradient.mT), multiply(a, gradient)
