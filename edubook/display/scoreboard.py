"""The front page's cards, and the numbers that its sentences quote."""

import re
from collections.abc import Sequence
from functools import partial
from html import escape
from pathlib import Path

from edubook.claims.evidence import Evidence, MissingScore
from edubook.claims.headlines import Headline
from edubook.claims.ledger import Ledger, load_ledger
from edubook.claims.readings import Readings
from edubook.claims.rule import ANOTHER_READING, Reason
from edubook.display.explorers.claims import chapter_link, row_address, rows_address
from edubook.display.explorers.readings import ANCHOR
from edubook.display.numbers import capitalised, figure, span
from edubook.display.page import Html, notice, quote
from edubook.display.prose import look_up
from edubook.display.tables import badge, link, verdict_counts
from edubook.evaluation.metrics import better_sign, metric_label
from edubook.results import Results

_MEANINGS = {
    "accuracy": "the share of predictions that are right",
    "auc": "how well the students are put in order of risk",
    "f1": "a mean of precision and recall",
    "mae": "the mean size of the errors",
    "rmse": "a mean of the errors that counts large ones more",
    "r2": "the share of the squared error that the model removes",
}
_REASONS = {reason.label: reason.sentence for reason in Reason} | {
    ANOTHER_READING: "Another reading of the paper reproduces it.",
    Reason.STAND_IN.label: "",  # the ledger says more
}


def cards(entries: Sequence[Headline]) -> Html:
    return Html("\n".join(map(_card, entries)), "scoreboard")


def quote_results(page: Path, folder: Path) -> Html | None:
    """Give a page each number that it quotes as `chapter / a name that its prose could use`.

    Returns a warning if any of them is from a run that is not final.
    """
    found = re.findall(r"\{glue:text\}`(\w+) / ([^`]+)`", page.read_text("utf-8"))
    caveats = []
    for chapter in dict(found):
        results, ledger = Results.read(folder / chapter), load_ledger(chapter)
        has_readings = ledger and results.readings is not None
        readings = Readings(results.readings, ledger) if ledger and has_readings else None
        sources = (Evidence(results.scores, {}), ledger, readings)
        for name in {name for own, name in found if own == chapter}:
            quote(**{f"{chapter} / {name}": _text(name, *sources)})
        caveats.append(results.run["caveat"])
    said = " ".join(dict.fromkeys(filter(None, caveats)))
    warning = "Some of these numbers are from a rerun; the sentences describe the published run."
    return notice(f"{warning} {said}") if said else None


def _text(name: str, evidence: Evidence, ledger: Ledger | None, readings: Readings | None) -> str:
    try:
        return look_up(name, evidence, ledger, readings)
    except MissingScore:
        return "(not run)"  # a rerun may skip an experiment


def _card(entry: Headline) -> str:
    ledger, paper = entry.ledger, entry.ledger.paper
    credit = ", ".join(str(part) for part in (paper.authors, paper.venue, paper.year) if part)
    warning = " ".join(filter(None, [entry.results.run["caveat"], ledger.stand_in]))
    parts = [
        f'<p class="name">{chapter_link(entry, entry.chapter.title)}</p>',
        f'<p class="headline">{_verdict(entry)}</p>',
        f"<p><strong>{escape(warning)}</strong></p>" if warning else "",
        f'<p>{escape(_metric(entry))}</p><div class="figures">{_figures(entry)}</div>',
        f"<p><strong>Bear in mind:</strong> {escape(ledger.caution)}</p>" if ledger.caution else "",
        _readings(entry),
        verdict_counts(entry.results.verdicts, ledger, partial(rows_address, entry)).markup,
        f"<small><cite>{escape(paper.title)}</cite>. {escape(credit)}</small>",
    ]
    return f'<div class="paper-card">{"".join(parts)}</div>'


def _verdict(entry: Headline) -> str:
    row, headline = entry.verdict, entry.ledger.headline
    claim = link(row_address(entry, headline), escape(capitalised(headline)))
    on_stand_in = "".join(re.findall(r"On the stand-in: [^.]+\.", row["note"]))
    why = escape(_REASONS.get(row["reason"], "") + on_stand_in)
    return f"{badge(row['verdict'])} The headline: {claim}. {why}"


def _figures(entry: Headline) -> str:
    ours, ledger = entry.ours, entry.ledger
    spread = span(ours.low, ours.high)
    last = f"{capitalised(ledger.corrected.says)}. Doing nothing: {figure(entry.baseline.mean)}"
    figures = [
        ("Claimed", entry.claimed or "–", "" if entry.claimed else "The claim has no number"),
        (f"Ours, {ledger.primary}", figure(ours.mean), spread and f"95% of reruns: {spread}"),
        ("Ours, corrected", figure(entry.corrected.mean), last),
    ]
    return "".join(
        f"<div><span>{escape(name)}</span><strong>{value}</strong><small>{escape(detail)}</small></div>"
        for name, value, detail in figures
    )


def _metric(entry: Headline) -> str:
    metric = entry.ledger.corrected.score.metric
    meaning = f", {_MEANINGS[metric]}" if metric in _MEANINGS else ""
    better = "Higher" if better_sign(metric) > 0 else "Lower"
    return f"The score is the {metric_label(metric)}{meaning}. {better} is better."


def _readings(entry: Headline) -> str:
    if not (entry.readings and entry.verdict["verdict"]):
        return ""
    facts = entry.readings.facts
    reaching, honest = facts["reaching"], facts["reaching without a leak"]
    leaking = "all" if honest == 0 else reaching - honest or "none"
    leaks = f", and {leaking} of those by an option that leaks" if reaching else ""
    return (
        f"<p>Readings that reach the claim: <strong>{reaching} of {facts['count']}</strong>"
        f"{leaks}. {chapter_link(entry, 'Try them', f'#{ANCHOR}')}.</p>"
    )
