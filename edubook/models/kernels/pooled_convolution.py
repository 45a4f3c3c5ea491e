"""Convolution, ReLU and pooling as two matrix products.

max(a, b) is b + relu(a - b), and a - b is the convolution of the windows' difference. This spares
the index bookkeeping of pooling, which costs more than the convolution.
"""

import torch
from torch import Tensor

from edubook.models.cnn_lstm.network import PooledConvolution
from edubook.models.kernels.stacked import over_runs


class FastPooledConvolution(PooledConvolution):
    def forward(self, rows: Tensor) -> Tensor:
        if not rows.is_cpu:
            return super().forward(rows)
        return over_runs(_convolve_and_pool, rows, self.filters.weight, self.filters.bias)


def _convolve_and_pool(rows: Tensor, weight: Tensor, bias: Tensor) -> Tensor:
    """(runs, batch, columns) -> (runs, batch, steps, filters)."""
    weight = weight.squeeze(2)
    # (runs, window, positions, batch): with the rows last, the long axis is vectorised.
    windows = rows.unfold(2, weight.shape[2], 1).permute(0, 3, 2, 1)
    first, second = windows[:, :, :-1:2], windows[:, :, 1::2]
    lead = weight.bmm((first - second).flatten(2)).relu_()
    pooled = torch.baddbmm(bias.unsqueeze(2), weight, second.flatten(2)).add_(lead).relu_()
    return pooled.unflatten(2, first.shape[2:]).permute(0, 3, 2, 1)
