"""Each paper's headline figures, gathered from the result files."""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path

import pandas as pd

from edubook.chapters import Chapter, all_chapters
from edubook.claims.ledger import Ledger, ScoreKey, load_ledger
from edubook.claims.readings import Readings
from edubook.claims.tally import counted_as
from edubook.evaluation.statistics import Range, summarise
from edubook.results import Results


@dataclass(frozen=True)
class Headline:
    chapter: Chapter
    ledger: Ledger
    results: Results
    claimed: str  # empty where the paper's headline has no number
    ours: Range
    corrected: Range
    baseline: Range

    @property
    def verdict(self) -> pd.Series:
        """The headline's row of `verdicts.csv`, which is blank where a rerun skipped it."""
        rows = self.results.verdicts.set_index("claim")[["verdict", "reason", "note"]]
        return rows.reindex([self.ledger.headline]).fillna("").iloc[0]

    @property
    def readings(self) -> Readings | None:
        table = self.results.readings
        return None if table is None else Readings(table, self.ledger)


def read_headlines(folder: Path) -> list[Headline]:
    """An entry for each paper that has results in `folder`."""
    return [
        _entry(chapter, ledger, Results.read(folder / chapter.name))
        for chapter in all_chapters()
        if (folder / chapter.name).is_dir() and (ledger := load_ledger(chapter.name))
    ]


def every_verdict(entries: Sequence[Headline]) -> pd.DataFrame:
    """All the papers' `verdicts.csv` as one table, with `paper` first and `counted with` last."""
    tables = {}
    for entry in entries:
        own = entry.results.verdicts
        # As text, a negative figure would be taken for a spreadsheet's formula.
        claimed = [Decimal(text) if text else None for text in own["claimed"]]
        added = {"claimed": claimed, "counted with": counted_as(own, entry.ledger)}
        tables[entry.ledger.paper.name] = own.assign(**added)
    return pd.concat(tables, names=["paper", None]).reset_index(0)


def _entry(chapter: Chapter, ledger: Ledger, results: Results) -> Headline:
    headline, corrected = ledger.claim(ledger.headline), ledger.corrected
    claimed = "" if headline.number is None else f"{headline.number:f}"
    keys = (headline.score, corrected.score, corrected.baseline)
    return Headline(
        chapter, ledger, results, claimed, *(_range(results.scores, key) for key in keys)
    )


def _range(scores: pd.DataFrame, key: ScoreKey | None) -> Range:
    """NaN where a rerun skipped the experiment."""
    own = scores[(scores[list(ScoreKey._fields)] == list(key or [""] * 3)).all(axis=1)]
    return Range(*summarise(own).reindex([0])[list(Range._fields)].iloc[0].astype(float))
