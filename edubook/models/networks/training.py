"""The training loop, for one run or for many side by side."""

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

import numpy as np
import torch
from torch import Tensor

from edubook.models.networks.grouping import has_batch_norm, stackable
from edubook.models.networks.randomness import seeded
from edubook.models.networks.runs import Rows, TrainingRun
from edubook.models.networks.schedule import Schedule
from edubook.models.networks.stacking import Stack, state

ROWS_AT_ONCE = 2048  # outside training, over all runs: bounds memory and stays near the cache

Scores = dict[str, list[float]]  # a value for each run of the stack


def train(runs: Sequence[TrainingRun], schedule: Schedule) -> None:
    """Train each run's network in place. Runs that are alike go side by side."""
    # Once a block this large has been freed, glibc keeps each step's memory for the next step.
    np.empty(31 * 2**20, dtype=np.uint8)
    with _denormals_flushed(), torch.enable_grad():
        for members in stackable(runs, schedule):
            with seeded(members[0].seed, schedule.device):
                _Training(members, schedule).run()


@torch.no_grad()
def infer(network: Callable[[Tensor], Tensor], inputs: Tensor, axis: int = 0) -> Tensor:
    """The network's outputs, a limited number of rows at a time. The rows lie along `axis`."""
    runs = math.prod(inputs.shape[:axis])
    chunks = inputs.split(max(1, ROWS_AT_ONCE // runs), dim=axis)
    return torch.cat([network(chunk.contiguous()) for chunk in chunks], dim=axis)


@contextmanager
def _denormals_flushed() -> Iterator[None]:
    """Adam's moments for unused weights decay into denormals, which processors handle slowly."""
    torch.set_flush_denormal(True)
    try:
        yield
    finally:
        torch.set_flush_denormal(False)


class _Training:
    """The runs still training. One that stops leaves the stack, and costs nothing further."""

    def __init__(self, runs: list[TrainingRun], schedule: Schedule) -> None:
        self.runs, self.schedule = runs, schedule
        self.inputs = torch.cat([run.inputs for run in runs]).to(schedule.device)
        self.target = torch.cat([run.target for run in runs]).to(schedule.device)
        starts = np.cumsum([0] + [len(run.target) for run in runs[:-1]])
        self.first_row = dict(zip(runs, starts, strict=True))
        networks, seeds = [run.network for run in runs], [run.seed for run in runs]
        self.stack = Stack(networks, seeds, schedule.device)
        self.best = [tensor.clone() for tensor in self.stack.by_run()]
        self.adam = self._new_adam()

    def run(self) -> None:
        with self.stack.using(self.schedule.kernels):
            if self.schedule.may_keep_start and self.schedule.patience is not None:
                for run, loss in zip(self.runs, self._validate()["validation_loss"], strict=True):
                    run.best_loss = loss
            epoch = 0
            while self.runs:
                epoch += 1
                self._record(epoch, self._train_epoch() | self._validate())
                self._drop_finished_runs(epoch)

    def _new_adam(self) -> torch.optim.Adam:
        """Adam treats each weight on its own, so the runs of a stack stay independent."""
        return torch.optim.Adam(
            self.stack.weights(),
            lr=self.schedule.learning_rate,
            eps=self.schedule.adam_eps,
            weight_decay=self.schedule.weight_decay,
            fused=True,
        )

    def _train_epoch(self) -> Scores:
        rows, real = self._aligned(
            [run.generator.permutation(run.training_rows) for run in self.runs]
        )
        sizes = self._batch_sizes(rows.shape[1])
        self.stack.network.train()
        batches = zip(rows.split(sizes, dim=1), real.float().split(sizes, dim=1), strict=True)
        outputs = torch.cat([self._step(*batch) for batch in batches], dim=1)
        return self._score("train", outputs, rows, real)

    def _aligned(self, rows: list[Rows]) -> tuple[Tensor, Tensor]:
        """Each run's rows, filled up to (runs, most), and which are real. Fillers weigh nothing."""
        counts = np.array([len(own) for own in rows])
        starts = np.array([self.first_row[run] for run in self.runs])
        filled = np.stack([np.resize(own, counts.max()) for own in rows]) + starts[:, None]
        real = np.arange(counts.max()) < counts[:, None]
        device = self.schedule.device
        return torch.as_tensor(filled, device=device), torch.as_tensor(real, device=device)

    def _batch_sizes(self, rows: int) -> list[int]:
        """The last batch is what is left. Batch norm cannot take one row, so that joins another."""
        size = int(self.schedule.batch_size)
        sizes = [min(size, rows - start) for start in range(0, rows, size)]
        if sizes[1:] and sizes[-1] == 1 and has_batch_norm(self.stack.network):
            return [*sizes[:-2], size + 1]
        return sizes

    def _inputs_at(self, rows: Tensor) -> Tensor:
        return self.inputs.index_select(0, rows.flatten()).view(*rows.shape, *self.inputs.shape[1:])

    def _step(self, rows: Tensor, real: Tensor) -> Tensor:
        outputs = self.stack(self._inputs_at(rows))
        losses = self.schedule.measures["loss"](outputs, self.target[rows])
        losses.backward(real / real.sum(1, keepdim=True))  # each run's mean over its own batch
        self.adam.step()
        self.adam.zero_grad()
        return outputs.detach()

    def _validate(self) -> Scores:
        if not len(self.runs[0].validation_rows):
            return {}
        rows, real = self._aligned([run.validation_rows for run in self.runs])
        self.stack.network.eval()
        outputs = infer(self.stack, self._inputs_at(rows), axis=1)
        return self._score("validation", outputs, rows, real)

    def _score(self, part: str, outputs: Tensor, rows: Tensor, real: Tensor) -> Scores:
        """Each measure's mean over a run's real rows."""
        target, counts = self.target[rows], real.sum(1)
        return {
            f"{part}_{name}": (measure(outputs, target).where(real, 0).sum(1) / counts).tolist()
            for name, measure in self.schedule.measures.items()
        }

    def _record(self, epoch: int, scores: Scores) -> None:
        # One NaN or infinity among a run's weights makes their sum one too.
        sums = [each.detach().reshape(len(self.runs), -1).sum(1) for each in self.stack.weights()]
        for position, total in enumerate(torch.stack(sums).sum(0).tolist()):
            run, own = self.runs[position], {name: each[position] for name, each in scores.items()}
            run.history.append({"epoch": epoch, **own})
            run.diverged = not math.isfinite(total + sum(own.values()))
            loss = own.get("validation_loss", math.inf)
            if not run.diverged and (self.schedule.patience is None or loss < run.best_loss):
                run.best_epoch, run.best_loss = epoch, loss
        self._save([position for position, run in enumerate(self.runs) if run.best_epoch == epoch])

    def _save(self, positions: list[int]) -> None:
        index = torch.tensor(positions, dtype=torch.long, device=self.schedule.device)
        for best, current in zip(self.best, self.stack.by_run(), strict=True):
            best.index_copy_(0, index, current.index_select(0, index))

    def _drop_finished_runs(self, epoch: int) -> None:
        patience, going = self.schedule.patience or math.inf, []
        for position, run in enumerate(self.runs):
            if run.diverged or epoch - run.best_epoch >= patience or epoch == self.schedule.epochs:
                self._finish(run, position)
            else:
                going.append(position)
        if 0 < len(going) < len(self.runs):
            self._shrink(going)
        self.runs = [self.runs[position] for position in going]

    def _finish(self, run: TrainingRun, position: int) -> None:
        run.stack_size = len(self.first_row)
        for own, best in zip(state(run.network), self.best, strict=True):
            own.detach().copy_(best[position])

    def _shrink(self, positions: list[int]) -> None:
        self.stack.keep(positions)
        self.best = [tensor[positions] for tensor in self.best]
        saved = self.adam.state_dict()
        for moments in saved["state"].values():
            moments.update({name: moments[name][positions] for name in ("exp_avg", "exp_avg_sq")})
        self.adam = self._new_adam()
        self.adam.load_state_dict(saved)
