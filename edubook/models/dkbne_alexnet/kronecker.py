"""DKBNE-AlexNet's deep Kronecker branch."""

import math

import torch
from torch import Tensor, nn

from edubook.models.networks.layers import Dropout, LayerNorm, Linear, uniform

WIDTHS = (256, 128, 96)


def factor_sizes(size: int) -> tuple[int, int]:
    """Two sizes near the square root whose product is `size`, or else a little over."""
    root = math.isqrt(size)
    first = next((n for n in range(root, root // 2, -1) if size % n == 0), root)
    return first, math.ceil(size / first)


class KroneckerLinear(nn.Module):
    """(runs, batch, inputs) -> (runs, batch, outputs) by W = Σ A ⊗ B, a sum of `rank` products."""

    def __init__(self, inputs: int, outputs: int, rank: int) -> None:
        super().__init__()
        if rank < 1:
            raise ValueError(f"rank must be at least 1, not {rank}.")
        self.inputs, self.outputs = inputs, outputs
        (rows_a, rows_b), (columns_a, columns_b) = factor_sizes(inputs), factor_sizes(outputs)
        bound = (3 / (rank * inputs)) ** 0.25  # W starts with the variance of a dense layer's
        self.a = uniform(rank, rows_a, columns_a, bound=bound)
        self.b = uniform(rank, rows_b, columns_b, bound=bound)
        self.bias = uniform(1, outputs, bound=inputs**-0.5)

    def weight(self) -> Tensor:
        """(runs, inputs, outputs). At these sizes, forming W is the quickest way to apply it."""
        blocks = torch.einsum("nrij,nrkl->nikjl", self.a, self.b)
        return blocks.flatten(3).flatten(1, 2)[:, : self.inputs, : self.outputs]

    def forward(self, x: Tensor) -> Tensor:
        return torch.baddbmm(self.bias, x, self.weight())


class KroneckerBranch(nn.Module):
    """(runs, batch, features) -> (runs, batch, 96)."""

    def __init__(self, features: int, rank: int, dropout: float) -> None:
        super().__init__()
        self.layers = nn.Sequential()
        for inputs, outputs in zip((features, *WIDTHS[:-1]), WIDTHS, strict=True):
            layer = KroneckerLinear(inputs, outputs, rank)
            self.layers.extend([layer, nn.ELU(), LayerNorm(outputs), Dropout(dropout)])
        self.residual = Linear(features, WIDTHS[-1])

    def forward(self, x: Tensor) -> Tensor:
        return self.layers(x) + self.residual(x)
