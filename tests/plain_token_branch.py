"""The token branch as the paper describes it: the oracle for the fast one, and its peer."""

import torch
from torch import nn


class PlainTokenBranch(nn.Module):
    """(batch, features) -> (batch, 3 * width), with the weights of one run of `fast`."""

    def __init__(self, fast, run=0):
        super().__init__()
        self.direction = copy_of(fast.direction[run])
        self.origin = copy_of(fast.origin[run])
        self.attention = copy_of(fast.attention[run])
        self.stages = nn.Sequential(*(plain_stage(stage, run) for stage in fast.stages))

    def forward(self, x):
        tokens = x[:, :, None] * self.direction + self.origin
        hidden = self.stages(tokens.transpose(1, 2))  # (batch, width, features)
        attention = (self.attention @ hidden).softmax(1)
        attended = (hidden @ attention[:, :, None]).squeeze(2)
        return torch.cat([attended, hidden.mean(2), hidden.max(2).values], dim=1)


def plain_stage(stage, run):
    inputs, outputs = stage.weight[run].shape
    convolution = nn.Conv1d(inputs, outputs, kernel_size=1, bias=False)
    convolution.weight = copy_of(stage.weight[run].T[:, :, None])
    norm = nn.BatchNorm1d(outputs, dtype=stage.weight.dtype)
    norm.weight, norm.bias = copy_of(stage.scale[run]), copy_of(stage.shift[run])
    return nn.Sequential(convolution, norm, nn.ELU())


def copy_of(weight):
    return nn.Parameter(weight.detach().clone(memory_format=torch.contiguous_format))
