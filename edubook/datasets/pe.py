"""Physical-education records of 500 pupils, labelled Low, Average or High Performer."""

import numpy as np
import pandas as pd

from edubook.datasets import sources

TARGET = "Performance"
LEVELS = ["Low", "Medium", "High"]
GRADES = ["A", "B", "C", "D", "F"]


def load(simulated: bool = False) -> pd.DataFrame:
    """One row a pupil: `ID`, 18 predictors and `Performance`."""
    return (
        simulate() if simulated else pd.read_csv(sources.read("pe", "student_pe_performance.csv"))
    )


def simulate(rows: int = 150, seed: int = 0) -> pd.DataFrame:
    """Made-up pupils. As in the real file, three columns decide the label and the rest is noise."""
    rng = np.random.default_rng(seed)
    pupils = _draw_pupils(rng, rows)
    # Chance alone would leave too few High Performers for nested folds.
    best = rng.choice(rows, rows // 12, replace=False)
    pupils.loc[best, "Attendance_Rate"] = rng.uniform(91, 100, len(best))
    pupils.loc[best, "Overall_PE_Performance_Score"] = rng.uniform(81, 95, len(best))
    pupils.loc[best, "Motivation_Level"] = "High"
    return pupils.assign(**{TARGET: _label(pupils)})


def _label(pupils: pd.DataFrame) -> np.ndarray:
    attendance, motivation = pupils["Attendance_Rate"], pupils["Motivation_Level"]
    score = pupils["Overall_PE_Performance_Score"]
    low = (attendance < 80) | (score < 60) | (motivation == "Low")
    high = (attendance > 90) & (score > 80) & (motivation == "High")
    return np.select([low, high], ["Low Performer", "High Performer"], "Average Performer")


def _draw_pupils(rng: np.random.Generator, rows: int) -> pd.DataFrame:
    def score(mean: float, spread: float, low: float = 0, high: float = 100) -> np.ndarray:
        return rng.normal(mean, spread, rows).clip(low, high)

    return pd.DataFrame(
        {
            "ID": np.arange(1, rows + 1),
            "Age": rng.integers(14, 18, rows),
            "Gender": rng.choice(["Female", "Male", "Other"], rows),
            "Grade_Level": rng.choice(["9th", "10th", "11th", "12th"], rows),
            "Strength_Score": score(50, 10),
            "Endurance_Score": score(50, 12),
            "Flexibility_Score": score(50, 15),
            "Speed_Agility_Score": score(50, 10),
            "BMI": score(22, 4, 15, 35),
            "Health_Fitness_Knowledge_Score": score(75, 10),
            "Skills_Score": score(70, 15),
            "Class_Participation_Level": rng.choice(LEVELS, rows, p=[0.1, 0.3, 0.6]),
            "Attendance_Rate": rng.uniform(75, 100, rows),
            "Motivation_Level": rng.choice(LEVELS, rows, p=[0.2, 0.3, 0.5]),
            "Overall_PE_Performance_Score": score(70, 10),
            "Improvement_Rate": score(5, 2, 0, 10),
            "Final_Grade": rng.choice(GRADES, rows, p=[0.3, 0.4, 0.2, 0.05, 0.05]),
            "Previous_Semester_PE_Grade": rng.choice(GRADES, rows, p=[0.3, 0.4, 0.2, 0.05, 0.05]),
            "Hours_Physical_Activity_Per_Week": rng.uniform(2, 10, rows),
        }
    )
