"""The specification curve: every reading's score, above the options that it took."""

import textwrap
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from edubook.claims.ledger import option_name
from edubook.claims.readings import Readings
from edubook.claims.rule import standard_margin
from edubook.display import theme
from edubook.display.explorers.readings import reach_the_claim
from edubook.display.numbers import capitalised, figure, words
from edubook.display.page import Picture, picture
from edubook.evaluation.metrics import metric_label

_HONEST: dict[str, Any] = theme.series_style(0) | {"linestyle": "none"}
_LEAKING: dict[str, Any] = theme.series_style(1) | {"linestyle": "none"}


def plot_readings_curve(readings: Readings, title: str) -> Picture:
    """A column a reading, from the lowest score to the highest. The site adds controls."""
    table = readings.table.assign(leaking=readings.leaking).sort_values("value", ignore_index=True)
    heights = [2.3, 0.2 * sum(1 + len(choice.options) for choice in readings.choices)]
    drawing, (scores, options) = theme.canvas(
        1.2 + sum(heights), 2, sharex=True, height_ratios=heights
    )
    _draw_scores(scores, table, readings)
    _draw_options(options, table, readings)
    drawing.legend(*scores.get_legend_handles_labels(), loc="outside lower center", ncols=2)
    facts = readings.facts
    alt = (
        f"{facts['count']} readings score from {figure(facts['worst'])} to "
        f"{figure(facts['best'])}, and {facts['reaching']} reach the claimed {readings.claimed:g}."
    )
    return picture(drawing, title, alt, reach_the_claim(readings))


def _draw_scores(axes: Axes, table: pd.DataFrame, readings: Readings) -> None:
    claimed, margin = readings.claimed, standard_margin(readings.metric, readings.claimed)
    axes.axhspan(claimed - margin, claimed + margin, color=theme.ORANGE, alpha=0.12, linewidth=0)
    axes.axhline(claimed, color=theme.ORANGE, label=f"Claimed {claimed:g} ± margin")
    kinds = {"Without a leak": (False, _HONEST), "With a leak": (True, _LEAKING)}
    for label, (leaking, style) in kinds.items():
        if len(own := table["value"][table["leaking"] == leaking]):
            axes.plot(own, label=label, markersize=5.5, **style)
    primary = table["value"][table["primary"]]
    axes.plot(
        primary, "o", color=theme.INK, fillstyle="none", ms=12, mew=1, label="Primary reading"
    )
    axes.set_ylabel(capitalised(metric_label(readings.metric)))
    axes.grid(axis="y")
    axes.tick_params(axis="x", length=0)


def _draw_options(axes: Axes, table: pd.DataFrame, readings: Readings) -> None:
    labels, headings = list[str](), list[int]()
    for choice in readings.choices:
        headings.append(len(labels))
        labels.append(capitalised(words(str(choice.choice))))
        for option in choice.options:
            taken = np.flatnonzero(table[choice.choice] == option_name(option))
            style = _LEAKING if option in choice.leaks else _HONEST
            axes.axhline(len(labels), color="#e4e4e4", linewidth=0.8, zorder=0)
            axes.plot(taken, [len(labels)] * len(taken), markersize=4, **style)
            labels.append(textwrap.shorten(option_name(option), 26, placeholder="…"))
    axes.axvline(table["primary"].argmax(), color=theme.INK, linewidth=0.6, zorder=0)
    axes.set_yticks(range(len(labels)), labels)
    for heading in headings:
        axes.get_yticklabels()[heading].set_fontweight("bold")
    axes.set(ylim=(len(labels) - 0.5, -0.5), xticks=[], xlabel="Readings, in order of score")
    axes.tick_params(axis="y", length=0)
    axes.spines["left"].set_visible(False)
