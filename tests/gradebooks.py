"""Simulated gradebooks, with and without a leak. `python -m tests.gradebooks` measures the checks.

Every one has honest strong predictors: coursework, a mock exam and its letter, which together
explain from 0.6 to 0.9 of an exam's variance.
"""

import numpy as np
import pandas as pd

from edubook.evaluation.checks import check_table

LEAKS = ["total", "weighted sum", "part of a total", "total, cut", "weighted sum, cut", "band"]
HONEST = ["honest mark", "honest pass", "honest letter"]
SIZES = [60, 120, 400]


def letters(marks, count):
    return pd.qcut(marks, count, labels=False, duplicates="drop").map(dict(enumerate("FEDCBA")))


def gradebook(kind, rows, seed):
    """The table, whose target is `result`, and the columns that its leak rests on."""
    rng = np.random.default_rng([seed, rows, [*LEAKS, *HONEST].index(kind)])
    ability = rng.normal(size=rows)

    def mark(correlation, top, source=ability):
        score = correlation * source + np.sqrt(1 - correlation**2) * rng.normal(size=rows)
        return pd.Series((top * (0.58 + 0.16 * score)).clip(0, top).round())

    tops = rng.choice([10, 20, 25, 50], rng.integers(2, 17))
    parts = pd.DataFrame(
        {f"part {n}": mark(rng.uniform(0.4, 0.8), top) for n, top in enumerate(tops)}
    )
    parts = parts.mask(rng.random(parts.shape) < rng.choice([0, 0.03, 0.1]))
    table = parts.assign(mock=mark(rng.uniform(0.85, 0.97), 100), attendance=mark(0.4, 100))
    table["mock letter"], table["set"] = letters(table["mock"], 5), rng.choice(list("wxyz"), rows)
    table["age"] = rng.integers(15, 18, rows)

    known = np.column_stack([table.select_dtypes("number").fillna(0), np.ones(rows)])
    foreseen = known @ np.linalg.lstsq(known, ability)[0]
    foreseen = (foreseen - foreseen.mean()) / foreseen.std()
    exam = mark(np.sqrt(rng.uniform(0.6, 0.9)), 100, foreseen)
    total = parts.sum(axis="columns")
    shares = rng.dirichlet(np.full(len(tops), 6))
    weighted = (parts.fillna(0) @ (100 * shares / tops)).round(rng.integers(0, 3))

    def cut(marks):
        return np.where(marks >= np.ceil(marks.quantile(rng.uniform(0.15, 0.6))), "Pass", "Fail")

    if kind == "band":
        return table.assign(letter=letters(exam, rng.integers(2, 7)), result=exam), {"letter"}
    if kind == "part of a total":
        return table.assign(total=total + exam, result=exam), {"total"}
    results = {"total": total, "weighted sum": weighted, "honest mark": exam}
    results |= {"total, cut": cut(total), "weighted sum, cut": cut(weighted)}
    results |= {"honest pass": cut(exam), "honest letter": letters(exam, rng.integers(3, 7))}
    return table.assign(result=results[kind]), set(parts) if kind in LEAKS else set()


def is_flagged(kind, rows, seed):
    """A leak counts as found only if a column that it rests on is left out."""
    table, guilty = gradebook(kind, rows, seed)
    findings = check_table(table, "result")
    left_out = {name for each in findings for name in each.leave_out}
    return bool(left_out & guilty if guilty else left_out)


def rates(kinds, sizes, seeds):
    shares = {
        rows: {kind: np.mean([is_flagged(kind, rows, seed) for seed in seeds]) for kind in kinds}
        for rows in sizes
    }
    return pd.DataFrame(shares)


if __name__ == "__main__":
    for kinds, count in ((LEAKS, 15), (HONEST, 50)):
        print((count * rates(kinds, SIZES, range(1000, 1000 + count))).round(), f"of {count} each")
