"""Options that several commands share."""

from typing import Annotated

import typer

Jobs = Annotated[int | None, typer.Option(min=1, help="Worker processes. Default: one a core.")]
