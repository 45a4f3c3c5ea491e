"""Checks that rest on rows being counted in whole numbers."""

import math
from collections.abc import Sequence
from statistics import NormalDist

from edubook.claims.arithmetic.printed import (
    Span,
    extremes,
    magnitude,
    parse,
    proportion,
    require_count,
)
from edubook.claims.arithmetic.result import (
    CANT_TELL,
    IMPOSSIBLE,
    POSSIBLE,
    Answer,
    Check,
    minds_padding,
    possible_if,
)
from edubook.errors import EdubookError

# With this many right and wrong answers, the usual binomial intervals are close enough in width
# that the test sizes they imply differ by less than the factor below.
ENOUGH_OUTCOMES = 10
INTERVAL_METHOD_FACTOR = 1.5


@minds_padding
def whole_rows(accuracy: str, rows: int, folds: int = 1, repeats: int = 1) -> Check:
    """Can `accuracy` come from a whole number of correct rows?

    `rows` counts every row tested in one repeat: the test set, or all the folds together.
    Over folds, either their mean or their pooled accuracy will do.
    """
    require_count(rows, "The number of rows")
    require_count(folds, "The number of folds", most=rows)
    require_count(repeats, "The number of repeats")
    question = f"Can {accuracy} be a whole number of {rows:,} rows?"
    assumption = _protocol(rows, folds, repeats)
    if found := _reach(proportion(accuracy, "Accuracy"), rows, folds, repeats):
        return Check(question, POSSIBLE, assumption, found)
    return Check(question, IMPOSSIBLE, assumption, _nearest(accuracy, rows * repeats))


def _protocol(rows: int, folds: int, repeats: int) -> str:
    if folds == repeats == 1:
        return f"it comes from one test set of {rows:,} rows"
    tests = f"{folds} even folds of {rows:,} rows in all" if folds > 1 else f"{rows:,} test rows"
    return f"it is a mean over {f'{repeats} repeats of ' if repeats > 1 else ''}{tests}"


def _reach(accuracy: Span, rows: int, folds: int, repeats: int) -> str | None:
    """A sentence on how whole rows reach `accuracy`, if they can."""
    if pooled := accuracy.counts(rows * repeats):
        return f"{pooled[0]:,} right out of {rows * repeats:,} gives it."
    size, larger_folds = divmod(rows, folds)
    in_small, in_large = size * (folds - larger_folds), (size + 1) * larger_folds
    # With `a` rows right in the smaller folds and `right` in all, the mean over folds is
    # (right * size + a) / (size * (size + 1) * folds * repeats).
    wanted = accuracy.counts(size * (size + 1) * folds * repeats)
    for right in range(wanted.start // (size + 1), wanted.stop // size + 1):
        fewest, most = max(0, right - in_large * repeats), min(right, in_small * repeats)
        if max(right * size + fewest, wanted.start) <= min(right * size + most, wanted.stop - 1):
            return f"{right:,} right, spread over folds of {size:,} and {size + 1:,}, gives it."
    return None


def _nearest(accuracy: str, rows: int) -> str:
    value, step = parse(accuracy)
    decimals = round(-math.log10(step))
    spec = f".{decimals - 2}%" if "%" in accuracy else f".{decimals}f"
    below = math.floor(value * rows)
    under, over = (f"{right:,} right gives {right / rows:{spec}}" for right in (below, below + 1))
    return f"Out of {rows:,}, {under} and {over}."


def matrix_agrees(
    matrix: Sequence[Sequence[str | None]],
    class_sizes: Sequence[int],
    accuracy: str | None = None,
    folds: int = 1,
) -> Check:
    """Does a confusion matrix, or its mean over folds, fit the class sizes and the accuracy?

    Rows are true classes, and None stands for a cell that isn't given. `class_sizes` counts
    each class over all the folds.
    """
    require_classes(class_sizes, folds, matrix, *matrix)
    question = f"Does the confusion matrix fit the class sizes{' and accuracy' * bool(accuracy)}?"
    source = f"the mean of {folds} even folds" if folds > 1 else "one test set"
    assumption = f"it is {source}, with {_listed(class_sizes)} rows in the true classes"
    right = [_right_in_row(row, i, class_sizes[i], folds) for i, row in enumerate(matrix)]
    if not all(right):
        row = [bool(counts) for counts in right].index(False)
        detail = f"No whole counts in row {row + 1} add up to its {class_sizes[row]:,} rows."
        return Check(question, IMPOSSIBLE, assumption, detail)
    total = Span(sum(counts[0] for counts in right), sum(counts[-1] for counts in right))
    implied = mean_share(total, sum(class_sizes), folds)
    fits = accuracy is None or implied.overlaps(proportion(accuracy, "Accuracy"))
    detail = f"The rows can add up, and the diagonal gives an accuracy of {implied:.4f}."
    return Check(question, possible_if(fits), assumption, detail, implied)


def require_classes(class_sizes: Sequence[int], folds: int, *others: Sequence[object]) -> None:
    require_count(len(class_sizes), "The number of classes", least=2)
    for size in class_sizes:
        require_count(size, "A class size")
    require_count(folds, "The number of folds", most=sum(class_sizes))
    for other in others:
        if len(other) != len(class_sizes):
            raise EdubookError(f"{len(class_sizes)} classes need as many entries, not {other}.")


def _listed(sizes: Sequence[int]) -> str:
    return f"{', '.join(str(size) for size in sizes[:-1])} and {sizes[-1]}"


def cell_counts(cell: str | None, class_size: int, folds: int) -> range:
    """The totals over all folds that a cell of a mean confusion matrix can stand for."""
    if cell is None:
        return range(class_size + 1)
    counts, (value, _) = magnitude(cell, "A count").counts(folds), parse(cell)
    if folds == 1 and value.is_integer():  # one test set's counts are never rounded
        return range(int(value), int(value) + 1)
    return counts


def _right_in_row(row: Sequence[str | None], diagonal: int, size: int, folds: int) -> range:
    """The diagonal counts with which this row adds up to `size`."""
    cells = [cell_counts(cell, size, folds) for cell in row]
    if not all(cells):
        return range(0)
    right = cells.pop(diagonal)
    fewest_wrong, most_wrong = sum(cell[0] for cell in cells), sum(cell[-1] for cell in cells)
    return range(max(right.start, size - most_wrong), min(right.stop, size - fewest_wrong + 1))


def mean_share(count: Span, rows: int, folds: int) -> Span:
    """The mean over even folds of the share that `count` rows, out of `rows` in all, make up."""
    smallest, largest = folds * (rows // folds), folds * math.ceil(rows / folds)
    low = max(count.low / largest, 1 - (rows - count.low) / smallest)
    high = min(count.high / smallest, 1 - (rows - count.high) / largest)
    return Span(min(low, high), max(low, high)).clip(0, 1)


def rows_from_interval(
    accuracy: str, low: str, high: str, rows: int | None = None, level: float = 0.95
) -> Check:
    """What test size does a confidence interval imply, and could that be `rows`?"""
    centre = proportion(accuracy, "Accuracy")
    lower, upper = proportion(low, "The lower limit"), proportion(high, "The upper limit")
    if parse(low)[0] > parse(high)[0] or not 0 < level < 1:
        raise EdubookError(f"{low} to {high} at level {level} is not a confidence interval.")
    question = f"What test size does the interval {low} to {high} imply?"
    assumption = f"it is a {level:.0%} binomial interval from one test set"
    half_width = Span((upper.low - lower.high) / 2, (upper.high - lower.low) / 2)
    if half_width.low <= 0:
        return Check(question, CANT_TELL, assumption, "It has too few digits to show its width.")
    implied = _normal_interval_rows(centre, half_width, level)
    detail = f"By the normal approximation, {implied:,.0f} rows."
    if rows is None:
        return Check(question, POSSIBLE, assumption, detail, implied)
    require_count(rows, "The number of rows")
    question = f"Does the interval {low} to {high} fit {rows:,} test rows?"
    assumption += f" of {rows:,} rows"
    return Check(question, _size_answer(rows, implied, centre), assumption, detail, implied)


def _normal_interval_rows(accuracy: Span, half_width: Span, level: float) -> Span:
    z = NormalDist().inv_cdf((1 + level) / 2)
    ends = extremes(lambda p: p * (1 - p), accuracy)
    variance = Span(ends.low, 0.25 if accuracy.low <= 0.5 <= accuracy.high else ends.high)
    return extremes(lambda v, h: z**2 * v / h**2, variance, half_width)


def _size_answer(rows: int, implied: Span, accuracy: Span) -> Answer:
    if implied.low <= rows <= implied.high:
        return POSSIBLE
    close = implied.low / INTERVAL_METHOD_FACTOR <= rows <= implied.high * INTERVAL_METHOD_FACTOR
    few_outcomes = rows * min(accuracy.low, 1 - accuracy.high) < ENOUGH_OUTCOMES
    return CANT_TELL if close or few_outcomes else IMPOSSIBLE
