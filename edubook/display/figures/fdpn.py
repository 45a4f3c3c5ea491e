"""Figures of the FDPN chapter."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from matplotlib.patches import Rectangle
from matplotlib.ticker import PercentFormatter

from edubook.display import theme
from edubook.display.figures.ranges import draw_ranges, label_rows
from edubook.display.numbers import figure
from edubook.display.page import Picture, picture
from edubook.evaluation.experiment import Experiment
from edubook.evaluation.metrics import metric_label


def plot_pass_rates(rates: pd.DataFrame, title: str) -> Picture:
    """`rates` has a row for each tenth of the enrolments, and a column a way of counting clicks."""
    drawing, axes = theme.canvas(3.6)
    for number, (name, rate) in enumerate(rates.items()):
        axes.plot(rate, label=name, **theme.series_style(number))
    axes.set(xticks=rates.index, ylim=(0, 1), ylabel="Share who pass")
    axes.set_xlabel("Tenths of each presentation, from the fewest clicks to the most")
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.grid(axis="y")
    axes.legend(loc="lower right")
    ends = (f"{name}: from {r.iloc[0]:.0%} to {r.iloc[-1]:.0%}" for name, r in rates.items())
    return picture(drawing, title, f"Pass rates by clicks. {'. '.join(ends)}.")


def plot_two_readings(
    claimed: pd.Series, readings: Mapping[str, tuple[Experiment, str]], title: str
) -> Picture:
    """Each model's claimed figure beside ours. A reading is an experiment and a metric."""
    drawing, axes = theme.canvas(1.6 + 0.36 * len(claimed))
    axes.plot(claimed.astype(float), range(len(claimed)), label="Claimed", **theme.CLAIMED)
    alt = [f"Claimed: {', '.join(claimed)}"]
    for number, (name, (experiment, metric)) in enumerate(readings.items()):
        own = pd.DataFrame([experiment.range(model, metric) for model in claimed.index])
        draw_ranges(axes, own, label=name, linestyle="none", **theme.series_style(number))
        alt.append(f"{name}: {', '.join(map(figure, own['mean']))}")
    label_rows(axes, list(claimed.index), f"{metric_label(str(claimed.name))}, with its 95% range")
    drawing.legend(loc="outside lower center", ncols=len(readings) + 1)
    return picture(drawing, title, f"For {', '.join(claimed.index)}. {'. '.join(alt)}.")


def plot_places(ours: pd.DataFrame, claimed: pd.Series, title: str) -> Picture:
    """How often each model takes each place. `ours` has a row a split and a column a model."""
    order = claimed.astype(float).sort_values(ascending=False).index
    places = np.arange(1, len(order) + 1)
    ranks = ours[order].rank(axis=1, ascending=False, method="min")
    counts = np.array([(ranks == place).sum() for place in places]).T
    drawing, axes = theme.canvas(4)
    axes.imshow(counts, cmap="Blues", vmin=0, vmax=1.7 * counts.max(), aspect="auto")
    for (row, column), count in np.ndenumerate(counts):
        axes.text(column, row, str(count or ""), ha="center", va="center")
    frames = [
        Rectangle((n - 1.5, n - 1.5), 1, 1, fill=False, ec=theme.ORANGE, lw=2) for n in places
    ]
    for frame in frames:
        axes.add_patch(frame).set_clip_on(False)
    axes.set(xticks=places - 1, xticklabels=places, yticks=places - 1, yticklabels=order)
    axes.set_xlabel("Place by accuracy. A cell counts splits; tied models share the better place")
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)
    drawing.legend(frames[:1], ["Its place in Table 6"], loc="outside lower center")
    alt = (f"{name}: {', '.join(map(str, own))}" for name, own in zip(order, counts, strict=True))
    return picture(drawing, title, f"Splits in each place, from the first. {'. '.join(alt)}.")


def plot_two_areas(curve: pd.Series, specificity: float, recall: float, title: str) -> Picture:
    """A ROC curve, indexed by false positive rate, and the two lines that one threshold leaves."""
    drawing, axes = theme.canvas(3.8)
    corners = np.array([[0, 1 - specificity, 1], [0, recall, 1]])
    axes.plot(curve, label="From probabilities", **theme.line_style(0))
    axes.plot(*corners, label="From hard labels", marker="P", markevery=[1], **theme.line_style(1))
    axes.fill_between(*corners, color=theme.WINE, alpha=0.12, linewidth=0)
    axes.set(xlim=(0, 1), ylim=(0, 1.02), ylabel="Passes called a pass (recall)")
    axes.set_xlabel("Fails called a pass (1 − specificity)")
    axes.legend(loc="lower right")
    alt = "A ROC curve bows above two straight lines, which touch it at the model's own threshold."
    return picture(drawing, title, alt)
