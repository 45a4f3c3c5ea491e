"""The book's colours and markers, and the stamp that says when data is not the real thing."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import matplotlib as mpl
from cycler import cycler
from matplotlib.figure import Figure

# Okabe and Ito's colours, which colour-blind readers can tell apart.
BLUE, ORANGE, GREEN, PINK = "#0072B2", "#D55E00", "#009E73", "#CC79A7"
SKY, AMBER, GREY, INK = "#56B4E9", "#E69F00", "#767676", "#222222"
COLOURS = [BLUE, GREEN, PINK, AMBER, SKY, INK, GREY]  # orange is kept for what a paper claims
MARKERS = ["o", "s", "^", "v", "P", "X", "*"]
DASHES = ["-", "--", "-.", ":", (0, (5, 1)), (0, (3, 1, 1, 1, 1, 1)), (0, (1, 2))]

CLAIMED: dict[str, Any] = {
    "marker": "D",
    "markersize": 8,
    "markerfacecolor": "none",
    "markeredgewidth": 1.6,
    "color": ORANGE,
    "linestyle": "none",
    "zorder": 4,
}
OURS: dict[str, Any] = {"marker": "o", "color": BLUE, "linestyle": "none", "zorder": 3}
WIDTH = 6.8  # inches; any wider, and the labels are too small on a phone

_STYLE: dict[Any, Any] = {
    "font.size": 10.5,
    "figure.titlesize": 11.5,
    "figure.titleweight": "bold",
    "axes.titlesize": 10.5,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": GREY,
    "axes.axisbelow": True,
    "axes.formatter.useoffset": False,
    "axes.prop_cycle": cycler(color=COLOURS),
    "grid.color": "#e4e4e4",
    "legend.frameon": False,
    "legend.fontsize": 9.5,
    "text.parse_math": False,  # a column named $x$ stays text
}
_stamp = ""


def use(stamp: str = "") -> None:
    """Apply the theme. From now on every figure and table carries `stamp`."""
    global _stamp
    _stamp = stamp
    _apply_style()


def _apply_style() -> None:
    mpl.rcdefaults()  # a user's matplotlibrc may ask for LaTeX, or for other fonts
    mpl.rcParams.update(_STYLE)


def stamp() -> str:
    return _stamp


@contextmanager
def stamped(own: str) -> Iterator[None]:
    """For a block or a function that shows something other than the chapter's data."""
    global _stamp
    before, _stamp = _stamp, own
    try:
        yield
    finally:
        _stamp = before


def canvas(height: float, rows: int = 1, columns: int = 1, **options: Any) -> tuple[Figure, Any]:
    """A figure of the book's width, and its axes."""
    _apply_style()
    figure = Figure(figsize=(WIDTH, height), layout="constrained")
    return figure, figure.subplots(rows, columns, **options)


def series_style(number: int) -> dict[str, Any]:
    """A colour with a marker of its own, so that colour is never the only signal."""
    return {"color": COLOURS[number % len(COLOURS)], "marker": MARKERS[number % len(MARKERS)]}


def line_style(number: int) -> dict[str, Any]:
    return {"color": COLOURS[number % len(COLOURS)], "linestyle": DASHES[number % len(DASHES)]}
