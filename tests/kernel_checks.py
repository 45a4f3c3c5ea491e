"""What every kernel promises, as one check."""

from copy import deepcopy

import pytest
import torch

from edubook.models.networks.stacking import Stack


def check_kernel(make_layer, kernel, make_input, runs=(1, 3), tolerance=1e-4):
    """The kernel gives the plain layer's outputs and gradients, and gives way off the CPU.

    `make_layer()` builds the plain layer, and `make_input()` one random batch for it. Gradients are
    compared for every weight, and for the input too if that requires one. `runs` lists the sizes
    of stack to try, where 1 is a plain call and more go through `vmap`.
    """
    assert kernel.__bases__ == (type(make_layer()),)
    with torch.random.fork_rng(devices=[]):
        torch.manual_seed(0)
        for count in runs:
            layers, batches = zip(
                *[(make_layer(), make_input()) for _ in range(count)], strict=True
            )
            _check_numbers(layers, batches, kernel, tolerance)
        _check_gives_way(make_layer(), make_input(), kernel)


def _check_numbers(layers, batches, kernel, tolerance):
    stack = Stack(deepcopy(layers), range(len(layers)), "cpu")
    inputs = torch.stack(batches)
    with stack.using({type(layers[0]): kernel}):
        outputs = stack(inputs)
        upstream = torch.randn_like(outputs)
        gradients = _gradients(outputs, [inputs, *stack.weights()], upstream)
        with torch.no_grad():
            stack.network.eval()
            inferred = stack(inputs)
    for run, (layer, batch) in enumerate(zip(layers, batches, strict=True)):
        alone = Stack([layer], [run], "cpu")
        with alone.using({}):
            plain = alone(batch[None])[0]
        expected = [plain, layer.eval()(batch)]
        expected += _gradients(plain, [batch, *layer.parameters()], upstream[run])
        for ours, theirs in zip([outputs, inferred, *gradients], expected, strict=True):
            own = ours.reshape(len(layers), *theirs.shape)[run]
            torch.testing.assert_close(own, theirs, rtol=tolerance, atol=tolerance)


def _gradients(outputs, tensors, upstream):
    return torch.autograd.grad(outputs, [each for each in tensors if each.requires_grad], upstream)


def _check_gives_way(layer, batch, kernel):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(type(layer), "forward", lambda *_: "the plain layer's answer")
        layer.__class__ = kernel
        assert layer.to("meta")(batch.to("meta")) == "the plain layer's answer"
