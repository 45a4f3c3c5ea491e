"""The RBE ensemble's three networks as classifiers, with the settings that train them."""

import torch
from numpy.typing import ArrayLike
from torch import Tensor, nn
from torch.nn.functional import pad

from edubook.models.kernels import row_gru, short_convolutions
from edubook.models.networks.estimator import Matrix, NetworkClassifier, settings
from edubook.models.networks.initial_weights import start_like_keras
from edubook.models.networks.runs import TrainingRun
from edubook.models.networks.schedule import check_counts
from edubook.models.networks.swapping import Kernels
from edubook.models.rbe_ensemble.network import AlexNet, Convolutions, GRUNetwork, RowGRU


@settings
class _Member(NetworkClassifier):
    width: int = 16
    epochs: int = 50
    batch_size: int = 32
    patience: int | None = 10
    validation_share: float = 0.2
    stack_size: int = 50

    def _check_settings(self) -> None:
        super()._check_settings()
        check_counts(width=self.width)


@settings
class AlexNetClassifier(_Member):
    """`AlexNet`, from Keras's initial weights."""

    dropout: float = 0.5
    learning_rate: float = 0.003

    @property
    def kernels(self) -> Kernels:
        return {Convolutions: short_convolutions.FastConvolutions}

    def encode(self, data: Matrix) -> Tensor:
        """Zeros fill the row up to a multiple of 8, as three poolings halve it three times."""
        return pad(torch.tensor(data), (0, -data.shape[1] % 8))

    def build_network(self, data: Matrix, outputs: int) -> nn.Module:
        columns = self.encode(data).shape[1]
        return start_like_keras(AlexNet(columns, outputs, self.width, self.dropout))


@settings
class GRUClassifier(_Member):
    """`GRUNetwork`, from PyTorch's initial weights. With `bidirectional`, the paper's BiGRU."""

    bidirectional: bool = False
    learning_rate: float = 0.01

    @property
    def kernels(self) -> Kernels:
        return {RowGRU: row_gru.FastRowGRU}

    def build_network(self, data: Matrix, outputs: int) -> nn.Module:
        return GRUNetwork(outputs, self.width, self.bidirectional)

    def _start_run(
        self, X: ArrayLike, y: ArrayLike, groups: ArrayLike | None, seed: int
    ) -> TrainingRun:
        """Splits select different numbers of columns. The kernel can still train them together."""
        run = super()._start_run(X, y, groups, seed)
        unchanged = type(run.network) is GRUNetwork and type(run.network.gru) is RowGRU
        if unchanged and RowGRU in self._schedule().kernels and self.device == "cpu":
            run.inputs = row_gru.fill_rows(run.inputs)
        return run
