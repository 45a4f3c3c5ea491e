"""Marks of 486 students on one Western University course, with a class read off the total."""

import numpy as np
import pandas as pd

from edubook.datasets import sources
from edubook.errors import EdubookError

TARGET = "Class"
FILES = {
    "binary": "Student Performance Prediction-Binary.csv",
    "multi": "Student Performance Prediction-Multi.csv",
}
# In the file's order. Each mark runs 0-100, and the bracket gives its weight: 110 in all.
MARK_WEIGHTS = {
    "Quiz01 [10]": 10,
    "Assignment01 [8]": 8,
    "Midterm Exam [20]": 20,
    "Assignment02 [12]": 12,
    "Assignment03 [25]": 25,
    "Final Exam [35]": 35,
}
MARKS = list(MARK_WEIGHTS)
TOTALS = ["Course Grade", "Total [100]"]


def load(scenario: str = "binary", simulated: bool = False) -> pd.DataFrame:
    """One row a student. `Class` is G (good) or W (weak), and in `"multi"` also F (fair)."""
    if scenario not in FILES:
        raise EdubookError(f"The scenario must be 'binary' or 'multi', not {scenario!r}.")
    return simulate(scenario) if simulated else pd.read_csv(sources.read("wou", FILES[scenario]))


def simulate(scenario: str = "binary", rows: int = 160, seed: int = 0) -> pd.DataFrame:
    """Made-up students. As in the real file, the total decides the class, and W is rare."""
    marks = _draw_marks(np.random.default_rng(seed), rows)
    total = (marks @ pd.Series(MARK_WEIGHTS) / 100).round().astype(int)
    bounds = {"W": total < 60} if scenario == "binary" else {"W": total < 50, "F": total < 70}
    return pd.DataFrame(
        {
            "Student ID": [f"student{row:06}" for row in range(rows)],
            **marks,
            "Course Grade": total.clip(upper=100),
            "Total [100]": total,
            TARGET: np.select(list(bounds.values()), list(bounds), "G"),
        }
    )


def _draw_marks(rng: np.random.Generator, rows: int) -> pd.DataFrame:
    ability = rng.normal(76, 8, rows)
    struggling = rng.choice(rows, rows // 9, replace=False)
    ability[struggling] = rng.uniform(25, 52, len(struggling))
    marks = rng.normal(ability[:, None], 9, (rows, len(MARKS)))
    return pd.DataFrame(marks.clip(0, 100).round().astype(int), columns=MARKS)
