"""How a network is to be trained."""

from dataclasses import dataclass
from numbers import Integral

from edubook.models.networks.losses import Measure
from edubook.models.networks.swapping import Kernels


@dataclass(frozen=True)
class Schedule:
    """`measures` are averaged into the learning curves, and the one named "loss" is minimised."""

    measures: dict[str, Measure]
    epochs: int
    batch_size: int
    learning_rate: float
    weight_decay: float
    adam_eps: float
    patience: int | None
    may_keep_start: bool
    kernels: Kernels
    device: str

    def __post_init__(self) -> None:
        check_counts(epochs=self.epochs, batch_size=self.batch_size)
        if self.patience is not None:
            check_counts(patience=self.patience)
        if not self.learning_rate > 0:
            raise ValueError(f"learning_rate must be above 0, not {self.learning_rate}.")
        if not self.weight_decay >= 0:
            raise ValueError(f"weight_decay must be at least 0, not {self.weight_decay}.")


def check_counts(**counts: object) -> None:
    """Refuse, by name, any setting that is not a whole number of at least 1."""
    for name, count in counts.items():
        if not isinstance(count, Integral) or int(count) < 1:
            raise ValueError(f"{name} must be a whole number of at least 1, not {count!r}.")
