"""Which runs may share a stack: those that will then learn just what they would learn alone."""

import math
import warnings
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from numbers import Number

import torch
from torch import Tensor, nn

from edubook.models.networks.runs import TrainingRun
from edubook.models.networks.schedule import Schedule
from edubook.models.networks.stacking import Stack, state

Runs = list[TrainingRun]

_BOOKKEEPING = vars(nn.Module()).keys()


def stackable(runs: Sequence[TrainingRun], schedule: Schedule) -> Iterator[Runs]:
    """Groups that share an architecture and a number of steps. Any other run is on its own."""
    for alike in _grouped(runs, lambda run: _likeness(run, schedule.batch_size)):
        if len(alike) == 1 or not _vmap_takes(alike, schedule):
            yield from ([run] for run in alike)
        elif _rows_are_independent(alike, schedule):
            yield alike
        else:  # the rows that even out the last batches would sway the real ones
            yield from _grouped(alike, lambda run: len(run.training_rows))


def has_batch_norm(network: nn.Module) -> bool:
    kinds = nn.BatchNorm1d, nn.BatchNorm2d, nn.BatchNorm3d, nn.SyncBatchNorm
    return any(isinstance(layer, kinds) for layer in network.modules())


def _grouped(runs: Sequence[TrainingRun], key: Callable[[TrainingRun], Hashable]) -> list[Runs]:
    groups = defaultdict(list)
    for run in runs:
        groups[key(run)].append(run)
    return list(groups.values())


def _likeness(run: TrainingRun, batch_size: int) -> Hashable:
    steps = math.ceil(len(run.training_rows) / batch_size)
    tensors = [(each.shape, each.dtype, each.requires_grad) for each in state(run.network)]
    layers = [(type(layer), *_attributes(layer)) for layer in run.network.modules()]
    return steps, run.inputs.shape[1:], *tensors, *layers


def _attributes(layer: nn.Module) -> Iterator[Hashable]:
    """What a layer holds besides parameters and buffers. A stack has one copy of it for all."""
    torchs_own = type(layer).__module__.startswith("torch.") or isinstance(layer, nn.RNNBase)
    for name, value in vars(layer).items():
        if name not in _BOOKKEEPING and not (torchs_own and name.startswith("_")):
            yield name, _comparable(value)


def _comparable(value: object) -> Hashable:
    if isinstance(value, list | tuple):
        return tuple(map(_comparable, value))
    return value if isinstance(value, Number | str) else ("object", id(value))


def _vmap_takes(runs: Runs, schedule: Schedule) -> bool:
    """False for `nn.LSTM`, for a branch on a value, or for random numbers beyond `nn.Dropout`."""
    with warnings.catch_warnings():
        warnings.filterwarnings("error", "There is a performance drop")
        try:
            _trial(runs, schedule, rows=2, training=True)
            _trial(runs, schedule, rows=2, training=False)
        except Exception:  # a fault of the network's own is raised again when it trains alone
            return False
    return True


def _rows_are_independent(runs: Runs, schedule: Schedule) -> bool:
    """Whether a row's outputs in training stay the same when the batch gains rows."""
    if has_batch_norm(runs[0].network):
        return False
    few, more = (_trial(runs, schedule, rows, training=True) for rows in (2, 5))
    return torch.allclose(few, more[:, :2], rtol=1e-4, atol=1e-5)


def _trial(runs: Runs, schedule: Schedule, rows: int, training: bool) -> Tensor:
    """The outputs of a throwaway stack of two, for the first run's first rows."""
    stack = Stack([run.network for run in runs[:2]], [0, 1], schedule.device)
    inputs = runs[0].inputs[torch.arange(rows) % len(runs[0].inputs)].to(schedule.device)
    stack.network.train(training)
    with stack.using(schedule.kernels), torch.set_grad_enabled(training):
        return stack(torch.stack([inputs, inputs]))
