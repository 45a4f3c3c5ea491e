"""The four networks as classifiers. The defaults are the paper's, and columns should be scaled."""

import math
from typing import ClassVar

import torch
from torch import Tensor, nn
from torch.nn import functional

from edubook.models.cnn_lstm.network import CNN, CNNLSTM, DNN, LSTM, PooledConvolution, ReluLSTM
from edubook.models.kernels import pooled_convolution, relu_lstm
from edubook.models.networks.estimator import Matrix, NetworkClassifier, settings
from edubook.models.networks.initial_weights import start_like_keras
from edubook.models.networks.schedule import check_counts
from edubook.models.networks.swapping import Kernels


@settings
class _PaperNetwork(NetworkClassifier):
    """Table 3: Adam at 0.001 for 10 epochs in batches of 32, with no early stop."""

    epochs: int = 10
    batch_size: int = 32
    patience: int | None = None
    validation_share: float = 0.0
    stack_size: int = 4

    adam_eps: ClassVar[float] = 1e-7  # Keras's

    @property
    def kernels(self) -> Kernels:
        return {
            PooledConvolution: pooled_convolution.FastPooledConvolution,
            ReluLSTM: relu_lstm.FastReluLSTM,
        }

    def _check_settings(self) -> None:
        super()._check_settings()
        widths = vars(self).keys() & {"filters", "units", "dense_units"}
        check_counts(**{name: getattr(self, name) for name in sorted(widths)})

    def _new_network(self, data: Matrix, outputs: int) -> nn.Module:
        """The paper used Keras, so a reader's own `network` starts as in Keras too."""
        network = start_like_keras(super()._new_network(data, outputs))
        for layer in network.modules():
            if isinstance(layer, ReluLSTM):
                _start_lstm_like_keras(layer)
        return network


@settings
class _ConvolvingNetwork(_PaperNetwork):
    filters: int = 64
    dense_units: int = 100
    dropout: float = 0.5

    def encode(self, data: Matrix) -> Tensor:
        """Zeros make the width even and at least 4.

        Otherwise pooling would silently ignore the last of an odd number of columns, and have
        nothing to pool in a narrow table.
        """
        columns = data.shape[1]
        return functional.pad(torch.tensor(data), (0, 2 * _steps(columns) + 2 - columns))


@settings
class CNNLSTMClassifier(_ConvolvingNetwork):
    """Convolution, pooling, a ReLU LSTM, dropout, a dense layer and a softmax."""

    units: int = 100

    def build_network(self, data: Matrix, outputs: int) -> nn.Module:
        return CNNLSTM(self.filters, self.units, self.dense_units, self.dropout, outputs)


@settings
class CNNClassifier(_ConvolvingNetwork):
    """The hybrid without its LSTM."""

    def build_network(self, data: Matrix, outputs: int) -> nn.Module:
        return CNN(_steps(data.shape[1]), self.filters, self.dense_units, self.dropout, outputs)


@settings
class LSTMClassifier(_PaperNetwork):
    """The hybrid without its convolution."""

    units: int = 100
    dense_units: int = 100
    dropout: float = 0.5

    def build_network(self, data: Matrix, outputs: int) -> nn.Module:
        return LSTM(self.units, self.dense_units, self.dropout, outputs)


@settings
class DNNClassifier(_PaperNetwork):
    """Dense ReLU layers of the `hidden` widths, and a softmax."""

    hidden: tuple[int, ...] = (128, 64, 32)

    def _check_settings(self) -> None:
        super()._check_settings()
        for width in self.hidden:
            check_counts(hidden=width)

    def build_network(self, data: Matrix, outputs: int) -> nn.Module:
        return DNN(data.shape[1], self.hidden, outputs)


def _steps(columns: int) -> int:
    """Steps left after convolution and pooling, if no column is to be left over."""
    return max(1, math.ceil(columns / 2) - 1)


@torch.no_grad()
def _start_lstm_like_keras(lstm: ReluLSTM) -> None:
    """Glorot's weights for the input, orthogonal ones for the last output, and keep the memory."""
    from_input, from_output = lstm.gates.weight.tensor_split([-lstm.units], dim=1)
    nn.init.xavier_uniform_(from_input)
    from_output.copy_(nn.init.orthogonal_(torch.empty(from_output.shape)))
    _candidate, _write, keep, _show = lstm.gates.bias.chunk(4)
    keep.fill_(1)
