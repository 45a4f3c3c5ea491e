"""Each paper's headline figures, gathered from the result files."""

from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from edubook.chapters import Chapter, all_chapters
from edubook.claims.ledger import Ledger, ScoreKey, load_ledger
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


def read_headlines(folder: Path) -> list[Headline]:
    """An entry for each paper that has results in `folder`."""
    return [
        _entry(chapter, ledger, Results.read(folder / chapter.name))
        for chapter in all_chapters()
        if (folder / chapter.name).is_dir() and (ledger := load_ledger(chapter.name))
    ]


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
