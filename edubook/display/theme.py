"""The book's colours and markers, and the stamp that says when data is not the real thing."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import count
from typing import Any

import matplotlib as mpl
from cycler import cycler
from matplotlib.figure import Figure
from matplotlib.legend import Legend

# Okabe and Ito's colours, and three of Paul Tol's, which colour-blind readers can tell apart.
BLUE, ORANGE, GREEN, PINK = "#0072B2", "#D55E00", "#009E73", "#CC79A7"
SKY, AMBER, GREY, INK = "#56B4E9", "#E69F00", "#767676", "#222222"
WINE, OLIVE, INDIGO = "#882255", "#999933", "#332288"
DASHES = ["-", "--", "-.", ":", (0, (5, 1)), (0, (3, 1, 1, 1, 1, 1)), (0, (1, 2))]

# Models that appear in several chapters. Nothing else has their looks, or a claim's orange.
_RECURRING = {
    "LightGBM": (GREEN, "s"),
    "Do nothing": (GREY, "X"),
    "Logistic regression": (PINK, "^"),
    "Random forest": (AMBER, "v"),
    "SVM": (SKY, "<"),
}
_SERIES = [(BLUE, "o"), (WINE, "P"), (OLIVE, "h"), (INK, "*"), (INDIGO, ">")]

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
WIDTH = 5.1  # inches; any wider, and the labels are under 11 pixels on a phone
FONT_SIZE = 10.5
LINE = 0.18  # inches from one line of text to the next

_STYLE: dict[Any, Any] = {
    "font.size": FONT_SIZE,
    "figure.titlesize": 11.5,
    "figure.titleweight": "bold",
    "axes.titlesize": FONT_SIZE,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": GREY,
    "axes.axisbelow": True,
    "axes.formatter.useoffset": False,
    "axes.prop_cycle": cycler(color=[colour for colour, _ in _SERIES]),
    "grid.color": "#e4e4e4",
    "lines.markeredgewidth": 0.5,
    "legend.frameon": False,
    "legend.columnspacing": 1.2,
    "legend.handletextpad": 0.5,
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


class _Canvas(Figure):
    def legend(self, *entries: Any, ncols: int = 1, **options: Any) -> Legend:
        """In fewer columns if it would not fit, and then the figure grows by the extra rows."""
        key = super().legend(*entries, ncols=ncols, **options)
        wanted = key.get_window_extent().height
        while ncols > 1 and key.get_window_extent().width > 0.98 * self.bbox.width:
            key.remove()
            ncols -= 1
            key = super().legend(*entries, ncols=ncols, **options)
        self.set_figheight((self.bbox.height + key.get_window_extent().height - wanted) / self.dpi)
        return key


def canvas(height: float, rows: int = 1, columns: int = 1, **options: Any) -> tuple[Figure, Any]:
    """A figure of the book's width, and its axes."""
    _apply_style()
    figure = _Canvas(figsize=(WIDTH, height), layout="constrained")
    return figure, figure.subplots(rows, columns, **options)


def series_style(number: int) -> dict[str, Any]:
    """A colour with a marker of its own, so that colour is never the only signal."""
    colour, marker = _SERIES[number % len(_SERIES)]
    return {"color": colour, "marker": marker}


def line_style(number: int) -> dict[str, Any]:
    return {"color": series_style(number)["color"], "linestyle": DASHES[number % len(DASHES)]}


def styles_of(models: Iterable[str]) -> dict[str, dict[str, Any]]:
    """Each model's colour and marker. A recurring model has the same ones all through the book."""
    others = map(series_style, count())
    own = {name: {"color": look[0], "marker": look[1]} for name, look in _RECURRING.items()}
    return {model: own.get(model) or next(others) for model in models}
