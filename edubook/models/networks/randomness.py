"""A run's random numbers depend on its seed alone, and leave the caller's generator alone."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from edubook.models.kernels.stacked import over_runs
from edubook.models.networks.swapping import swapped


@contextmanager
def seeded(seed: int, device: str = "cpu") -> Iterator[None]:
    """Seed torch's generators, and put them back afterwards."""
    on_cpu = torch.device(device).type == "cpu"
    with torch.random.fork_rng(devices=range(0 if on_cpu else torch.accelerator.device_count())):
        (torch.default_generator.manual_seed if on_cpu else torch.manual_seed)(seed)
        yield


class Masks:
    """Dropout's masks for a stack of runs.

    Under `vmap` one generator would serve all runs, so that a run's masks would change with its
    neighbours. Here each value follows from the run's seed, the number of the call and its place.
    """

    def __init__(self, seeds: Sequence[int]) -> None:
        self.seeds = np.array(seeds, dtype=np.uint64)
        self.calls = 0

    def drop(self, x: Tensor, rate: float) -> Tensor:
        """Dropout on (runs, ...)."""
        size = x.numel() // len(self.seeds)
        self.calls += 1
        places = np.arange(size // 4 + 1, dtype=np.uint64) + np.uint64(self.calls << 32)
        draws = _split_mix(self.seeds, places).view(np.uint16)[:, :size]  # four to a word
        mask = (draws >= int(rate * 2**16)).astype(np.float32)
        mask *= 1 / (1 - rate)
        return x * torch.from_numpy(mask).to(x).view(x.shape)

    @contextmanager
    def serving(self, network: nn.Module) -> Iterator[None]:
        """Have every `nn.Dropout` of the network take its masks from here."""
        layers = [layer for layer in network.modules() if type(layer) is nn.Dropout]
        for layer in layers:
            vars(layer)["masks"] = self
        try:
            with swapped(network, {nn.Dropout: _SeededDropout}):
                yield
        finally:
            for layer in layers:
                del layer.masks


class _SeededDropout(nn.Dropout):
    masks: Masks

    def forward(self, input: Tensor) -> Tensor:
        if not self.training or self.p == 0:
            return input
        return input * 0 if self.p == 1 else over_runs(self.masks.drop, input, self.p)


def _split_mix(seeds: NDArray[np.uint64], places: NDArray[np.uint64]) -> NDArray[np.uint64]:
    """The SplitMix64 generator's words, (seeds, places): it can serve all seeds in one call."""
    words = seeds[:, None] + places * np.uint64(0x9E3779B97F4A7C15)
    for shift, factor in (30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB):
        words ^= words >> np.uint64(shift)
        words *= np.uint64(factor)
    return words ^ (words >> np.uint64(31))
