"""How a regression's target, errors, residuals and tests are shown."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.colors import LogNorm

from edubook.display import theme
from edubook.display.figures.ranges import label_rows
from edubook.display.numbers import capitalised, figure
from edubook.display.page import Picture, picture


def p_text(p: float) -> str:
    return "<0.001" if p < 0.001 else figure(p)


def plot_target(target: pd.Series, groups: pd.Series, title: str, axis: str) -> Picture:
    """The target's histogram, beside its box in each group."""
    drawing, (left, right) = theme.canvas(3.2, 1, 2)
    left.hist(target, bins=40, color=theme.BLUE)
    left.set(xlabel=capitalised(axis), ylabel="Rows")
    by_group = {str(name): values for name, values in target.groupby(groups)}
    median = {"color": theme.BLUE, "linewidth": 2}
    right.boxplot(
        list(by_group.values()), tick_labels=list(by_group), showfliers=False, medianprops=median
    )
    right.set(xlabel=capitalised(str(groups.name)), ylabel=capitalised(axis))
    right.tick_params(axis="x", labelrotation=90)
    right.set_title("Box: median, middle half", loc="left")
    return picture(drawing, title, f"A histogram of {axis}, and a box plot for each {groups.name}.")


def plot_spread(panels: dict[str, pd.DataFrame], title: str, axis: str) -> Picture:
    """A panel a table, with a box and dots for the values in each of its columns."""
    models = list(next(iter(panels.values())))
    drawing, grid = theme.canvas(
        1.9 + 0.4 * len(models), 1, len(panels), sharex=True, sharey=True, squeeze=False
    )
    for axes, (name, table) in zip(grid.flat, panels.items(), strict=True):
        box = {"showfliers": False, "widths": 0.6, "medianprops": {"color": theme.INK}}
        drawn = axes.boxplot(table, positions=range(len(models)), orientation="horizontal", **box)
        heights = np.arange(len(models)) + np.linspace(-0.18, 0.18, len(table))[:, None]
        dots = axes.plot(np.ravel(table), heights.ravel(), ".", color=theme.BLUE, alpha=0.5)
        axes.set_title(name, loc="left")
        label_rows(axes, models, axis)
    key = ["One fold, or one presentation", "Box: their median and middle half"]
    drawing.legend([dots[0], drawn["boxes"][0]], key, loc="outside lower center", ncols=2)
    ends = (
        f"{name}: {figure(table.min(axis=None), 1)} to {figure(table.max(axis=None), 1)}"
        for name, table in panels.items()
    )
    return picture(drawing, title, f"Box plots of {axis} for each model. {'; '.join(ends)}.")


def plot_residuals(predictions: pd.DataFrame, title: str, axis: str) -> Picture:
    """Predicted against observed, and the residuals against observed. Darker is more rows."""
    observed, predicted = predictions["truth"], predictions["predicted"]
    drawing, (left, right) = theme.canvas(3.5, 1, 2)
    shades = LogNorm(1, max(10, len(predictions) / 30))
    cells = {"gridsize": 28, "cmap": "viridis_r", "norm": shades, "mincnt": 1, "linewidths": 0.1}
    counts = left.hexbin(observed, predicted, **cells)
    left.axline((observed.min(),) * 2, slope=1, color=theme.INK, linewidth=1)
    left.set(xlabel=f"Observed {axis}", ylabel=f"Predicted {axis}")
    right.hexbin(observed, observed - predicted, **cells)
    right.axhline(0, color=theme.INK, linewidth=1)
    right.set(xlabel=f"Observed {axis}", ylabel="Observed − predicted")
    label = "Rows in a cell. On the black line a prediction is exact."
    bar: dict[str, Any] = {"location": "bottom", "shrink": 0.6, "aspect": 40, "extend": "max"}
    drawing.colorbar(counts, ax=[left, right], label=label, format="%d", **bar)
    alt = "Densities of the predicted values and of the residuals, against the observed values."
    return picture(drawing, title, alt)
