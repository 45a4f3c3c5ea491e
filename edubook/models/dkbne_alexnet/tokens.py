"""DKBNE-AlexNet's feature-token branch, computed once for each distinct (feature, value) pair.

A token depends only on its feature and value, and a 1×1 convolution treats each token alone. So
equal pairs stay equal through all five stages, and a batch of student records is mostly equal
pairs: zeros, one-hot columns, small counts. Only batch norm looks across tokens, and weighting it
by each pair's count gives exactly the statistics of the whole batch.
"""

from typing import NamedTuple

import numpy as np
import pandas as pd
import torch
from torch import Tensor, nn
from torch.nn import functional

from edubook.models.dkbne_alexnet.pooling import Pool
from edubook.models.networks.layers import uniform

TOKEN_WIDTH = 24
STAGE_WIDTHS = (32, 48, 64, 64, 48)


class Pairs(NamedTuple):
    feature: Tensor  # (pairs,)
    value: Tensor  # (pairs,)
    share: Tensor  # (pairs,): of the batch's cells, summing to 1
    of_cell: Tensor  # (batch, features): the pair in each cell


def distinct_pairs(x: Tensor) -> Pairs:
    """The distinct (feature, value) pairs of (batch, features)."""
    bits = x.detach().float().cpu().numpy().view(np.uint32)
    keys = np.arange(x.shape[1]) << 32 | bits
    codes, distinct = pd.factorize(keys.ravel())
    value = distinct.astype(np.uint32).view(np.float32)
    return Pairs(
        feature=torch.as_tensor(distinct >> 32, device=x.device),
        value=torch.as_tensor(value).to(x),
        share=torch.as_tensor(np.bincount(codes) / len(codes)).to(x),
        of_cell=torch.as_tensor(codes, device=x.device).view(x.shape),
    )


class Stage(nn.Module):
    """A 1×1 convolution, batch norm and eLU: (pairs, inputs) -> (pairs, outputs) for one run."""

    MOMENTUM, EPS = 0.1, 1e-5  # as in torch.nn.BatchNorm1d
    running_mean: Tensor
    running_var: Tensor

    def __init__(self, inputs: int, outputs: int) -> None:
        super().__init__()
        self.weight = uniform(inputs, outputs, bound=inputs**-0.5)  # batch norm cancels any bias
        self.scale = nn.Parameter(torch.ones(1, outputs))
        self.shift = nn.Parameter(torch.zeros(1, outputs))
        self.register_buffer("running_mean", torch.zeros(1, outputs))
        self.register_buffer("running_var", torch.ones(1, outputs))

    def forward(self, tokens: Tensor, pairs: Pairs, run: int) -> Tensor:
        hidden = tokens @ self.weight[run]
        if self.training:
            mean = pairs.share @ hidden
            centred = hidden - mean
            variance = pairs.share @ (centred * centred)
            self._track(mean.detach(), variance.detach(), pairs.of_cell.numel(), run)
        else:
            centred, variance = hidden - self.running_mean[run], self.running_var[run]
        gain = self.scale[run] * torch.rsqrt(variance + self.EPS)
        return functional.elu(torch.addcmul(self.shift[run], centred, gain), inplace=True)

    def _track(self, mean: Tensor, variance: Tensor, cells: int, run: int) -> None:
        self.running_mean[run].lerp_(mean, self.MOMENTUM)
        self.running_var[run].lerp_(variance * cells / max(1, cells - 1), self.MOMENTUM)


class TokenBranch(nn.Module):
    """(runs, batch, features) -> (runs, batch, `OUTPUTS`)."""

    OUTPUTS = 3 * STAGE_WIDTHS[-1]

    def __init__(self, features: int) -> None:
        super().__init__()
        self.direction = uniform(features, TOKEN_WIDTH, bound=TOKEN_WIDTH**-0.5)
        self.origin = uniform(features, TOKEN_WIDTH, bound=TOKEN_WIDTH**-0.5)
        widths = zip((TOKEN_WIDTH, *STAGE_WIDTHS[:-1]), STAGE_WIDTHS, strict=True)
        self.stages = nn.ModuleList(Stage(inputs, outputs) for inputs, outputs in widths)
        self.attention = uniform(STAGE_WIDTHS[-1], bound=STAGE_WIDTHS[-1] ** -0.5)

    def forward(self, x: Tensor) -> Tensor:
        # Runs hold different numbers of pairs, so they take turns.
        return torch.stack([self._one_run(rows, run) for run, rows in enumerate(x)])

    def _one_run(self, x: Tensor, run: int) -> Tensor:
        pairs = distinct_pairs(x)
        origin = self.origin[run].index_select(0, pairs.feature)
        direction = self.direction[run].index_select(0, pairs.feature)
        tokens = torch.addcmul(origin, pairs.value[:, None], direction)
        for stage in self.stages:
            tokens = stage(tokens, pairs, run)
        return Pool.apply(tokens, tokens @ self.attention[run], pairs.of_cell)
