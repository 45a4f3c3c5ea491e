"""Layers whose parameters have a leading `runs` axis. Each is built as a stack of one."""

import math
from collections.abc import Sequence
from typing import Literal

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

Init = Literal["torch", "keras"]


def uniform(*shape: int, bound: float) -> nn.Parameter:
    """A parameter of shape (1, *shape), drawn evenly from ±bound."""
    return nn.Parameter(torch.empty(1, *shape).uniform_(-bound, bound))


class Linear(nn.Module):
    """(runs, ..., inputs) -> (runs, ..., outputs), with either library's initial weights."""

    def __init__(self, inputs: int, outputs: int, init: Init = "torch") -> None:
        super().__init__()
        glorot, fan_in = math.sqrt(6 / (inputs + outputs)), inputs**-0.5
        self.weight = uniform(inputs, outputs, bound=glorot if init == "keras" else fan_in)
        self.bias = uniform(1, outputs, bound=0.0 if init == "keras" else fan_in)

    def forward(self, x: Tensor) -> Tensor:
        if x.ndim == 3:
            return torch.baddbmm(self.bias, x, self.weight)
        return torch.baddbmm(self.bias, x.flatten(1, -2), self.weight).unflatten(1, x.shape[1:-1])


class LayerNorm(nn.Module):
    """Standardise each row of (runs, batch, width), then scale and shift it by run."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.weight = nn.Parameter(torch.ones(1, 1, width))
        self.bias = nn.Parameter(torch.zeros(1, 1, width))

    def forward(self, x: Tensor) -> Tensor:
        return torch.addcmul(self.bias, functional.layer_norm(x, x.shape[-1:]), self.weight)


class Dropout(nn.Module):
    """Dropout on (runs, ...), in which each run draws its masks from its own generator.

    Small masks are drawn many at a time, as one call for each run and step would cost more than
    the step. How many depends on one run's shape alone, so a stack changes no run's masks.
    """

    VALUES_A_DRAW = 8192

    def __init__(self, rate: float) -> None:
        super().__init__()
        if not 0 <= rate < 1:
            raise ValueError(f"A dropout rate must be at least 0 and below 1, not {rate}.")
        self.rate = rate
        self.draw_from([])

    def draw_from(self, generators: Sequence[np.random.Generator]) -> None:
        self.generators = generators
        self.masks: list[Tensor] = []

    def forward(self, x: Tensor) -> Tensor:
        if not self.training or self.rate == 0:
            return x
        if not self.masks or self.masks[-1].shape != x.shape:
            self.masks = self._draw_masks(x)
        return x * self.masks.pop()

    def _draw_masks(self, x: Tensor) -> list[Tensor]:
        if len(self.generators) != len(x):
            raise ValueError(f"Dropout has {len(self.generators)} generators for {len(x)} runs.")
        size = x.numel() // len(x)
        count = max(1, self.VALUES_A_DRAW // size)
        # Sixteen random bits a value, four to a word: far cheaper than drawing floats.
        words = np.stack(
            [g.bit_generator.random_raw(count * size // 4 + 1) for g in self.generators]
        )
        kept = words.view(np.uint16)[:, : count * size] >= int(self.rate * 2**16)
        masks = torch.from_numpy(kept.astype(np.float32)).to(x).mul_(1 / (1 - self.rate))
        return list(masks.view(len(x), count, *x.shape[1:]).unbind(1))


def seed_dropout(network: nn.Module, generators: Sequence[np.random.Generator]) -> None:
    """Give every dropout layer one generator for each run of the stack."""
    for module in network.modules():
        if isinstance(module, Dropout):
            module.draw_from(generators)
