"""FDPN's settings, and how it cuts columns into levels."""

from collections.abc import Sequence
from math import comb
from numbers import Integral
from typing import ClassVar

import numpy as np
import torch
from torch import Tensor, nn

from edubook.models.fdpn.network import DNN, FM, PNN, Embedding, FDPNNetwork, hidden_layers
from edubook.models.kernels import lookups
from edubook.models.networks.estimator import Matrix, NetworkClassifier, settings
from edubook.models.networks.swapping import Kernels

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
FEWEST = {"width": 1, "layers": 1, "embedding_size": 1, "levels": 3}
MOST_PRODUCT_FIELDS = 300  # 44,850 pairs, and a few gigabytes while training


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

    @property
    def kernels(self) -> Kernels:
        # Read late, since the kernels import this package for their plain layers.
        return {FM: lookups.LookupFM, DNN: lookups.LookupDNN, PNN: lookups.LookupPNN}

    def build_network(self, data: Matrix, outputs: int) -> FDPNNetwork:
        fields = data.shape[1]
        self._check_fields(fields)
        embedding = Embedding(fields, self.levels, self.embedding_size)
        parts = {name: self._part(name, fields, outputs) for name in PARTS if name in self.parts}
        joined = sum(outputs if name == "fm" else self.width for name in parts)
        prediction = nn.Linear(joined, outputs)
        if "fm" in parts:  # its output is a logit already, so it starts at full weight
            nn.init.eye_(prediction.weight[:, :outputs])
        return FDPNNetwork(embedding, nn.ModuleDict(parts), prediction)

    def learn_encoding(self, data: Matrix) -> None:
        self.edges_ = [bin_edges(column, self.levels - 1) for column in data.T]

    def encode(self, data: Matrix) -> Tensor:
        """(rows, fields) level numbers. NaN sorts after the last edge, into a level of its own."""
        codes = list(map(np.searchsorted, self.edges_, data.T))
        return torch.from_numpy(np.stack(codes, axis=1, dtype=np.int32))

    def _part(self, name: str, fields: int, outputs: int) -> nn.Module:
        if name == "fm":
            return FM(fields, self.levels, outputs)
        inputs = fields * self.embedding_size + (comb(fields, 2) if name == "pnn" else 0)
        hidden = hidden_layers(inputs, self.width, self.layers, ACTIVATIONS[self.activation])
        return PNN(hidden) if name == "pnn" else DNN(hidden)

    def _check_fields(self, fields: int) -> None:
        if "pnn" in self.parts and fields > MOST_PRODUCT_FIELDS:
            raise ValueError(
                f"The product layer takes at most {MOST_PRODUCT_FIELDS} columns, not {fields}. "
                "Reduce the table first, or set parts=('fm', 'dnn')."
            )

    def _check_settings(self) -> None:
        super()._check_settings()
        if not self.parts or not set(self.parts) <= set(PARTS):
            raise ValueError(f"parts must be a tuple drawn from {PARTS}, not {self.parts!r}.")
        if self.activation not in ACTIVATIONS:
            raise ValueError(f"activation must be in {[*ACTIVATIONS]}, not {self.activation!r}.")
        for name, least in FEWEST.items():
            if not isinstance(size := getattr(self, name), Integral) or int(size) < least:
                raise ValueError(f"{name} must be a whole number, {least} or more, not {size!r}.")


def bin_edges(column: np.ndarray, bins: int) -> np.ndarray:
    """At most `bins` rising upper edges, the last infinite. No bin is empty of training rows."""
    known = column[~np.isnan(column)]
    values = np.unique(known)
    if len(values) <= bins:
        return np.append(values[:-1] / 2 + values[1:] / 2, np.inf)
    cuts = np.unique(np.quantile(known, np.arange(1, bins) / bins, method="lower"))
    return np.append(cuts[cuts < values[-1]], np.inf)
