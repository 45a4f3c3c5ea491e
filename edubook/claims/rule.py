"""The verdict rule, which is the same for every paper."""

from enum import StrEnum

from edubook.evaluation.metrics import METRICS
from edubook.evaluation.statistics import Range

PROPORTION_MARGIN = 0.01
ERROR_MARGIN = 0.02  # as a share of the error
WIDEST_RANGE = 3  # margins on either side of the mean
CLEAR_MAJORITY = 0.8
_ROUNDING = 1e-9  # so that 0.992 - 0.982 counts as 0.01


class Verdict(StrEnum):
    REPRODUCED = "reproduced"
    NOT_REPRODUCED = "not reproduced"
    INCONCLUSIVE = "inconclusive"
    NOT_TESTABLE = "not testable"


def standard_margin(metric: str, value: float) -> float:
    """How far from `value` a score of this metric may be and still count as the same."""
    is_error = metric in METRICS and METRICS[metric].kind == "error"
    return ERROR_MARGIN * abs(value) if is_error else PROPORTION_MARGIN


def is_within(margin: float, one: float, other: float) -> bool:
    return abs(one - other) <= margin + _ROUNDING


def judge_number(claimed: float, ours: Range, margin: float) -> Verdict:
    is_narrow = is_within(WIDEST_RANGE * margin, ours.high, ours.mean)
    if is_within(margin, claimed, ours.mean) or (is_narrow and ours.low <= claimed <= ours.high):
        return Verdict.REPRODUCED
    if claimed < ours.low - margin - _ROUNDING or claimed > ours.high + margin + _ROUNDING:
        return Verdict.NOT_REPRODUCED
    return Verdict.INCONCLUSIVE


def judge_advantage(low: float, high: float) -> Verdict:
    """Judge "A beats B" by the 95% interval of A's advantage."""
    if low > 0:
        return Verdict.REPRODUCED
    return Verdict.NOT_REPRODUCED if high < 0 else Verdict.INCONCLUSIVE


def judge_agreement(share: float) -> Verdict:
    """Judge a test's outcome or a ranking by the share of repeats that agree with it."""
    if share >= CLEAR_MAJORITY - _ROUNDING:
        return Verdict.REPRODUCED
    is_rare = share <= 1 - CLEAR_MAJORITY + _ROUNDING
    return Verdict.NOT_REPRODUCED if is_rare else Verdict.INCONCLUSIVE
