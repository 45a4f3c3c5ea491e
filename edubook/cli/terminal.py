"""What the command line prints."""

import json
from collections import Counter
from typing import TYPE_CHECKING

from rich.console import Console
from rich.table import Table

from edubook.benchmark.catalogue import Listing
from edubook.chapters import Chapter

if TYPE_CHECKING:
    import pandas as pd

    from edubook.results import Results

_console = Console(markup=False, highlight=False, emoji=False)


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


def print_side_by_side(chapter: Chapter, yours: "Results", published: "Results | None") -> None:
    from edubook.display.numbers import figure

    before = {} if published is None else published.verdicts.set_index("claim")["reproduced"]
    rows = [
        (row.claim, row.claimed, figure(before.get(row.claim)), figure(row.reproduced), row.verdict)
        for row in yours.verdicts.itertuples()
    ]
    _print_table(chapter.title, ["Claim", "Claimed", "Published", "Yours", "Verdict"], rows)
    counts = Counter(filter(None, yours.verdicts["verdict"]))
    tally = ", ".join(f"{count} {verdict}" for verdict, count in counts.most_common())
    _console.print("", *filter(None, [yours.run["caveat"], tally]), sep="\n")


def print_drift(chapter: Chapter, drifted: "pd.DataFrame", shown: int = 20) -> None:
    rows = list(drifted.drop(columns="drifted").head(shown).round(4).itertuples(index=False))
    headings = [name.capitalize() for name in drifted.columns.drop("drifted")]
    _print_table(f"{chapter.name}: {len(drifted)} scores have moved", headings, rows)
