"""Keras's initial weights, for the papers that used Keras."""

from typing import TypeVar

from torch import nn

Network = TypeVar("Network", bound=nn.Module)


def start_like_keras(network: Network) -> Network:
    """Give every dense and convolutional layer Glorot's uniform weights and a bias of zero."""
    for layer in network.modules():
        if isinstance(layer, nn.Linear | nn.Conv1d | nn.Conv2d):
            nn.init.xavier_uniform_(layer.weight)
            if layer.bias is not None:
                nn.init.zeros_(layer.bias)
    return network
