"""The RBE chapter's own figures: bars for each scenario, shares, and matrices of p-values."""

from collections.abc import Sequence
from math import ceil
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap
from matplotlib.patches import Patch
from matplotlib.ticker import PercentFormatter

from edubook.display import theme
from edubook.display.figures.ranges import label_rows
from edubook.display.numbers import capitalised, figure, words
from edubook.display.page import Picture, picture
from edubook.evaluation.metrics import metric_label

_SHADES = ["#a9d3ee", theme.BLUE, "#06324d"]  # light to dark, so their order needs no colour
_PALE = "#f1f1f1"
_LEVEL = 0.05


def plot_scenarios(
    summary: pd.DataFrame,
    scenarios: Sequence[str],
    models: Sequence[str],
    metrics: Sequence[str],
    title: str,
) -> Picture:
    """A panel a metric, with a bar for each model's mean in each scenario."""
    means = summary.set_index(["metric", "experiment", "model"])["mean"].sort_index()
    down = ceil(len(metrics) / 2)
    drawing, grid = theme.canvas(1 + 2.1 * down, down, 2, sharey=True)
    for axes, metric in zip(grid.flat, metrics, strict=True):
        for number, (scenario, shade) in enumerate(zip(scenarios, _SHADES, strict=True)):
            places = np.arange(len(models)) + (number - 1) * 0.27
            axes.barh(places, means[metric, scenario][models], 0.27, color=shade, label=scenario)
        label_rows(axes, models, "")
        axes.set_title(capitalised(metric_label(metric)), loc="left")
    bars = grid.flat[0].get_legend_handles_labels()
    drawing.legend(*bars, loc="outside lower center", ncols=3, title="Per cent to train and test")
    spans = (
        f"{metric_label(metric)} from {figure(own.min())} to {figure(own.max())}"
        for metric in metrics
        for own in [means.loc[metric, list(scenarios), list(models)]]
    )
    return picture(drawing, title, f"Bars of mean scores: {'; '.join(spans)}.")


def plot_shares(shares: pd.Series, title: str, axis: str, mark: float | None = None) -> Picture:
    """A labelled bar for each share from 0 to 1, and a dashed line at `mark`."""
    drawing, axes = theme.canvas(1.3 + 0.38 * len(shares))
    bars = axes.barh(range(len(shares)), shares, 0.6, color=theme.BLUE)
    axes.bar_label(bars, fmt="{:.0%}", padding=5)
    if mark is not None:
        axes.axvline(mark, color=theme.INK, linestyle="--", linewidth=1)
    label_rows(axes, list(shares.index), axis)
    axes.set(xlim=(0, 1.2), xticks=np.linspace(0, 1, 5))
    axes.xaxis.set_major_formatter(PercentFormatter(1))
    return picture(drawing, title, "; ".join(f"{k}: {v:.0%}" for k, v in shares.items()) + ".")


def plot_pass_rates(marks: pd.Series, passed: pd.Series, title: str) -> Picture:
    """The share who pass, for each band of an earlier mark that has five pupils or more."""
    labels = ["8 or less", "9", "10", "11", "12", "13 or more"]
    bands = pd.cut(marks.round(), [-np.inf, 8, 9, 10, 11, 12, np.inf], labels=labels)
    rates = passed.groupby(bands).agg(["mean", "size"]).query("size >= 5")
    rates.index = [f"{band} ({size} pupils)" for band, size in rates["size"].items()]
    return plot_shares(rates["mean"], title, f"Share who pass, by {words(str(marks.name))}")


@theme.stamped("Simulated schools")
def plot_false_alarms(shares: pd.Series, title: str) -> Picture:
    """The share of simulated schools in which each test finds a difference."""
    axis = "Share of schools with p < 0.05; the dashes mark 5%"
    return plot_shares(shares, title, axis, mark=_LEVEL)


def plot_p_values(pairs: pd.DataFrame, title: str) -> Picture:
    """A triangle for each column of `pairwise_p_values`. Those below 0.05 are shaded and bold."""
    drawing, grid = theme.canvas(1.7 + 2 * pairs.shape[1], pairs.shape[1], sharex=True)
    for axes, (test, p_values) in zip(grid.flat, pairs.items(), strict=True):
        across, down = (p_values.index.unique(level) for level in (0, 1))
        _draw_triangle(axes, p_values.unstack(0).loc[down, across])
        axes.set_title(test, loc="left")
    key = [Patch(color=theme.BLUE, label="p below 0.05"), Patch(color=_PALE, label="0.05 or more")]
    drawing.legend(handles=key, loc="outside lower center", ncols=2)
    small = (pairs < _LEVEL).sum()
    alt = (f"{test}: {count} of {len(pairs)} pairs below {_LEVEL}" for test, count in small.items())
    return picture(drawing, title, f"{'; '.join(alt)}.")


def _draw_triangle(axes: Axes, matrix: pd.DataFrame) -> None:
    small = np.ma.array(matrix < _LEVEL, mask=matrix.isna())
    colours, edges = ListedColormap([_PALE, theme.BLUE]), np.arange(len(matrix) + 1) - 0.5
    axes.pcolormesh(edges, edges, small, cmap=colours, vmin=0, vmax=1, edgecolor="white")
    for row, column in np.argwhere(matrix.notna()):
        p = matrix.iloc[row, column]
        style: dict[str, Any] = {"color": "white", "weight": "bold"} if p < _LEVEL else {}
        text = "<0.001" if p < 0.001 else figure(p)
        axes.text(column, row, text, ha="center", va="center", **style)
    label_rows(axes, list(matrix.index), "")
    axes.set_xticks(range(len(matrix)), [model.replace(" ", "\n") for model in matrix.columns])
    axes.grid(False)
