"""The factorization deep product neural network (FDPN) of Jiao (2022), with switchable parts.

Each column is a *field*, cut into a few levels, and each level has a learned vector. Up to three
parts read a row's vectors, and their outputs are joined and fed to a sigmoid.
"""

from collections.abc import Sequence
from numbers import Integral
from typing import ClassVar

import numpy as np
import torch
from torch import Tensor, nn

from edubook.models.fdpn.lookups import OneHot
from edubook.models.kernels.products import TransposedProduct
from edubook.models.networks.estimator import Matrix, NetworkClassifier, settings
from edubook.models.networks.layers import Linear, uniform

PARTS = ("fm", "dnn", "pnn")
STRUCTURES = {
    "FM": ("fm",),
    "DNN": ("dnn",),
    "DeepFM": ("fm", "dnn"),
    "PNN": ("pnn",),
    "DNN + PNN": ("dnn", "pnn"),
    "FM + PNN": ("fm", "pnn"),
    "FDPN": PARTS,
}
ACTIVATIONS = {"relu": nn.ReLU, "tanh": nn.Tanh}
MOST_LEVELS = 181  # a pair of levels is numbered in 16 bits
MOST_PRODUCT_FIELDS = 300  # 44,850 pairs, and a few gigabytes while training


class FactorizationMachine(nn.Module):
    """Σ w_i + Σ_{i<j} <e_i, e_j>, as (runs, batch, outputs). Each output has its own w."""

    def __init__(self, fields: int, levels: int, outputs: int) -> None:
        super().__init__()
        self.weight = nn.Parameter(torch.zeros(1, fields, levels, outputs))

    def forward(self, x: OneHot, vectors: Tensor) -> Tensor:
        # The sum over pairs is (|Σ e_i|² - Σ |e_i|²) / 2, which takes one pass over the fields.
        own_terms = self.weight - vectors.square().sum(-1, keepdim=True) / 2
        sums = x @ torch.cat([own_terms, vectors], dim=-1)
        own, total = sums.split([own_terms.shape[-1], vectors.shape[-1]], dim=-1)
        return own + total.square().sum(-1, keepdim=True) / 2


class DeepNetwork(nn.Module):
    """Hidden layers over a row's vectors, as (runs, batch, width).

    With `products`, the first layer also reads the inner product of every pair: the PNN.
    """

    def __init__(
        self, fields: int, size: int, width: int, layers: int, activation: str, *, products: bool
    ) -> None:
        super().__init__()
        pairs = fields * (fields - 1) // 2 if products else 0
        bound = (fields * size + pairs) ** -0.5
        self.vector_weight = uniform(fields, size, width, bound=bound)
        self.product_weight = uniform(pairs, width, bound=bound) if pairs else None
        self.bias = uniform(1, width, bound=bound)
        self.rest = nn.Sequential(ACTIVATIONS[activation]())
        for _ in range(layers - 1):
            self.rest.extend([Linear(width, width), ACTIVATIONS[activation]()])

    def forward(self, x: OneHot, vectors: Tensor) -> Tensor:
        first = x @ (vectors @ self.vector_weight) + self.bias
        if self.product_weight is not None:
            first += TransposedProduct.apply(x.inner_products(vectors), self.product_weight)
        return self.rest(first)


class FDPNNetwork(nn.Module):
    """Level numbers (runs, batch, fields) -> logits (runs, batch, outputs)."""

    def __init__(self, vectors: nn.Parameter, parts: nn.ModuleDict, prediction: Linear) -> None:
        super().__init__()
        self.vectors = vectors  # the embedding layer: (runs, fields, levels, size)
        self.parts, self.prediction = parts, prediction

    def forward(self, codes: Tensor) -> Tensor:
        x = OneHot(codes, levels=self.vectors.shape[2])
        features = [part(x, self.vectors) for part in self.parts.values()]
        return self.prediction(torch.cat(features, dim=-1))


@settings
class FDPN(NetworkClassifier):
    """FDPN for any numeric table. Columns need no scaling, and may have missing values.

    `parts` is any choice of "fm", "dnn" and "pnn"; `STRUCTURES` names all seven. The DNN and the
    PNN each have `layers` hidden layers of `width` units. A column gets at most `levels` levels,
    one of them for missing values: one for each value if that is enough, and otherwise bins that
    hold equal shares of the training rows. `edges_` has each column's upper bin edges.
    """

    parts: Sequence[str] = PARTS
    width: int = 256
    layers: int = 1
    activation: str = "relu"
    embedding_size: int = 8
    levels: int = 16
    weight_decay: float = 1e-4
    patience: int | None = 3
    validation_share: float = 0.1

    single_logit: ClassVar[bool] = True
    allow_nan: ClassVar[bool] = True

    def build_network(self, data: Matrix, outputs: int) -> nn.Module:
        fields = data.shape[1]
        if "pnn" in self.parts and fields > MOST_PRODUCT_FIELDS:
            raise ValueError(
                f"The product layer takes at most {MOST_PRODUCT_FIELDS} columns, not {fields}. "
                "Reduce the table first, or set parts=('fm', 'dnn')."
            )
        self.edges_ = [bin_edges(column, self.levels - 1) for column in data.T]
        vectors = uniform(fields, self.levels, self.embedding_size, bound=0.05)
        parts = {name: self._part(name, fields, outputs) for name in PARTS if name in self.parts}
        prediction = Linear(sum(outputs if name == "fm" else self.width for name in parts), outputs)
        if "fm" in parts:  # its output is a logit already, so it starts at full weight
            prediction.weight.data[0, :outputs] = torch.eye(outputs)
        return FDPNNetwork(vectors, nn.ModuleDict(parts), prediction)

    def encode(self, data: Matrix) -> Tensor:
        """(rows, fields) level numbers. NaN sorts after the last edge, into a level of its own."""
        codes = list(map(np.searchsorted, self.edges_, data.T))
        return torch.from_numpy(np.stack(codes, axis=1, dtype=np.int16))

    def _part(self, name: str, fields: int, outputs: int) -> nn.Module:
        if name == "fm":
            return FactorizationMachine(fields, self.levels, outputs)
        shape = fields, self.embedding_size, self.width, self.layers
        return DeepNetwork(*shape, self.activation, products=name == "pnn")

    def _check_settings(self) -> None:
        super()._check_settings()
        if not self.parts or not set(self.parts) <= set(PARTS):
            raise ValueError(f"parts must be a tuple drawn from {PARTS}, not {self.parts!r}.")
        if self.activation not in ACTIVATIONS:
            raise ValueError(f"activation must be in {[*ACTIVATIONS]}, not {self.activation!r}.")
        for name in ("width", "layers", "embedding_size"):
            if not isinstance(count := getattr(self, name), Integral) or int(count) < 1:
                raise ValueError(f"{name} must be a whole number of at least 1, not {count!r}.")
        if not isinstance(self.levels, Integral) or not 3 <= self.levels <= MOST_LEVELS:
            raise ValueError(f"levels must be from 3 to {MOST_LEVELS}, not {self.levels!r}.")


def bin_edges(column: np.ndarray, bins: int) -> np.ndarray:
    """At most `bins` rising upper edges, the last infinite. No bin is empty of training rows."""
    known = column[~np.isnan(column)]
    values = np.unique(known)
    if len(values) <= bins:
        return np.append(values[:-1] / 2 + values[1:] / 2, np.inf)
    cuts = np.unique(np.quantile(known, np.arange(1, bins) / bins, method="lower"))
    return np.append(cuts[cuts < values[-1]], np.inf)
