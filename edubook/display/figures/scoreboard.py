"""The figure of the front page and the README."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from edubook.claims.headlines import Headline
from edubook.display import theme
from edubook.display.figures.ranges import draw_ranges, label_rows
from edubook.display.numbers import figure
from edubook.display.page import Picture, picture
from edubook.evaluation.metrics import better_sign, metric_label

_NOTHING = theme.styles_of(["Do nothing"])["Do nothing"]


def plot_scoreboard(entries: Sequence[Headline]) -> Picture:
    """A panel a paper, since their tasks and metrics differ."""
    drawing, grid = theme.canvas(0.7 + 1.18 * len(entries), len(entries), squeeze=False)
    for axes, entry in zip(grid.flat, entries, strict=True):
        _draw_paper(axes, entry)
    drawing.legend(*grid[0, 0].get_legend_handles_labels(), loc="outside lower center", ncols=3)
    alt = "; ".join(
        f"{entry.ledger.paper.name}: claimed {entry.claimed or 'no number'}, ours "
        f"{figure(entry.ours.mean)}, corrected {figure(entry.corrected.mean)}, doing nothing "
        f"{figure(entry.baseline.mean)}"
        for entry in entries
    )
    return picture(drawing, "What is claimed, what came back, and what is left", f"{alt}.")


def _draw_paper(axes: Axes, entry: Headline) -> None:
    claimed, nothing = float(entry.claimed or "nan"), entry.baseline.mean
    axes.plot([claimed], [0], label="Claimed", **theme.CLAIMED)
    axes.plot([nothing], [1], label="Do nothing", linestyle="none", zorder=5, **_NOTHING)
    ours = pd.DataFrame([entry.ours, entry.corrected])
    draw_ranges(axes, ours, label="Ours, 95% range", **theme.OURS)
    _print_values(axes, 0, entry.ours.mean, (claimed, entry.claimed, theme.ORANGE))
    _print_values(axes, 1, entry.corrected.mean, (nothing, figure(nothing), _NOTHING["color"]))
    label_rows(axes, ["Our rerun", "Corrected"], "")
    axes.annotate(_title(entry), (0.01, 0.95), xycoords=("figure fraction", axes), weight="bold")
    axes.set_ylim(1.35, -1)
    axes.margins(x=0.2)
    axes.grid(False)
    if np.nanmax([*entry.ours, nothing]) <= 1:  # proportions share one scale
        least = np.nanmin([0.5, nothing, *entry.corrected])
        axes.set(xticks=np.arange(0, 1.1, 0.2), xlim=(least - 0.11, 1.12))


def _print_values(axes: Axes, row: int, ours: float, other: tuple[float, str, str]) -> None:
    """Above the two marks, leaning away from each other. `other` is a value, text and colour."""
    marks = sorted([(ours, figure(ours), theme.BLUE), other], reverse=True)
    for (value, text, colour), (side, gap) in zip(marks, [("left", 3), ("right", -3)], strict=True):
        axes.annotate(text, (value, row), (gap, 6), textcoords="offset points", ha=side, c=colour)


def _title(entry: Headline) -> str:
    metric, name = entry.ledger.corrected.score.metric, entry.ledger.paper.name
    if entry.results.run["parameters"]["scale"] == "smoke":
        name += " (simulated)"
    elif entry.ledger.stand_in:
        name += " (on stand-in data)"
    return f"{name}: {metric_label(metric)}" + ", lower is better" * (better_sign(metric) < 0)
