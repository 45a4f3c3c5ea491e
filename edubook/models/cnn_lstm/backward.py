"""A ReLU LSTM's whole pass, with its gradient written by hand. `cnn_lstm.LSTM` is the readable one.

It is faster than autograd because a step is one matrix product, gates are updated in place, and
rows are the last axis, which makes each gate one block of memory. The cell state only ever adds
products of sigmoids and a ReLU, so it is never negative and needs no second ReLU.
"""

from typing import Any

import torch
from torch import Tensor
from torch.autograd.function import once_differentiable

from edubook.models.kernels.products import multiply, transpose

sigmoid_backward = torch.ops.aten.sigmoid_backward.grad_input
relu_backward = torch.ops.aten.threshold_backward.grad_input


class ReluLSTMPass(torch.autograd.Function):
    """Sequence (runs, batch, steps, width) and `LSTM.weight` -> last state (runs, batch, units)."""

    @staticmethod
    def forward(ctx: Any, sequence: Tensor, weight: Tensor) -> Tensor:
        runs, batch, steps, width = sequence.shape
        units = weight.shape[2] // 4
        joined = sequence.new_empty(steps + 1, runs, width + 1 + units, batch)
        joined[:-1, :, :width], joined[:, :, width] = sequence.permute(2, 0, 3, 1), 1
        joined[0, :, -units:] = 0
        gates = sequence.new_empty(steps, runs, 4 * units, batch)
        z, h, all_gates = joined.unbind(), joined[1:, :, -units:].unbind(), gates.unbind()
        g, i, o, f = (part.unbind() for part in gates.chunk(4, 2))
        sigmoids = gates[:, :, units:].unbind()
        c = [torch.zeros_like(h[0])]  # c[t] is the cell before step t
        transposed = transpose(weight)
        for t in range(steps):
            if t:
                multiply(transposed, z[t], out=all_gates[t])
            else:  # the state starts at zero, so its weights can be skipped
                torch.bmm(transposed[..., :-units], z[0][:, :-units], out=all_gates[0])
            sigmoids[t].sigmoid_()
            c.append((g[t].relu_() * i[t]).addcmul_(f[t], c[t]))
            torch.mul(o[t], c[t + 1], out=h[t])
        ctx.save_for_backward(weight)
        ctx.tape = z, sigmoids, g, i, o, f, c
        return transpose(h[-1])

    @staticmethod
    @once_differentiable
    def backward(ctx: Any, d_last: Tensor) -> tuple[Tensor, Tensor]:
        (weight,), (z, sigmoids, g, i, o, f, c) = ctx.saved_tensors, ctx.tape
        (runs, batch, units), steps = d_last.shape, len(g)
        dh, dc = transpose(d_last), torch.zeros_like(c[0])
        d_gates = dh.new_empty(runs, 4 * units, batch)
        dg, di, do, df = d_gates.chunk(4, 1)
        d_sigmoids, d_history = d_gates[:, units:], dh.new_empty(runs, 4 * units, steps, batch)
        d_joined, d_kept = dh.new_empty(steps, *z[0].shape), d_history.unbind(2)
        dz, d_states = d_joined.unbind(), d_joined[:, :, -units:].unbind()
        for t in reversed(range(steps)):
            dc.addcmul_(dh, o[t])
            torch.mul(dh, c[t + 1], out=do)
            torch.mul(dc, g[t], out=di)
            torch.mul(dc, i[t], out=dg)
            torch.mul(dc, c[t], out=df)
            sigmoid_backward(d_sigmoids, sigmoids[t], grad_input=d_sigmoids)
            relu_backward(dg, g[t], 0, grad_input=dg)
            d_kept[t].copy_(d_gates)
            if t:
                multiply(weight, d_gates, out=dz[t])
                dh, dc = d_states[t], dc.mul_(f[t])
        multiply(weight[:, :-units], d_gates, out=dz[0][:, :-units])
        # One long product for all the steps runs at twice the speed of one for each.
        d_weight = multiply(torch.cat(z[:-1], dim=2), d_history.flatten(2).mT)
        return d_joined[:, :, : -units - 1].permute(1, 3, 0, 2), d_weight
