"""The figures that only the CNN–LSTM chapter draws."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd
import seaborn as sns

from edubook.display import theme
from edubook.display.figures.ranges import draw_ranges, label_rows
from edubook.display.numbers import capitalised, figure
from edubook.display.page import Picture, picture
from edubook.evaluation.metrics import metric_label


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
    drawing.legend(*grid[0, 0].get_legend_handles_labels(), loc="outside lower center", ncols=2)
    alt = f"Training and validation loss and accuracy by epoch, on {' and '.join(histories)}."
    return picture(drawing, title, alt)


def plot_ladders(
    summary: pd.DataFrame,
    rungs: Mapping[str, str],
    models: Sequence[str],
    metrics: Sequence[str],
    title: str,
) -> Picture:
    """One ladder for each metric, side by side. `rungs` maps a label to an experiment's name."""
    ranges = summary.set_index(["metric", "model", "experiment"])
    drawing, grid = theme.canvas(1.6 + 0.5 * len(rungs), 1, len(metrics), sharey=True)
    alt = []
    for axes, metric in zip(grid, metrics, strict=True):
        for number, model in enumerate(models):
            own = ranges.reindex([(metric, model, experiment) for experiment in rungs.values()])
            look = {"label": model, "linestyle": "none", "markersize": 4.5, "clip_on": False}
            offset = (number - (len(models) - 1) / 2) * 0.7 / len(models)
            draw_ranges(axes, own, offset, **look, **theme.series_style(number))
            alt.append(f"{model}, {metric_label(metric)}: {', '.join(map(figure, own['mean']))}")
        for rung in range(1, len(rungs), 2):
            axes.axhspan(rung - 0.5, rung + 0.5, color="#f4f4f4", zorder=0)
        label_rows(axes, list(rungs), metric_label(metric))
    drawing.legend(*grid[0].get_legend_handles_labels(), loc="outside lower center", ncols=3)
    return picture(drawing, title, f"From the first rung to the last. {'. '.join(alt)}.")


_PARTS = {"train": "Training rows, with dropout on", "validation": "Validation rows"}
