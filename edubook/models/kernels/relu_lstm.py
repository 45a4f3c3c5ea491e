"""The ReLU LSTM's whole pass, with its gradient written by hand.

A step's arrays are so small that the cost of a call matters, and NumPy's calls cost less than
PyTorch's. Rows are the last axis, which makes each gate one block of memory, and runs go one after
another, which keeps each in the processor's cache. The memory only ever adds products of sigmoids
and a ReLU, so it is never negative and needs no second ReLU.
"""

from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.autograd.function import once_differentiable

from edubook.models.cnn_lstm.network import ReluLSTM
from edubook.models.kernels.products import product, transpose
from edubook.models.kernels.stacked import over_runs


class FastReluLSTM(ReluLSTM):
    def forward(self, sequence: Tensor) -> Tensor:
        if not sequence.is_cpu:
            return super().forward(sequence)
        return over_runs(_AllRuns.apply, sequence, self.gates.weight, self.gates.bias)


class _AllRuns(torch.autograd.Function):
    """Sequence (runs, batch, steps, inputs), weight and bias -> (runs, batch, units)."""

    @staticmethod
    @np.errstate(all="ignore")  # the training loop reports a fit that diverges
    def forward(ctx: Any, sequence: Tensor, weight: Tensor, bias: Tensor) -> Tensor:
        by_step = sequence.detach().numpy().transpose(0, 2, 3, 1)
        ctx.runs = list(map(_Pass, by_step, weight.detach(), bias.detach().numpy()))
        return torch.from_numpy(np.array([run.forward().T for run in ctx.runs]))

    @staticmethod
    @once_differentiable
    @np.errstate(all="ignore")
    def backward(ctx: Any, d_last: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        runs = map(_Pass.backward, ctx.runs, transpose(d_last).numpy())
        d_steps, d_weight, d_bias = map(torch.stack, zip(*runs, strict=True))
        return d_steps.permute(0, 3, 1, 2), d_weight, d_bias


class _Pass:
    """One run on one batch, (steps, inputs, batch). `d_x` is the loss's gradient for `x`."""

    def __init__(self, sequence: NDArray, weight: Tensor, bias: NDArray) -> None:
        self.steps, self.inputs, self.batch = sequence.shape
        self.weight, self.bias, self.units = weight, bias, len(bias) // 4
        # What the gates see at each step: its input, above the output of the step before.
        self.seen = np.zeros((self.steps + 1, weight.shape[1], self.batch), sequence.dtype)
        self.seen[:-1, : self.inputs] = sequence
        self.tape: list[tuple[NDArray, ...]] = []

    def forward(self) -> NDArray:
        """The last output, (units, batch)."""
        bias = self.bias.repeat(self.batch).reshape(4, self.units, self.batch)
        memory = zero = np.zeros_like(bias[0])
        for seen, output in zip(self.seen, self.seen[1:, self.inputs :], strict=False):
            gates = product(self.weight, torch.from_numpy(seen)).numpy().reshape(bias.shape)
            gates += bias
            torch.from_numpy(gates[1:]).sigmoid_()
            candidate, write, keep, show = gates
            written, kept = write * np.maximum(candidate, zero, out=candidate), keep * memory
            memory = written + kept
            np.multiply(show, memory, out=output)
            self.tape.append((gates, written, kept, output))
        return output

    def backward(self, d_output: NDArray) -> tuple[Tensor, Tensor, Tensor]:
        """The gradients of the sequence, the weight and the bias."""
        transposed = transpose(self.weight[None])[0]
        d_steps = np.empty_like(self.seen[:-1, : self.inputs])
        d_history = np.empty((4 * self.units, self.steps, self.batch), d_steps.dtype)
        d_memory = np.zeros_like(d_output)
        for step in reversed(range(self.steps)):
            d_history[:, step] = d_gates = _step_back(d_output, d_memory, *self.tape[step])
            d_seen = product(transposed, torch.from_numpy(d_gates)).numpy()
            d_steps[step], d_output = d_seen[: self.inputs], d_seen[self.inputs :]
        # One long product for all the steps runs at twice the speed of one for each.
        d_all = torch.from_numpy(d_history).flatten(1)
        d_weight = product(d_all, transpose(torch.from_numpy(self.seen[:-1])).flatten(0, 1))
        return torch.from_numpy(d_steps), d_weight, d_all.sum(1)


def _step_back(
    d_output: NDArray,
    d_memory: NDArray,
    gates: NDArray,
    written: NDArray,
    kept: NDArray,
    output: NDArray,
) -> NDArray:
    """The gradient of the gates, (4 * units, batch). `d_memory` moves a step back, in place."""
    candidate, write, keep, show = gates
    d_memory += d_output * show
    d_gates = 1 - gates  # a sigmoid's slope is s (1 - s), and the products below bring the s
    d_candidate, d_write, d_keep, d_show = d_gates
    np.multiply(write, candidate > 0, out=d_candidate)
    d_write *= written
    d_keep *= kept
    d_gates[:3] *= d_memory
    d_show *= output * d_output
    d_memory *= keep
    return d_gates.reshape(-1, d_gates.shape[2])
