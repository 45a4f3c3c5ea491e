"""Any `nn.Module` as a scikit-learn estimator. A model adds its settings and `build_network`."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from numbers import Integral
from typing import Any, ClassVar, Self, TypeVar, dataclass_transform

import numpy as np
import pandas as pd
import torch
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
from sklearn.utils import Tags, check_random_state
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_consistent_length, check_is_fitted, validate_data
from torch import Tensor, nn

from edubook.models.networks import losses
from edubook.models.networks.randomness import seeded
from edubook.models.networks.requirements import check_alike, check_answer, check_maker
from edubook.models.networks.runs import TrainingRun, inner_split
from edubook.models.networks.schedule import Schedule, check_counts
from edubook.models.networks.swapping import Kernels, swapped
from edubook.models.networks.training import infer, train

T = TypeVar("T")
Matrix = NDArray[np.float32]


@dataclass_transform(kw_only_default=True, eq_default=False)
def settings(cls: type[T]) -> type[T]:
    """Make a class's annotated attributes, and its parents', its scikit-learn parameters."""
    return dataclass(kw_only=True, repr=False, eq=False)(cls)


@settings
class NetworkEstimator(BaseEstimator, ABC):
    """A network from (batch, ...) to (batch, outputs), trained with Adam.

    `network(inputs, outputs)`, a function or a module's class, makes it from those two widths. A
    subclass may define `build_network` instead. `fast=False` turns that subclass's `kernels` off.

    `validation_share` of the training rows (whole groups, if `fit` is given any) is held out.
    Training stops after `patience` epochs without a better validation loss, and the best weights
    are kept. With `patience=None` it runs every epoch and keeps the last. `weight_decay` is the
    L2 penalty: the loss gains `weight_decay / 2` times the sum of squared parameters.

    After fitting, `history_` holds the learning curves and `best_epoch_` the epoch kept. If the
    loss or a weight stopped being finite, `diverged_` is true and an earlier epoch is kept.
    `stack_size_` counts the runs that trained side by side, this one included.
    `validation_rows_` depends only on `random_state`, the share, the target and the groups.
    """

    network: Callable[[int, int], nn.Module] | None = None
    epochs: int = 100
    batch_size: int = 256
    learning_rate: float = 1e-3
    weight_decay: float = 0.0
    patience: int | None = 5
    validation_share: float = 0.15
    stack_size: int = 1
    fast: bool = True
    device: str = "cpu"
    random_state: int | None = None

    adam_eps: ClassVar[float] = 1e-8
    may_keep_start: ClassVar[bool] = False  # whether the untrained weights compete in validation
    allow_nan: ClassVar[bool] = False  # whether `encode` deals with missing values

    @property
    def kernels(self) -> Kernels:
        """Plain layers, and their fast stand-ins. A class attribute will do as well."""
        return {}

    def build_network(self, data: Matrix, outputs: int) -> nn.Module:
        """A new network for the training rows `data`. Torch's generator is already seeded."""
        raise ValueError(f"{type(self).__name__} needs a `network`, or a `build_network` method.")

    def learn_encoding(self, data: Matrix) -> None:
        """Learn from the training rows whatever `encode` and `build_network` need."""

    def encode(self, data: Matrix) -> Tensor:
        """(rows, columns) -> the network's inputs, (rows, ...)."""
        return torch.tensor(data)

    @abstractmethod
    def _learn_target(self, target: NDArray) -> tuple[Tensor, int]:
        """The target as the loss takes it, and the number of outputs."""

    @abstractmethod
    def _measures(self) -> dict[str, losses.Measure]: ...

    def fit(self, X: ArrayLike, y: ArrayLike, groups: ArrayLike | None = None) -> Self:
        self.fit_stack([self], [X], [y], [groups])
        return self

    @classmethod
    def fit_stack(
        cls,
        estimators: Sequence[Self],
        datas: Sequence[ArrayLike],
        targets: Sequence[ArrayLike],
        groups: Sequence[ArrayLike | None],
    ) -> None:
        """Fit clones that differ only in `random_state`, each on its own rows, side by side."""
        schedule = estimators[0]._schedule()
        check_alike(estimators)
        rows = zip(estimators, datas, targets, groups, strict=True)
        runs = [each._start_run(X, y, own, _seed(each.random_state)) for each, X, y, own in rows]
        train(runs, schedule)
        for estimator, run in zip(estimators, runs, strict=True):
            estimator._adopt(run)

    def _schedule(self) -> Schedule:
        self._check_settings()
        return Schedule(
            measures=self._measures(),
            epochs=self.epochs,
            batch_size=self.batch_size,
            learning_rate=self.learning_rate,
            weight_decay=self.weight_decay,
            adam_eps=self.adam_eps,
            patience=self.patience,
            may_keep_start=self.may_keep_start,
            kernels=self.kernels if self.fast else {},
            device=self.device,
        )

    def _check_settings(self) -> None:
        check_counts(stack_size=self.stack_size)
        check_maker(self.network)
        if not 0 <= self.validation_share < 1:
            raise ValueError(f"validation_share must be in [0, 1), not {self.validation_share}.")
        if self.patience is not None and self.validation_share == 0:
            raise ValueError(f"patience={self.patience} needs a validation_share above 0.")

    def _validate(self, X: ArrayLike, **options: object) -> Any:
        finite = "allow-nan" if self.allow_nan else True
        return validate_data(
            self, X, dtype=np.float32, order="C", ensure_all_finite=finite, **options
        )

    def _start_run(
        self, X: ArrayLike, y: ArrayLike, groups: ArrayLike | None, seed: int
    ) -> TrainingRun:
        data, labels = self._validate(X, y=y, ensure_min_samples=2)
        check_consistent_length(data, groups)
        target, outputs = self._learn_target(labels)
        generator = np.random.default_rng(seed)
        strata = np.zeros(len(data), int) if target.is_floating_point() else target.numpy()
        rows = inner_split(strata, groups, self.validation_share, generator)
        weights_seed, training_seed = generator.integers(2**63, size=2).tolist()
        self.learn_encoding(data)
        with seeded(weights_seed):
            network, inputs = self._new_network(data, outputs), self.encode(data)
            check_answer(network, inputs, outputs)
        return TrainingRun(network, inputs, target, *rows, generator, training_seed)

    def _new_network(self, data: Matrix, outputs: int) -> nn.Module:
        if self.network is None:
            return self.build_network(data, outputs)
        return self.network(self.encode(data[:2]).shape[1], outputs)

    def _adopt(self, run: TrainingRun) -> None:
        self.network_ = run.network.eval().to(self.device)
        self.history_ = pd.DataFrame(run.history)
        self.validation_rows_ = run.validation_rows
        self.best_epoch_ = run.best_epoch
        self.diverged_ = run.diverged
        self.stack_size_ = run.stack_size

    def _infer(self, module: nn.Module, inputs: Tensor) -> Tensor:
        """A fitted module's outputs for any number of rows, on the CPU."""
        with swapped(module.eval(), self.kernels if self.fast else {}), seeded(0, self.device):
            return infer(module, inputs.to(self.device)).cpu()

    def _outputs(self, X: ArrayLike) -> Tensor:
        """(rows, outputs), in double precision on the CPU."""
        check_is_fitted(self, "network_")
        inputs = self.encode(self._validate(X, reset=False))
        return self._infer(self.network_, inputs).double()

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = self.allow_nan
        return tags


@settings
class NetworkClassifier(ClassifierMixin, NetworkEstimator):
    """A network whose outputs are logits, trained with cross-entropy."""

    single_logit: ClassVar[bool] = False  # for two classes: one sigmoid in place of a softmax

    def _learn_target(self, target: NDArray) -> tuple[Tensor, int]:
        check_classification_targets(target)
        self.classes_, codes = np.unique(target, return_inverse=True)
        classes = len(self.classes_)
        if classes < 2:
            raise ValueError(f"The target needs two classes, but has one class: {target[0]}.")
        return torch.tensor(codes), 1 if self.single_logit and classes == 2 else classes

    def _measures(self) -> dict[str, losses.Measure]:
        return {"loss": losses.cross_entropy, "accuracy": losses.correct}

    def predict_proba(self, X: ArrayLike) -> NDArray[np.float64]:
        logits = self._outputs(X)
        if logits.shape[1] == 1:
            logits = nn.functional.pad(logits, (1, 0))
        return logits.softmax(1).numpy()

    def predict(self, X: ArrayLike) -> NDArray:
        most_likely = self.predict_proba(X).argmax(1)
        return self.classes_[most_likely]


@settings
class NetworkRegressor(RegressorMixin, NetworkEstimator):
    """A network with one output, trained on the squared error of the standardised target."""

    def _learn_target(self, target: NDArray) -> tuple[Tensor, int]:
        values = target.astype(float)
        self.target_mean_, self.target_scale_ = values.mean(), values.std() or 1.0
        return torch.tensor((values - self.target_mean_) / self.target_scale_).float(), 1

    def _measures(self) -> dict[str, losses.Measure]:
        return {"loss": losses.squared}

    def predict(self, X: ArrayLike) -> NDArray[np.float64]:
        return self._outputs(X)[:, 0].numpy() * self.target_scale_ + self.target_mean_


def _seed(random_state: Any) -> int:
    """A number, so that a run has its own generator even if others draw from `random_state`."""
    if isinstance(random_state, Integral):
        return int(random_state)
    return int(check_random_state(random_state).randint(2**31))
