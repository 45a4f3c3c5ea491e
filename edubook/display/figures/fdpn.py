"""Figures of the FDPN chapter."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from matplotlib.ticker import PercentFormatter

from edubook.display import theme
from edubook.display.figures.ranges import draw_ranges, label_rows
from edubook.display.numbers import figure
from edubook.display.page import Picture, picture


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


def plot_readings(
    claimed: pd.Series, readings: Mapping[str, pd.DataFrame], title: str, axis: str
) -> Picture:
    """Each model's claimed figure beside our readings: tables of `mean, low, high` by model."""
    drawing, axes = theme.canvas(1.6 + 0.36 * len(claimed))
    axes.plot(claimed.astype(float), range(len(claimed)), label="Claimed", **theme.CLAIMED)
    alt = [f"Claimed: {', '.join(claimed)}"]
    for number, (name, ranges) in enumerate(readings.items()):
        own = ranges.loc[claimed.index]
        draw_ranges(axes, own, label=name, linestyle="none", **theme.series_style(number))
        alt.append(f"{name}: {', '.join(map(figure, own['mean']))}")
    label_rows(axes, list(claimed.index), f"{axis}, with its 95% range")
    drawing.legend(loc="outside lower center", ncols=len(readings) + 1)
    return picture(drawing, title, f"For {', '.join(claimed.index)}. {'. '.join(alt)}.")


def plot_places(places: pd.DataFrame, title: str) -> Picture:
    """`places` has a row a ranking and a column a model. The first row names the lines."""
    drawing, axes = theme.canvas(3.6)
    for number, (_, place) in enumerate(places.items()):
        axes.plot(place.to_numpy(), linewidth=1.2 if number else 3, **theme.series_style(number))
    axes.set_xticks(range(len(places)), places.index)
    axes.set_yticks(places.iloc[0], places.columns)
    axes.set(ylim=(places.shape[1] + 0.5, 0.5), ylabel="Place by accuracy, best at the top")
    axes.tick_params(axis="y", length=0)
    axes.spines["left"].set_visible(False)
    alt = (f"{name}: {', '.join(f'{each:g}' for each in own)}" for name, own in places.items())
    return picture(drawing, title, f"Places in {', '.join(places.index)}. {'. '.join(alt)}.")


def plot_two_areas(curve: pd.Series, specificity: float, recall: float, title: str) -> Picture:
    """A ROC curve, indexed by false positive rate, and the two lines that one threshold leaves."""
    drawing, axes = theme.canvas(3.8)
    corners = np.array([[0, 1 - specificity, 1], [0, recall, 1]])
    axes.plot(curve, label="From probabilities", **theme.line_style(0))
    axes.plot(*corners, label="From hard labels", marker="s", markevery=[1], **theme.line_style(1))
    axes.fill_between(*corners, color=theme.GREEN, alpha=0.12, linewidth=0)
    axes.set(xlim=(0, 1), ylim=(0, 1.02), ylabel="Passes called a pass")
    axes.set_xlabel("Fails called a pass")
    axes.legend(loc="lower right")
    alt = "A ROC curve bows above two straight lines, which touch it at the model's own threshold."
    return picture(drawing, title, alt)
