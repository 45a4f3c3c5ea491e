"""Measures of each row: (runs, rows, outputs) and targets (runs, rows) give (runs, rows)."""

from collections.abc import Callable

from torch import Tensor
from torch.nn import functional

Measure = Callable[[Tensor, Tensor], Tensor]


def cross_entropy(outputs: Tensor, target: Tensor) -> Tensor:
    """Of a sigmoid if there is one output, and of a softmax otherwise."""
    if outputs.shape[-1] == 1:
        logits = outputs.squeeze(-1)
        return functional.binary_cross_entropy_with_logits(
            logits, target.to(logits.dtype), reduction="none"
        )
    # With the few classes on the middle axis, the softmax is vectorised over rows.
    return functional.cross_entropy(outputs.transpose(1, 2), target, reduction="none")


def correct(outputs: Tensor, target: Tensor) -> Tensor:
    answer = outputs.squeeze(-1) > 0 if outputs.shape[-1] == 1 else outputs.argmax(-1)
    return (answer == target).to(outputs.dtype)


def squared(outputs: Tensor, target: Tensor) -> Tensor:
    return functional.mse_loss(outputs.squeeze(-1), target, reduction="none")
