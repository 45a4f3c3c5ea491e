"""Does any two-class confusion matrix have all these scores at once?"""

from collections.abc import Mapping

from edubook.claims.arithmetic.matrix_boxes import Undecided, find_matrix
from edubook.claims.arithmetic.printed import Span, proportion, require_count
from edubook.claims.arithmetic.result import CANT_TELL, IMPOSSIBLE, POSSIBLE, Check, minds_padding
from edubook.claims.arithmetic.scores import AVERAGES, require_average
from edubook.errors import EdubookError

QUESTION = "Does a confusion matrix have these scores?"
NAMES = {
    "accuracy": "Accuracy",
    "precision": "Precision",
    "recall": "Recall",
    "f1": "F1",
    "auc": "AUC",
}
# Scores that an averaging makes equal to accuracy.
SAME_AS_ACCURACY = {"weighted": ("recall",), "micro": ("precision", "recall", "f1")}


@minds_padding
def confusion_matrix(
    rows: int | None,
    *,
    accuracy: str | None = None,
    precision: str | None = None,
    recall: str | None = None,
    f1: str | None = None,
    auc: str | None = None,
    positives: int | None = None,
    average: str | None = None,
) -> Check:
    """Search every two-class confusion matrix of `rows` rows, or of any size if that is None.

    With no `average`, any kind will do. A macro or weighted F1 may be the mean of the classes'
    F1s or the harmonic mean of the averaged precision and recall, as papers use both.
    """
    texts = zip(NAMES, (accuracy, precision, recall, f1, auc), strict=True)
    given = {name: text for name, text in texts if text is not None}
    _require_setting(given, rows, positives, average)
    return _search(given, rows, positives, average)


def _require_setting(
    given: Mapping[str, str], rows: int | None, positives: int | None, average: str | None
) -> None:
    require_average(average)
    if not given:
        raise EdubookError(f"Give at least one score of {', '.join(NAMES)}.")
    if rows is not None:
        require_count(rows, "The number of rows")
    if positives is not None:
        if rows is None:
            raise EdubookError(f"{positives} positives need the number of rows as well.")
        require_count(positives, "The number of positives", least=0, most=rows)


def _search(
    given: Mapping[str, str], rows: int | None, positives: int | None, average: str | None
) -> Check:
    scores = {name: proportion(text, NAMES[name]) for name, text in given.items()}
    assumption = _assumption(rows, positives, average, "auc" in given)
    undecided = False
    for kind in [average] if average else AVERAGES:
        try:
            if cells := _find(scores, kind, rows, positives):
                return Check(QUESTION, POSSIBLE, assumption, _describe(cells, kind, rows))
        except Undecided:
            undecided = True
    if undecided:
        return Check(QUESTION, CANT_TELL, assumption, "The search found neither one nor a proof.")
    size = "of any size" if rows is None else f"of {rows:,} rows"
    kinds = f"{average} averaging" if average else "binary, macro, weighted or micro averaging"
    return Check(QUESTION, IMPOSSIBLE, assumption, f"No matrix {size} does, with {kinds}.")


def _find(
    scores: Mapping[str, Span], average: str, rows: int | None, positives: int | None
) -> tuple[float, ...] | None:
    same = ("accuracy", *SAME_AS_ACCURACY.get(average, ()))
    spans = [Span(0, 1), *(span for name, span in scores.items() if name in same)]
    accuracy = Span(max(span.low for span in spans), min(span.high for span in spans))
    if accuracy.low > accuracy.high:
        return None
    rest = {name: span for name, span in scores.items() if name not in same}
    averaging = "binary" if average == "micro" else average  # micro has no averaged score left
    return find_matrix({**rest, "accuracy": accuracy}, averaging, rows, positives)


def _assumption(rows: int | None, positives: int | None, average: str | None, auc: bool) -> str:
    parts = ["there are two classes"]
    parts += [f"the averaging is {average}"] if average else []
    parts += ["the labels are a threshold on what the AUC ranks"] if auc else []
    size = "" if rows is None else f" of {rows:,} rows"
    size += "" if positives is None else f" with {positives:,} positives"
    return f"{', '.join(parts)}{',' * (len(parts) > 1)} and all come from one test set{size}"


def _describe(cells: tuple[float, ...], average: str, rows: int | None) -> str:
    tp, fn, fp, tn = (format(cell, ".3%" if rows is None else ",.0f") for cell in cells)
    return f"With {average} averaging, one is TP {tp}, FN {fn}, FP {fp}, TN {tn}."
