"""Join networks along their `runs` axis, and take them apart again."""

from collections.abc import Sequence
from copy import deepcopy

import torch
from torch import Tensor, nn


def state(network: nn.Module) -> list[Tensor]:
    """Every parameter and buffer, each of shape (runs, ...)."""
    return [*network.parameters(), *network.buffers()]


def stack(networks: Sequence[nn.Module]) -> nn.Module:
    """A new network that holds a copy of each given network's runs, in order."""
    stacked = deepcopy(networks[0])
    for tensor, *parts in zip(state(stacked), *map(state, networks), strict=True):
        tensor.data = torch.cat([part.data for part in parts])
    return stacked


def keep_runs(tensors: Sequence[Tensor], positions: Sequence[int]) -> None:
    """Shrink each tensor in place to the given runs."""
    for tensor in tensors:
        tensor.data = tensor.data[list(positions)]
