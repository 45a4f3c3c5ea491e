"""The architecture: one embedding layer, three parts that read it, and a prediction layer.

Each column is a *field*, cut into a few levels. `codes` is (batch, fields), and holds the number
of each row's level in each field.
"""

import torch
from torch import Tensor, nn


class Embedding(nn.Module):
    """A learned vector for each level of each field."""

    def __init__(self, fields: int, levels: int, size: int, spread: float = 0.05) -> None:
        super().__init__()
        self.table = nn.Parameter(torch.empty(fields, levels, size).uniform_(-spread, spread))

    def forward(self, codes: Tensor) -> Tensor:
        fields = torch.arange(codes.shape[1], device=codes.device)
        return self.table[fields, codes]  # (batch, fields, size)

    def extra_repr(self) -> str:
        return "fields={}, levels={}, size={}".format(*self.table.shape)


def inner_products(vectors: Tensor) -> Tensor:
    """<e_i, e_j> for every pair of fields i < j, as (batch, pairs)."""
    fields = vectors.shape[1]
    i, j = torch.triu_indices(fields, fields, offset=1)
    return (vectors @ vectors.mT)[:, i, j]


class FM(nn.Module):
    """The factorization machine: a weight for each level, plus the sum of all the products."""

    def __init__(self, fields: int, levels: int, outputs: int) -> None:
        super().__init__()
        self.weights = Embedding(fields, levels, outputs, spread=0)

    def forward(self, codes: Tensor, embedding: Embedding) -> Tensor:
        vectors = embedding(codes)
        # The sum over all pairs, in one pass over the fields.
        pairs = (vectors.sum(1).square() - vectors.square().sum(1)) / 2
        return self.weights(codes).sum(1) + pairs.sum(1, keepdim=True)


def hidden_layers(
    inputs: int, width: int, layers: int, activation: type[nn.Module]
) -> nn.Sequential:
    hidden = nn.Sequential(nn.Linear(inputs, width), activation())
    for _ in range(layers - 1):
        hidden.extend([nn.Linear(width, width), activation()])
    return hidden


class DNN(nn.Module):
    """The deep neural network: hidden layers over the vectors, laid end to end."""

    def __init__(self, hidden: nn.Sequential) -> None:
        super().__init__()
        self.hidden = hidden

    def forward(self, codes: Tensor, embedding: Embedding) -> Tensor:
        vectors = embedding(codes)
        return self.hidden(vectors.flatten(1))


class PNN(nn.Module):
    """The product neural network: hidden layers over the vectors and each pair's product."""

    def __init__(self, hidden: nn.Sequential) -> None:
        super().__init__()
        self.hidden = hidden

    def forward(self, codes: Tensor, embedding: Embedding) -> Tensor:
        vectors = embedding(codes)
        return self.hidden(torch.cat([vectors.flatten(1), inner_products(vectors)], dim=1))


class FDPNNetwork(nn.Module):
    """The parts' outputs are joined, and the prediction layer turns them into logits."""

    def __init__(self, embedding: Embedding, parts: nn.ModuleDict, prediction: nn.Linear) -> None:
        super().__init__()
        self.embedding = embedding
        self.parts = parts
        self.prediction = prediction

    def forward(self, codes: Tensor) -> Tensor:
        outputs = [part(codes, self.embedding) for part in self.parts.values()]
        return self.prediction(torch.cat(outputs, dim=1))
