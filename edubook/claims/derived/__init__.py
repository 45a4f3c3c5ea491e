"""Figures that only one paper's ledger needs, derived from its chapter's experiments."""

from numpy.typing import ArrayLike

Figures = dict[tuple[str, str, str], ArrayLike]  # by experiment, model and metric
