"""Find a two-class confusion matrix with given scores, or prove that there is none.

A matrix of known size is three numbers: its positives, its errors and its false negatives. Every
score rises with the right answers and falls with the wrong ones, so a box of such triples has a
best and a worst case. The search drops each box that can't reach a score, and halves the rest.
"""

import math
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from edubook.claims.arithmetic.printed import Span

Floats = NDArray[np.float64]
Mask = NDArray[np.bool_]

BATCH = 4096
BUDGET = 1500  # batches: a few seconds
SMALLEST_SHARE = 1e-9


class Matrix(NamedTuple):
    """The cells of many matrices, each of shape (boxes,)."""

    tp: Floats
    fn: Floats
    fp: Floats
    tn: Floats


class Undecided(Exception):
    """The search ended with neither a matrix nor a proof."""


def find_matrix(
    scores: Mapping[str, Span], average: str, rows: int | None, positives: int | None = None
) -> tuple[float, ...] | None:
    """(tp, fn, fp, tn) with these scores, or None. Without `rows`, the cells are shares of 1."""
    box = _first_box(scores["accuracy"], rows, positives)
    if box is None:
        return None
    sides = (box[1, :, 0] - box[0, :, 0] + 1).astype(int).tolist()
    if rows and math.prod(sides) <= BATCH:  # few enough to try them all at once
        return _first_fit(box[0] + np.indices(sides).reshape(3, -1), rows, scores, average)
    return _narrow(box, scores, average, rows)


def _narrow(
    box: Floats, scores: Mapping[str, Span], average: str, rows: int | None
) -> tuple[float, ...] | None:
    total, whole = rows or 1, rows is not None
    pending, exhaustive = [box], True
    for _ in range(BUDGET):
        boxes = pending.pop()
        boxes = boxes[:, :, _may_hold(boxes, total, scores, average)]
        middles = np.floor(boxes.mean(axis=0)) if whole else boxes.mean(axis=0)
        if found := _first_fit(middles, total, scores, average):
            return found
        divisible = (boxes[1] - boxes[0]).max(axis=0) > SMALLEST_SHARE
        exhaustive &= whole or bool(divisible.all())
        pieces = _divide(boxes[:, :, divisible], whole)
        pending += [pieces[:, :, i : i + BATCH] for i in range(0, pieces.shape[2], BATCH)]
        if not pending:
            break
    if pending or not exhaustive:
        raise Undecided
    return None


def _first_box(accuracy: Span, rows: int | None, positives: int | None) -> Floats | None:
    """Shape (2 ends, 3 numbers, 1 box), or None if whole rows can't give the accuracy."""
    if rows is None:
        fewest, most = 1 - accuracy.high, 1 - accuracy.low
    elif right := accuracy.counts(rows):
        fewest, most = rows - right[-1], rows - right[0]
    else:
        return None
    low, high = (0, rows or 1) if positives is None else (positives, positives)
    return np.array([[low, fewest, 0], [high, most, min(most, high)]], dtype=float)[:, :, None]


def _divide(boxes: Floats, whole: bool) -> Floats:
    """Halve the boxes, several times over if they are few: NumPy tests hundreds as fast as one."""
    for _ in range(max(1, 8 - boxes.shape[2].bit_length())):
        boxes = _halve(boxes, whole)
    return boxes


def _halve(boxes: Floats, whole: bool) -> Floats:
    """Cut each box across its longest side."""
    side, each = (boxes[1] - boxes[0]).argmax(axis=0), np.arange(boxes.shape[2])
    middle = boxes[:, side, each].mean(axis=0)
    lower, upper = boxes.copy(), boxes.copy()
    lower[1, side, each] = np.floor(middle) if whole else middle
    upper[0, side, each] = np.floor(middle) + 1 if whole else middle
    return np.concatenate([lower, upper[:, :, (upper[0] <= upper[1]).all(axis=0)]], axis=2)


def _cells(near: Floats, far: Floats, total: int) -> Matrix:
    """Each cell's least value from a box's (low, high) ends, or its greatest from (high, low)."""
    (positives, errors, missed), (far_positives, far_errors, far_missed) = near, far
    true_negatives = total - far_positives - far_errors + missed
    return Matrix(positives - far_missed, missed, errors - far_missed, true_negatives)


def _may_hold(boxes: Floats, total: int, scores: Mapping[str, Span], average: str) -> Mask:
    low, high = boxes
    least, most = np.maximum(_cells(low, high, total), 0), np.array(_cells(high, low, total))
    exists, most = (most >= 0).all(axis=0), np.maximum(most, 0)
    worst = Matrix(least[0], most[1], most[2], least[3])
    best = Matrix(most[0], least[1], least[2], most[3])
    shares = boxes[:, 0] / total
    floor, ceiling = _scores(worst, shares, average, 0), _scores(best, shares, average, 1)
    return exists & _reaches(floor, ceiling, scores)


def _first_fit(
    points: Floats, total: int, scores: Mapping[str, Span], average: str
) -> tuple[float, ...] | None:
    cells = np.array(_cells(points, points, total))
    real = (cells >= 0).all(axis=0)
    cells, shares = cells[:, real], points[:1, real] / total
    for undefined in (0, 1):  # the two conventions for a score of 0/0
        values = _scores(Matrix(*cells), shares, average, undefined)
        fits = _reaches(values, values, scores)
        if fits.any():
            return tuple(cells[:, fits.argmax()].tolist())
    return None


def _reaches(
    floor: Mapping[str, Floats], ceiling: Mapping[str, Floats], scores: Mapping[str, Span]
) -> Mask:
    def within(name: str, span: Span) -> Mask:
        return (floor[name].min(axis=0) <= span.high) & (ceiling[name].max(axis=0) >= span.low)

    fits = np.ones(floor["auc"].shape[1], dtype=bool)
    for name, span in scores.items():
        if name == "f1":
            fits &= within("f1", span) | within("f1 of the averages", span)
        elif name != "accuracy":  # the first box holds the accuracy
            fits &= within(name, span)
    return fits


def _scores(matrix: Matrix, shares: Floats, average: str, undefined: float) -> dict[str, Floats]:
    """Each score with shape (cases, boxes): its value lies between its least and greatest case.

    `shares`, of shape (cases, boxes), is the positive class's share of the rows.
    """

    def ratio(right: Floats, wrong: Floats) -> Floats:
        both = right + wrong
        return np.divide(right, both, out=np.full_like(both, undefined), where=both > 0)

    def mean(positive: Floats, negative: Floats) -> Floats:
        weight = shares if average == "weighted" else {"binary": 1.0, "macro": 0.5}[average]
        return np.atleast_2d(weight * positive + (1 - weight) * negative)

    tp, fn, fp, tn = matrix
    sensitivity, specificity = ratio(tp, fn), ratio(tn, fp)
    precision, recall = mean(ratio(tp, fp), ratio(tn, fn)), mean(sensitivity, specificity)
    p, r = np.sort(precision, axis=0), np.sort(recall, axis=0)
    return {
        "precision": precision,
        "recall": recall,
        "f1": mean(ratio(2 * tp, fp + fn), ratio(2 * tn, fp + fn)),
        "f1 of the averages": 2 * p * r / np.maximum(p + r, np.finfo(float).tiny),
        # The least and greatest area under a ROC curve that passes through this matrix's point.
        "auc": np.stack([sensitivity * specificity, 1 - (1 - sensitivity) * (1 - specificity)]),
    }
