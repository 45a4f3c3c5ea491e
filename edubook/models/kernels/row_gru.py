"""RBE's GRU for many runs at once, with its gradient written out.

Autograd would record some twenty tiny operations a step. Here a step is one batched product and
a few element-wise operations, with the batch as the last axis so that each gate is contiguous.
Runs may read rows of different lengths, and a step touches only those that are still reading.
"""

from typing import Any

import torch
from torch import Tensor
from torch.nn.functional import pad

from edubook.models.kernels.stacked import over_runs
from edubook.models.rbe_ensemble.network import RowGRU

FILLED_WIDTH = 32
WEIGHTS = ("weight_hh", "bias_hh", "bias_ih", "weight_ih")


class FastRowGRU(RowGRU):
    """It also takes the rows of `fill_rows`, and reads none of the filling."""

    def forward(self, rows: Tensor) -> Tensor:  # type: ignore[override]
        if not rows.is_cpu or rows.requires_grad:
            return super().forward(rows)
        directions = ["l0", "l0_reverse"][: 1 + self.bidirectional]
        weights = [getattr(self, f"{name}_{way}") for way in directions for name in WEIGHTS]
        return over_runs(_last_states, rows, *weights)


def fill_rows(rows: Tensor) -> Tensor:
    """Add columns of NaN, so that tables of different widths have one shape."""
    return pad(rows, (0, -rows.shape[1] % FILLED_WIDTH), value=torch.nan)


def _last_states(rows: Tensor, *weights: Tensor) -> Tensor:
    """(runs, batch, columns) -> (runs, batch, directions * width). A direction is one more run."""
    runs, batch, _ = rows.shape
    lengths = (~rows[:, 0].isnan()).sum(1)
    steps = rows[:, :, : int(lengths.max())].mT
    matrix = _OneMatrix.apply(*weights[:4])
    if weights[4:]:
        backwards = (lengths[:, None] - 1 - torch.arange(steps.shape[1])).clamp_min(0)
        steps = torch.cat([steps, steps.take_along_dim(backwards[:, :, None], dim=1)])
        matrix, lengths = torch.cat([matrix, _OneMatrix.apply(*weights[4:])]), lengths.repeat(2)
    states = _Recurrence.apply(steps, lengths, matrix)
    return states.view(-1, runs, states.shape[1], batch).permute(1, 3, 0, 2).flatten(2)


class _OneMatrix(torch.autograd.Function):
    """PyTorch's `WEIGHTS` as (runs, 4 * width, width + 2), to multiply [state, 1, input].

    Its blocks of rows are the reset gate, the update gate, and the candidate's recurrent and input
    halves, which stay apart because the reset gate scales only the first.
    """

    @staticmethod
    def forward(ctx: Any, w_state: Tensor, b_state: Tensor, b_in: Tensor, w_in: Tensor) -> Tensor:
        width = w_state.shape[2]
        matrix = pad(w_state, (0, 2, 0, width))
        matrix[:, : 3 * width, width] = b_state
        of_input = torch.cat([b_in.unsqueeze(2), w_in], dim=2)
        matrix[:, : 2 * width, width:].add_(of_input[:, : 2 * width])
        matrix[:, 3 * width :, width:] = of_input[:, 2 * width :]
        return matrix

    @staticmethod
    def backward(ctx: Any, *grads: Tensor) -> tuple[Tensor, ...]:
        d_matrix, width = grads[0], grads[0].shape[2] - 2
        of_state, last = d_matrix[:, : 3 * width], d_matrix[:, :, width:]
        of_input = torch.cat([last[:, : 2 * width], last[:, 3 * width :]], dim=1)
        return of_state[:, :, :width], of_state[:, :, width], of_input[:, :, 0], of_input[:, :, 1:]


class _Recurrence(torch.autograd.Function):
    """Steps (runs, most, batch), each run's length and its matrix -> (runs, width, batch)."""

    @staticmethod
    def forward(ctx: Any, steps: Tensor, lengths: Tensor, matrix: Tensor) -> Tensor:
        order = lengths.argsort(descending=True, stable=True)  # those still reading come first
        reading = (lengths[:, None] > torch.arange(steps.shape[1])).sum(0).tolist()
        matrix, values = matrix.index_select(0, order), steps.index_select(0, order).transpose(0, 1)
        width = matrix.shape[2] - 2
        state = steps.new_zeros(len(steps), width, steps.shape[2])
        ones_and_values = torch.stack([torch.ones_like(values), values], dim=2)
        ctx.history, ctx.matrix, ctx.order = [], matrix, order
        for runs, arriving in zip(reading, ones_and_values, strict=True):
            current = state[:runs]
            operand = torch.cat([current, arriving[:runs]], dim=1)
            gates = torch.bmm(matrix[:runs], operand)
            gates[:, : 2 * width].sigmoid_()
            reset, update, recalled, fresh = gates.chunk(4, dim=1)
            candidate = torch.addcmul(fresh, reset, recalled).tanh_()
            kept = (current - candidate).mul_(update)
            torch.add(candidate, kept, out=current)
            ctx.history.append((operand, reset, update, recalled, candidate, kept))
        return state.index_select(0, order.argsort())

    @staticmethod
    def backward(ctx: Any, *grads: Tensor) -> tuple[None, None, Tensor]:
        d_state = grads[0].contiguous().index_select(0, ctx.order)
        runs, width, batch = d_state.shape
        to_state = ctx.matrix[:, : 3 * width, :width].mT.contiguous()
        d_matrix, scratch = torch.zeros_like(ctx.matrix), d_state.new_empty(runs, 4 * width, batch)
        for operand, reset, update, recalled, candidate, kept in reversed(ctx.history):
            runs = len(operand)
            d_current, d_gates = d_state[:runs], scratch[:runs]
            d_reset, d_update, d_recalled, d_fresh = d_gates.chunk(4, dim=1)
            d_candidate = torch.addcmul(d_current, d_current, update, value=-1)
            torch.mul(d_candidate, kept, out=d_update)
            torch.ops.aten.tanh_backward.grad_input(d_candidate, candidate, grad_input=d_fresh)
            torch.mul(d_fresh, reset, out=d_recalled)
            torch.ops.aten.sigmoid_backward.grad_input(
                d_fresh * recalled, reset, grad_input=d_reset
            )
            d_matrix[:runs].baddbmm_(d_gates, operand.mT)
            d_current.mul_(update).baddbmm_(to_state[:runs], d_gates[:, : 3 * width])
        return None, None, d_matrix.index_select(0, ctx.order.argsort())
