"""Attention, mean and max pooling over rows that share their tokens."""

from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import embedding, embedding_bag, max_pool2d

_ROWS = 256  # whose tokens are laid out at once, to stay within the cache


class Pool(torch.autograd.Function):
    """tokens (pairs, width), scores (pairs,), of_cell (batch, features) -> (batch, 3 × width).

    Forward, a row is a bag of pairs. Backward, a pair is a bag of rows, and the same fast kernel
    serves. `embedding_bag`'s own backward pass would take a third of the whole training step.
    """

    @staticmethod
    def forward(ctx: Any, tokens: Tensor, scores: Tensor, of_cell: Tensor) -> Tensor:
        tokens, features = tokens.detach(), of_cell.shape[1]
        attention = scores.take(of_cell).softmax(1)
        attended = embedding_bag(of_cell, tokens, mode="sum", per_sample_weights=attention)
        mean = embedding_bag(of_cell, tokens, mode="sum") / features
        parts = [_largest(tokens, rows) for rows in of_cell.split(_ROWS)]
        largest, winners = (torch.cat(each) for each in zip(*parts, strict=True))
        ctx.save_for_backward(tokens, of_cell, attention, attended, winners)
        return torch.cat([attended, mean, largest], dim=1)

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> tuple[Tensor, Tensor, None]:
        tokens, of_cell, attention, attended, winners = ctx.saved_tensors
        of_attended, of_mean, of_largest = (part.contiguous() for part in gradient.chunk(3, dim=1))
        cells, rows, starts = _cells_by_pair(of_cell, len(tokens))
        weights = attention.take(cells)
        of_tokens = embedding_bag(rows, of_attended, starts, mode="sum", per_sample_weights=weights)
        # The softmax: a higher score draws a row's average toward that token, and from itself.
        drawn_from = attention * (of_attended * attended).sum(1, keepdim=True)
        of_scores = (of_tokens * tokens).sum(1)
        of_scores.index_add_(0, of_cell.flatten(), drawn_from.flatten(), alpha=-1)
        of_tokens += embedding_bag(rows, of_mean / of_cell.shape[1], starts, mode="sum")
        return of_tokens.scatter_add_(0, winners, of_largest), of_scores, None


def _largest(tokens: Tensor, of_cell: Tensor) -> tuple[Tensor, Tensor]:
    """(batch, width), twice: each channel's largest value, and the pair that has it."""
    # Image pooling with channels last is vectorised, and `embedding_bag`'s maximum is not.
    image = embedding(of_cell, tokens)[:, None].permute(0, 3, 1, 2)
    largest, feature = max_pool2d(image, image.shape[2:], return_indices=True)
    return largest.flatten(1), of_cell.gather(1, feature.flatten(1))


def _cells_by_pair(of_cell: Tensor, count: int) -> list[Tensor]:
    """The cells in order of their pair, each one's row, and where each pair's cells start."""
    pairs = of_cell.flatten().numpy()
    counts = np.bincount(pairs, minlength=count)
    # In 16 bits or fewer, NumPy's stable sort is a radix sort.
    cells = pairs.astype(np.min_scalar_type(count)).argsort(kind="stable")
    arrays = cells, cells // of_cell.shape[1], counts.cumsum() - counts
    return [torch.from_numpy(array) for array in arrays]
