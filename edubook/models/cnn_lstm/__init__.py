"""The CNN–LSTM of Adefemi and Mutanga (2025) and its DNN, CNN and LSTM baselines.

All four read a table's row as a sequence of one value a step, and start from Keras's initial
weights. The defaults are the paper's Table 3. Scale the columns first.
"""

import math
from collections.abc import Callable
from itertools import pairwise
from typing import ClassVar

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from edubook.models.cnn_lstm.backward import ReluLSTMPass
from edubook.models.networks.convolution import PooledConv1d
from edubook.models.networks.estimator import Matrix, NetworkClassifier, settings
from edubook.models.networks.layers import Dropout, Linear, uniform

KERNEL_SIZE = 3


class LSTM(nn.Module):
    """(runs, batch, steps, width) -> the last hidden state, (runs, batch, units).

    `weight` is (runs, width + 1 + units, 4 * units). Its rows meet the input, a constant 1 (the
    bias) and the hidden state. Its columns give the candidate, then the input, output and forget
    gates.
    """

    def __init__(self, width: int, units: int, activation: Callable[[Tensor], Tensor] = torch.relu):
        super().__init__()
        self.units, self.activation = units, activation
        kernel = uniform(width, 4 * units, bound=math.sqrt(6 / (width + 4 * units)))
        bias = torch.cat([torch.zeros(3 * units), torch.ones(units)])  # start by remembering
        recurrent = nn.init.orthogonal_(torch.empty(units, 4 * units))
        self.weight = nn.Parameter(torch.vstack([kernel.data[0], bias, recurrent])[None])

    def forward(self, sequence: Tensor) -> Tensor:
        if self.activation is torch.relu:
            return ReluLSTMPass.apply(sequence, self.weight)
        return self.step_by_step(sequence)

    def step_by_step(self, sequence: Tensor) -> Tensor:
        """The same result from the textbook equations, for any activation."""
        hidden = cell = sequence.new_zeros(*sequence.shape[:2], self.units)
        for x in sequence.unbind(2):
            joined = torch.cat([x, torch.ones_like(x[..., :1]), hidden], dim=2)
            candidate, write, read, keep = (joined @ self.weight).chunk(4, dim=2)
            cell = keep.sigmoid() * cell + write.sigmoid() * self.activation(candidate)
            hidden = read.sigmoid() * self.activation(cell)
        return hidden


def dense(*widths: int) -> nn.Sequential:
    """Dense layers from each width to the next, with a ReLU between them."""
    layers = [
        layer for pair in pairwise(widths) for layer in (Linear(*pair, init="keras"), nn.ReLU())
    ]
    return nn.Sequential(*layers[:-1])


def pooled_steps(columns: int) -> int:
    """Steps left after convolution and pooling, if no column is to be left over."""
    return max(1, math.ceil((columns - KERNEL_SIZE + 1) / 2))


@settings
class _PaperNetwork(NetworkClassifier):
    """Table 3: Adam at 0.001 for 10 epochs in batches of 32, with no early stop."""

    epochs: int = 10
    batch_size: int = 32
    patience: int | None = None
    validation_share: float = 0.0
    stack_size: int = 4

    adam_eps: ClassVar[float] = 1e-7  # Keras's

    def _check_settings(self) -> None:
        super()._check_settings()
        for name in ("filters", "units", "dense_units", "hidden"):
            value = getattr(self, name, ())
            if not all(isinstance(size, np.integer) and size > 0 for size in np.ravel(value)):
                raise ValueError(f"{name} must be whole and at least 1, not {value!r}.")


@settings
class _ConvolvingNetwork(_PaperNetwork):
    filters: int = 64
    dense_units: int = 100
    dropout: float = 0.5

    def convolution(self) -> nn.Module:
        return PooledConv1d(1, self.filters, KERNEL_SIZE, init="keras")

    def encode(self, data: Matrix) -> Tensor:
        """(rows, columns) -> (rows, steps, 1).

        Zeros make the width even and at least 4. Otherwise pooling would silently ignore the last
        of an odd number of columns, and have nothing to pool in a narrow table.
        """
        columns = data.shape[1]
        missing = 2 * pooled_steps(columns) + KERNEL_SIZE - 1 - columns
        return functional.pad(torch.tensor(data), (0, missing))[..., None]


@settings
class CNNLSTMClassifier(_ConvolvingNetwork):
    """Convolution, pooling, a ReLU LSTM, dropout, a dense layer and a softmax."""

    units: int = 100

    def build_network(self, data: Matrix, outputs: int) -> nn.Module:
        return nn.Sequential(
            self.convolution(),
            LSTM(self.filters, self.units),
            Dropout(self.dropout),
            dense(self.units, self.dense_units, outputs),
        )


@settings
class CNNClassifier(_ConvolvingNetwork):
    """The hybrid without its LSTM: the pooled steps go side by side into the dense layer."""

    def build_network(self, data: Matrix, outputs: int) -> nn.Module:
        return nn.Sequential(
            self.convolution(),
            nn.Flatten(2),
            Dropout(self.dropout),
            dense(pooled_steps(data.shape[1]) * self.filters, self.dense_units, outputs),
        )


@settings
class LSTMClassifier(_PaperNetwork):
    """The hybrid without its convolution: the LSTM reads one column a step."""

    units: int = 100
    dense_units: int = 100
    dropout: float = 0.5

    def build_network(self, data: Matrix, outputs: int) -> nn.Module:
        return nn.Sequential(
            LSTM(1, self.units), Dropout(self.dropout), dense(self.units, self.dense_units, outputs)
        )

    def encode(self, data: Matrix) -> Tensor:
        """(rows, columns) -> (rows, columns, 1)."""
        return torch.tensor(data)[..., None]


@settings
class DNNClassifier(_PaperNetwork):
    """Dense ReLU layers and a softmax. The order of the columns means nothing to it."""

    hidden: tuple[int, ...] = (128, 64, 32)

    def build_network(self, data: Matrix, outputs: int) -> nn.Module:
        return dense(data.shape[1], *self.hidden, outputs)
