"""Figures of what a fitted model responds to."""

import re
from collections.abc import Mapping, Sequence
from math import ceil

import pandas as pd

from edubook.display import theme
from edubook.display.figures.ranges import draw_ranges, label_rows
from edubook.display.numbers import words
from edubook.display.page import Picture, picture


def plot_dependence(curves: Mapping[str, pd.DataFrame], order: Sequence, title: str) -> Picture:
    """A panel a feature, with each class's mean curve over the fits of `dependence_by_fit`."""
    down = ceil(len(curves) / 2)
    drawing, grid = theme.canvas(1 + 1.75 * down, down, 2, sharey=True, squeeze=False)
    for axes, (feature, by_fit) in zip(grid.flat, curves.items(), strict=False):
        table = by_fit.groupby(feature).mean()[list(order)]
        is_numeric = pd.api.types.is_numeric_dtype(table.index)
        for number, (label, curve) in enumerate(table.items()):
            marker = "" if is_numeric else theme.series_style(number)["marker"]
            axes.plot(curve, label=label, marker=marker, **theme.line_style(number))
        axes.set(xlabel=words(feature), ylim=(-0.03, 1.03))
        axes.grid(axis="y")
    grid[down // 2, 0].set_ylabel("Mean predicted probability")
    lines = grid[0, 0].get_legend_handles_labels()
    drawing.legend(*lines, loc="outside lower center", ncols=len(order), title="Predicted class")
    return picture(drawing, title, f"Partial dependence on {', '.join(map(words, curves))}.")


def plot_local_weights(cases: Mapping[str, pd.DataFrame], title: str) -> Picture:
    """A panel a case. Each table has a row a condition, and the columns `mean, low, high`."""
    rows = sum(len(case) for case in cases.values())
    drawing, grid = theme.canvas(1.6 + 0.4 * rows, len(cases), sharex=True, squeeze=False)
    for axes, (name, weights) in zip(grid.flat, cases.items(), strict=True):
        draw_ranges(axes, weights, **theme.OURS)
        axes.axvline(0, color=theme.GREY, linewidth=1)
        label_rows(axes, [_signs(condition) for condition in weights.index], "")
        axes.set_title(name, loc="left")
    grid[-1, 0].set_xlabel("Mean LIME weight, with the range of 95% of seeds")
    leading = (f"{name}: led by {words(case.index[0])}" for name, case in cases.items())
    return picture(drawing, title, f"{'; '.join(leading)}.")


def _signs(condition: str) -> str:
    return re.sub(r"-(?=\d)", "−", condition.replace("<=", "≤"))
