"""Matrix products through oneDNN, where PyTorch has it.

PyTorch's own products call MKL, which leaves half of an AMD processor's vector width unused.
A call to oneDNN has more overhead, so only products of millions of multiplications should use it.
"""

import torch
from torch import Tensor

_HAS_ONEDNN = torch.backends.mkldnn.is_available()


def product(a: Tensor, b: Tensor) -> Tensor:
    """(m, k) @ (k, n), with no gradient. It is fastest if `a` is contiguous."""
    if not (_HAS_ONEDNN and a.is_cpu and a.dtype == torch.float32):
        return a @ b
    return torch.ops.mkldnn._linear_pointwise.default(a, b.T, None, "none", [], "")


def multiply(a: Tensor, b: Tensor) -> Tensor:
    """The `product` of each run: (runs, m, k) @ (runs, k, n)."""
    runs = [product(x, y) for x, y in zip(a, b, strict=True)]
    return runs[0][None] if len(runs) == 1 else torch.stack(runs)


def transpose(x: Tensor) -> Tensor:
    """`x.mT.contiguous()`, but faster: a shuffle of channels is a vectorised transpose."""
    runs, rows, columns = x.shape
    pixel = x.reshape(runs, 1, 1, -1).permute(0, 3, 1, 2)
    return torch.channel_shuffle(pixel, rows).permute(0, 2, 3, 1).reshape(runs, columns, rows)
