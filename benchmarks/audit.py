"""Time the confusion-matrix search beside mlscorecheck, and check that their answers match.

Run with `python benchmarks/audit.py`. It needs the test extra and no dataset.
"""

import logging
import time

import numpy as np
from mlscorecheck.check.binary import check_1_testset_no_kfold

from edubook.claims.arithmetic import POSSIBLE, confusion_matrix

THEIR_NAMES = {"accuracy": "acc", "precision": "ppv", "recall": "sens", "f1": "f1p"}


def table_rows(count, rows):
    """Simulated scores at four decimals, nudged so that some become impossible."""
    rng = np.random.default_rng(0)
    for tp, fn, fp, tn in rng.multinomial(rows, [0.62, 0.05, 0.1, 0.23], count).tolist():
        exact = [(tp + tn) / rows, tp / (tp + fp), tp / (tp + fn), 2 * tp / (2 * tp + fp + fn)]
        moved = exact + rng.normal(0, 0.00005, 4)
        yield tp + fn, {name: f"{v:.4f}" for name, v in zip(THEIR_NAMES, moved, strict=True)}


def ours(rows, positives, scores):
    check = confusion_matrix(rows, positives=positives, average="binary", **scores)
    return check.answer == POSSIBLE


def theirs(rows, positives, scores):
    """mlscorecheck needs the class sizes, so without them it is asked about each in turn."""
    centres = {THEIR_NAMES[name]: float(text) + 0.000025 for name, text in scores.items()}
    sizes = range(1, rows) if positives is None else [positives]
    results = (check_1_testset_no_kfold({"p": p, "n": rows - p}, centres, 0.000075) for p in sizes)
    return any(not result["inconsistency"] for result in results)


def timed(check, rows, cases):
    start = time.process_time()
    answers = [check(rows, positives, scores) for positives, scores in cases]
    return answers, (time.process_time() - start) / len(cases)


if __name__ == "__main__":
    logging.disable(logging.INFO)
    for rows, count, known in [(500, 100, True), (6519, 100, True), (500, 8, False)]:
        cases = [(p if known else None, scores) for p, scores in table_rows(count, rows)]
        (mine, my_time), (other, other_time) = (timed(f, rows, cases) for f in (ours, theirs))
        print(
            f"{rows:,} rows, positives {'given' if known else 'unknown'}: "
            f"edubook {my_time * 1000:.1f} ms, mlscorecheck {other_time * 1000:.1f} ms, "
            f"ratio {other_time / my_time:.1f}; "
            f"{np.equal(mine, other).sum()} of {count} answers match ({sum(mine)} possible)"
        )
