"""Count a paper's verdicts, each result once."""

from collections import Counter
from typing import NamedTuple

import pandas as pd

from edubook.claims.ledger import Ledger
from edubook.claims.rule import ANOTHER_READING

RESULTS = "the paper's results"
_REACHED = "results that another reading reproduces"
_APART = {
    "data": "facts about the data",
    "restatement": "restatements of another result",
    "our comparison": "comparisons of our own",
}


class Tally(NamedTuple):
    """Counts by verdict: of the paper's results, and of each kind of row that is counted apart."""

    results: Counter[str]
    apart: dict[str, Counter[str]]


def tally(verdicts: pd.DataFrame, ledger: Ledger | None) -> Tally:
    counts = Tally(Counter(), {})
    for kind, verdict in zip(counted_as(verdicts, ledger), verdicts["verdict"], strict=True):
        if verdict:
            own = counts.results if kind == RESULTS else counts.apart.setdefault(kind, Counter())
            own[verdict] += 1
    return counts


def counted_as(verdicts: pd.DataFrame, ledger: Ledger | None) -> list[str]:
    """For each row, `RESULTS` or the kind with which it is counted apart."""
    kinds = {claim.says: claim.counts_as for claim in (ledger.claims if ledger else [])}
    return [
        _APART.get(kinds.get(row.claim, "result"))
        or (_REACHED if row.reason == ANOTHER_READING else RESULTS)
        for row in verdicts.itertuples()
    ]
