"""`edubook data`: download and verify the datasets."""

from typing import Annotated

import typer

Datasets = Annotated[list[str] | None, typer.Argument(metavar="[NAME]...", help="Default: all.")]


def fetch(names: Datasets = None) -> None:
    """Download the datasets that are missing, and verify them."""
    from edubook.datasets import sources

    for name in names or sources.NAMES:
        sources.fetch(name)
        print(f"{name}: ready")


def check(names: Datasets = None) -> None:
    """Verify the datasets, and download nothing."""
    from edubook.datasets import sources

    for name in names or sources.NAMES:
        sources.check(name)
        print(f"{name}: intact")
