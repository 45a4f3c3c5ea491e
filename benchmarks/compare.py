"""Time `edubook compare --predict` on simulated tables of 40 columns.

python -m benchmarks.compare [--rows N [N ...]]
"""

import argparse
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.timing import cost_of

NEW_ROWS = 200


def simulate(rows: int) -> pd.DataFrame:
    """An identifier, 20 marks with gaps, 10 counts, 8 categories and a result."""
    rng = np.random.default_rng(0)
    ability = rng.normal(size=rows)
    columns: dict[str, object] = {"student_id": [f"S{row:07}" for row in range(rows)]}
    for number in range(20):
        marks = 60 + 8 * ability * (number < 8) + rng.normal(0, 12, rows)
        columns[f"mark {number}"] = np.where(rng.random(rows) < 0.03, np.nan, marks.round(1))
    for number in range(10):
        columns[f"count {number}"] = rng.poisson(np.exp(1.5 + 0.3 * ability * (number < 3)))
    for number in range(8):
        columns[f"category {number}"] = rng.choice(list("ABCDEFGHI"[: number + 2]), rows)
    columns["passed"] = np.where(ability + rng.normal(0, 0.7, rows) > -0.8, "Pass", "Fail")
    return pd.DataFrame(columns)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, nargs="+", default=[100, 5000])
    for rows in parser.parse_args().rows:
        with tempfile.TemporaryDirectory() as folder:
            table = simulate(rows + NEW_ROWS)
            table[:rows].to_csv(Path(folder, "old.csv"), index=False)
            table[rows:].drop(columns="passed").to_csv(Path(folder, "new.csv"), index=False)
            words = ["compare", "old.csv", "--target", "passed", "--predict", "new.csv"]
            print(f"{rows:,} rows:", cost_of("-m", "edubook", *words, cwd=folder), flush=True)
