"""`edubook benchmark`: your own model against the book's, on the same splits."""

from pathlib import Path
from typing import Annotated

import typer

from edubook.benchmark.catalogue import all_tasks, find_task
from edubook.cli.options import Jobs
from edubook.errors import EdubookError
from edubook.folders import writable

Models = Annotated[
    list[str] | None,
    typer.Option(metavar="FILE.py:NAME", help="An estimator or a network. May be repeated."),
]
Metrics = Annotated[
    list[str] | None, typer.Option(metavar="NAME", help="A further metric. May be repeated.")
]


def benchmark(
    task: Annotated[str | None, typer.Argument(help="With none, the tasks are listed.")] = None,
    model: Models = None,
    metric: Metrics = None,
    out: Annotated[Path | None, typer.Option(help="Default: runs/benchmark/TASK.")] = None,
    jobs: Jobs = None,
    runs: Annotated[Path | None, typer.Option(help="Compare with the reruns here.")] = None,
) -> None:
    """Fit your model on a task's splits, and set it among the published ones."""
    from edubook.cli.terminal import print_standings, print_tasks

    if task is None:
        if model:
            raise EdubookError("Name a task for the model. `edubook benchmark` lists them.")
        return print_tasks(all_tasks(runs))
    listing = find_task(task, runs)
    if not model:
        return print_standings(listing)

    from edubook.benchmark import contest, entrants

    models = entrants.load_models(model)
    folder = contest.free_folder(writable(out or Path("runs", "benchmark", task)))
    result = contest.benchmark(
        task, models, metrics=metric or (), jobs=jobs or -1, runs=runs, replacing=folder
    )
    result.write(folder)
    print(f"{result.markdown()}\nWrote {folder}, with this table in table.md and table.tex.")
