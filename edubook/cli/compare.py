"""`edubook compare`: the `your_data` chapter on a user's own table."""

from pathlib import Path
from typing import Annotated, Any

import typer

from edubook.chapters import Chapter
from edubook.cli.options import Jobs, Several, option
from edubook.compare.question import DEFAULT_OUT, Question, with_flags
from edubook.errors import EdubookError
from edubook.folders import writable


def compare(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A table with a header row.")],
    target: Annotated[str, option("COL", "The column to predict.")],
    group: Annotated[str, option("COL", "Keep its rows on one side of a split.")] = "",
    time: Annotated[str, option("COL", "Train on earlier rows, and test on later ones.")] = "",
    positive: Annotated[Several, option("VALUE", "The bad outcome. Default: by name.")] = None,
    task: Annotated[str, option("KIND", "auto (default), classes or numbers.")] = "auto",
    drop: Annotated[Several, option("COL", "Leave it out. May be repeated.")] = None,
    keep: Annotated[Several, option("COL", "Use it, whatever the checks say.")] = None,
    by: Annotated[Several, option("COL", "Show the errors in each of its groups.")] = None,
    predict: Annotated[Path | None, option("FILE", "New students to predict for.")] = None,
    identifier: Annotated[str, option("COL", "Names the new students. Default: found.")] = "",
    sheet: Annotated[str, option("NAME", "The worksheet, if several hold data.")] = "",
    predict_sheet: Annotated[str, option("NAME", "The same, for the file to predict.")] = "",
    skip_rows: Annotated[str, option("ROWS", "Rows to pass over, such as 1,3-5.")] = "",
    predict_skip_rows: Annotated[str, option("ROWS", "The same, for the file to predict.")] = "",
    encoding: Annotated[str, option("NAME", "For example cp1251.")] = "",
    decimal: Annotated[str, option("MARK", "A point or a comma.")] = "",
    day_first: Annotated[str, option("True|False", "Whether 01/02 is in February.")] = "",
    missing: Annotated[Several, option("WORD", "Also means an empty cell.")] = None,
    text: Annotated[Several, option("COL", "Read it as it is written.")] = None,
    scale: Annotated[str, option("S", "quick (default), paper or smoke.")] = "quick",
    seed: Annotated[int, option("N", "Decides the splits and random draws. Default: 0.")] = 0,
    out: Annotated[Path, option("DIR", "Default: runs/your_data.")] = DEFAULT_OUT,
    jobs: Jobs = None,
) -> None:
    """Check your own table for leaks, run the papers' models on it, and write a report."""
    paths = {"data_path": file, "predict_path": predict}
    lists = {"positive": positive, "drop": drop, "keep": keep, "by": by}
    lists |= {"missing": missing, "text": text}
    options: dict[str, Any] = {
        **{name: str(path.expanduser()) for name, path in paths.items() if path},
        **{name: tuple(values or ()) for name, values in lists.items()},
        **{"group": group, "time": time, "task": task, "identifier": identifier},
        **{"sheet": sheet, "skip_rows": skip_rows, "scale": scale, "seed": seed},
        **{"predict_sheet": predict_sheet, "predict_skip_rows": predict_skip_rows},
        **{"encoding": encoding, "decimal": decimal, "day_first": day_first},
    }
    question = Question(target, **options)
    Chapter("your_data").checked(question.parameters())
    try:
        _answer(question, out.expanduser(), jobs)
    except EdubookError as error:
        raise EdubookError(with_flags(str(error))) from None


def _answer(question: Question, out: Path, jobs: int | None) -> None:
    """The notebook's first step is taken here too, so that a fault shows before a kernel starts."""
    from edubook.cli.terminal import say
    from edubook.compare import terminal
    from edubook.compare.folder import require_room
    from edubook.compare.study import prepare

    require_room(out, question)
    study = prepare(question)
    writable(out)
    say(terminal.before_training(study))
    classes = study.problem.classes
    del study  # the kernel has its own, and a large table is not held twice

    from edubook.compare.execution import run_comparison

    run = run_comparison(question, out, jobs)
    say(terminal.after_training(run, question, classes, out))
