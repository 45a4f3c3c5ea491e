"""`edubook compare`: the `your_data` chapter on a user's own table."""

import re
from pathlib import Path
from typing import Annotated, Any

import typer

from edubook.chapters import Chapter
from edubook.compare.options import joined
from edubook.errors import EdubookError


def _option(metavar: str, meaning: str) -> Any:
    return typer.Option(metavar=metavar, help=meaning, show_default=False)


def compare(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="CSV, TSV, xlsx or Parquet.")],
    target: Annotated[str, _option("COL", "The column to predict.")],
    group: Annotated[str, _option("COL", "Keep its rows on one side of a split.")] = "",
    time: Annotated[str, _option("COL", "Train on earlier rows, and test on later ones.")] = "",
    positive: Annotated[str, _option("VALUE", "The class of interest. Default: the rarest.")] = "",
    task: Annotated[str, _option("KIND", "auto (default), classes or numbers.")] = "auto",
    drop: Annotated[list[str] | None, _option("COL", "Leave it out. May be repeated.")] = None,
    keep: Annotated[list[str] | None, _option("COL", "Use it, whatever the checks say.")] = None,
    predict: Annotated[Path | None, _option("FILE", "New students to predict for.")] = None,
    identifier: Annotated[str, _option("COL", "Names the new students. Default: found.")] = "",
    sheet: Annotated[str, _option("NAME", "The worksheet, if several hold data.")] = "",
    predict_sheet: Annotated[str, _option("NAME", "The same, for the file to predict.")] = "",
    encoding: Annotated[str, _option("NAME", "For example cp1251.")] = "",
    decimal: Annotated[str, _option("MARK", "A point or a comma.")] = "",
    day_first: Annotated[str, _option("True|False", "Whether 01/02 is in February.")] = "",
    missing: Annotated[list[str] | None, _option("WORD", "Also means an empty cell.")] = None,
    text: Annotated[list[str] | None, _option("COL", "Read it as it is written.")] = None,
    scale: Annotated[str, _option("S", "quick (default), paper or smoke.")] = "quick",
    seed: Annotated[int, _option("N", "Decides the splits and random draws. Default: 0.")] = 0,
    out: Annotated[Path, _option("DIR", "Default: runs/your_data.")] = Path("runs/your_data"),
    jobs: Annotated[int | None, typer.Option(min=1, help="Workers. Default: one a core.")] = None,
) -> None:
    """Check your own table for leaks, run the papers' models on it, and write a report."""
    inputs = {"data_path": file} | ({"predict_path": predict} if predict else {})
    lists = {"drop": drop, "keep": keep, "missing": missing, "text": text}
    parameters: dict[str, Any] = {
        **{name: str(path.expanduser().absolute()) for name, path in inputs.items()},
        **{"target": target, "group": group, "time": time, "positive": positive, "task": task},
        **{name: joined(values or []) for name, values in lists.items()},
        **{"identifier": identifier, "sheet": sheet, "predict_sheet": predict_sheet},
        **{"encoding": encoding, "decimal": decimal, "day_first": day_first},
        **{"scale": scale, "seed": seed},
    }
    chapter = Chapter("your_data")
    chapter.checked(parameters)

    from edubook.compare.execution import run_comparison, summary_lines

    try:
        written = run_comparison(chapter, parameters, out, jobs)
    except EdubookError as error:
        raise EdubookError(_with_flags(str(error))) from None
    typer.echo("\n".join(summary_lines(written)))


def _with_flags(message: str) -> str:
    """The notebook's messages name its parameters, each of which is a flag here."""
    return re.sub(r"`([a-z_]+)`", lambda name: "--" + name[1].replace("_", "-"), message)
