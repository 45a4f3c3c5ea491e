"""The training loop: many independent runs as one stacked network."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor, nn

from edubook.models.networks.adam import FusedAdam
from edubook.models.networks.layers import seed_dropout
from edubook.models.networks.losses import Measure
from edubook.models.networks.runs import Rows, TrainingRun
from edubook.models.networks.stacking import keep_runs, stack, state

ROWS_AT_ONCE = 2048  # outside training, over all runs: bounds memory and stays near the cache

Scores = dict[str, list[float]]  # a value for each run of the stack


@dataclass(frozen=True)
class Schedule:
    """How to train. `measures` are averaged into the curves; the one named "loss" is minimised."""

    measures: dict[str, Measure]
    epochs: int
    batch_size: int
    learning_rate: float
    weight_decay: float
    adam_eps: float
    patience: int | None
    may_keep_start: bool
    device: str


def train(runs: Sequence[TrainingRun], schedule: Schedule) -> None:
    """Train each run's network in place. Runs of the same shapes go side by side."""
    # Once a block this large has been freed, glibc keeps each step's memory for the next step.
    np.empty(31 * 2**20, dtype=np.uint8)
    alike = defaultdict(list)
    for run in runs:
        alike[run.shapes(schedule.batch_size)].append(run)
    with _denormals_flushed():
        for members in alike.values():
            _Stack(members, schedule).train()


@torch.no_grad()
def infer(network: nn.Module, inputs: Tensor) -> Tensor:
    """(runs, rows, ...) -> (runs, rows, outputs), in evaluation mode."""
    network.eval()
    chunks = inputs.split(max(1, ROWS_AT_ONCE // len(inputs)), dim=1)
    return torch.cat([network(chunk.contiguous()) for chunk in chunks], dim=1)


@contextmanager
def _denormals_flushed() -> Iterator[None]:
    """Adam's moments for unused weights decay into denormals, which processors handle slowly."""
    torch.set_flush_denormal(True)
    try:
        yield
    finally:
        torch.set_flush_denormal(False)


class _Stack:
    """The runs still training. One that stops leaves the stack, and costs nothing further."""

    def __init__(self, runs: list[TrainingRun], schedule: Schedule) -> None:
        self.runs, self.schedule = runs, schedule
        self.network = stack([run.network for run in runs]).to(schedule.device)
        self.state = state(self.network)
        self.own_state = {run: state(run.network) for run in runs}
        self.inputs = torch.cat([run.inputs for run in runs]).to(schedule.device)
        self.target = torch.cat([run.target for run in runs]).to(schedule.device)
        starts = np.cumsum([0] + [len(run.target) for run in runs[:-1]])
        self.first_row = dict(zip(runs, starts, strict=True))
        trainable = [weight for weight in self.network.parameters() if weight.requires_grad]
        self.adam = FusedAdam(
            trainable, schedule.learning_rate, schedule.weight_decay, schedule.adam_eps
        )

    def train(self) -> None:
        if self.schedule.may_keep_start and self.schedule.patience is not None:
            for run, loss in zip(self.runs, self._validate()["validation_loss"], strict=True):
                run.best_loss = loss
        for epoch in range(1, self.schedule.epochs + 1):
            self._record(epoch, self._train_epoch() | self._validate())
            self._drop_stopped_runs(epoch)
            if not self.runs:
                break

    def _gather(self, rows: list[Rows], axis: int) -> tuple[Tensor, Tensor]:
        """Inputs and targets at each run's own row numbers, with the runs on `axis`."""
        shifted = [own + self.first_row[run] for run, own in zip(self.runs, rows, strict=True)]
        index = torch.as_tensor(np.stack(shifted, axis), device=self.schedule.device)
        inputs = self.inputs.index_select(0, index.flatten())
        return inputs.unflatten(0, index.shape), self.target[index]

    def _train_epoch(self) -> Scores:
        batches = [run.shuffled_batches(self.schedule.batch_size) for run in self.runs]
        inputs, target = self._gather(batches, axis=1)  # (steps, runs, batch, ...)
        seed_dropout(self.network.train(), [run.generator for run in self.runs])
        # Each run minimises the mean loss of its own batch, whatever the size of the stack.
        row_weights = torch.full(target.shape[1:], 1 / target.shape[2], device=target.device)
        outputs = [self._step(x, y, row_weights) for x, y in zip(inputs, target, strict=True)]
        counts = [len(run.training_rows) for run in self.runs]
        return self._score(
            "train", torch.cat(outputs, 1), target.transpose(0, 1).flatten(1), counts
        )

    def _step(self, inputs: Tensor, target: Tensor, row_weights: Tensor) -> Tensor:
        outputs = self.network(inputs)
        losses = self.schedule.measures["loss"](outputs, target)
        self.adam.step(torch.autograd.grad(losses, self.adam.parameters, row_weights))
        return outputs.detach()

    def _validate(self) -> Scores:
        counts = [len(run.validation_rows) for run in self.runs]
        if not any(counts):
            return {}
        padded = [np.resize(run.validation_rows, max(counts)) for run in self.runs]
        inputs, target = self._gather(padded, axis=0)
        return self._score("validation", infer(self.network, inputs), target, counts)

    def _score(self, part: str, outputs: Tensor, target: Tensor, counts: list[int]) -> Scores:
        """Each measure's mean over a run's first `count` rows. The rest are repeats of those."""
        rows = torch.tensor(counts, device=target.device)
        repeats = torch.arange(target.shape[1], device=target.device) >= rows[:, None]
        return {
            f"{part}_{name}": (
                measure(outputs, target).masked_fill(repeats, 0).sum(1) / rows
            ).tolist()
            for name, measure in self.schedule.measures.items()
        }

    def _record(self, epoch: int, scores: Scores) -> None:
        # One NaN or infinity among a run's weights makes their sum one too.
        sums = torch.stack([tensor.data.reshape(len(tensor), -1).sum(1) for tensor in self.state])
        for position, (run, total) in enumerate(zip(self.runs, sums.sum(0).tolist(), strict=True)):
            own = {name: values[position] for name, values in scores.items()}
            run.history.append({"epoch": epoch, **own})
            run.diverged = not math.isfinite(total + sum(own.values()))
            loss = own.get("validation_loss", math.inf)
            if not run.diverged and (self.schedule.patience is None or loss < run.best_loss):
                run.best_epoch, run.best_loss = epoch, loss
                self._save(run, position)

    def _save(self, run: TrainingRun, position: int) -> None:
        for own, stacked in zip(self.own_state[run], self.state, strict=True):
            own.data.copy_(stacked.data[position])

    def _drop_stopped_runs(self, epoch: int) -> None:
        patience = self.schedule.patience or math.inf
        going = [
            position
            for position, run in enumerate(self.runs)
            if not run.diverged and epoch - run.best_epoch < patience
        ]
        if len(going) < len(self.runs):
            self.runs = [self.runs[position] for position in going]
            keep_runs(self.state, going)
            self.adam.keep_runs(going)
