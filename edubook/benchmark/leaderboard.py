"""The book's page of leaderboards."""

from html import escape

from edubook.benchmark.catalogue import Listing
from edubook.benchmark.published import caveat, published_scores, standings
from edubook.display.numbers import words
from edubook.display.page import Html
from edubook.display.tables import grid, stacked, with_range
from edubook.evaluation.metrics import better_sign, metric_label
from edubook.results import read_scores


def leaderboard(listing: Listing) -> Html:
    """A task's models in order of its first metric, with the second beside it."""
    metrics, outside = listing.record["metrics"][:2], listing.outside_entries
    scores = published_scores(listing, outside)
    entered = {name for folder in outside for name in read_scores(folder)["model"]}
    notes = dict.fromkeys(entered, "entered with edubook benchmark") | _row_caps(listing)
    rows = [
        [
            str(place),
            stacked(model, notes.get(model, "")),
            *(with_range(row.mean, row.low, row.high) for row in own.itertuples()),
        ]
        for (place, model), own in standings(scores, metrics).groupby(["place", "model"])
    ]
    better = "higher" if better_sign(metrics[0]) > 0 else "lower"
    caption = (
        f"{listing.name}: mean {metric_label(metrics[0])} ({better} is better) over "
        f"{scores['repeat'].nunique()} repeats, with the range of 95% of reruns below it"
    )
    link = f'<a href="../notebooks/{listing.chapter.name}.html">{escape(listing.chapter.title)}</a>'
    warning = f" <strong>{escape(caveat(listing))}</strong>" if caveat(listing) else ""
    table = grid(
        ["Place", "Model", *(words(metric_label(m)) for m in metrics)], rows, caption, fold=False
    )
    return Html(f'<div class="paper-card"><p>From {link}.{warning}</p>{table.markup}</div>')


def _row_caps(listing: Listing) -> dict[str, str]:
    scores = read_scores(listing.folder)
    own = scores[scores["experiment"] == listing.record["experiment"]]
    caps = own[own["metric"] == "row cap"]
    return {cap.model: f"trained on at most {cap.value:,.0f} rows" for cap in caps.itertuples()}
