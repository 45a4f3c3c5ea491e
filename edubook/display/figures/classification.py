"""Figures of a classifier's data, mistakes and ROC curves."""

from collections.abc import Mapping, Sequence
from math import ceil

import pandas as pd
import seaborn as sns

from edubook.display import theme
from edubook.display.numbers import words
from edubook.display.page import Picture, picture


def plot_classes(data: pd.DataFrame, target: pd.Series, order: Sequence, title: str) -> Picture:
    """Smoothed outlines of where each class lies in two columns. No single row is drawn."""
    drawing, axes = theme.canvas(4.2)
    x, y = data.columns
    for number, label in enumerate(order):
        style, own = theme.line_style(number), data[target == label]
        outline = {"color": style["color"], "linestyles": [style["linestyle"]]}
        sns.kdeplot(own, x=x, y=y, levels=[0.15, 0.55], cut=2, ax=axes, **outline)
        axes.plot([], [], label=f"{label} ({len(own)})", **style)
    axes.set(xlabel=words(x), ylabel=words(y))
    key = "Outlines hold about 45% and 85% of a class"
    drawing.legend(loc="outside lower center", ncols=3, title=key)
    return picture(drawing, title, f"Density outlines of each class by {words(x)} and {words(y)}.")


def plot_confusions(matrices: Mapping[str, pd.DataFrame], title: str, across: int = 2) -> Picture:
    """Each matrix has the true classes as rows. Shading is the share of the true class."""
    across = min(across, len(matrices))
    down = ceil(len(matrices) / across)
    drawing, grid = theme.canvas(0.8 + 1.8 * down, down, across, squeeze=False)
    for axes in grid.flat[len(matrices) :]:
        axes.remove()
    for number, (axes, (name, counts)) in enumerate(zip(grid.flat, matrices.items(), strict=False)):
        shares = counts.div(counts.sum(axis=1), axis=0)
        look = {"fmt": ".1f", "cmap": "Blues", "vmin": 0, "vmax": 1, "cbar": False}
        sns.heatmap(shares, annot=counts, yticklabels=number % across == 0, ax=axes, **look)
        axes.set(title=name, xlabel="", ylabel="")
        axes.tick_params(length=0, labelrotation=0)
    drawing.supxlabel("Predicted class. Darker is more of the true class.", fontsize="medium")
    drawing.supylabel("True class", fontsize="medium")
    return picture(drawing, title, f"Confusion matrices of {', '.join(matrices)}.")


def plot_roc(curves: pd.DataFrame, title: str) -> Picture:
    """`curves` has the false positive rate as its index, and a column a model."""
    drawing, axes = theme.canvas(4.2)
    for number, (name, style) in enumerate(theme.styles_of(curves).items()):
        axes.plot(curves[name], label=name, **theme.line_style(number) | {"color": style["color"]})
    axes.plot([0, 1], [0, 1], color="#cccccc", linewidth=1, label="Guessing")
    axes.set(xlabel="False positive rate", ylabel="True positive rate")
    axes.legend(loc="lower right")
    return picture(drawing, title, f"ROC curves of {', '.join(curves)}.")
