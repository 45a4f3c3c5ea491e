"""`edubook data`: download and verify the datasets."""

from typing import Annotated

import typer

from edubook.errors import EdubookError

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


def addresses(names: Datasets = None) -> None:
    """Download from every address and verify what comes, keeping nothing."""
    from edubook.datasets import sources

    failures = 0
    for name in names or sources.NAMES:
        for address, fault in sources.try_addresses(name):
            print(f"{name}: {fault or f'{address} works.'}")
            failures += bool(fault)
    if failures:
        raise EdubookError(f"{failures} of the addresses did not give their dataset.")
