"""A convolution for many small AlexNets at once, with its gradient written out.

The sequences are only a few steps long, so the batch is the last axis: shifting by one step is
then a copy of whole batches, where the general `Conv1d` spends most of its time unfolding.
"""

from typing import Any

import torch
from torch import Tensor, nn

from edubook.models.networks.layers import uniform


class ConvolutionBlock(nn.Module):
    """A convolution of size 3 with zero padding, a ReLU and, if `pooled`, the larger of each pair.

    (runs, channels, length, batch) -> (runs, filters, length or length / 2, batch). A filter's
    weights are those on the step before, on the step itself and on the step after, then its bias.
    """

    def __init__(self, channels: int, filters: int, pooled: bool = False) -> None:
        super().__init__()
        self.pooled = pooled
        self.weight = uniform(filters, 3 * channels + 1, bound=(2 / (channels + filters)) ** 0.5)
        self.weight.data[:, :, -1] = 0  # Glorot's start, as in Keras

    def forward(self, x: Tensor) -> Tensor:
        return _Convolution.apply(x, self.weight, self.pooled)


def _windows(x: Tensor) -> Tensor:
    """(runs, channels, length, batch) -> (runs, 3 * channels + 1, length * batch)."""
    runs, channels, length, batch = x.shape
    steps, windows = x.flatten(2), x.new_zeros(runs, 3 * channels + 1, length * batch)
    before, itself, after, constant = windows.split(channels, dim=1)
    before[:, :, batch:] = steps[:, :, :-batch]
    itself.copy_(steps)
    after[:, :, :-batch] = steps[:, :, batch:]
    constant.fill_(1)
    return windows


class _Convolution(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, x: Tensor, weight: Tensor, pooled: bool) -> Tensor:
        windows, first_wins = _windows(x), None
        result = torch.bmm(weight, windows).unflatten(2, x.shape[2:])
        if pooled:
            first, second = result[:, :, ::2], result[:, :, 1::2]
            first_wins = torch.ge(first, second, out=first.new_empty(first.shape))
            result = torch.maximum(first, second)
        ctx.save_for_backward(weight, windows, result := result.clamp_min(0), first_wins)
        return result

    @staticmethod
    def backward(ctx: Any, *grads: Tensor) -> tuple[Tensor | None, Tensor, None]:
        weight, windows, result, first_wins = ctx.saved_tensors
        batch = result.shape[3]
        d_result = torch.ops.aten.threshold_backward.default(grads[0].contiguous(), result, 0)
        if first_wins is not None:
            d_first = d_result * first_wins
            d_result = torch.stack([d_first, d_result - d_first], dim=3)
        d_result = d_result.flatten(2)
        d_weight = torch.bmm(d_result, windows.mT)
        if not ctx.needs_input_grad[0]:
            return None, d_weight, None
        before, d_steps, after = torch.bmm(weight[:, :, :-1].mT, d_result).chunk(3, dim=1)
        d_steps[:, :, :-batch].add_(before[:, :, batch:])
        d_steps[:, :, batch:].add_(after[:, :, :-batch])
        return d_steps.unflatten(2, (-1, batch)), d_weight, None
