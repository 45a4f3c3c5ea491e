"""The look-up kernels against FDPN's plain parts."""

from copy import deepcopy

import numpy as np
import pytest
import torch
from torch import nn

from edubook.models.fdpn import FDPN, STRUCTURES
from edubook.models.fdpn.network import DNN, FM, PNN, Embedding
from edubook.models.kernels import lookups
from edubook.models.networks.stacking import Stack
from edubook.models.networks.swapping import swapped


def random_network(fields, outputs=1, **settings):
    network = FDPN(width=6, embedding_size=3, **settings).build_network(np.eye(fields), outputs)
    for weight in network.parameters():
        nn.init.uniform_(weight, -0.5, 0.5)
    return network


def outputs_and_gradients(networks, codes, kernels):
    stack = Stack(deepcopy(networks), range(len(networks)), "cpu")
    with stack.using(kernels):
        outputs = stack(codes)
    return outputs, *torch.autograd.grad(outputs.sin().sum(), stack.weights())


def assert_kernels_change_nothing(networks, levels):
    fields = len(networks[0].embedding.table)
    codes = torch.randint(levels, (len(networks), 9, fields), dtype=torch.int32)
    codes[:, 0] = levels - 1
    fast, plain = (outputs_and_gradients(networks, codes, each) for each in (FDPN().kernels, {}))
    torch.testing.assert_close(fast, plain, rtol=1e-4, atol=1e-5)


@pytest.fixture(autouse=True)
def seeded():
    torch.manual_seed(0)


@pytest.mark.parametrize("runs", [1, 3])
@pytest.mark.parametrize("name", ["FM", "DNN", "PNN"])
@pytest.mark.parametrize(
    ("fields", "levels", "outputs", "layers"),
    [(1, 3, 1, 1), (2, 3, 3, 2), (6, lookups.MOST_LEVELS, 1, 1), (3, 300, 1, 1)],
)
def test_each_kernel_gives_the_plain_outputs_and_gradients(
    runs, name, fields, levels, outputs, layers
):
    settings = {"parts": STRUCTURES[name], "levels": levels, "layers": layers}
    networks = [random_network(fields, outputs, **settings) for _ in range(runs)]
    assert_kernels_change_nothing(networks, levels)


class Doubled(Embedding):
    def forward(self, codes):
        return 2 * super().forward(codes)


def test_a_changed_embedding_layer_is_still_called():
    network = random_network(4)
    network.embedding = Doubled(4, 16, 3, spread=1)
    assert_kernels_change_nothing([network], 16)


def test_a_changed_first_layer_is_still_called():
    network = random_network(4)
    network.parts.dnn.hidden.insert(0, nn.Tanh())
    network.parts.pnn.hidden[0].bias = None
    assert_kernels_change_nothing([network], 16)


@pytest.mark.parametrize(("device", "expected"), [("cpu", []), ("meta", [FM, DNN, PNN])])
def test_the_plain_parts_run_only_off_the_processor(device, expected, monkeypatch):
    network, called = random_network(4).to(device), []
    for part in (FM, DNN, PNN):

        def spy(self, *inputs, part=part, forward=part.forward):
            called.append(part)
            return forward(self, *inputs)

        monkeypatch.setattr(part, "forward", spy)
    with swapped(network, FDPN().kernels):
        network(torch.zeros(2, 4, dtype=torch.int32, device=device))
    assert called == expected
