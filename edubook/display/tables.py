"""The book's tables. Every text is escaped, and long tables fold away."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from html import escape
from numbers import Real
from typing import Any

import pandas as pd

from edubook.claims.ledger import Assumption, Ledger, option_name
from edubook.claims.readings import Readings
from edubook.claims.rule import Verdict
from edubook.claims.tally import RESULTS, tally
from edubook.display import theme
from edubook.display.numbers import capitalised, figure, span
from edubook.display.page import Html
from edubook.evaluation.metrics import metric_label

_SIGNS = dict(zip(Verdict, "✓✗≈–", strict=True))
_ROWS_BEFORE_FOLDING = 14
VERDICT_HEADINGS = ["Claim", "Claimed", "Ours, 95% range", "Verdict"]


def table(frame: pd.DataFrame, caption: str = "", *, digits: int = 3, fold: bool = False) -> Html:
    """Any table. Its index shows unless it merely counts the rows."""
    if frame.index.name or not pd.api.types.is_integer_dtype(frame.index):
        frame = frame.reset_index(names=[name or " " for name in frame.index.names])
    rows = [[_cell(value, digits) for value in row] for row in frame.itertuples(index=False)]
    return grid([str(name) for name in frame.columns], rows, caption, fold=fold)


@theme.stamped("")
def paper_table(frame: pd.DataFrame, caption: str, *, digits: int = 3) -> Html:
    """A table of a paper's own figures, which are never simulated or stand-in data."""
    return table(frame, caption, digits=digits)


def grid(
    headings: Sequence[str], rows: Sequence[Sequence[str]], caption: str = "", *, fold: bool = False
) -> Html:
    """A table of cells that are HTML already."""
    label = escape(" ".join(filter(None, [theme.stamp() and f"[{theme.stamp()}]", caption])))
    markup = table_markup(headings, map(row_markup, rows))
    if fold or len(rows) > _ROWS_BEFORE_FOLDING:
        summary = f"<summary>{label or 'Table'} ({len(rows)} rows)</summary>"
        return Html(f'<details class="edubook">{summary}{markup}</details>')
    return Html(f'<p class="edubook-caption">{label}</p>{markup}' if label else markup)


def table_markup(headings: Sequence[str], rows: Iterable[str]) -> str:
    head = "".join(f'<th scope="col">{escape(capitalised(name))}</th>' for name in headings)
    return (
        f'<div class="edubook-scroll" tabindex="0"><table class="edubook">'
        f"<thead><tr>{head}</tr></thead><tbody>{''.join(rows)}</tbody></table></div>"
    )


def row_markup(cells: Sequence[str], attributes: str = "") -> str:
    return f"<tr{attributes}>{''.join(f'<td>{cell}</td>' for cell in cells)}</tr>\n"


def stacked(main: str, beneath: str) -> str:
    """A cell with a second line in small type."""
    return escape(main) + (f"<small>{escape(beneath)}</small>" if beneath else "")


def with_range(mean: float, low: float, high: float, digits: int = 3) -> str:
    spread = "" if figure(low, digits) == figure(high, digits) else span(low, high, digits)
    return f'<span class="number">{stacked(figure(mean, digits), spread)}</span>'


def badge(verdict: str, count: int | None = None) -> str:
    if not verdict:
        return ""
    text = verdict if count is None else f"{count} {verdict}"
    sign = f'<span aria-hidden="true">{_SIGNS[Verdict(verdict)]}</span>'
    return f'<span class="verdict {verdict.replace(" ", "-")}">{sign}&nbsp;{text}</span>'


def score_table(
    summary: pd.DataFrame,
    caption: str = "",
    *,
    rows: str = "model",
    columns: str = "metric",
    digits: int = 3,
    fold: bool = False,
) -> Html:
    """Means over their 95% ranges, from an experiment's or a run's `summary`."""
    cells = {
        (getattr(row, rows), getattr(row, columns)): with_range(row.mean, row.low, row.high, digits)
        for row in summary.itertuples()
    }
    across = summary[columns].unique()
    body = [
        [escape(capitalised(metric_label(row))), *(cells.get((row, each), "") for each in across)]
        for row in summary[rows].unique()
    ]
    return grid([rows, *map(metric_label, across)], body, caption, fold=fold)


def verdict_table(
    verdicts: pd.DataFrame, caption: str = "", *, matching: str = "", fold: bool = False
) -> Html:
    """Claims beside our figures. `matching` is a regular expression for their wording or source."""
    chosen = verdicts[(verdicts["claim"] + " | " + verdicts["source"]).str.contains(matching)]
    return grid(VERDICT_HEADINGS, list(map(verdict_cells, chosen.itertuples())), caption, fold=fold)


def verdict_cells(row: Any) -> list[str]:
    return [
        stacked(capitalised(row.claim), f"{row.source}. {row.note}"),
        f'<span class="number">{escape(_with_commas(row.claimed))}</span>',
        _our_figure(row),
        badge(row.verdict),
    ]


def _our_figure(verdict: Any) -> str:
    if share := share_of_repeats(verdict.note):
        return f'<span class="number">{stacked(share, "repeats")}</span>'
    return with_range(verdict.reproduced, verdict.low, verdict.high, _digits(verdict))


def share_of_repeats(note: str) -> str:
    """Such as "0 of 20", for a claim that is judged by how many repeats agree with it."""
    found = re.search(r"Holds in (\d+ of \d+) repeats", note)
    return found[1] if found else ""


def verdict_counts(
    verdicts: pd.DataFrame, ledger: Ledger, address: Callable[[str, str], str] | None = None
) -> Html:
    """The paper's results by verdict and, beneath them, the rows that are counted apart.

    With `address(kind, verdict)`, each count is a link.
    """

    def shown(kind: str, counts: Counter[str], look: Callable[[str, int], str]) -> list[str]:
        texts = {verdict: look(verdict, counts[verdict]) for verdict in Verdict if counts[verdict]}
        return [link(address(kind, v), text) if address else text for v, text in texts.items()]

    results, apart = tally(verdicts, ledger)
    others = [f"{kind} ({', '.join(shown(kind, own, _counted))})" for kind, own in apart.items()]
    beneath = f"<br><small>Counted apart: {'; '.join(others)}.</small>" if apart else ""
    counts = " ".join(shown(RESULTS, results, badge)) or "No verdicts for this run."
    return Html(f'<p class="tally">{counts}{beneath}</p>', "tally")


def _counted(verdict: str, count: int) -> str:
    return f"{count} {verdict}"


def link(address: str, markup: str) -> str:
    return f'<a href="{escape(address)}">{markup}</a>'


def choice_table(readings: Readings) -> Html:
    """What each other option does to the headline, the largest change first."""
    choices = {choice.choice: choice for choice in readings.choices}
    effects = readings.effects.sort_values("change", key=abs, ascending=False, kind="stable")
    rows = []
    for row in effects.itertuples():
        choice = choices[row.choice]
        ours = option_name(choice.options[0]) + ", a leak" * (choice.options[0] in choice.leaks)
        change = ("+" if row.change > 0 else "") + figure(row.change)
        option = stacked(capitalised(row.option) + " (a leak)" * row.leak, f"in place of: {ours}")
        rows.append([escape(choice.open), option, f'<span class="number">{change}</span>'])
    headings = ["Left open", "Another option", f"Mean change in {metric_label(readings.metric)}"]
    return grid(headings, rows, "Which choices matter")


def assumption_table(assumptions: Iterable[Assumption]) -> Html:
    rows = [[escape(each.open), stacked(each.ours, each.why)] for each in assumptions]
    return grid(["Left open", "Our choice, and why"], rows, "What we had to assume")


def _cell(value: Any, digits: int) -> str:
    if isinstance(value, Real) and not isinstance(value, bool):
        return f'<span class="number">{figure(value, digits)}</span>'  # type: ignore[arg-type]
    return "" if value is None or value is pd.NA else escape(str(value))


def _with_commas(claimed: str) -> str:
    return f"{int(claimed):,}" if claimed.isdigit() else claimed.replace("-", "−")


def _digits(verdict: Any) -> int:
    """One digit more than a short claim has, so that a near miss doesn't print as a match."""
    if verdict.claimed.isdigit() and verdict.low == verdict.high and verdict.low % 1 == 0:
        return 0
    decimals = len(verdict.claimed.partition(".")[2])
    return 3 if not verdict.claimed else decimals + (decimals < 3)
