"""`edubook build`: the site."""

from pathlib import Path
from typing import Annotated

import typer


def build(
    runs: Annotated[Path | None, typer.Option(help="Show the reruns in this folder.")] = None,
    out: Annotated[Path, typer.Option(help="The folder for the site.")] = Path("_build/html"),
) -> None:
    """Render the site. Needs no dataset."""
    from edubook.publishing.site import build_site

    print(f"Open {build_site(out, runs)}")
