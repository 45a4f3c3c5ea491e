"""Count a paper's verdicts, each result once."""

from collections import Counter
from typing import NamedTuple

import pandas as pd

from edubook.claims.ledger import Ledger
from edubook.claims.rule import ANOTHER_READING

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
    kinds = {claim.says: claim.counts_as for claim in (ledger.claims if ledger else [])}
    counts = Tally(Counter(), {})
    for row in verdicts[verdicts["verdict"] != ""].itertuples():
        kind = _APART.get(kinds.get(row.claim, "result"))
        if kind is None and row.reason == ANOTHER_READING:
            kind = "results that another reading reproduces"
        own = counts.apart.setdefault(kind, Counter()) if kind else counts.results
        own[row.verdict] += 1
    return counts
