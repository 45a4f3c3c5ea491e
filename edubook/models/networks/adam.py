"""Adam as one fused kernel call a step."""

from collections.abc import Sequence

import torch
from torch import Tensor

from edubook.models.networks.stacking import keep_runs


class FusedAdam:
    """The update of `torch.optim.Adam(fused=True)`, without its per-step bookkeeping.

    For a small network that bookkeeping costs more than the update. Adam treats each weight on its
    own, so the runs of a stack stay independent.
    """

    def __init__(
        self, parameters: Sequence[Tensor], learning_rate: float, weight_decay: float, eps: float
    ) -> None:
        self.parameters = list(parameters)
        self.learning_rate, self.weight_decay, self.eps = learning_rate, weight_decay, eps
        self.means = [torch.zeros_like(parameter) for parameter in self.parameters]
        self.squares = [torch.zeros_like(parameter) for parameter in self.parameters]
        self.steps = torch.zeros((), device=self.parameters[0].device)

    @torch.no_grad()
    def step(self, gradients: Sequence[Tensor]) -> None:
        self.steps += 1
        torch._fused_adam_(
            self.parameters,
            [gradient.contiguous() for gradient in gradients],  # the kernel ignores strides
            self.means,
            self.squares,
            [],
            [self.steps] * len(self.parameters),
            lr=self.learning_rate,
            beta1=0.9,
            beta2=0.999,
            weight_decay=self.weight_decay,
            eps=self.eps,
            amsgrad=False,
            maximize=False,
        )

    def keep_runs(self, positions: Sequence[int]) -> None:
        keep_runs([*self.means, *self.squares], positions)
