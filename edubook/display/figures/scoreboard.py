"""The figure of the front page and the README."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from edubook.claims.headlines import Headline
from edubook.display import theme
from edubook.display.figures.ranges import draw_ranges, label_rows
from edubook.display.numbers import figure
from edubook.display.page import Picture, picture
from edubook.evaluation.metrics import better_sign, metric_label
from edubook.evaluation.statistics import Range

_NOTHING = theme.styles_of(["Do nothing"])["Do nothing"] | {"linestyle": "none", "zorder": 5}


class _Mark(NamedTuple):
    place: Range
    text: str
    style: dict[str, Any]


def plot_scoreboard(entries: Sequence[Headline]) -> Picture:
    """A panel a paper, since their tasks and metrics differ."""
    drawing, grid = theme.canvas(0.7 + 0.98 * len(entries), len(entries), squeeze=False)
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
    axes.plot([nothing], [1], label="Do nothing", **_NOTHING)
    ours = pd.DataFrame([entry.ours, entry.corrected])
    draw_ranges(axes, ours, label="Ours, 95% range", **theme.OURS)
    _print_values(axes, 0, entry.ours, _Mark(Range(*[claimed] * 3), entry.claimed, theme.CLAIMED))
    _print_values(axes, 1, entry.corrected, _Mark(Range(*[nothing] * 3), figure(nothing), _NOTHING))
    label_rows(axes, ["Paper's test", "Corrected"], "")
    axes.set_title(_title(entry), loc="left", x=-0.24)
    axes.margins(x=0.24)
    axes.grid(False)
    if np.nanmax([*entry.ours, nothing]) <= 1:  # proportions share one scale
        least = np.nanmin([0.45, nothing, *entry.corrected])
        axes.set(xticks=np.arange(0, 1.1, 0.2), xlim=(least - 0.12, 1.16))


def _print_values(axes: Axes, row: int, ours: Range, other: _Mark) -> None:
    """The lower value stands to the left of the two marks, and the higher to their right."""
    marks = [_Mark(ours, figure(ours.mean), theme.OURS), other]
    marks = sorted((mark for mark in marks if mark.text), key=lambda mark: -mark.place.mean)
    for mark, side in zip(marks, (1, -1), strict=False):
        edge = side * np.nanmax(np.multiply(side, [each.place for each in marks]))
        look = {"ha": "left" if side > 0 else "right", "va": "center", "color": mark.style["color"]}
        axes.annotate(mark.text, (edge, row), (8 * side, -0.5), textcoords="offset points", **look)


def _title(entry: Headline) -> str:
    metric, name = entry.ledger.corrected.score.metric, entry.ledger.paper.name
    if entry.results.run["parameters"]["scale"] == "smoke":
        name += " (simulated)"
    elif entry.ledger.stand_in:
        name += " (on stand-in data)"
    return f"{name}: {metric_label(metric)}" + ", lower is better" * (better_sign(metric) < 0)
