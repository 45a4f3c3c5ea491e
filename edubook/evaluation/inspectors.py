"""Ready-made `inspect` functions. Unlike one written in a notebook, these leave fits cacheable."""

from typing import Any

from edubook.evaluation.block import HeldOut


def keep_first_folds(fitted: Any, test: HeldOut) -> tuple[Any, HeldOut] | None:
    """The fitted model and its test rows, for each repeat's first fold alone."""
    return (fitted, test) if test.split.fold == 0 else None
