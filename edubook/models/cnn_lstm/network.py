"""The paper's four networks. Each maps rows (batch, columns) to logits (batch, classes)."""

from collections.abc import Sequence
from itertools import pairwise

import torch
from torch import Tensor, nn


class PooledConvolution(nn.Module):
    """Slides filters along a row, and keeps the larger of each pair of their answers."""

    def __init__(self, filters: int) -> None:
        super().__init__()
        self.filters = nn.Conv1d(1, filters, kernel_size=3)
        self.pool = nn.MaxPool1d(2)

    def forward(self, rows: Tensor) -> Tensor:
        """(batch, columns) -> (batch, steps, filters)."""
        patterns = self.filters(rows.unsqueeze(1)).relu()
        return self.pool(patterns).transpose(1, 2)


class ReluLSTM(nn.Module):
    """An LSTM with a ReLU where `nn.LSTM` has tanh."""

    def __init__(self, inputs: int, units: int) -> None:
        super().__init__()
        self.units = units
        self.gates = nn.Linear(inputs + units, 4 * units)

    def forward(self, sequence: Tensor) -> Tensor:
        """(batch, steps, inputs) -> the last output, (batch, units)."""
        output = memory = sequence.new_zeros(len(sequence), self.units)
        for step in sequence.unbind(dim=1):
            gates = self.gates(torch.cat([step, output], dim=1))
            candidate, write, keep, show = gates.chunk(4, dim=1)
            memory = keep.sigmoid() * memory + write.sigmoid() * candidate.relu()
            output = show.sigmoid() * memory.relu()
        return output


class Head(nn.Sequential):
    """Dropout, a dense layer, and a score for each class. The loss applies the softmax."""

    def __init__(self, inputs: int, units: int, dropout: float, classes: int) -> None:
        super().__init__(
            nn.Dropout(dropout), nn.Linear(inputs, units), nn.ReLU(), nn.Linear(units, classes)
        )


class CNNLSTM(nn.Module):
    """The hybrid: a convolution shortens the row, and an LSTM reads what is left."""

    def __init__(
        self, filters: int, units: int, dense_units: int, dropout: float, classes: int
    ) -> None:
        super().__init__()
        self.convolution = PooledConvolution(filters)
        self.lstm = ReluLSTM(filters, units)
        self.head = Head(units, dense_units, dropout, classes)

    def forward(self, rows: Tensor) -> Tensor:
        sequence = self.convolution(rows)
        last_output = self.lstm(sequence)
        return self.head(last_output)


class CNN(nn.Module):
    """The hybrid without its LSTM: the steps go side by side into the head."""

    def __init__(
        self, steps: int, filters: int, dense_units: int, dropout: float, classes: int
    ) -> None:
        super().__init__()
        self.convolution = PooledConvolution(filters)
        self.head = Head(steps * filters, dense_units, dropout, classes)

    def forward(self, rows: Tensor) -> Tensor:
        return self.head(self.convolution(rows).flatten(1))


class LSTM(nn.Module):
    """The hybrid without its convolution: the LSTM reads one column a step."""

    def __init__(self, units: int, dense_units: int, dropout: float, classes: int) -> None:
        super().__init__()
        self.lstm = ReluLSTM(1, units)
        self.head = Head(units, dense_units, dropout, classes)

    def forward(self, rows: Tensor) -> Tensor:
        return self.head(self.lstm(rows.unsqueeze(2)))


class DNN(nn.Sequential):
    """Dense layers alone. The order of the columns means nothing to them."""

    def __init__(self, columns: int, hidden: Sequence[int], classes: int) -> None:
        super().__init__()
        widths = [columns, *hidden]
        for inputs, units in pairwise(widths):
            self.extend([nn.Linear(inputs, units), nn.ReLU()])
        self.append(nn.Linear(widths[-1], classes))
