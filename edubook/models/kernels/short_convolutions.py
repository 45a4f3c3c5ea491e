"""RBE's convolutions for many small AlexNets at once, with their gradient written out.

The sequences are only a few steps long, so the batch is the last axis: shifting by one step is
then a copy of whole batches, and a convolution is one batched product.
"""

from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.functional import pad

from edubook.models.kernels.stacked import over_runs
from edubook.models.rbe_ensemble.network import Convolutions


class FastConvolutions(Convolutions):
    """For blocks of a padded convolution of size 3, a ReLU and perhaps a pooling of pairs."""

    def forward(self, input: Tensor) -> Tensor:
        pooled = _poolings(self)
        if not input.is_cpu or pooled is None or input.shape[2] % 2 ** sum(pooled):
            return super().forward(input)
        convolutions = [layer for layer in self if type(layer) is nn.Conv1d]
        weights = [each for layer in convolutions for each in (layer.weight, layer.bias)]
        return over_runs(_through_blocks, input, pooled, *weights)


def _poolings(layers: nn.Sequential) -> list[bool] | None:
    """Whether each block pools, or None if the layers are anything but such blocks."""
    first, *blocks = "".join(map(_letter, layers)).split("CR")
    if first or not set(blocks) <= {"", "P"}:
        return None
    return [block == "P" for block in blocks]


def _letter(layer: nn.Module) -> str:
    if type(layer) is nn.Conv1d and layer.bias is not None and layer.padding_mode == "zeros":
        form = *layer.kernel_size, *layer.padding, *layer.stride, *layer.dilation, layer.groups
        return "C" if form == (3, 1, 1, 1, 1) else "?"
    if type(layer) is nn.MaxPool1d:
        form = layer.kernel_size, layer.stride, layer.padding, layer.dilation
        return "P" if form == (2, 2, 0, 1) else "?"
    return "R" if type(layer) is nn.ReLU else "?"


def _through_blocks(x: Tensor, pooled: list[bool], *weights: Tensor) -> Tensor:
    x = x.permute(0, 2, 3, 1)
    for weight, bias, pools in zip(weights[::2], weights[1::2], pooled, strict=True):
        x = _Block.apply(x, weight, bias, pools)
    return x.permute(0, 3, 1, 2)


def _windows(x: Tensor) -> Tensor:
    """(runs, channels, steps, batch) -> (runs, channels * 3, steps * batch)."""
    steps, batch = x.shape[2:]
    return pad(x.flatten(2), (batch, batch)).unfold(2, steps * batch, batch).flatten(1, 2)


class _Block(torch.autograd.Function):
    """(runs, channels, steps, batch) -> (runs, filters, steps or half as many, batch)."""

    @staticmethod
    def forward(ctx: Any, x: Tensor, weight: Tensor, bias: Tensor, pools: bool) -> Tensor:
        windows, first_wins = _windows(x), None
        result = torch.bmm(weight.flatten(2), windows).view(*bias.shape, *x.shape[2:])
        if pools:
            first, second = result[:, :, ::2], result[:, :, 1::2]
            first_wins = torch.ge(first, second, out=first.new_empty(first.shape))
            result = torch.maximum(first, second)
        result = result.add_(bias.view(*bias.shape, 1, 1)).clamp_min(0)
        ctx.save_for_backward(weight, windows, result, first_wins)
        return result

    @staticmethod
    def backward(ctx: Any, *grads: Tensor) -> tuple[Tensor | None, Tensor, Tensor, None]:
        weight, windows, result, first_wins = ctx.saved_tensors
        d_result = torch.ops.aten.threshold_backward.default(grads[0].contiguous(), result, 0)
        d_bias = d_result.sum((2, 3))
        if first_wins is not None:
            d_first = d_result * first_wins
            d_result = torch.stack([d_first, d_result - d_first], dim=3)
        d_result = d_result.flatten(2)
        d_weight = torch.bmm(d_result, windows.mT).view_as(weight)
        if not ctx.needs_input_grad[0]:
            return None, d_weight, d_bias, None
        d_windows = torch.bmm(weight.flatten(2).mT, d_result)
        runs, _, channels, _ = weight.shape
        before, d_x, after = d_windows.view(runs, channels, 3, -1, result.shape[3]).unbind(2)
        d_x[:, :, :-1].add_(before[:, :, 1:])
        d_x[:, :, 1:].add_(after[:, :, :-1])
        return d_x, d_weight, d_bias, None
