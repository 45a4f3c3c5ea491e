"""Pupils of two Portuguese secondary schools, with three marks from 0 to 20."""

import numpy as np
import pandas as pd

from edubook.datasets import sources
from edubook.errors import EdubookError

COURSES = ("por", "mat")
YES_OR_NO = [
    "schoolsup",
    "famsup",
    "paid",
    "activities",
    "nursery",
    "higher",
    "internet",
    "romantic",
]
ONE_TO_FIVE = ["famrel", "freetime", "goout", "Dalc", "Walc", "health"]
JOBS = ["at_home", "health", "other", "services", "teacher"]
ANSWERS: dict[str, list[str] | range] = {
    "school": ["GP", "MS"],
    "sex": ["F", "M"],
    "age": range(15, 20),
    "address": ["R", "U"],
    "famsize": ["GT3", "LE3"],
    "Pstatus": ["A", "T"],
    "Medu": range(5),
    "Fedu": range(5),
    "Mjob": JOBS,
    "Fjob": JOBS,
    "reason": ["course", "home", "other", "reputation"],
    "guardian": ["father", "mother", "other"],
    "traveltime": range(1, 5),
    "studytime": range(1, 5),
    "failures": range(4),
    **{column: ["no", "yes"] for column in YES_OR_NO},
    **{column: range(1, 6) for column in ONE_TO_FIVE},
    "absences": range(16),
}
MEANINGS = {
    "famsize": "family size",
    "Pstatus": "parents live",
    "Medu": "mother's education",
    "Fedu": "father's education",
    "Mjob": "mother's job",
    "Fjob": "father's job",
    "reason": "chose the school for",
    "traveltime": "travel time",
    "studytime": "study time",
    "failures": "past failures",
    "schoolsup": "extra support at school",
    "famsup": "support from the family",
    "paid": "paid classes",
    "nursery": "went to nursery school",
    "higher": "wants higher education",
    "internet": "internet at home",
    "romantic": "in a relationship",
    "famrel": "family relations",
    "freetime": "free time",
    "goout": "going out",
    "Dalc": "alcohol on weekdays",
    "Walc": "alcohol at weekends",
    "G1": "first period's mark",
    "G2": "second period's mark",
    "G3": "final mark",
}
CODES = {
    "school": {"gp": "Gabriel Pereira", "ms": "Mousinho da Silveira"},
    "sex": {"f": "female", "m": "male"},
    "address": {"r": "rural", "u": "urban"},
    "famsize": {"gt3": "over 3", "le3": "3 or fewer"},
    "Pstatus": {"a": "apart", "t": "together"},
    "reason": {"course": "its courses", "home": "being near", "reputation": "its reputation"},
}


def in_words(feature: str) -> str:
    """A column, or an encoded `column=value`, as a reader would say it.

    >>> in_words("Mjob=teacher"), in_words("school=ms"), in_words("G1")
    ("mother's job: teacher", 'school: Mousinho da Silveira', "first period's mark")
    """
    column, _, value = feature.partition("=")
    parts = [MEANINGS.get(column, column), CODES.get(column, {}).get(value.lower(), value)]
    return ": ".join(filter(None, parts))


def load(course: str = "por", simulated: bool = False) -> pd.DataFrame:
    """One row a pupil of Portuguese (`"por"`) or mathematics (`"mat"`). `G3` is the final mark."""
    if course not in COURSES:
        raise EdubookError(f"The course must be 'por' or 'mat', not {course!r}.")
    if simulated:
        return simulate(seed=COURSES.index(course))
    return pd.read_csv(sources.read("uci_student", f"student-{course}.csv"), sep=";")


def simulate(rows: int = 200, seed: int = 0) -> pd.DataFrame:
    """Made-up pupils. As in the real files, the marks follow each other, and a few end on 0."""
    rng = np.random.default_rng(seed)
    pupils = pd.DataFrame({column: rng.choice(values, rows) for column, values in ANSWERS.items()})
    pupils["failures"] *= rng.random(rows) < 0.3
    level = _planted_level(pupils) + rng.normal(0, 1.5, rows)
    for period in ("G1", "G2", "G3"):
        level = level + rng.normal(0, 1, rows)
        pupils[period] = level.clip(0, 20).round().astype(int)
    pupils.loc[pupils["G2"].nsmallest(rows // 40).index, ["G3", "absences"]] = 0
    return pupils


def _planted_level(pupils: pd.DataFrame) -> pd.Series:
    habits = 0.9 * pupils["studytime"] - 1.5 * pupils["failures"] - 0.1 * pupils["absences"]
    return 8.5 + habits + 0.4 * pupils["Medu"] + 1.5 * (pupils["higher"] == "yes")
