"""DKBNE-AlexNet: a Kronecker network that answers, and a token branch that may correct it."""

import math
from itertools import pairwise
from typing import Self

import torch
from torch import Tensor, nn

LATENT = 96  # the size of each branch's summary of a record


class KroneckerLinear(nn.Module):
    """A linear layer whose weight is a sum of `rank` Kronecker products, W = Σ A ⊗ B."""

    def __init__(self, inputs: int, outputs: int, rank: int) -> None:
        super().__init__()
        self.inputs, self.outputs, self.rank = inputs, outputs, rank
        (rows_a, rows_b), (columns_a, columns_b) = two_factors(inputs), two_factors(outputs)
        bound = (3 / (rank * inputs)) ** 0.25  # W starts with the variance of a dense layer's
        self.a = uniform(rank, rows_a, columns_a, bound=bound)
        self.b = uniform(rank, rows_b, columns_b, bound=bound)
        self.bias = uniform(outputs, bound=inputs**-0.5)

    def forward(self, x: Tensor) -> Tensor:
        blocks = torch.einsum("rij,rkl->ikjl", self.a, self.b)  # block (i, j) is Σ A[i, j] B
        weight = blocks.flatten(2, 3).flatten(0, 1)
        return x @ weight[: self.inputs, : self.outputs] + self.bias

    def extra_repr(self) -> str:
        return f"{self.inputs}, {self.outputs}, rank={self.rank}"


class DKN(nn.Module):
    """The deep Kronecker network: (batch, features) -> (batch, outputs)."""

    def __init__(self, features: int, outputs: int, width: int, rank: int, dropout: float) -> None:
        super().__init__()
        self.layers = nn.Sequential()
        for before, after in pairwise([features, width, width // 2, LATENT]):
            linear = KroneckerLinear(before, after, rank)
            self.layers.extend([linear, nn.ELU(), nn.LayerNorm(after), nn.Dropout(dropout)])
        self.shortcut = nn.Linear(features, LATENT)
        self.head = nn.Linear(LATENT, outputs)

    def summarise(self, x: Tensor) -> Tensor:
        return self.layers(x) + self.shortcut(x)

    def forward(self, x: Tensor) -> Tensor:
        return self.head(self.summarise(x))


class TokenBranch(nn.Module):
    """A token a column, five stages and three poolings: (batch, features) -> (batch, 144)."""

    WIDTHS = (24, 32, 48, 64, 64, 48)  # of a token, and then of each stage

    def __init__(self, features: int) -> None:
        super().__init__()
        first, last = self.WIDTHS[0], self.WIDTHS[-1]
        self.direction = uniform(features, first, bound=first**-0.5)
        self.origin = uniform(features, first, bound=first**-0.5)
        self.stages = nn.Sequential()
        for before, after in pairwise(self.WIDTHS):
            convolution = nn.Conv1d(before, after, kernel_size=1, bias=False)
            self.stages.extend([convolution, nn.BatchNorm1d(after), nn.ELU()])
        self.attention = uniform(last, bound=last**-0.5)

    def forward(self, x: Tensor) -> Tensor:
        tokens = x.unsqueeze(2) * self.direction + self.origin  # (batch, features, 24)
        hidden = self.stages(tokens.transpose(1, 2))  # (batch, 48, features)
        weights = (self.attention @ hidden).softmax(dim=1)  # (batch, features)
        attended = (hidden @ weights.unsqueeze(2)).squeeze(2)
        return torch.cat([attended, hidden.mean(dim=2), hidden.max(dim=2).values], dim=1)


def token_summary(features: int, dropout: float) -> nn.Sequential:
    """The token branch, projected to the size of the DKN's summary."""
    projection = nn.Linear(3 * TokenBranch.WIDTHS[-1], LATENT)
    return nn.Sequential(TokenBranch(features), projection, nn.ELU(), nn.Dropout(dropout))


class DKBNEAlexNet(nn.Module):
    """A trained DKN, frozen as the anchor, plus a gated correction and a wide path."""

    def __init__(self, anchor: DKN, features: int, outputs: int, dropout: float) -> None:
        super().__init__()
        self.anchor = anchor.requires_grad_(False)
        self.projection = nn.Sequential(nn.Linear(LATENT, LATENT), nn.ELU())
        self.tokens = token_summary(features, dropout)
        self.fusion = nn.Sequential(nn.Linear(4 * LATENT, LATENT), nn.ELU(), nn.Dropout(dropout))
        self.gate = nn.Sequential(nn.Linear(LATENT, outputs), nn.Sigmoid())
        self.correction = nn.Linear(LATENT, outputs)
        self.wide = nn.Linear(features, outputs)
        for parameter in [*self.correction.parameters(), *self.wide.parameters()]:
            nn.init.zeros_(parameter)  # untrained, the hybrid answers just as its anchor does

    def forward(self, x: Tensor) -> Tensor:
        summary = self.anchor.summarise(x)
        a, b = self.projection(summary), self.tokens(x)
        z = self.fusion(torch.cat([a, b, a * b, (a - b).abs()], dim=1))
        return self.anchor.head(summary) + self.gate(z) * self.correction(z) + self.wide(x)

    def train(self, mode: bool = True) -> Self:
        super().train(mode)
        self.anchor.eval()  # a frozen anchor drops nothing out
        return self


def two_factors(size: int) -> tuple[int, int]:
    """Two sizes near the square root whose product is `size`, or else a little over."""
    root = math.isqrt(size)
    first = next((n for n in range(root, root // 2, -1) if size % n == 0), root)
    return first, math.ceil(size / first)


def uniform(*shape: int, bound: float) -> nn.Parameter:
    return nn.Parameter(torch.empty(shape).uniform_(-bound, bound))
