import pytest
import torch

from edubook.models.kernels.products import TransposedProduct, multiply


@pytest.mark.parametrize("runs", [1, 3])
def test_the_product_and_its_gradients_match_pytorchs(runs):
    torch.manual_seed(0)
    a, b = (torch.randn(runs, 7, size, requires_grad=True) for size in (5, 4))
    upstream = torch.randn(runs, 5, 4)
    ours, theirs = (
        [result, *torch.autograd.grad(result, [a, b], upstream)]
        for result in (TransposedProduct.apply(a, b), a.mT @ b)
    )
    torch.testing.assert_close(ours, theirs)


@pytest.mark.parametrize("runs", [1, 3])
def test_a_product_fills_part_of_a_larger_tensor(runs):
    a, b, whole = torch.ones(runs, 2, 3), torch.ones(runs, 3, 4), torch.zeros(runs, 5, 4)
    multiply(a, b, out=whole[:, :2])
    assert whole.sum(dim=(0, 2)).tolist() == [12 * runs] * 2 + [0] * 3
