"""The recurrence of many small GRUs at once, with its gradient written out.

Autograd would record some twenty tiny operations a step. Here a step is one batched product and
four element-wise operations, with the batch as the last axis so that each gate is contiguous.
Runs may read sequences of different lengths: the longest come first, and a step touches only the
runs that are still reading.
"""

from typing import Any

import torch
from torch import Tensor
from torch.nn.functional import pad


def final_state(steps: Tensor, lengths: Tensor, recurrent: Tensor, inputs: Tensor) -> Tensor:
    """The last hidden state of `torch.nn.GRU(1, hidden)`, for each run's own weights.

    Args:
        steps: (runs, batch, length), one number a step.
        lengths: (runs,), how many steps each run reads, in descending order.
        recurrent: (runs, 3 * hidden, hidden + 1), PyTorch's `weight_hh` and then `bias_hh`.
        inputs: (runs, 3 * hidden, 2), PyTorch's `bias_ih` and then `weight_ih`.

    Returns:
        (runs, batch, hidden)
    """
    own = lengths.tolist()
    if own != sorted(own, reverse=True):
        raise ValueError(f"The runs must come longest first, but their lengths are {own}.")
    reading = (lengths[:, None] > torch.arange(own[0], device=lengths.device)).sum(0).tolist()
    return _Recurrence.apply(steps[:, :, : own[0]], reading, recurrent, inputs).mT


def _one_matrix(recurrent: Tensor, inputs: Tensor) -> Tensor:
    """(runs, 4 * hidden, hidden + 2), to multiply [state, 1, input].

    Its blocks of rows are the reset gate, the update gate, and the candidate's recurrent and input
    halves, which stay apart because the reset gate scales only the first.
    """
    hidden = recurrent.shape[2] - 1
    matrix = pad(recurrent, (0, 1, 0, hidden))
    matrix[:, : 2 * hidden, hidden:] += inputs[:, : 2 * hidden]
    matrix[:, 3 * hidden :, hidden:] = inputs[:, 2 * hidden :]
    return matrix


class _Recurrence(torch.autograd.Function):
    @staticmethod
    def forward(
        ctx: Any, steps: Tensor, reading: list[int], recurrent: Tensor, inputs: Tensor
    ) -> Tensor:
        matrix, hidden = _one_matrix(recurrent, inputs), recurrent.shape[2] - 1
        state = steps.new_zeros(len(steps), hidden, steps.shape[1])
        values = steps.permute(2, 0, 1)
        ones_and_values = torch.stack([torch.ones_like(values), values], dim=2)
        ctx.history = []
        for runs, arriving in zip(reading, ones_and_values, strict=True):
            current = state[:runs]
            operand = torch.cat([current, arriving[:runs]], dim=1)
            gates = torch.bmm(matrix[:runs], operand)
            gates[:, : 2 * hidden].sigmoid_()
            reset, update, recalled, fresh = gates.chunk(4, dim=1)
            candidate = torch.addcmul(fresh, reset, recalled).tanh_()
            kept = (current - candidate).mul_(update)
            torch.add(candidate, kept, out=current)
            ctx.history.append((operand, reset, update, recalled, candidate, kept))
        ctx.save_for_backward(recurrent)
        return state

    @staticmethod
    def backward(ctx: Any, *grads: Tensor) -> tuple[None, None, Tensor, Tensor]:
        d_state = grads[0].clone(memory_format=torch.contiguous_format)
        runs, hidden, batch = d_state.shape
        to_state = ctx.saved_tensors[0][:, :, :hidden].mT.contiguous()
        d_matrix = d_state.new_zeros(runs, 4 * hidden, hidden + 2)
        scratch = d_state.new_empty(runs, 4 * hidden, batch)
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
            d_current.mul_(update).baddbmm_(to_state[:runs], d_gates[:, : 3 * hidden])
        of_inputs = [d_matrix[:, : 2 * hidden, hidden:], d_matrix[:, 3 * hidden :, hidden:]]
        return None, None, d_matrix[:, : 3 * hidden, : hidden + 1], torch.cat(of_inputs, dim=1)
