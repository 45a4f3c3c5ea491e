"""Figures of the early-warning contest."""

from collections.abc import Mapping

import pandas as pd

from edubook.display import theme
from edubook.display.figures.ranges import draw_ranges, label_rows
from edubook.display.numbers import capitalised, figure
from edubook.display.page import Picture, picture


def plot_panels(
    panels: Mapping[str, Mapping[str, pd.DataFrame]],
    title: str,
    axis: str,
    *,
    shared: bool = True,
    zero: bool = False,
) -> Picture:
    """Side by side, a panel a key. Each holds named series of `mean, low, high` over the same rows.

    With `shared`, the panels have one scale. `zero` draws a line at zero.
    """
    rows = list(next(iter(next(iter(panels.values())).values())).index)
    count = max(map(len, panels.values()))
    height = 1.7 + len(rows) * (0.22 + 0.1 * count)
    drawing, grid = theme.canvas(height, 1, len(panels), sharex=shared, sharey=True, squeeze=False)
    alt = []
    for axes, (panel, series) in zip(grid.flat, panels.items(), strict=True):
        for number, (name, ranges) in enumerate(series.items()):
            offset, style = (number - (count - 1) / 2) * 0.32, theme.series_style(number)
            draw_ranges(axes, ranges.reindex(rows), offset, label=name, linestyle="none", **style)
            values = (f"{row} {figure(mean)}" for row, mean in ranges["mean"].items())
            alt.append(f"{panel}, {name}: {', '.join(values)}.")
        if zero:
            axes.axvline(0, color=theme.GREY, linewidth=1)
        label_rows(axes, rows, axis)
        axes.set_title(panel, loc="left")
        axes.locator_params(axis="x", nbins=4)
    if count > 1:
        handles = grid[0, 0].get_legend_handles_labels()
        drawing.legend(*handles, loc="outside lower center", ncols=count)
    return picture(drawing, title, " ".join(alt))


def plot_weeks(panels: Mapping[str, pd.DataFrame], title: str, axis: str) -> Picture:
    """A panel a key, and a line a model. Each table has `model, week, mean, low, high`."""
    drawing, grid = theme.canvas(4, 1, len(panels), sharey=True, squeeze=False)
    alt = []
    for axes, (panel, table) in zip(grid.flat, panels.items(), strict=True):
        for number, (model, own) in enumerate(table.groupby("model", sort=False)):
            bars = [own["mean"] - own["low"], own["high"] - own["mean"]]
            style = theme.series_style(number) | theme.line_style(number)
            weeks = own["week"] + (number - 1) * 0.15
            axes.errorbar(weeks, own["mean"], bars, label=model, elinewidth=1, **style)
            alt.append(f"{panel}, {model}: {', '.join(map(figure, own['mean']))}.")
        axes.set(xticks=table["week"].unique(), xlabel="End of week")
        axes.set_title(panel, loc="left")
        axes.grid(axis="y")
    grid[0, 0].set_ylabel(capitalised(axis))
    drawing.legend(*grid[0, 0].get_legend_handles_labels(), loc="outside lower center", ncols=3)
    return picture(drawing, title, f"Week by week. {' '.join(alt)}")
