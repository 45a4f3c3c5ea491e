"""What the command line prints."""

import json
import re
from collections.abc import Iterable
from typing import TYPE_CHECKING

from rich.console import Console
from rich.table import Table

from edubook.benchmark.catalogue import Listing
from edubook.chapters import Chapter

if TYPE_CHECKING:
    import pandas as pd

    from edubook.results import Results

_MOST_ROWS = 10
_console = Console(markup=False, highlight=False, emoji=False)


def say(lines: Iterable[str]) -> None:
    """A control character in a column's name is not passed on for the terminal to obey."""
    print(*(re.sub(r"[\x00-\x1f\x7f-\x9f]", "?", line) for line in lines), sep="\n", flush=True)


def _print_table(title: str, headings: list[str], rows: list[tuple]) -> None:
    table = Table(*headings, title=title, title_justify="left", box=None, pad_edge=False)
    for row in rows:
        table.add_row(*map(str, row))
    _console.print(table)


def running_time(chapter: Chapter) -> str:
    """From the published run's processor time, which its cache and other jobs don't distort."""
    file = chapter.results / "run.json"
    if not file.exists():
        return "not published yet"
    minutes = json.loads(file.read_bytes())["fit_seconds"] / 60 / 2
    return f"about {max(1, round(minutes))} min"


def print_chapters(chapters: list[Chapter]) -> None:
    rows = [(chapter.name, chapter.title, running_time(chapter)) for chapter in chapters]
    _print_table("", ["Chapter", "Title", "Fitting at paper scale, 2 cores"], rows)


def print_parameters(chapter: Chapter) -> None:
    rows = [(name, repr(each.default), each.meaning) for name, each in chapter.parameters.items()]
    _print_table(chapter.title, ["Parameter", "Default", "Meaning"], rows)
    _console.print(f"\nFitting at paper scale on 2 cores: {running_time(chapter)}.")


def print_tasks(tasks: list[Listing]) -> None:
    rows = [(task.name, ", ".join(task.record["metrics"]), task.record["unit"]) for task in tasks]
    _print_table("", ["Task", "Metrics", "Paired by"], rows)
    _console.print("\nEnter a model with: edubook benchmark TASK --model FILE.py:NAME")


def print_standings(task: Listing) -> None:
    from edubook.benchmark.published import caveat, published_scores, standings
    from edubook.display.numbers import figure, span

    headline = task.record["metrics"][0]
    table = standings(published_scores(task, task.outside_entries), [headline])
    rows = [(r.place, r.model, figure(r.mean), span(r.low, r.high)) for r in table.itertuples()]
    _print_table(caveat(task), ["Place", "Model", headline, "95% range"], rows)


def print_rerun(chapter: Chapter, yours: "Results", published: "Results | None") -> None:
    """The headline, then the verdicts that are not the published ones."""
    from edubook.claims.ledger import load_ledger
    from edubook.claims.rule import Reason

    _console.print(*filter(None, [chapter.title, yours.run["caveat"]]), sep="\n")
    ledger = load_ledger(chapter.name)
    if ledger is None:
        return
    before = (published.verdicts if published else yours.verdicts[:0]).set_index("claim")
    both = yours.verdicts.join(before[["reproduced", "verdict"]], on="claim", rsuffix="_before")
    _print_claims("", both[both["claim"] == ledger.headline])
    if published is None or not any(both["verdict"]):
        return
    differ = both[both["verdict"] != both["verdict_before"]]
    decided = differ[differ["reason"] != Reason.FEW.label]
    _print_claims("\nVerdicts that differ from the published ones", decided.head(_MOST_ROWS))
    counts = {
        "As published": len(both) - len(differ),
        "Different": len(decided),
        "Too few repeats to judge": len(differ) - len(decided),
    }
    _console.print("\n" + " ".join(f"{name}: {n}." for name, n in counts.items() if n))


def _print_claims(title: str, claims: "pd.DataFrame") -> None:
    from edubook.display.numbers import figure

    def said(value: float, verdict: object) -> str:
        return ", ".join(filter(None, [figure(value), verdict if isinstance(verdict, str) else ""]))

    rows = [
        (
            row.claim,
            row.claimed,
            said(row.reproduced_before, row.verdict_before),
            said(row.reproduced, row.verdict),
        )
        for row in claims.itertuples()
    ]
    if rows:
        _print_table(title, ["Claim", "Claimed", "Published", "Yours"], rows)


def print_drift(chapter: Chapter, drifted: "pd.DataFrame", shown: int = 20) -> None:
    rows = list(drifted.drop(columns="drifted").head(shown).round(4).itertuples(index=False))
    headings = [name.capitalize() for name in drifted.columns.drop("drifted")]
    _print_table(f"{chapter.name}: {len(drifted)} scores have moved", headings, rows)
