"""DKBNE-AlexNet's settings, and its training in two stages."""

from copy import deepcopy
from typing import Any, ClassVar

from numpy.typing import ArrayLike
from torch import Tensor, nn

from edubook.models.dkbne_alexnet.network import (
    DKN,
    LATENT,
    DKBNEAlexNet,
    TokenBranch,
    token_summary,
)
from edubook.models.kernels import tokens
from edubook.models.networks.estimator import (
    Matrix,
    NetworkClassifier,
    NetworkEstimator,
    NetworkRegressor,
    settings,
)
from edubook.models.networks.losses import Measure, squared
from edubook.models.networks.runs import TrainingRun
from edubook.models.networks.schedule import check_counts
from edubook.models.networks.swapping import Kernels


def huber(outputs: Tensor, target: Tensor) -> Tensor:
    """Squared for a miss of up to one standard deviation, and in proportion beyond that."""
    return nn.functional.huber_loss(outputs.squeeze(-1), target, reduction="none")


LOSSES: dict[str, Measure] = {"squared": squared, "huber": huber}


@settings
class _Regressor(NetworkRegressor):
    loss: str = "squared"

    def _measures(self) -> dict[str, Measure]:
        if self.loss not in LOSSES:
            raise ValueError(f"loss must be one of {[*LOSSES]}, not {self.loss!r}.")
        return {"loss": LOSSES[self.loss]}


@settings
class _Branch(NetworkEstimator):
    dropout: float = 0.1

    @property
    def kernels(self) -> Kernels:
        return {TokenBranch: tokens.FastTokenBranch}  # looked up late: it imports this package


@settings
class BNeLUAlexNetRegressor(_Branch, _Regressor):
    """The feature-token branch alone."""

    def build_network(self, data: Matrix, outputs: int) -> nn.Module:
        return token_summary(data.shape[1], self.dropout).append(nn.Linear(LATENT, outputs))


@settings
class _DKN(_Branch):
    width: int = 256  # of the first Kronecker layer; the second has half
    rank: int = 4

    def _check_settings(self) -> None:
        super()._check_settings()
        check_counts(width=self.width, rank=self.rank)
        if self.width < 2:
            raise ValueError("width must be at least 2, as the second layer has half of it.")

    def build_network(self, data: Matrix, outputs: int) -> nn.Module:
        return DKN(data.shape[1], outputs, self.width, self.rank, self.dropout)


@settings
class DKNRegressor(_DKN, _Regressor):
    """The deep Kronecker network alone."""


@settings
class _DKNClassifier(_DKN, NetworkClassifier):
    """The anchor of the hybrid for classes."""


@settings
class _Hybrid(_DKN):
    anchor_type: ClassVar[type[_DKN]]
    may_keep_start = True

    def _start_run(
        self, X: ArrayLike, y: ArrayLike, groups: ArrayLike | None, seed: int
    ) -> TrainingRun:
        # One seed gives both stages the same validation rows, so neither has trained on them.
        shared = self.get_params(deep=False) | {"random_state": seed, "network": None}
        self.anchor_ = self.anchor_type(**shared).fit(X, y, groups)
        return super()._start_run(X, y, groups, seed)

    def build_network(self, data: Matrix, outputs: int) -> nn.Module:
        anchor: Any = deepcopy(self.anchor_.network_).cpu()
        return DKBNEAlexNet(anchor, data.shape[1], outputs, self.dropout)

    def _adopt(self, run: TrainingRun) -> None:
        super()._adopt(run)
        self.parts_ = {"DKN": self.anchor_}
        self.kept_anchor_ = self.best_epoch_ == 0
        self.diverged_ = self.diverged_ or self.anchor_.diverged_


@settings
class DKBNEAlexNetRegressor(_Hybrid, _Regressor):
    """The hybrid: first the DKN `anchor_` is trained, then a gated correction to it.

    `kept_anchor_` is true if no epoch of the second stage beat the anchor in validation.
    """

    anchor_type = DKNRegressor


@settings
class DKBNEAlexNetClassifier(_Hybrid, NetworkClassifier):
    """The hybrid for classes, where the correction is to the anchor's logits."""

    anchor_type = _DKNClassifier
