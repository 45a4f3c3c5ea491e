"""DKBNE-AlexNet and its two branches, each as a regressor and as a classifier.

All expect standardised columns with no missing values.
"""

from typing import ClassVar

import torch
from numpy.typing import ArrayLike
from torch import Tensor, nn

from edubook.models.dkbne_alexnet.kronecker import WIDTHS, KroneckerBranch
from edubook.models.dkbne_alexnet.tokens import TokenBranch
from edubook.models.networks.estimator import (
    Matrix,
    NetworkClassifier,
    NetworkEstimator,
    NetworkRegressor,
    settings,
)
from edubook.models.networks.layers import Dropout, Linear
from edubook.models.networks.runs import TrainingRun
from edubook.models.networks.training import infer

LATENT = WIDTHS[-1]


def token_representation(features: int, dropout: float) -> nn.Sequential:
    """(runs, batch, features) -> (runs, batch, 96): the pooled tokens, projected."""
    projection = Linear(TokenBranch.OUTPUTS, LATENT)
    return nn.Sequential(TokenBranch(features), projection, nn.ELU(), Dropout(dropout))


class GatedCorrection(nn.Module):
    """anchor + gate × correction + wide path. Untrained, it answers exactly as the anchor does.

    The input is (runs, batch, features + 96 + outputs): the predictors, then the frozen anchor's
    representation and its answer, which never change and so are computed once.
    """

    def __init__(self, features: int, outputs: int, dropout: float) -> None:
        super().__init__()
        self.sizes = [features, LATENT, outputs]
        self.tokens = token_representation(features, dropout)
        self.kronecker = nn.Sequential(Linear(LATENT, LATENT), nn.ELU())
        self.fusion = nn.Sequential(Linear(4 * LATENT, LATENT), nn.ELU(), Dropout(dropout))
        self.gate = Linear(LATENT, outputs)
        self.correction = Linear(LATENT, outputs)
        self.wide = Linear(features, outputs)
        for parameter in [*self.correction.parameters(), *self.wide.parameters()]:
            nn.init.zeros_(parameter)

    def forward(self, inputs: Tensor) -> Tensor:
        x, latent, anchor = inputs.split(self.sizes, dim=-1)
        a, b = self.kronecker(latent), self.tokens(x)
        fused = self.fusion(torch.cat([a, b, a * b, (a - b).abs()], dim=-1))
        return anchor + self.gate(fused).sigmoid() * self.correction(fused) + self.wide(x)


@settings
class _DKN(NetworkEstimator):
    rank: int = 4
    dropout: float = 0.1

    def build_network(self, data: Matrix, outputs: int) -> nn.Module:
        branch = KroneckerBranch(data.shape[1], self.rank, self.dropout)
        return nn.Sequential(branch, Linear(LATENT, outputs))


@settings
class DKNRegressor(_DKN, NetworkRegressor):
    """The deep Kronecker network alone."""


@settings
class DKNClassifier(_DKN, NetworkClassifier):
    """The deep Kronecker network alone."""


@settings
class _BNeLUAlexNet(NetworkEstimator):
    dropout: float = 0.1

    def build_network(self, data: Matrix, outputs: int) -> nn.Module:
        branch = token_representation(data.shape[1], self.dropout)
        return nn.Sequential(branch, Linear(LATENT, outputs))


@settings
class BNeLUAlexNetRegressor(_BNeLUAlexNet, NetworkRegressor):
    """The feature-token branch alone."""


@settings
class BNeLUAlexNetClassifier(_BNeLUAlexNet, NetworkClassifier):
    """The feature-token branch alone."""


@settings
class _DKBNEAlexNet(NetworkEstimator):
    rank: int = 4
    dropout: float = 0.1

    anchor_type: ClassVar[type[_DKN]]
    may_keep_start = True

    def _start_run(
        self, X: ArrayLike, y: ArrayLike, groups: ArrayLike | None, seed: int
    ) -> TrainingRun:
        # One seed gives both stages the same validation rows, so neither has trained on them.
        shared = self.get_params() | {"random_state": seed}
        self.anchor_ = self.anchor_type(**shared).fit(X, y, groups)
        return super()._start_run(X, y, groups, seed)

    def build_network(self, data: Matrix, outputs: int) -> nn.Module:
        return GatedCorrection(data.shape[1], outputs, self.dropout)

    def encode(self, data: Matrix) -> Tensor:
        branch, head = self.anchor_.network_.children()
        x = torch.tensor(data, device=self.device)[None]
        latent = infer(branch, x)
        return torch.cat([x, latent, infer(head, latent)], dim=-1)[0]

    def _adopt(self, run: TrainingRun) -> None:
        super()._adopt(run)
        self.parts_ = {"DKN": self.anchor_}
        self.kept_anchor_ = self.best_epoch_ == 0
        self.diverged_ = self.diverged_ or self.anchor_.diverged_


@settings
class DKBNEAlexNetRegressor(_DKBNEAlexNet, NetworkRegressor):
    """The hybrid: first the DKN `anchor_` is trained, then a gated correction to it.

    `kept_anchor_` is true if no epoch of the second stage beat the anchor in validation.
    """

    anchor_type = DKNRegressor


@settings
class DKBNEAlexNetClassifier(_DKBNEAlexNet, NetworkClassifier):
    """The hybrid for classes, where the correction is to the anchor's logits."""

    anchor_type = DKNClassifier
