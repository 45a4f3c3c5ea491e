"""The reliability diagram."""

from math import ceil

import pandas as pd

from edubook.display import theme
from edubook.display.page import Picture, picture


def plot_calibration(curves: pd.DataFrame, title: str, across: int = 3) -> Picture:
    """A panel a model, from the table that `reliability` gives."""
    models = list(curves["model"].unique())
    across = min(across, len(models))
    down = ceil(len(models) / across)
    height = 1.2 + down * min(3, (theme.WIDTH - 0.4) / across)
    drawing, grid = theme.canvas(height, down, across, sharex=True, sharey=True, squeeze=False)
    for axes in grid.flat[len(models) :]:
        axes.remove()
    for axes, model in zip(grid.flat, models, strict=False):
        own = curves[curves["model"] == model]
        axes.plot([0, 1], [0, 1], color=theme.GREY, linewidth=0.8, linestyle="--")
        axes.vlines(own["predicted"], own["low"], own["high"], color=theme.BLUE)
        axes.plot(own["predicted"], own["observed"], color=theme.BLUE, marker="o", markersize=3.5)
        axes.set_title(model)
        axes.set_xticks([0, 0.5, 1], ["0", "0.5", "1"])
        axes.set_yticks([0, 0.5, 1], ["0", "0.5", "1"])
    key = "The dashed line is perfect, and bars are 95% intervals."
    drawing.supxlabel(f"Predicted probability\n{key}", fontsize="medium")
    drawing.supylabel("Observed share", fontsize="medium")
    alt = f"Observed shares against predicted probabilities, for {', '.join(models)}."
    return picture(drawing, title, alt)
