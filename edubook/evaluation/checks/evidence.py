"""When a fit is too good to be honest.

An earlier mark for the same course, the best honest predictor there is, explains about 0.85 of
the variance. Yet in a small table, and with many columns to choose from, it can look perfect by
luck. So a rule is charged for its size and its mistakes, against what the rows can bear out.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from math import comb, log

import numpy as np
from scipy.special import ndtri

LEAST_KAPPA, LEAST_R2 = 0.90, 0.95
# Where honest predictors explain 0.9 and a cut halves the rows, it takes about one free weight
# for every five rows to put them all on the right side.
_WEIGHTS_A_ROW = 0.2
_WEIGHTS_A_MISTAKE = 4
_CAUTION = 1.6  # standard deviations


@dataclass(frozen=True)
class Rule:
    """`columns` come weightiest first, and `holds` says whether some of them are still enough."""

    columns: list[str]
    detail: str
    holds: Callable[[Sequence[str]], bool]


def spare_weights(sizes: np.ndarray, mistakes: float = 0) -> float:
    """How many free weights a rule may use on ordered classes of these sizes, and convince."""
    shares = sizes / sizes.sum()
    if mistakes > (1 - LEAST_KAPPA) * (1 - shares @ shares) * sizes.sum():
        return -np.inf
    near_a_cut = np.exp(-(ndtri(shares.cumsum()[:-1]) ** 2) / 2).sum()
    honest = _WEIGHTS_A_ROW * sizes.sum() * near_a_cut
    return honest - _CAUTION * np.sqrt(honest) - _WEIGHTS_A_MISTAKE * mistakes


def choice_cost(columns: int, chosen: int) -> float:
    """Picking the best few of many columns is worth this many further weights."""
    return min(columns - chosen, log(comb(columns, chosen)) / 2)


def unexplained(share: float, rows: int, weights: float) -> float:
    """A cautious estimate for new rows, from the share of variance that a fit left on its own."""
    if weights >= rows - 2:
        return np.inf
    return max(share, 1e-12) * (rows + weights) / (rows - weights) * np.exp(2 / np.sqrt(rows))


def in_rows(mistakes: float, rows: int) -> str:
    return f"in {rows - int(mistakes):,} of {rows:,} rows" if mistakes else f"in all {rows:,} rows"


def explains(share: float) -> str:
    return f"accounts for {min(1 - share, 1):.1%} of the differences between students"
