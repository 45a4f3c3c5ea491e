import pytest
import torch

from edubook.models.kernels.products import multiply, transpose


@pytest.mark.parametrize("dtype", [torch.float32, torch.float64])
@pytest.mark.parametrize("runs", [1, 3])
def test_the_product_and_the_transpose_match_pytorchs(runs, dtype):
    generator = torch.Generator().manual_seed(0)
    a, b = (torch.randn(runs, 7, size, generator=generator, dtype=dtype) for size in (5, 4))
    assert torch.equal(transpose(a), a.mT) and transpose(a).is_contiguous()
    for left in a.mT, transpose(a):
        torch.testing.assert_close(multiply(left, b), a.mT @ b)
