"""DKBNE-AlexNet's token branch, computed once for each distinct (feature, value) pair.

A token depends only on its feature and value, and a 1×1 convolution treats each token alone. So
equal pairs stay equal through all five stages, and a batch of student records is mostly equal
pairs: zeros, one-hot columns, small counts. Only batch norm looks across tokens, and weighting it
by each pair's count gives exactly the statistics of the whole batch.
"""

import math
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import torch
from torch import Tensor, nn
from torch.autograd.function import once_differentiable
from torch.nn.functional import elu_

from edubook.models.dkbne_alexnet.network import TokenBranch
from edubook.models.kernels.products import product, transpose
from edubook.models.kernels.token_pooling import Pool

_PAIRS_A_BLOCK = 128  # oneDNN compiles a product for each new shape, so we keep the shapes few
_USUAL = {
    "kernel_size": (1,),
    "stride": (1,),
    "padding": (0,),
    "groups": 1,
    "affine": True,
    "track_running_stats": True,
    "momentum": 0.1,
    "alpha": 1.0,
}.items()


class FastTokenBranch(TokenBranch):
    def forward(self, x: Tensor) -> Tensor:
        if not x.is_cpu or x.requires_grad or not _is_as_built(self.stages):
            return super().forward(x)
        pairs = distinct_pairs(x)
        origin = self.origin.index_select(0, pairs.feature)
        direction = self.direction.index_select(0, pairs.feature)
        tokens = torch.addcmul(origin, pairs.value.unsqueeze(1), direction)
        layers: list[Any] = list(self.stages)
        for convolution, norm in zip(layers[::3], layers[1::3], strict=True):
            tokens = _stage(tokens, convolution.weight.squeeze(2), norm, pairs)
        return Pool.apply(tokens, tokens @ self.attention, pairs.of_cell)


def _is_as_built(stages: nn.Sequential) -> bool:
    """False once someone has put in a layer of another kind, or with other settings."""
    kinds = [type(layer) for layer in stages]
    return (
        kinds == [nn.Conv1d, nn.BatchNorm1d, nn.ELU] * (len(stages) // 3)
        and all(layer.bias is None for layer in stages if isinstance(layer, nn.Conv1d))
        and all(vars(layer).get(name, usual) == usual for layer in stages for name, usual in _USUAL)
    )


class Pairs(NamedTuple):
    feature: Tensor  # (pairs,)
    value: Tensor  # (pairs,)
    share: Tensor  # (pairs,): of the batch's cells, summing to 1
    of_cell: Tensor  # (batch, features): the pair in each cell


def distinct_pairs(x: Tensor) -> Pairs:
    """The distinct pairs of (batch, features), and then some in no cell, to fill the last block."""
    keys = np.arange(x.shape[1]) << 32 | x.float().numpy().view(np.uint32)
    codes, distinct = pd.factorize(keys.ravel())
    padded = np.resize(distinct, len(distinct) + -len(distinct) % _PAIRS_A_BLOCK)
    return Pairs(
        feature=torch.from_numpy(padded >> 32),
        value=torch.from_numpy(padded.astype(np.uint32).view(np.float32)).to(x),
        share=torch.from_numpy(np.bincount(codes, minlength=len(padded)) / len(codes)).to(x),
        of_cell=torch.from_numpy(codes).view(x.shape),
    )


def _stage(tokens: Tensor, weight: Tensor, norm: Any, pairs: Pairs) -> Tensor:
    """A 1×1 convolution, batch norm and eLU: (pairs, inputs) -> (pairs, outputs)."""
    if norm.training:
        return _TrainingStage.apply(tokens, weight, norm.weight, norm.bias, norm, pairs)
    gain = norm.weight * torch.rsqrt(norm.running_var + norm.eps)
    return elu_(torch.addmm(norm.bias - gain * norm.running_mean, tokens, weight.T * gain))


class _TrainingStage(torch.autograd.Function):
    @staticmethod
    def forward(
        ctx: Any,
        tokens: Tensor,
        weight: Tensor,
        scale: Tensor,
        shift: Tensor,
        norm: Any,
        pairs: Pairs,
    ) -> Tensor:
        hidden = product(tokens, weight.T)
        mean = pairs.share @ hidden
        centred = hidden.sub_(mean)
        variance = pairs.share @ (centred * centred)
        _track(norm, mean, variance, pairs.of_cell.numel())
        reciprocal = torch.rsqrt(variance + norm.eps)
        output = _quick_elu_(torch.addcmul(shift, centred, scale * reciprocal))
        ctx.save_for_backward(tokens, weight, scale, pairs.share, centred, reciprocal, output)
        return output

    @staticmethod
    @once_differentiable
    def backward(ctx: Any, gradient: Tensor) -> tuple[Tensor | None, ...]:
        tokens, weight, scale, share, centred, reciprocal, output = ctx.saved_tensors
        gradient = torch.ops.aten.elu_backward(gradient, 1, 1, 1, True, output)
        of_shift, of_scale = gradient.sum(0), (gradient * centred).sum(0) * reciprocal
        # A pair also moves the batch's mean and variance, by its share of the cells.
        by_statistics = torch.addcmul(of_shift, centred, of_scale * reciprocal)
        gradient.addcmul_(share.unsqueeze(1), by_statistics, value=-1)
        gain = (scale * reciprocal).unsqueeze(1)
        of_weight = gain * product(transpose(gradient[None])[0], tokens)
        return product(gradient, gain * weight), of_weight, of_scale, of_shift, None, None


def _quick_elu_(x: Tensor) -> Tensor:
    """eLU through `exp2`, which is several times as fast as the `expm1` that `elu_` calls."""
    negative_side = x.clamp(max=0).mul_(math.log2(math.e)).exp2_().sub_(1)
    return torch.maximum(x, negative_side, out=x)


def _track(norm: Any, mean: Tensor, variance: Tensor, cells: int) -> None:
    norm.running_mean.lerp_(mean, norm.momentum)
    norm.running_var.lerp_(variance * (cells / max(1, cells - 1)), norm.momentum)
    norm.num_batches_tracked += 1
