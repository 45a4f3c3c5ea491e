"""The RBE chapter's own figures: bars for each scenario, shares, and matrices of p-values."""

from collections.abc import Mapping, Sequence
from math import ceil

import numpy as np
import pandas as pd
from matplotlib.colors import ListedColormap
from matplotlib.ticker import PercentFormatter

from edubook.display import theme
from edubook.display.figures.ranges import label_rows
from edubook.display.numbers import capitalised, figure
from edubook.display.page import Picture, picture
from edubook.evaluation.metrics import metric_label

_SHADES = ["#a9d3ee", theme.BLUE, "#06324d"]  # light to dark, so their order needs no colour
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
    axes.set(xlim=(0, 1.12), xticks=np.linspace(0, 1, 5))
    axes.xaxis.set_major_formatter(PercentFormatter(1))
    return picture(drawing, title, "; ".join(f"{k}: {v:.0%}" for k, v in shares.items()) + ".")


def plot_p_values(matrices: Mapping[str, pd.DataFrame], title: str) -> Picture:
    """A triangle for each square table of p-values. Those below 0.05 are shaded and bold."""
    drawing, grid = theme.canvas(1.4 + 2 * len(matrices), len(matrices), sharex=True)
    alt = []
    for axes, (name, matrix) in zip(grid.flat, matrices.items(), strict=True):
        shown = matrix.iloc[1:, :-1]
        below = np.tri(len(shown), dtype=bool)
        small = np.ma.array(shown.to_numpy() < _LEVEL, mask=~below)
        colours = ListedColormap(["#f1f1f1", theme.BLUE])
        edges = np.arange(len(shown) + 1) - 0.5
        axes.pcolormesh(edges, edges, small, cmap=colours, vmin=0, vmax=1, edgecolor="white")
        for row, column in np.argwhere(below):
            p = shown.iloc[row, column]
            style = {"color": "white", "weight": "bold"} if p < _LEVEL else {}
            text = "<0.001" if p < 0.001 else figure(p)
            axes.text(column, row, text, ha="center", va="center", **style)
        label_rows(axes, list(shown.index), "")
        axes.set_xticks(range(len(shown)), [model.replace(" ", "\n") for model in shown.columns])
        axes.set_title(name, loc="left")
        axes.grid(False)
        alt.append(f"{name}: {small.sum()} of {below.sum()} pairs below {_LEVEL}")
    return picture(drawing, title, f"{'; '.join(alt)}.")
