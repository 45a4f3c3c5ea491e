"""The page of every claim, with its filters, and the addresses of its rows."""

import re
from collections import Counter
from collections.abc import Sequence
from html import escape
from urllib.parse import urlencode

from edubook.claims.headlines import Headline
from edubook.claims.rule import Verdict
from edubook.claims.tally import counted_as
from edubook.display import tables
from edubook.display.explorers import controls
from edubook.display.numbers import capitalised
from edubook.display.page import Html

_PAGE, _ANCHOR = "claims.html", "choose-claims"


def all_claims(entries: Sequence[Headline]) -> Html:
    """A table for each paper. They are all there without the script, and so in print."""
    total = sum(len(entry.results.verdicts) for entry in entries)
    shown = f'<p class="live" role="status">Claims shown: {controls.count("tr")} of {total}.</p>'
    body = _filters(entries) + shown + "".join(map(_section, entries))
    return Html(f'<div class="explorer" id="{_ANCHOR}">{body}</div>', "claims")


def rows_address(entry: Headline, kind: str, verdict: str) -> str:
    """The page, with only the rows of one count of a paper's tally."""
    return f"{_PAGE}?{urlencode(_facts(entry, kind, verdict))}#{_ANCHOR}"


def row_address(entry: Headline, claim: str) -> str:
    return f"{_PAGE}#{_anchors(entry).get(claim, _ANCHOR)}"


def chapter_link(entry: Headline, text: str, anchor: str = "") -> str:
    return tables.link(f"../notebooks/{entry.chapter.name}.html{anchor}", escape(text))


def _facts(entry: Headline, kind: str, verdict: str) -> dict[str, str]:
    return {"paper": entry.chapter.name, "verdict": verdict, "counted": kind}


def _anchors(entry: Headline) -> dict[str, str]:
    """From each claim's wording, so that a link outlasts changes to the other claims."""
    anchors, seen = {}, Counter[str]()
    for claim in entry.results.verdicts["claim"]:
        slug = "-".join(re.findall("[a-z0-9]+", f"{entry.chapter.name} {claim.lower()}"))
        seen[slug] += 1
        anchors[claim] = slug + f"--{seen[slug]}" * (seen[slug] > 1)
    return anchors


def _filters(entries: Sequence[Headline]) -> str:
    papers = {entry.chapter.name: entry.ledger.paper.name for entry in entries}
    verdicts = {verdict.value: capitalised(verdict) for verdict in Verdict}
    kinds = Counter(k for each in entries for k in counted_as(each.results.verdicts, each.ledger))
    counted = {kind: capitalised(kind) for kind, _ in kinds.most_common()}
    return controls.form(
        controls.one_of("paper", "Paper", {"": "All"} | papers),
        controls.one_of("verdict", "Verdict", {"": "All"} | verdicts),
        controls.one_of("counted", "Counted with", {"": "All"} | counted),
        controls.search("Words in the claim or its note"),
        controls.RESET,
    )


def _section(entry: Headline) -> str:
    verdicts, anchors, rows = entry.results.verdicts, _anchors(entry), []
    for row, kind in zip(verdicts.itertuples(), counted_as(verdicts, entry.ledger), strict=True):
        anchor, (claim, *rest) = anchors[row.claim], tables.verdict_cells(row)
        own = f'<a class="row-link" href="{_PAGE}#{anchor}" aria-label="Link to this claim">#</a>'
        attributes = f' id="{anchor}"{controls.when(_facts(entry, kind, row.verdict))}'
        rows.append(tables.row_markup([own + claim, *rest], attributes))
    paper = entry.ledger.paper
    caption = f"{chapter_link(entry, paper.name)}: <cite>{escape(paper.title)}</cite>"
    markup = tables.table_markup(tables.VERDICT_HEADINGS, rows)
    return f'<div class="group"><p class="edubook-caption">{caption}</p>{markup}</div>'
