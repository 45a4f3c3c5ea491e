"""Checks of regression errors, and of an ensemble's weights."""

import math
from collections.abc import Sequence

from edubook.claims.arithmetic.printed import (
    Span,
    extremes,
    magnitude,
    parse,
    printed,
    require_count,
)
from edubook.claims.arithmetic.result import CANT_TELL, Check, minds_padding, possible_if
from edubook.errors import EdubookError


def mae_agrees(mae: str, rmse: str) -> Check:
    """The mean absolute error never exceeds the root mean squared error."""
    return Check(
        f"Does MAE {mae} fit RMSE {rmse}?",
        possible_if(magnitude(mae, "MAE").low <= magnitude(rmse, "RMSE").high),
        "both come from the same predictions",
        "MAE can be at most the RMSE.",
    )


@minds_padding
def residuals_agree(rmse: str, mean: str, sd: str, rows: int) -> Check:
    """RMSE² is the residuals' mean² plus their variance."""
    bias = printed(mean)
    nearest_zero = 0 if bias.low <= 0 <= bias.high else min(abs(bias.low), abs(bias.high))
    size = Span(nearest_zero, max(abs(bias.low), abs(bias.high)))
    implied = extremes(math.hypot, size, _population_sd(sd, rows))
    return Check(
        f"Does RMSE {rmse} fit the residuals' mean and SD?",
        possible_if(implied.overlaps(magnitude(rmse, "RMSE"))),
        "all three describe one pooled set of predictions",
        f"A mean of {mean} and an SD of {sd} give an RMSE of {implied:.3f}.",
        implied,
    )


@minds_padding
def r2_agrees(rmse: str, r2: str, target_sd: str | None = None, rows: int | None = None) -> Check:
    """What spread of the target do RMSE and R² imply, and could that be `target_sd`?

    Give `rows` if `target_sd` may be a sample SD, with n - 1 as its divisor.
    """
    error, explained = magnitude(rmse, "RMSE"), printed(r2)
    if parse(r2)[0] > 1:
        raise EdubookError(f"R² can be at most 1, not {r2}.")
    claimed = Span(0, math.inf) if target_sd is None else _population_sd(target_sd, rows)
    question = "What spread of the target do RMSE and R² imply?"
    if target_sd is not None:
        question = f"Do RMSE {rmse} and R² {r2} fit a target SD of {target_sd}?"
    assumption = "both are pooled over the rows that the SD describes, and R² is 1 − MSE/variance"
    if explained.high >= 1:
        return Check(question, CANT_TELL, assumption, "An R² this near 1 doesn't fix the spread.")
    implied = extremes(lambda error, r2: error / math.sqrt(1 - r2), error, explained)
    detail = f"They imply a target SD of {implied:.3f}."
    return Check(question, possible_if(implied.overlaps(claimed)), assumption, detail, implied)


def _population_sd(sd: str, rows: int | None) -> Span:
    """A printed SD with n as its divisor, whichever of n and n - 1 it was computed with."""
    span = magnitude(sd, "An SD")
    if rows is None:
        return span
    require_count(rows, "The number of rows", least=2)
    return Span(span.low * math.sqrt(1 - 1 / rows), span.high)


def weights_sum_to_one(weights: Sequence[str]) -> Check:
    """Could these be weights that summed to one before they were printed?"""
    if isinstance(weights, str) or len(weights) == 0:
        raise EdubookError(f"Give the weights as a list of strings, not {weights!r}.")
    spans = [printed(weight) for weight in weights]
    implied = Span(sum(span.low for span in spans), sum(span.high for span in spans))
    total = sum(parse(weight)[0] for weight in weights)
    return Check(
        f"Do the {len(weights)} weights sum to one?",
        possible_if(implied.low <= 1 <= implied.high),
        "these are all the weights, as they were used",
        f"They sum to {total:.4f} as printed, and to {implied:.4f} before rounding.",
        implied,
    )
