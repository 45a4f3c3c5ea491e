"""`edubook audit`: the arithmetic checks, for any paper that a reader is holding."""

from textwrap import fill
from typing import TYPE_CHECKING, Annotated

import typer

from edubook.errors import EdubookError

if TYPE_CHECKING:
    from edubook.claims.arithmetic import Check

Score = Annotated[str | None, typer.Option(metavar="SCORE", help="As printed.")]
SUMMARIES = {
    "impossible": "Impossible, if the assumptions above hold. Check them against the paper first.",
    "can't tell": "Can't tell: no contradiction was found, but not everything could be checked.",
    "possible": "Possible: these numbers agree with each other.",
}


def audit(
    n: Annotated[int, typer.Option("--n", help="Test rows; with --folds, in all folds together.")],
    accuracy: Annotated[str, typer.Option(metavar="SCORE", help="As printed: 0.9882 or 98.82%.")],
    precision: Score = None,
    recall: Score = None,
    f1: Score = None,
    auc: Score = None,
    positives: Annotated[int | None, typer.Option(help="Test rows in the positive class.")] = None,
    average: Annotated[
        str | None, typer.Option(help="binary, macro, weighted or micro. Left out, any will do.")
    ] = None,
    classes: Annotated[int, typer.Option(help="How many classes there are.")] = 2,
    folds: Annotated[int, typer.Option(help="The scores are means over this many folds.")] = 1,
    repeats: Annotated[int, typer.Option(help="The scores are means over this many runs.")] = 1,
) -> None:
    """Check whether a paper's printed scores are arithmetically possible.

    Exits 0 if they are possible or it can't tell, 1 if impossible, and 2 for a wrong call.
    """
    from edubook.claims.arithmetic import check_scores

    given = {"accuracy": accuracy, "precision": precision, "recall": recall, "f1": f1, "auc": auc}
    scores = {name: text for name, text in given.items() if text is not None}
    try:
        checks = check_scores(
            n,
            average=average,
            positives=positives,
            classes=classes,
            folds=folds,
            repeats=repeats,
            **scores,
        )
    except EdubookError as error:
        typer.echo(f"Error: {error}", err=True)
        raise typer.Exit(2) from None
    raise typer.Exit(_report(checks))


def _report(checks: "list[Check]") -> int:
    """Print each check and the gravest answer among them, and return the exit status."""
    for check in checks:
        typer.echo(check.question)
        for line in (check.verdict, check.detail):
            typer.echo(fill(line, width=80, initial_indent="  ", subsequent_indent="  "))
    gravest = next(answer for answer in SUMMARIES if any(c.answer == answer for c in checks))
    typer.echo(f"\n{SUMMARIES[gravest]}")
    return int(gravest == "impossible")
