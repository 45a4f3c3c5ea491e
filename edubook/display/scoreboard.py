"""The front page's cards and figure, and the page of every claim."""

from collections.abc import Sequence
from html import escape

import pandas as pd

from edubook.claims.headlines import Headline
from edubook.display import theme
from edubook.display.figures.ranges import draw_ranges, label_rows
from edubook.display.numbers import capitalised, figure, span
from edubook.display.page import Html, Picture, picture
from edubook.display.tables import verdict_counts, verdict_table
from edubook.evaluation.metrics import METRICS, metric_label


def cards(entries: Sequence[Headline]) -> Html:
    return Html("\n".join(map(_card, entries)), "scoreboard")


def all_claims(entries: Sequence[Headline]) -> Html:
    """A folded table of verdicts for each paper."""
    sections = [
        _heading(entry)
        + verdict_counts(entry.results.verdicts, entry.ledger).markup
        + verdict_table(entry.results.verdicts, "Every claim", fold=True).markup
        for entry in entries
    ]
    return Html("\n".join(f'<div class="paper-card">{each}</div>' for each in sections), "claims")


def plot_scoreboard(entries: Sequence[Headline]) -> Picture:
    """A panel a paper, since their tasks and metrics differ."""
    drawing, grid = theme.canvas(1.3 + 0.95 * len(entries), len(entries), squeeze=False)
    for axes, entry in zip(grid.flat, entries, strict=True):
        claimed = float(entry.claimed or "nan")
        axes.plot([claimed], [-0.25], label="Claimed", **theme.CLAIMED)
        draw_ranges(
            axes, pd.DataFrame([entry.ours]), -0.25, label="Ours, as described", **theme.OURS
        )
        last = {"label": "Ours, last correction", "linestyle": "none", **theme.series_style(1)}
        draw_ranges(axes, pd.DataFrame([entry.corrected]), 0.25, **last)
        axes.plot(
            [entry.baseline.mean], [0.25], "x", color=theme.INK, label="Doing nothing", zorder=5
        )
        label_rows(axes, [f"{entry.ledger.paper.name}{_data_mark(entry)}"], "")
        axes.set_yticklabels([f"{axes.get_yticklabels()[0].get_text()}\n{_unit(entry)}"])
        if _is_proportion(entry):
            axes.set_xlim(min(0.4, entry.baseline.mean - 0.05, entry.corrected.mean - 0.05), 1.02)
    drawing.legend(*grid[0, 0].get_legend_handles_labels(), loc="outside lower center", ncols=2)
    alt = "; ".join(
        f"{entry.ledger.paper.name}: claimed {entry.claimed or 'no number'}, ours "
        f"{figure(entry.ours.mean)}, corrected {figure(entry.corrected.mean)}"
        for entry in entries
    )
    return picture(drawing, "What each paper claims, what came back, and what is left", f"{alt}.")


def _is_proportion(entry: Headline) -> bool:
    return entry.ours.mean <= 1 and entry.baseline.mean <= 1


def _unit(entry: Headline) -> str:
    metric = entry.ledger.corrected.score.metric
    lower = metric in METRICS and METRICS[metric].lower_is_better
    return metric_label(metric) + (", lower is better" if lower else "")


def _data_mark(entry: Headline) -> str:
    if entry.results.run["parameters"]["scale"] == "smoke":
        return " (simulated)"
    return " (stand-in)" if entry.ledger.stand_in else ""


def _heading(entry: Headline) -> str:
    paper, caveat = entry.ledger.paper, entry.results.run["caveat"]
    link = f'<a href="../notebooks/{entry.chapter.name}.html">{escape(entry.chapter.title)}</a>'
    credit = ", ".join(str(part) for part in (paper.authors, paper.venue, paper.year) if part)
    warning = escape(" ".join(filter(None, [caveat, entry.ledger.stand_in])))
    return (
        f'<p class="name">{link}</p>'
        f"<small><cite>{escape(paper.title)}</cite>. {escape(credit)}</small>"
        + (f"<p><strong>{warning}</strong></p>" if warning else "")
    )


def _card(entry: Headline) -> str:
    ours, corrected = entry.ours, entry.corrected
    last = (
        f"{capitalised(entry.ledger.corrected.says)}; doing nothing: {figure(entry.baseline.mean)}"
    )
    figures = [
        ("Claimed", entry.claimed or "no number", capitalised(entry.ledger.headline)),
        ("Ours", figure(ours.mean), span(ours.low, ours.high)),
        ("Last correction", figure(corrected.mean), last),
    ]
    cells = "".join(
        f"<div>{name}<strong>{escape(value)}</strong><small>{escape(detail)}</small></div>"
        for name, value, detail in figures
    )
    tally = verdict_counts(entry.results.verdicts, entry.ledger).markup
    return (
        f'<div class="paper-card">{_heading(entry)}<div class="figures">{cells}</div>{tally}</div>'
    )
