"""Every check that applies to one row of a results table."""

from edubook.claims.arithmetic.confusion import NAMES, QUESTION, confusion_matrix
from edubook.claims.arithmetic.counts import whole_rows
from edubook.claims.arithmetic.printed import proportion, require_count
from edubook.claims.arithmetic.result import CANT_TELL, POSSIBLE, Check
from edubook.claims.arithmetic.scores import (
    auc_agrees,
    class_share,
    f1_agrees,
    require_average,
    weighted_recall_agrees,
)
from edubook.errors import EdubookError


def check_scores(
    rows: int,
    *,
    average: str | None = None,
    positives: int | None = None,
    classes: int = 2,
    folds: int = 1,
    repeats: int = 1,
    **scores: str,
) -> list[Check]:
    """Check one model's `accuracy` and any of its `precision`, `recall`, `f1` and `auc`."""
    _require_setting(scores, rows, average, positives, classes)
    checks = [whole_rows(scores["accuracy"], rows, folds, repeats)]
    if {"precision", "recall", "f1"} <= scores.keys():
        trio = scores["precision"], scores["recall"], scores["f1"]
        checks.append(f1_agrees(*trio, average, folds * repeats))
    if "recall" in scores and average in ("weighted", "micro"):
        checks.append(weighted_recall_agrees(scores["recall"], scores["accuracy"]))
    if len(scores) == 1:
        return checks
    if classes > 2 or folds * repeats > 1:
        detail = "The search covers only two classes and one test set."
        return [*checks, Check(QUESTION, CANT_TELL, "", detail)]
    checks.append(confusion_matrix(rows, positives=positives, average=average, **scores))
    return checks + _implications(scores, rows, average, positives)


def _require_setting(
    scores: dict[str, str], rows: int, average: str | None, positives: int | None, classes: int
) -> None:
    if "accuracy" not in scores or not scores.keys() <= NAMES.keys():
        raise EdubookError(f"Give accuracy and only {', '.join(NAMES)}, not {list(scores)}.")
    for name, text in scores.items():
        proportion(text, NAMES[name])
    require_average(average)
    require_count(rows, "The number of rows")
    require_count(classes, "The number of classes", least=2)
    if positives is not None:
        require_count(positives, "The number of positives", least=0, most=rows)
    if classes > 2 and (average == "binary" or positives is not None):
        raise EdubookError(f"Binary scores and positives need two classes, not {classes}.")


def _implications(
    scores: dict[str, str], rows: int, average: str | None, positives: int | None
) -> list[Check]:
    """What the scores say of the test set, where they can be those of one class."""
    if average not in (None, "binary") or not {"precision", "recall"} <= scores.keys():
        return []
    if confusion_matrix(rows, positives=positives, average="binary", **scores).answer != POSSIBLE:
        return []
    trio = scores["accuracy"], scores["precision"], scores["recall"]
    checks = [class_share(*trio), *([auc_agrees(scores["auc"], *trio)] if "auc" in scores else [])]
    return [check for check in checks if check.answer == POSSIBLE]
