"""Checks of one classification score against others, with no need for the test size."""

from collections.abc import Sequence
from statistics import fmean

from edubook.claims.arithmetic.counts import cell_counts, mean_share, require_classes
from edubook.claims.arithmetic.printed import Span, extremes, proportion, require_count
from edubook.claims.arithmetic.result import (
    CANT_TELL,
    IMPOSSIBLE,
    Check,
    minds_padding,
    possible_if,
)
from edubook.errors import EdubookError

AVERAGES = ("binary", "macro", "weighted", "micro")
ONE_BINARY_TEST = "precision and recall are those of one class of two, on one test set"


def require_average(average: str | None) -> None:
    if average is not None and average not in AVERAGES:
        raise EdubookError(f"The average must be one of {', '.join(AVERAGES)}, not {average!r}.")


@minds_padding
def f1_agrees(
    precision: str, recall: str, f1: str, average: str | None = None, folds: int = 1
) -> Check:
    """Does F1 fit precision and recall? With no `average`, any kind will do.

    One class's F1 is the harmonic mean of the two. A mean of F1s, over any number of classes
    or folds, can be lower than that, down to precision + recall - 1, but never higher.
    """
    require_average(average)
    require_count(folds, "The number of folds")
    p, r = proportion(precision, "Precision"), proportion(recall, "Recall")
    implied = extremes(lambda p, r: 2 * p * r / (p + r) if p + r else 0, p, r)
    if average in ("binary", "micro") and folds == 1:
        assumption = f"all three are {average} scores from one test set"
        detail = f"The harmonic mean of {precision} and {recall} is {implied:.4f}."
    else:
        implied = Span(max(0, p.low + r.low - 1), implied.high)
        assumption = "all three come from the same predictions and are averaged alike"
        detail = f"However it is averaged, {precision} and {recall} allow an F1 of {implied:.4f}."
    answer = possible_if(implied.overlaps(proportion(f1, "F1")))
    return Check(f"Does F1 {f1} fit precision and recall?", answer, assumption, detail, implied)


@minds_padding
def hamming_agrees(accuracy: str, hamming_loss: str) -> Check:
    """With one label a row, Hamming loss is one minus accuracy."""
    implied = extremes(lambda right: 1 - right, proportion(accuracy, "Accuracy"))
    return Check(
        f"Does Hamming loss {hamming_loss} fit accuracy {accuracy}?",
        possible_if(implied.overlaps(proportion(hamming_loss, "Hamming loss"))),
        "each row has one label and both scores come from the same predictions",
        f"One minus the accuracy is {implied:.4f}.",
        implied,
    )


@minds_padding
def weighted_recall_agrees(recall: str, accuracy: str) -> Check:
    """Recall weighted by class size is accuracy, for any number of classes or folds."""
    implied = proportion(accuracy, "Accuracy")
    return Check(
        f"Can recall {recall} be a weighted average?",
        possible_if(implied.overlaps(proportion(recall, "Recall"))),
        "recall is weighted by class size (or micro-averaged)",
        f"Weighted recall always equals accuracy, which is {accuracy}.",
        implied,
    )


def macro_recall_agrees(
    recall: str, diagonal: Sequence[str], class_sizes: Sequence[int], folds: int = 1
) -> Check:
    """Is `recall` the plain mean of the classes' recalls, given a confusion matrix's diagonal?

    Over stratified folds, `diagonal` is their mean and `class_sizes` is their total.
    """
    require_classes(class_sizes, folds, diagonal)
    claimed = proportion(recall, "Recall")
    question = f"Can recall {recall} be a macro average?"
    assumption = "each class counts equally" + " and the folds are stratified" * (folds > 1)
    right = [cell_counts(c, size, folds) for c, size in zip(diagonal, class_sizes, strict=True)]
    if min(class_sizes) < folds:
        return Check(question, CANT_TELL, assumption, "Some fold lacks a class.")
    if not all(c and c[0] <= size for c, size in zip(right, class_sizes, strict=True)):
        return Check(question, CANT_TELL, assumption, "The diagonal doesn't fit the class sizes.")
    recalls = [
        mean_share(Span(counts[0], min(counts[-1], size)), size, folds)
        for counts, size in zip(right, class_sizes, strict=True)
    ]
    implied = Span(fmean(r.low for r in recalls), fmean(r.high for r in recalls))
    detail = f"The diagonal gives a macro recall of {implied:.4f}."
    return Check(question, possible_if(implied.overlaps(claimed)), assumption, detail, implied)


@minds_padding
def class_share(accuracy: str, precision: str, recall: str, share: str | None = None) -> Check:
    """What share of the test rows is positive, and could that be `share`?"""
    a, p, r = _binary_scores(accuracy, precision, recall)
    claimed = Span(0, 1) if share is None else proportion(share, "The class share")
    question = "What class share do accuracy, precision and recall imply?"
    if share is not None:
        question = f"Do accuracy, precision and recall fit a class share of {share}?"
    if p.low == 0 or p.high == r.high == 1:
        return Check(question, CANT_TELL, ONE_BINARY_TEST, "Scores this extreme don't fix it.")
    implied = extremes(_positive_share, a, p, r)
    # Positives and false positives together can't outnumber the rows.
    if implied.low * (1 + _false_alarms(p.high, r.low)) > 1:
        detail = "No class share gives so many errors at this precision and recall."
        return Check(question, IMPOSSIBLE, ONE_BINARY_TEST, detail)
    implied = implied.clip(0, 1)
    detail = f"As scores of one class, they make it {implied:.3f} of the test rows."
    return Check(question, possible_if(implied.overlaps(claimed)), ONE_BINARY_TEST, detail, implied)


def auc_agrees(auc: str, accuracy: str, precision: str, recall: str) -> Check:
    """Does the AUC fit the other scores, and is it merely their balanced accuracy?

    `implied` is the balanced accuracy, which an AUC computed from hard labels equals. An AUC
    that differs from it is no fault: the answer is "impossible" only if no ROC curve through
    the classifier's own point has that area.
    """
    area = proportion(auc, "AUC")
    a, p, r = _binary_scores(accuracy, precision, recall)
    question = f"Does AUC {auc} fit the other scores, and is it merely balanced accuracy?"
    assumption = f"{ONE_BINARY_TEST}, and the labels are a threshold on what the AUC ranks"
    share = class_share(accuracy, precision, recall).implied
    if share is None or share.high == 1:
        return Check(question, CANT_TELL, assumption, "The other scores don't fix specificity.")
    specificity = extremes(_specificity, a, p, r).clip(0, 1)
    balanced = extremes(lambda r, s: (r + s) / 2, r, specificity)
    allowed = Span(r.low * specificity.low, 1 - (1 - r.high) * (1 - specificity.high))
    if area.overlaps(balanced):
        detail = f"It matches balanced accuracy, {balanced:.4f}, as an AUC of hard labels does."
    else:
        detail = f"Balanced accuracy is {balanced:.4f}; an AUC could be {allowed:.4f}."
    return Check(question, possible_if(area.overlaps(allowed)), assumption, detail, balanced)


def _binary_scores(accuracy: str, precision: str, recall: str) -> tuple[Span, Span, Span]:
    return (
        proportion(accuracy, "Accuracy"),
        proportion(precision, "Precision"),
        proportion(recall, "Recall"),
    )


def _false_alarms(precision: float, recall: float) -> float:
    """False positives for each positive row."""
    return recall * (1 / precision - 1)


def _positive_share(accuracy: float, precision: float, recall: float) -> float:
    """Errors a row, over errors a positive row."""
    return (1 - accuracy) / (1 - recall + _false_alarms(precision, recall))


def _specificity(accuracy: float, precision: float, recall: float) -> float:
    share = _positive_share(accuracy, precision, recall)
    return 1 - share * _false_alarms(precision, recall) / (1 - share)
