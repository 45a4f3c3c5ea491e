"""One-dimensional convolutions for stacked networks, each a matrix product over windows."""

import math

from torch import Tensor, baddbmm, nn
from torch.nn import functional

from edubook.models.networks.layers import Init, uniform


class Conv1d(nn.Module):
    """(runs, batch, length, channels) -> (runs, batch, length + 2 padding - size + 1, filters)."""

    def __init__(
        self, channels: int, filters: int, size: int, padding: int = 0, init: Init = "torch"
    ) -> None:
        super().__init__()
        self.size, self.padding = size, padding
        glorot, fan_in = math.sqrt(6 / (size * (channels + filters))), (size * channels) ** -0.5
        self.weight = uniform(size * channels, filters, bound=glorot if init == "keras" else fan_in)
        self.bias = uniform(1, filters, bound=0.0 if init == "keras" else fan_in)

    def windows(self, x: Tensor) -> Tensor:
        """(runs, batch, length, channels) -> (runs, batch, positions, size * channels)."""
        if self.padding:
            x = functional.pad(x, (0, 0, self.padding, self.padding))
        channels = x.shape[3]
        return x.flatten(2).unfold(2, self.size * channels, channels)

    def forward(self, x: Tensor) -> Tensor:
        windows = self.windows(x)
        filtered = baddbmm(self.bias, windows.flatten(1, 2), self.weight)
        return filtered.unflatten(1, windows.shape[1:3])


class PooledConv1d(Conv1d):
    """Conv1d, ReLU and max pooling over pairs: (runs, batch, positions // 2, filters).

    max(a, b) is b + relu(a - b), and a - b is the convolution of the windows' difference. This
    spares the index bookkeeping of pooling, which costs more than the convolution.
    """

    def forward(self, x: Tensor) -> Tensor:
        windows = self.windows(x).permute(0, 3, 2, 1)  # rows last: the long axis is vectorised
        first, second = windows[:, :, :-1:2], windows[:, :, 1::2]
        weight = self.weight.mT
        lead = weight.bmm((first - second).flatten(2)).relu_()
        pooled = baddbmm(self.bias.mT, weight, second.flatten(2)).add_(lead).relu_()
        return pooled.unflatten(2, first.shape[2:]).permute(0, 3, 2, 1)
