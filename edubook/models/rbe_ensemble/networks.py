"""The RBE ensemble's three networks. Each reads a row as a sequence of one column a step.

The paper names the architectures and gives no sizes; the ledger has the reasons for these.
"""

from collections.abc import Sequence
from typing import ClassVar, Self

import numpy as np
import torch
from numpy.typing import ArrayLike
from torch import Tensor, nn
from torch.nn.functional import pad

from edubook.models.networks.estimator import Matrix, NetworkClassifier, settings
from edubook.models.networks.layers import Dropout, Linear, uniform
from edubook.models.rbe_ensemble.alexnet import ConvolutionBlock
from edubook.models.rbe_ensemble.gru import final_state


class Convolutions(nn.Sequential):
    """(runs, batch, length) -> (runs, batch, features), through blocks that keep the batch last."""

    def forward(self, input: Tensor) -> Tensor:
        return super().forward(input.mT[:, None]).flatten(1, 2).mT


class GRU(nn.Module):
    """(runs, batch, padded length) -> the last states, (runs, batch, directions * units).

    Each run reads its own `length` steps. A second direction reads them backwards, and is computed
    as one more run. The initial weights are PyTorch's.
    """

    length: Tensor
    order: Tensor

    def __init__(self, length: int, padded: int, units: int, directions: int) -> None:
        super().__init__()
        self.recurrent = uniform(directions, 3 * units, units + 1, bound=units**-0.5)
        self.inputs = uniform(directions, 3 * units, 2, bound=units**-0.5)
        forwards = torch.arange(padded)
        orders = torch.stack([forwards, (length - 1 - forwards) % padded])
        self.register_buffer("order", orders[None, :directions, None].clone())
        self.register_buffer("length", torch.full((1, directions), length))

    def forward(self, x: Tensor) -> Tensor:
        order = self.order[..., : int(self.length.max())].expand(-1, -1, x.shape[1], -1)
        steps = x[:, None].expand(-1, order.shape[1], -1, -1).gather(3, order)
        as_runs = (each.flatten(0, 1) for each in (steps, self.length, self.recurrent, self.inputs))
        return final_state(*as_runs).mT.reshape(len(x), -1, x.shape[1]).mT


@settings
class _SequenceClassifier(NetworkClassifier):
    epochs: int = 50
    batch_size: int = 32
    learning_rate: float = 0.01
    patience: int | None = 10
    validation_share: float = 0.2
    stack_size: int = 25

    multiple: ClassVar[int]

    def padded(self, data: Matrix) -> int:
        return data.shape[1] + -data.shape[1] % self.multiple

    def encode(self, data: Matrix) -> Tensor:
        """Zeros fill the row up to a `multiple`, so that runs of different widths can stack."""
        return pad(torch.tensor(data), (0, self.padded(data) - data.shape[1]))


@settings
class AlexNet1D(_SequenceClassifier):
    """AlexNet's plan in one dimension: five convolutions, three poolings, three dense layers."""

    filters: int = 16
    dense_units: int = 32
    dropout: float = 0.5
    learning_rate: float = 0.003

    multiple: ClassVar[int] = 8  # three poolings halve the row three times

    def build_network(self, data: Matrix, outputs: int) -> nn.Module:
        filters, units = self.filters, self.dense_units
        return nn.Sequential(
            Convolutions(
                ConvolutionBlock(1, filters // 2, pooled=True),
                ConvolutionBlock(filters // 2, filters, pooled=True),
                ConvolutionBlock(filters, filters),
                ConvolutionBlock(filters, filters),
                ConvolutionBlock(filters, filters, pooled=True),
            ),
            Linear(self.padded(data) // self.multiple * filters, units, init="keras"),
            *(nn.ReLU(), Dropout(self.dropout), Linear(units, units, init="keras")),
            *(nn.ReLU(), Dropout(self.dropout), Linear(units, outputs, init="keras")),
        )


@settings
class GRUClassifier(_SequenceClassifier):
    """A GRU, whose last state goes to a softmax. With `bidirectional`, the paper's BiGRU."""

    units: int = 16
    bidirectional: bool = False

    multiple: ClassVar[int] = 32  # the padding is never read

    def build_network(self, data: Matrix, outputs: int) -> nn.Module:
        directions = 1 + self.bidirectional
        return nn.Sequential(
            GRU(data.shape[1], self.padded(data), self.units, directions),
            Linear(directions * self.units, outputs),
        )

    @classmethod
    def fit_stack(
        cls,
        estimators: Sequence[Self],
        datas: Sequence[ArrayLike],
        targets: Sequence[ArrayLike],
        groups: Sequence[ArrayLike | None],
    ) -> None:
        """The recurrence needs the widest runs first."""
        runs = zip(estimators, datas, targets, groups, strict=True)
        ordered = sorted(runs, key=lambda run: np.asarray(run[1]).shape[1:], reverse=True)
        super().fit_stack(*zip(*ordered, strict=True))
