"""Figures of the early-warning contest. Scores come as tables of `mean, low, high`, by week."""

from collections.abc import Mapping, Sequence

import pandas as pd

from edubook.display import theme
from edubook.display.figures.ranges import draw_ranges, label_rows
from edubook.display.numbers import figure
from edubook.display.page import Html, Picture, picture
from edubook.display.tables import score_table

ByWeek = Mapping[int, pd.DataFrame]
_METRICS = {"auc": "AUC", "average_precision": "average precision"}


def weeks_table(scores: ByWeek, caption: str) -> Html:
    """A row a model, and a column for the AUC and the average precision in each week."""
    rows = pd.concat(scores, names=["week"]).reset_index()
    rows = rows[rows["metric"].isin(_METRICS)]
    headings = "Week " + rows["week"].astype(str) + ": " + rows["metric"].map(_METRICS)
    return score_table(rows.assign(metric=headings), caption)


def plot_contest(scores: ByWeek, row_caps: Mapping[str, int], title: str) -> Picture:
    """The whole models' AUCs, in the first week's order."""
    aucs = {week: table.xs("auc", level="metric") for week, table in scores.items()}
    whole = next(iter(aucs.values())).filter(regex="^(?!Blend's|Do nothing)", axis=0)
    order = whole.sort_values("mean", ascending=False).index
    panels = {week: table.loc[order] for week, table in aucs.items()}
    return _plot_weeks_side_by_side(panels, row_caps, title, "AUC, with its 95% interval")


def plot_leads(leads: ByWeek, row_caps: Mapping[str, int], title: str) -> Picture:
    """One model's lead in AUC over each rival, from the tables that `leads` gives."""
    aucs = {
        week: table.query("metric == 'auc' and rival != 'Do nothing'").set_index("rival")
        for week, table in leads.items()
    }
    order = next(iter(aucs.values())).sort_values("lead").index
    panels = {week: own.loc[order].rename(columns={"lead": "mean"}) for week, own in aucs.items()}
    axis = "Lead in AUC, with its 95% interval"
    return _plot_weeks_side_by_side(panels, row_caps, title, axis, zero=True)


def plot_errors(errors: pd.DataFrame, title: str) -> Picture:
    """A panel for each rate, a row for each group, and a marker for each model."""
    panels = {
        str(rate): {
            str(model): own.droplevel(["model", "rate"])
            for model, own in table.groupby("model", sort=False)
        }
        for rate, table in errors.groupby("rate", sort=False)
    }
    return _plot_panels(panels, title, "Share, with its 95% interval")


def plot_weeks(scores: ByWeek, models: Sequence[str], title: str) -> Picture:
    """A line for each model's AUC, week by week."""
    aucs = pd.concat(scores, names=["week"]).xs("auc", level="metric")
    drawing, axes = theme.canvas(3.8)
    alt = []
    for number, (model, look) in enumerate(theme.styles_of(models).items()):
        own = aucs.xs(model, level="model").sort_index()
        bars = [(own["mean"] - own["low"]).clip(0), (own["high"] - own["mean"]).clip(0)]
        style = theme.line_style(number) | look
        weeks = own.index + (number - (len(models) - 1) / 2) * 0.08
        axes.errorbar(weeks, own["mean"], bars, label=model, elinewidth=1, **style)
        alt.append(f"{model}: {', '.join(map(figure, own['mean']))}.")
    axes.set(xticks=sorted(scores), xlabel="End of week", ylabel="AUC, with its 95% interval")
    axes.grid(axis="y")
    drawing.legend(loc="outside lower center", ncols=len(models))
    return picture(drawing, title, f"Week by week. {' '.join(alt)}")


def _plot_weeks_side_by_side(
    tables: ByWeek, row_caps: Mapping[str, int], title: str, axis: str, *, zero: bool = False
) -> Picture:
    labels = {model: f"{model} (on {rows:,} rows only)" for model, rows in row_caps.items()}
    panels = {f"Week {week}": {"AUC": table.rename(labels)} for week, table in tables.items()}
    return _plot_panels(panels, title, axis, zero=zero)


def _plot_panels(
    panels: Mapping[str, Mapping[str, pd.DataFrame]], title: str, axis: str, *, zero: bool = False
) -> Picture:
    """Side by side on one scale, a panel a key. Each holds named series over the same rows."""
    first = next(iter(panels.values()))
    rows, count = list(next(iter(first.values())).index), len(first)
    height = 1.5 + len(rows) * (0.28 + 0.07 * count)
    drawing, grid = theme.canvas(height, 1, len(panels), sharex=True, sharey=True, squeeze=False)
    alt = []
    for axes, (panel, series) in zip(grid.flat, panels.items(), strict=True):
        for number, (name, ranges) in enumerate(series.items()):
            offset, style = (number - (count - 1) / 2) * 0.32, theme.series_style(number)
            draw_ranges(axes, ranges, offset, label=name, linestyle="none", **style)
            values = (f"{row} {figure(mean)}" for row, mean in ranges["mean"].items())
            alt.append(f"{panel}, {name}: {', '.join(values)}.")
        if zero:
            axes.axvline(0, color=theme.GREY, linewidth=1)
        label_rows(axes, rows, "")
        axes.set_title(panel, loc="left")
        axes.locator_params(axis="x", nbins=4)
    grid[0, -1].set_xlabel(axis, loc="right")
    if count > 1:
        key = grid[0, 0].get_legend_handles_labels()
        drawing.legend(*key, loc="outside lower center", ncols=count)
    return picture(drawing, title, " ".join(alt))
