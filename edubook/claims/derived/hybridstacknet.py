"""What HybridStackNet's paper reads off its figures, worked out again for each of our repeats."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from edubook.claims.derived import Figures

ATTENDANCE, SCORE = "Attendance_Rate", "Overall_PE_Performance_Score"
MOTIVATION = "Motivation_Level"
LEADING = [ATTENDANCE, SCORE, MOTIVATION]
FLAT = ["Improvement_Rate", "Speed_Agility_Score", "Health_Fitness_Knowledge_Score"]
REST_OF_TOP_TEN = [*FLAT, "Flexibility_Score", "BMI", "Endurance_Score", "Skills_Score"]


def confusion_cells(counts: pd.DataFrame) -> Figures:
    """Every cell of each model's matrix, from `confusion_counts`."""
    return {
        ("confusion", model, f"{truth} called {answer}"): rows[answer]
        for (model, truth), rows in counts.groupby(["model", "truth"])
        for answer in counts
    }


def importance_findings(stacks: Sequence[Any], importances: pd.DataFrame) -> Figures:
    """The rankings of each fitted stack's two forests: its base learner, and its selector."""
    selectors = [stack.search_.steps_[-1].estimator_.feature_importances_ for stack in stacks]
    selecting = pd.DataFrame(selectors, columns=importances.columns)
    return ranking("Random forest", importances) | ranking("Selecting forest", selecting)


def ranking(forest: str, shares: pd.DataFrame) -> Figures:
    """`shares` has a row a repeat and a column a feature."""
    ranks = shares.rank(axis=1, ascending=False)
    findings = dict(shares[LEADING + REST_OF_TOP_TEN]) | {
        "top three": ranks[LEADING].max(axis=1) == 3,
        "top three in order": (ranks[LEADING] == [1, 2, 3]).all(axis=1),
        "attendance above a quarter": shares[ATTENDANCE] > 0.25,
        "rest of the top ten": ranks[LEADING + REST_OF_TOP_TEN].max(axis=1) == 10,
    }
    return {("importance", forest, _words(name)): values for name, values in findings.items()}


def dependence_findings(curves: Mapping[str, pd.DataFrame], data: pd.DataFrame) -> Figures:
    """Where the curves of `dependence_by_fit` step, which are flat, and motivation's shapes."""
    findings: dict[tuple[str, str], Any] = {
        (label, _words(name)): _z_scores(_steepest(curves[name][label]), data[name])
        for label in ("Low", "High")
        for name in (ATTENDANCE, SCORE)
    }
    swings = pd.DataFrame({name: _swing(curve) for name, curve in curves.items()})
    is_flatter = swings[FLAT].max(axis=1) < swings[LEADING].min(axis=1)
    findings["HybridStackNet", "others are flatter"] = is_flatter
    findings |= _motivation_shapes(curves[MOTIVATION])
    return {("dependence", *key): values for key, values in findings.items()}


def _steepest(curve: pd.Series) -> np.ndarray:
    """For each fit, the middle of the step over which the curve moves most."""
    by_value = curve.unstack()
    values = by_value.columns.to_numpy()
    midpoints = (values[1:] + values[:-1]) / 2
    return midpoints[np.abs(np.diff(by_value)).argmax(axis=1)]


def _z_scores(values: np.ndarray, column: pd.Series) -> np.ndarray:
    return (values - column.mean()) / column.std()


def _swing(curves: pd.DataFrame) -> pd.Series:
    return curves.groupby("fit").agg(np.ptp).max(axis=1)


def _motivation_shapes(curves: pd.DataFrame) -> dict[tuple[str, str], np.ndarray]:
    low, average, high = (curves[name].unstack().to_numpy() for name in ("Low", "Average", "High"))
    return {
        ("Low", "peaks at the middle code"): low.argmax(axis=1) == 1,
        ("Average", "dips at the middle code"): average.argmin(axis=1) == 1,
        ("High", "falls over the codes"): (np.diff(high) < 0).all(axis=1),
    }


def lime_edges(stacks: Sequence[Any]) -> Figures:
    """LIME cuts each feature at the quartiles of the rows that it samples from."""
    tables = [stack.search_.table_.reindex(columns=[ATTENDANCE, SCORE]) for stack in stacks]
    return {
        ("LIME", _words(name), edge): [rows[name].quantile(share) for rows in tables]
        for name in (ATTENDANCE, SCORE)
        for edge, share in {"lower": 0.25, "middle": 0.5, "upper": 0.75}.items()
    }


def _words(column: str) -> str:
    return column.replace("_", " ")
