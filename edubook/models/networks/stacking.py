"""Networks of one architecture, called as one: (runs, batch, ...) -> (runs, batch, outputs)."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from copy import deepcopy

import torch
from torch import Tensor, nn
from torch.func import functional_call, vmap

from edubook.models.networks.randomness import Masks
from edubook.models.networks.swapping import Kernels, swapped


def state(network: nn.Module) -> list[Tensor]:
    """Every parameter, then every buffer."""
    return [*network.parameters(), *network.buffers()]


class Stack:
    """One network is simply called. Several go through `vmap`, on stacked copies of their state."""

    def __init__(self, networks: Sequence[nn.Module], seeds: Sequence[int], device: str) -> None:
        self.alone = len(networks) == 1
        self.masks = Masks(seeds)
        if self.alone:
            self.network = networks[0].to(device)
            return
        self.network = deepcopy(networks[0]).to(device)
        self.places = _places(self.network)
        self.tensors = [
            torch.stack(parts).detach().to(device).requires_grad_(parts[0].requires_grad)
            for parts in zip(*map(state, networks), strict=True)
        ]

    @contextmanager
    def using(self, kernels: Kernels) -> Iterator[None]:
        """Within this, the kernels stand in and each run's dropout follows its own seed."""
        with swapped(self.network, kernels), self.masks.serving(self.network):
            yield

    def __call__(self, inputs: Tensor) -> Tensor:
        if self.alone:
            return self.network(inputs.squeeze(0)).unsqueeze(0)
        return vmap(self._call_one)(inputs, *self.tensors)

    def _call_one(self, inputs: Tensor, *tensors: Tensor) -> Tensor:
        named = {name: tensors[place] for name, place in self.places.items()}
        outputs = functional_call(self.network, named, (inputs,), tie_weights=False)
        if any(named[name] is not tensors[place] for name, place in self.places.items()):
            raise RuntimeError("A network that replaces its own buffers cannot be stacked.")
        return outputs

    def weights(self) -> list[Tensor]:
        """What the optimiser changes."""
        tensors = state(self.network) if self.alone else self.tensors
        return [tensor for tensor in tensors if tensor.requires_grad]

    def by_run(self) -> list[Tensor]:
        """The `state` as it is now, each tensor as (runs, ...)."""
        if self.alone:
            return [tensor.detach()[None] for tensor in state(self.network)]
        return [tensor.detach() for tensor in self.tensors]

    def keep(self, positions: list[int]) -> None:
        """Shrink a stack of several to the given runs."""
        self.masks.seeds = self.masks.seeds[positions]
        self.tensors = [
            tensor.detach()[positions].requires_grad_(tensor.requires_grad)
            for tensor in self.tensors
        ]


def _places(network: nn.Module) -> dict[str, int]:
    """Where in `state` each name's tensor is. Tied weights have several names and one place."""
    place = {tensor: number for number, tensor in enumerate(state(network))}
    return {
        name: place[tensor]
        for prefix, layer in network.named_modules()
        for named in (layer.named_parameters, layer.named_buffers)
        for name, tensor in named(prefix, recurse=False, remove_duplicate=False)
    }
