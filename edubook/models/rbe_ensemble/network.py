"""The RBE ensemble's networks. Each reads a row as a sequence, one column a step.

The paper names the architectures and gives no sizes; the ledger has the reasons for these.
"""

import torch
from torch import Tensor, nn


class Convolutions(nn.Sequential):
    """Layers that slide along a sequence: (batch, channels, steps) in and out."""


class AlexNet(nn.Module):
    """AlexNet's plan in one dimension: five convolutions, three poolings and three dense layers."""

    def __init__(self, columns: int, outputs: int, width: int = 16, dropout: float = 0.5) -> None:
        super().__init__()
        narrow, wide = (width + 1) // 2, 2 * width
        self.convolutions = Convolutions(
            nn.Conv1d(1, narrow, kernel_size=3, padding=1),
            nn.ReLU(),
            nn.MaxPool1d(2),
            nn.Conv1d(narrow, width, kernel_size=3, padding=1),
            nn.ReLU(),
            nn.MaxPool1d(2),
            nn.Conv1d(width, width, kernel_size=3, padding=1),
            nn.ReLU(),
            nn.Conv1d(width, width, kernel_size=3, padding=1),
            nn.ReLU(),
            nn.Conv1d(width, width, kernel_size=3, padding=1),
            nn.ReLU(),
            nn.MaxPool1d(2),
        )
        steps_left = columns // 8  # each pooling halves the row
        self.dense = nn.Sequential(
            nn.Linear(width * steps_left, wide),
            nn.ReLU(),
            nn.Dropout(dropout),
            nn.Linear(wide, wide),
            nn.ReLU(),
            nn.Dropout(dropout),
            nn.Linear(wide, outputs),
        )

    def forward(self, rows: Tensor) -> Tensor:
        """(batch, columns) -> one logit for each class, (batch, outputs)."""
        features = self.convolutions(rows.unsqueeze(1))
        return self.dense(features.flatten(1))


class RowGRU(nn.GRU):
    """PyTorch's GRU, reading one number a step. A second direction reads the row backwards."""

    def __init__(self, width: int, bidirectional: bool = False) -> None:
        super().__init__(1, width, batch_first=True, bidirectional=bidirectional)

    def forward(self, rows: Tensor) -> Tensor:  # type: ignore[override]
        """(batch, columns) -> each direction's last state, (batch, directions * width)."""
        _, last_states = super().forward(rows.unsqueeze(2))
        return torch.cat(last_states.unbind(), dim=1)


class GRUNetwork(nn.Module):
    """A GRU whose last state goes to one dense layer. With `bidirectional`, the paper's BiGRU."""

    def __init__(self, outputs: int, width: int = 16, bidirectional: bool = False) -> None:
        super().__init__()
        directions = 2 if bidirectional else 1
        self.gru = RowGRU(width, bidirectional)
        self.dense = nn.Linear(directions * width, outputs)

    def forward(self, rows: Tensor) -> Tensor:
        """(batch, columns) -> one logit for each class, (batch, outputs)."""
        return self.dense(self.gru(rows))
