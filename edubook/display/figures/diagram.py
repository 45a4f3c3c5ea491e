"""Box-and-arrow diagrams of models, protocols and small trees."""

import textwrap
from collections.abc import Sequence
from itertools import pairwise, product
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.text import Text
from numpy.typing import ArrayLike

from edubook.display import theme
from edubook.display.numbers import words
from edubook.display.page import Picture, picture

_LETTERS, _FRAME = 62, 3  # the figure's width and a box's frame, in letters
_GAP = 0.5  # inches between the texts of two rows


@theme.stamped("")
def plot_diagram(
    layers: Sequence[Sequence[str]], title: str, arrows: Sequence[tuple[str, str]] | None = None
) -> Picture:
    """Rows of boxes, from the top down; an empty string leaves a gap.

    By default each box points to every box of the next row. `arrows` names them one by one.
    """
    shown = [[_fitted(text, len(layer)) for text in layer] for layer in layers]
    heights = [_GAP + theme.LINE * max(text.count("\n") + 1 for text in row) for row in shown]
    drawing, axes = _blank(sum(heights))
    boxes = {
        name: _box(axes, x, y, text)
        for layer, row, y in zip(layers, shown, _middles(heights), strict=True)
        for name, text, x in zip(layer, row, _places(row), strict=True)
        if name
    }
    if arrows is None:
        arrows = [pair for two in pairwise(layers) for pair in product(*two) if all(pair)]
    for start, end in arrows:
        _arrow(axes, boxes[start], boxes[end])
    steps = (" and ".join(filter(None, layer)).replace("\n", " ") for layer in layers)
    return picture(drawing, title, f"A diagram: {', then '.join(steps)}.")


def plot_rule(tree: Any, title: str) -> Picture:
    """A small scikit-learn tree, fitted on a DataFrame whose dummy columns are named `a=b`."""
    nodes, boxes, step = tree.tree_, list[Text](), 0.38
    drawing, axes = _blank(step * nodes.node_count)

    def draw(node: int, depth: int, answer: str) -> Text:
        """A line for the node, and beneath it, indented, those of its two branches."""
        is_leaf = nodes.children_left[node] < 0
        place = (0.02 + 0.07 * depth, step * (len(boxes) + 0.5))
        boxes.append(box := _box(axes, *place, answer + _says(tree, node), filled=is_leaf))
        box.set_horizontalalignment("left")
        if not is_leaf:
            _branch(axes, box, draw(nodes.children_left[node], depth + 1, "No: "))
            _branch(axes, box, draw(nodes.children_right[node], depth + 1, "Yes: "))
        return box

    draw(0, 0, "")
    alt = "; ".join(box.get_text() for box in boxes)
    return picture(drawing, title, f"A decision tree, read depth first with no before yes: {alt}.")


def _says(tree: Any, node: int) -> str:
    nodes = tree.tree_
    if nodes.children_left[node] < 0:
        return f"{tree.classes_[nodes.value[node].argmax()]} (rows: {nodes.n_node_samples[node]})"
    column, is_dummy, level = words(tree.feature_names_in_[nodes.feature[node]]).partition("=")
    return f"{column} is {level}?" if is_dummy else f"{column} over {nodes.threshold[node]:.1f}?"


def _fitted(text: str, boxes: int) -> str:
    """The text as it is if it fits its share of a row, and otherwise wrapped to that share."""
    room = _LETTERS // boxes - _FRAME
    if _width(text) <= room:
        return text
    first, _, rest = text.partition("\n")
    lines = (textwrap.fill(part, room, break_long_words=False) for part in (first, rest))
    return "\n".join(filter(None, lines))


def _places(row: Sequence[str]) -> np.ndarray:
    """Evenly spaced, unless a long word needs more than its share."""
    widths = np.array([_width(text) + _FRAME for text in row])
    shares = widths if widths.max() > _LETTERS / len(row) else np.ones(len(row))
    return _middles(shares / shares.sum())


def _width(text: str) -> int:
    return max(map(len, text.split("\n")))


def _middles(sizes: ArrayLike) -> np.ndarray:
    return np.cumsum(sizes) - np.divide(sizes, 2)


def _blank(inches: float) -> tuple[Any, Axes]:
    drawing, axes = theme.canvas(0.35 + inches)
    axes.set(xlim=(0, 1), ylim=(inches, 0))
    axes.set_axis_off()
    return drawing, axes


def _box(axes: Axes, x: float, y: float, text: str, *, filled: bool = True) -> Text:
    fill = "#e8f1f8" if filled else "white"
    frame = {"boxstyle": "round,pad=0.4", "facecolor": fill, "edgecolor": theme.BLUE}
    return axes.text(x, y, text, ha="center", va="center", bbox=frame)


def _arrow(axes: Axes, start: Text, end: Text) -> None:
    ends = {"patchA": start.get_bbox_patch(), "patchB": end.get_bbox_patch()}
    style = {"arrowstyle": "-|>", "color": theme.GREY, **ends}
    axes.annotate("", end.get_position(), start.get_position(), arrowprops=style, zorder=5)


def _branch(axes: Axes, start: Text, end: Text) -> None:
    (x, top), (right, bottom) = start.get_position(), end.get_position()
    axes.plot([x + 0.015, x + 0.015, right], [top, bottom, bottom], color=theme.GREY, linewidth=1)
