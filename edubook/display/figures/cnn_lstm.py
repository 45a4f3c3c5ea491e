"""The figures that only the CNN–LSTM chapter draws."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd
import seaborn as sns

from edubook.display import theme
from edubook.display.numbers import capitalised
from edubook.display.page import Picture, picture


def plot_histograms(
    panels: Mapping[str, tuple[pd.Series, pd.Series]], labels: Mapping[bool, str], title: str
) -> Picture:
    """Each panel's key is its axis, and its value is marks out of 100 with their two classes."""
    drawing, grid = theme.canvas(3.2, 1, len(panels))
    for axes, (name, (marks, classes)) in zip(grid, panels.items(), strict=True):
        for number, (value, label) in enumerate(labels.items()):
            look = {"histtype": "step", "linewidth": 1.8, **theme.line_style(number)}
            axes.hist(marks[classes == value], np.arange(0, 106, 5), label=label, **look)
        axes.set(xlabel=name, ylabel="Rows")
    drawing.legend(*grid[0].get_legend_handles_labels(), loc="outside lower center", ncols=2)
    return picture(drawing, title, f"Histograms for each class of {' and '.join(panels)}.")


def plot_learning_curves(histories: Mapping[str, Sequence[pd.DataFrame]], title: str) -> Picture:
    """A column for each dataset, with loss above accuracy. A band spans all of its fits."""
    drawing, grid = theme.canvas(4.8, 2, len(histories), sharex=True, squeeze=False)
    for column, (name, fits) in zip(grid.T, histories.items(), strict=True):
        epochs = pd.concat(fits, ignore_index=True)
        for axes, measure in zip(column, ("loss", "accuracy"), strict=True):
            for number, (part, label) in enumerate(_PARTS.items()):
                look = {"label": label, "legend": False, **theme.line_style(number)}
                y = f"{part}_{measure}"
                sns.lineplot(epochs, x="epoch", y=y, errorbar=("pi", 100), ax=axes, **look)
            axes.set(xlabel="Epoch", ylabel=capitalised(measure))
        column[0].set_title(name)
        column[0].locator_params(axis="x", integer=True)
    drawing.legend(*grid[0, 0].get_legend_handles_labels(), loc="outside lower center", ncols=2)
    alt = f"Training and validation loss and accuracy by epoch, on {' and '.join(histories)}."
    return picture(drawing, title, alt)


_PARTS = {"train": "Training rows, with dropout on", "validation": "Validation rows"}
