"""Features measured against a student's classmates, which drift less from year to year."""

import numpy as np
import pandas as pd


def relative_to_course(columns: pd.DataFrame, courses: pd.Series) -> pd.DataFrame:
    """Each number as a z-score among the given rows of its course, on a logarithmic scale.

    A value is 0 where the whole course has the same one, and a gap stays a gap.
    """
    logarithms = columns.apply(np.arcsinh)  # allows zero and below
    by_course = logarithms.groupby(courses)
    spread = by_course.transform("std")
    return (logarithms - by_course.transform("mean")) / spread.where(spread > 1e-9, np.inf)
