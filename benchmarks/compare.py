"""Time `edubook compare` on a simulated table of 40 columns.

python -m benchmarks.compare [--rows 5000] [--jobs N] [--out DIR]
"""

import argparse
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import numpy as np
import pandas as pd
import psutil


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


def measure(rows: int, jobs: int | None, folder: Path) -> None:
    simulate(rows).to_csv(folder / "table.csv", index=False)
    command = [sys.executable, "-m", "edubook", "compare", folder / "table.csv"]
    command += ["--target", "passed", "--out", folder, *(["--jobs", jobs] if jobs else [])]
    started = time.perf_counter()
    process, peak = psutil.Popen(list(map(str, command)), stdout=subprocess.DEVNULL), 0
    while process.poll() is None:
        with suppress(psutil.Error):  # a worker may end while it is being read
            family = [process, *process.children(recursive=True)]
            peak = max(peak, sum(each.memory_info().rss for each in family))
        time.sleep(0.5)
    if process.returncode:
        sys.exit(process.returncode)
    print(f"{rows:,} rows: {time.perf_counter() - started:.0f} s, {peak / 1e9:.1f} GB at the peak")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=5000)
    parser.add_argument("--jobs", type=int)
    parser.add_argument("--out", type=Path, help="An existing folder in which to keep the results.")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        measure(arguments.rows, arguments.jobs, arguments.out or Path(scratch))
