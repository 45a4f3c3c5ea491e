"""Options that several commands share."""

from typing import Annotated, Any

import typer

Jobs = Annotated[int | None, typer.Option(min=1, help="Worker processes. Default: one a core.")]
Several = list[str] | None


def option(metavar: str, meaning: str) -> Any:
    return typer.Option(metavar=metavar, help=meaning, show_default=False)
