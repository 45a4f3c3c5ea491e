"""The report's pictures. They hold no text of the user's, whose script our fonts may lack."""

import pandas as pd

from edubook.compare import counts, risk
from edubook.compare.comparison import Comparison
from edubook.compare.opening import digits_for
from edubook.display import tables
from edubook.display.figures.calibration import plot_calibration
from edubook.display.figures.ranges import plot_scores
from edubook.display.page import Html, Picture
from edubook.evaluation.calibration import reliability
from edubook.evaluation.metrics import metric_label


def plot_contest(comparison: Comparison) -> Picture:
    better = (
        "Higher is better, and 0.5 is guessing" if comparison.problem.classes else "Lower is better"
    )
    title = f"{metric_label(comparison.metric)} on unseen rows. {better}"
    return plot_scores(comparison.scores, comparison.metric, title)


def show_calibration(comparison: Comparison) -> Picture | Html:
    """A figure for risks, and a table for numbers."""
    raw, classes = comparison.out_of_fold, comparison.problem.classes
    if classes is None:
        caption = f"{comparison.best}, from its lowest predictions up"
        return tables.table(counts.bands(raw), caption, digits=digits_for(raw["truth"].std()))
    both = [raw.assign(model="As trained"), risk.recalibrated(raw).assign(model="After correction")]
    curves = reliability(risk.as_risks(pd.concat(both), classes), bins=counts.band_count(raw))
    return plot_calibration(curves, f"{comparison.best}: the risk that it gave, and what happened")
