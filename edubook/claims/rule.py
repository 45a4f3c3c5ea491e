"""The verdict rule, which is the same for every paper. `book/verdicts.md` explains it."""

from enum import Enum, StrEnum
from math import isnan, sqrt

from scipy.special import bdtr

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


_YES, _NO, _UNSURE, _UNTESTABLE = Verdict


class Reason(Enum):
    """A branch of the rule: its name in `verdicts.csv`, its verdict, and what it means."""

    NEAR = "within margin", _YES, "The claim is within the margin of our mean."
    INSIDE = "inside range", _YES, "The claim is inside our range, which is narrow."
    HIGHER = "ours higher", _NO, "Ours is higher, and the claim is well outside our range."
    LOWER = "ours lower", _NO, "Ours is lower, and the claim is well outside our range."
    UNSTEADY = "mean uncertain", _UNSURE, "Near our mean, but that mean is itself too uncertain."
    WIDE = "range too wide", _UNSURE, "Inside our range, but the range is too wide to tell."
    JUST_OUTSIDE = "just outside", _UNSURE, "Outside our range, but by less than the margin."

    AHEAD = "ahead", _YES, "It is ahead by more than chance."
    BEHIND = "behind", _NO, "It is behind by more than chance."
    SHORT = "lead not found", _NO, "We find no clear lead, and the paper's is beyond our range."
    LEVEL = "level", _UNSURE, "The two are level: any lead is smaller than the margin."
    OPEN = "lead uncertain", _UNSURE, "Either of the two could be ahead."

    MOSTLY = "mostly holds", _YES, "A clear majority of our repeats agree."
    RARELY = "rarely holds", _NO, "Few of our repeats agree, or none."
    SOMETIMES = "sometimes holds", _UNSURE, "Our repeats are too divided to tell."

    FEW = "too few repeats", _UNSURE, "There are too few repeats to tell."
    NO_SCORE = "no score", _UNSURE, "Some fits gave no score."
    STAND_IN = "stand-in data", _UNTESTABLE, "We ran the method on other data than the paper's."
    LACKING = "cannot be run", _UNTESTABLE, "We lack something that a test would need."

    def __init__(self, label: str, verdict: Verdict, sentence: str) -> None:
        self.label, self.verdict, self.sentence = label, verdict, sentence


# Takes a reason's place where the claim is not ours, but another listed reading reproduces it.
ANOTHER_READING = "another reading"


def standard_margin(metric: str, value: float) -> float:
    """How far from `value` a score of this metric may be and still count as the same."""
    is_error = metric in METRICS and METRICS[metric].kind == "error"
    return ERROR_MARGIN * abs(value) if is_error else PROPORTION_MARGIN


def is_within(margin: float, one: float, other: float) -> bool:
    return abs(one - other) <= margin + _ROUNDING


def judge_number(claimed: float, ours: Range, repeats: int, margin: float) -> Reason:
    """Judge a figure by the prediction range of our repeats."""
    if isnan(ours.low):
        return Reason.FEW
    reach = ours.high - ours.mean
    is_near = is_within(margin, claimed, ours.mean)
    # The mean's own 95% interval is the prediction range, narrowed by this root.
    if is_near and reach / sqrt(repeats + 1) <= margin + _ROUNDING:
        return Reason.NEAR
    if is_within(reach, claimed, ours.mean):
        if reach <= WIDEST_RANGE * margin + _ROUNDING:
            return Reason.INSIDE
        return Reason.UNSTEADY if is_near else Reason.WIDE
    if is_within(reach + margin, claimed, ours.mean):
        return Reason.JUST_OUTSIDE
    return Reason.HIGHER if ours.mean > claimed else Reason.LOWER


def judge_lead(interval: Range, singles: Range, claimed: float | None, margin: float) -> Reason:
    """Judge "A beats B" by the interval of A's mean lead, and the range of its single leads."""
    if isnan(interval.low):
        return Reason.FEW
    if interval.low > 0:
        return Reason.AHEAD
    if interval.high < 0:
        return Reason.BEHIND
    if claimed is not None and claimed > singles.high + _ROUNDING:
        return Reason.SHORT
    return Reason.LEVEL if are_level(interval, margin) else Reason.OPEN


def are_level(interval: Range, margin: float) -> bool:
    return -margin < interval.low and interval.high < margin


def judge_agreement(agreeing: int, repeats: int) -> Reason:
    """Judge a test's outcome or a ranking by how many repeats agree with it."""
    minority = min(agreeing, repeats - agreeing)
    if minority / repeats > 1 - CLEAR_MAJORITY + _ROUNDING:
        return Reason.SOMETIMES
    if bdtr(minority, repeats, 0.5) > 0.05:  # tossing a coin could give such a majority
        return Reason.FEW
    return Reason.RARELY if agreeing == minority else Reason.MOSTLY
