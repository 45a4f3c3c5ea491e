"""The checks catch what they should, and agree with brute force and with mlscorecheck."""

import re
from itertools import product

import numpy as np
import pytest
from mlscorecheck.check.binary import check_1_testset_no_kfold

from edubook.claims import arithmetic as ar
from edubook.claims.arithmetic import matrix_boxes
from edubook.errors import EdubookError

MATRIX = [["48.4", None, "0.2"], ["0.4", "2.0", None], [None, None, "48.8"]]
DIAGONAL, SIZES = ["48.4", "2.0", "48.8"], [243, 12, 245]
TRIO = "0.8668", "0.8680", "0.9499"


@pytest.mark.parametrize(
    ("text", "low", "high"),
    [
        ("0.992", 0.9915, 0.993),
        ("98.82%", 0.98815, 0.9883),
        (".50", 0.495, 0.51),
        ("−0.66", -0.67, -0.655),
        ("0.0", -0.1, 0.1),
    ],
)
def test_printed_allows_rounding_and_truncation(text, low, high):
    span = ar.printed(text)
    assert (span.low, span.high) == pytest.approx((low, high), abs=2e-6)


@pytest.mark.parametrize(
    ("check", "fitting", "misfitting"),
    [
        (lambda x: ar.whole_rows(x, 98), "98.98%", "98.82%"),
        (lambda x: ar.whole_rows(x, 500, folds=5), "0.992", "0.9931"),
        (lambda x: ar.whole_rows("0.992", 100, repeats=x), 5, 2),
        (lambda x: ar.f1_agrees("0.91", "0.61", x, "binary"), "0.73", "0.65"),
        (lambda x: ar.f1_agrees("0.91", "0.61", x, "macro"), "0.65", "0.76"),
        (lambda x: ar.f1_agrees("0.91", "0.61", x), "0.53", "0.48"),
        (lambda x: ar.hamming_agrees("0.992", x), "0.008", "0.011"),
        (lambda x: ar.weighted_recall_agrees(x, "0.992"), "0.9924", "0.988"),
        (lambda x: ar.macro_recall_agrees(x, DIAGONAL, SIZES, 5), "0.94", "0.992"),
        (lambda x: ar.matrix_agrees(MATRIX, SIZES, x, 5), "0.992", "0.996"),
        (lambda x: ar.matrix_agrees(MATRIX, x, folds=5), SIZES, [245, 10, 245]),
        (lambda x: ar.matrix_agrees([["8", "2"], ["1", x]], [10, 10]), "9", "8"),
        (lambda x: ar.class_share(*TRIO, x), "0.685", "0.472"),
        (lambda x: ar.class_share(x, "0.95", "0.95"), "0.93", "0.61"),
        (lambda x: ar.auc_agrees(x, *TRIO), "0.909", "0.995"),
        (lambda x: ar.auc_agrees(x, *TRIO), "0.70", "0.62"),
        (lambda x: ar.confusion_matrix(98, accuracy="0.99", positives=49, auc=x), "0.99", "0.91"),
        (lambda x: ar.rows_from_interval("92.2%", "90.9%", "93.5%", x), 1600, 6519),
        (lambda x: ar.mae_agrees(x, "14.843"), "11.424", "14.86"),
        (lambda x: ar.residuals_agree(x, "+0.66", "14.53", 24_153), "14.545", "14.843"),
        (lambda x: ar.r2_agrees("14.843", "0.117", x), "15.8", "16.1"),
        (lambda x: ar.weights_sum_to_one(["0.33", "0.33", x]), "0.33", "0.29"),
    ],
)
def test_each_check_tells_a_fit_from_a_misfit(check, fitting, misfitting):
    assert check(fitting).verdict == "possible"
    assert re.fullmatch(r"impossible if \w.+", check(misfitting).verdict)


def test_implied_quantities():
    assert ar.class_share(*TRIO).implied.middle == pytest.approx(0.685, abs=1e-3)
    assert ar.auc_agrees("0.9", *TRIO).implied.middle == pytest.approx(0.818, abs=1e-3)
    size = ar.rows_from_interval("0.90000", "0.88141", "0.91859").implied
    assert size.middle == pytest.approx(1000, abs=2)


def test_an_auc_of_hard_labels_is_pointed_out():
    assert "hard labels" in ar.auc_agrees("0.8179", *TRIO).detail
    assert "hard labels" not in ar.auc_agrees("0.9090", *TRIO).detail


def test_padding_is_named_only_when_it_matters():
    assert "padding" in ar.whole_rows("96.00%", 98).verdict
    assert "padding" in ar.f1_agrees(precision="91.70%", recall="92.00%", f1="91.90%").verdict
    assert "padding" not in ar.whole_rows("98.80%", 98).verdict


@pytest.mark.parametrize(
    "check",
    [
        ar.class_share("1.00", "1.00", "1.00"),
        ar.r2_agrees("0.01", "1.000"),
        ar.rows_from_interval("0.99", "0.99", "0.99"),
        ar.rows_from_interval("92.2%", "90.9%", "93.5%", 2200),
        ar.macro_recall_agrees("0.9", ["9.0", "0.2"], [50, 2], folds=5),
        ar.check_scores(500, accuracy="0.992", f1="0.9915", classes=3)[-1],
    ],
)
def test_too_little_information_is_cant_tell(check):
    assert check.verdict == "can't tell"


def test_a_search_cut_short_accuses_nobody(monkeypatch):
    scores = {"accuracy": "96.11%", "precision": "96.13%", "recall": "96.01%", "f1": "95.19%"}
    assert ar.confusion_matrix(None, **scores).answer == ar.IMPOSSIBLE
    monkeypatch.setattr(matrix_boxes, "BUDGET", 2)
    assert ar.confusion_matrix(None, **scores).answer == ar.CANT_TELL


def all_scores(rows, average, undefined):
    """Accuracy, precision, recall and both F1s of every matrix, one matrix a column."""
    cells = [(*c, rows - sum(c)) for c in product(range(rows + 1), repeat=3) if sum(c) <= rows]
    tp, fn, fp, tn = np.array(cells).T
    weight = {"binary": 1, "macro": 0.5, "weighted": (tp + fn) / rows}[average]

    def averaged(*pairs):
        one, other = (np.where(a + b, a / np.maximum(a + b, 1), undefined) for a, b in pairs)
        return weight * one + (1 - weight) * other

    p, r = averaged((tp, fp), (tn, fn)), averaged((tp, fn), (tn, fp))
    f1 = averaged((2 * tp, fp + fn), (2 * tn, fp + fn))
    return np.array([(tp + tn) / rows, p, r, f1, 2 * p * r / np.maximum(p + r, 1e-12)])


@pytest.mark.parametrize("batch", [16, 4096], ids=["by halving", "all at once"])
@pytest.mark.parametrize("average", ["binary", "macro", "weighted"])
def test_the_search_agrees_with_trying_every_matrix(average, batch, monkeypatch):
    monkeypatch.setattr(matrix_boxes, "BATCH", batch)
    rng, answers = np.random.default_rng(0), []
    table = np.hstack([all_scores(23, average, undefined) for undefined in (0, 1)])
    for column in rng.choice(table.shape[1], 50):
        texts = [f"{v:.2f}" for v in np.clip(table[:4, column] + rng.normal(0, 0.006, 4), 0, 1)]
        spans = [ar.printed(text) for text in (*texts, texts[3])]
        fits = [(s.low <= row) & (row <= s.high) for s, row in zip(spans, table, strict=True)]
        scores = dict(zip(["accuracy", "precision", "recall", "f1"], texts, strict=True))
        answers.append(ar.confusion_matrix(23, average=average, **scores).answer)
        exists = (fits[0] & fits[1] & fits[2] & (fits[3] | fits[4])).any()
        assert answers[-1] == (ar.POSSIBLE if exists else ar.IMPOSSIBLE), scores
    assert set(answers) == {ar.POSSIBLE, ar.IMPOSSIBLE}


def test_uneven_folds_agree_with_trying_every_count():
    counts = np.array(list(product(range(5), range(4), range(4))))
    reachable = np.concatenate([(counts / [4, 3, 3]).mean(axis=1), counts.sum(axis=1) / 10])
    for text in (f"{value / 1000:.3f}" for value in range(1001)):
        span = ar.printed(text)
        exists = ((span.low <= reachable) & (reachable <= span.high)).any()
        assert (ar.whole_rows(text, 10, folds=3).answer == ar.POSSIBLE) == exists, text


def test_binary_answers_agree_with_mlscorecheck():
    rng, answers = np.random.default_rng(0), []
    names = {"accuracy": "acc", "precision": "ppv", "recall": "sens", "f1": "f1p"}
    for _ in range(80):
        tp, fn, fp, tn = rng.integers(3, 400, 4).tolist()
        rows, positives = tp + fn + fp + tn, tp + fn
        exact = [(tp + tn) / rows, tp / (tp + fp), tp / positives, 2 * tp / (2 * tp + fp + fn)]
        moved = np.array(exact) + rng.normal(0, 0.0005, 4)
        texts = {name: f"{value:.3f}" for name, value in zip(names, moved, strict=True)}
        # Their tolerance is symmetric, so centre it on the range that rounding or truncation gives.
        centres = {names[name]: float(text) + 0.00025 for name, text in texts.items()}
        theirs = check_1_testset_no_kfold({"p": positives, "n": fp + tn}, centres, eps=0.00075)
        answers.append(ar.confusion_matrix(rows, positives=positives, average="binary", **texts))
        assert (answers[-1].answer == ar.IMPOSSIBLE) == theirs["inconsistency"], (rows, texts)
    assert {check.answer for check in answers} == {ar.POSSIBLE, ar.IMPOSSIBLE}


def test_table_has_a_row_for_each_check():
    fits, misfits = ar.whole_rows("0.5", 2), ar.whole_rows("98.82%", 98)
    table = ar.as_table({"A": fits, "B": [fits, misfits]})
    assert list(table.index) == ["A", "B", "B"]
    assert list(table["Answer"]) == ["possible", "possible", misfits.verdict]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: ar.whole_rows(0.99, 98), "0.99 as a string"),
        (lambda: ar.whole_rows("98.82", 98), "write 98.82%"),
        (lambda: ar.whole_rows("nan", 98), "Can't read 'nan'"),
        (lambda: ar.whole_rows("0.9", 97.2), "97.2"),
        (lambda: ar.whole_rows("0.9", 3, folds=5), "folds"),
        (lambda: ar.confusion_matrix(98), "at least one score"),
        (lambda: ar.confusion_matrix(None, f1="0.9", positives=3), "number of rows"),
        (lambda: ar.matrix_agrees(MATRIX, [250, 250]), "2 classes"),
        (lambda: ar.rows_from_interval("0.9", "0.95", "0.85"), "not a confidence interval"),
        (lambda: ar.mae_agrees("-1", "2"), "negative"),
        (lambda: ar.r2_agrees("1", "1.2"), "1.2"),
        (lambda: ar.weights_sum_to_one([]), "list"),
        (lambda: ar.check_scores(9, accuracy="0.9", kappa="0.8"), "kappa"),
    ],
)
def test_bad_input_names_its_cause(call, message):
    with pytest.raises(EdubookError, match=message):
        call()
