"""Figures of scores with their ranges: claimed against ours, model against model, and ladders."""

import textwrap
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from edubook.display import theme
from edubook.display.numbers import capitalised, figure, words
from edubook.display.page import Picture, picture
from edubook.evaluation.metrics import metric_label

_OURS = "Ours, with its 95% range"


def plot_claims(
    verdicts: pd.DataFrame, claims: Mapping[str, str], title: str, axis: str
) -> Picture:
    """Claimed beside ours. `claims` maps a short label to a claim's wording in the ledger."""
    chosen = verdicts.set_index("claim").reindex(list(claims.values()))
    claimed = pd.to_numeric(chosen["claimed"], errors="coerce")
    drawing, axes = theme.canvas(_height(list(claims)))
    draw_ranges(axes, chosen.rename(columns={"reproduced": "mean"}), label=_OURS, **theme.OURS)
    axes.plot(claimed, range(len(claims)), label="Claimed", **theme.CLAIMED)
    label_rows(axes, list(claims), axis)
    drawing.legend(loc="outside lower center", ncols=2)
    alt = "; ".join(
        f"{label}: claimed {theirs}, ours {figure(ours)}"
        for label, theirs, ours in zip(claims, chosen["claimed"], chosen["reproduced"], strict=True)
    )
    return picture(drawing, title, f"{alt}.")


def plot_scores(
    summary: pd.DataFrame, metric: str, title: str, *, rows: str = "model", axis: str = ""
) -> Picture:
    """One row for each model (or experiment) in a `summary`."""
    chosen = summary[summary["metric"] == metric]
    return plot_ranges(chosen.set_index(rows), title, axis or metric_label(metric))


def plot_ranges(
    ranges: pd.DataFrame, title: str, axis: str, *, zero: bool = False, bars: str = "range"
) -> Picture:
    """One row for each of the index, from `mean, low, high`. `bars` names what those two bound."""
    drawing, axes = theme.canvas(_height(list(ranges.index)) - 0.3)
    draw_ranges(axes, ranges, **theme.OURS)
    if zero:
        axes.axvline(0, color=theme.GREY, linewidth=1)
    label_rows(axes, list(ranges.index), f"{axis}, with its 95% {bars}")
    alt = "; ".join(f"{name}: {figure(mean)}" for name, mean in ranges["mean"].items())
    return picture(drawing, title, f"{alt}.")


def plot_ladder(
    summary: pd.DataFrame,
    rungs: Mapping[str, str],
    models: Sequence[str],
    metric: str,
    title: str,
    *,
    claimed: float | None = None,
    axis: str = "",
) -> Picture:
    """The models on each rung, from the top down. `rungs` maps a label to an experiment's name."""
    ranges = summary[summary["metric"] == metric].set_index(["model", "experiment"])
    drawing, axes = theme.canvas(1.6 + len(rungs) * max(0.6, 0.22 * len(models)))
    offsets = (np.arange(len(models)) - (len(models) - 1) / 2) * 0.6 / len(models)
    alt = []
    for (model, style), offset in zip(theme.styles_of(models).items(), offsets, strict=True):
        own = ranges.reindex([(model, experiment) for experiment in rungs.values()])
        draw_ranges(axes, own, offset, label=model, linestyle="none", **style)
        alt.append(f"{model}: {', '.join(map(figure, own['mean']))}")
    if claimed is not None:
        axes.plot([claimed], offsets[:1], label="Claimed", **theme.CLAIMED)
    for rung in range(1, len(rungs), 2):
        axes.axhspan(rung - 0.5, rung + 0.5, color="#f4f4f4", zorder=0)
    label_rows(axes, list(rungs), f"{axis or metric_label(metric)}, with its 95% range")
    drawing.legend(loc="outside lower center", ncols=min(4, len(models) + 1))
    return picture(drawing, title, f"From the first rung to the last. {'. '.join(alt)}.")


def draw_ranges(axes: Axes, ranges: pd.DataFrame, offset: float = 0, **style: Any) -> None:
    """Markers at `mean` with bars from `low` to `high`, one row of the table a row of the axes."""
    mean, low, high = (ranges[name].to_numpy(dtype=float) for name in ("mean", "low", "high"))
    bars = np.nan_to_num([mean - low, high - mean]).clip(0)
    axes.errorbar(mean, np.arange(len(mean)) + offset, xerr=bars, elinewidth=2, **style)


def label_rows(axes: Axes, labels: Sequence[str], axis: str) -> None:
    axes.set_yticks(range(len(labels)), list(map(_wrapped, labels)))
    axes.set(ylim=(len(labels) - 0.5, -0.5), xlabel=capitalised(axis))
    axes.tick_params(axis="y", length=0)
    axes.spines["left"].set_visible(False)
    axes.grid(axis="x")


def _wrapped(label: str) -> str:
    return textwrap.fill(capitalised(words(str(label))), 24)


def _height(labels: Sequence[str]) -> float:
    lines = max((1 + _wrapped(label).count("\n") for label in labels), default=1)
    return 1.5 + len(labels) * max(0.36, 0.06 + theme.LINE * lines)
