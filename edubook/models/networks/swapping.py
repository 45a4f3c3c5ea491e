"""Stand-ins take the place of plain layers only while the loop runs."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager

from torch import nn

Kernels = Mapping[type[nn.Module], type[nn.Module]]


@contextmanager
def swapped(network: nn.Module, kernels: Kernels) -> Iterator[None]:
    """Give each layer of exactly a plain type its stand-in's class. A subclass is left alone."""
    plain = {layer: type(layer) for layer in network.modules() if type(layer) in kernels}
    for layer, kind in plain.items():
        layer.__class__ = kernels[kind]
    try:
        yield
    finally:
        for layer, kind in plain.items():
            layer.__class__ = kind
