"""Box-and-arrow diagrams of models, protocols and small trees."""

import textwrap
from collections.abc import Sequence
from itertools import pairwise, product
from typing import Any

from matplotlib.axes import Axes
from matplotlib.text import Text

from edubook.display import theme
from edubook.display.numbers import words
from edubook.display.page import Picture, picture


@theme.stamped("")
def plot_diagram(
    layers: Sequence[Sequence[str]], title: str, arrows: Sequence[tuple[str, str]] | None = None
) -> Picture:
    """Rows of boxes, from the top down; an empty string leaves a gap.

    By default each box points to every box of the next row. `arrows` names them one by one.
    """
    drawing, axes = _blank(len(layers))
    boxes = {
        text: _box(axes, (place + 0.5) / len(layer), row, text)
        for row, layer in enumerate(layers)
        for place, text in enumerate(layer)
        if text
    }
    if arrows is None:
        arrows = [pair for two in pairwise(layers) for pair in product(*two) if all(pair)]
    for start, end in arrows:
        _arrow(axes, boxes[start], boxes[end])
    steps = (" and ".join(filter(None, layer)).replace("\n", " ") for layer in layers)
    return picture(drawing, title, f"A diagram: {', then '.join(steps)}.")


def plot_rule(tree: Any, title: str) -> Picture:
    """A small scikit-learn tree, fitted on a DataFrame whose dummy columns are named `a=b`."""
    drawing, axes = _blank(tree.get_depth() + 1)
    nodes, texts = tree.tree_, []

    def draw(node: int, depth: int, leaves_before: int) -> tuple[Text, int]:
        """The node's box, and the number of leaves up to its last."""
        if nodes.children_left[node] < 0:
            label = tree.classes_[nodes.value[node].argmax()]
            texts.append(f"{label}\n{nodes.n_node_samples[node]} rows")
            x = (leaves_before + 0.5) / tree.get_n_leaves()
            return _box(axes, x, depth, texts[-1]), leaves_before + 1
        question = _question(tree.feature_names_in_[nodes.feature[node]], nodes.threshold[node])
        texts.append(question)
        no, middle = draw(nodes.children_left[node], depth + 1, leaves_before)
        yes, last = draw(nodes.children_right[node], depth + 1, middle)
        box = _box(axes, middle / tree.get_n_leaves(), depth, question, filled=False)
        _arrow(axes, box, no)
        _arrow(axes, box, yes)
        return box, last

    draw(0, 0, 0)
    drawing.supxlabel("No goes left, and yes goes right", fontsize="medium")
    alt = "; ".join(text.replace("\n", " ") for text in texts)
    return picture(drawing, title, f"A decision tree, read depth first with no before yes: {alt}.")


def _question(feature: str, threshold: float) -> str:
    column, is_dummy, level = words(feature).partition("=")
    return textwrap.fill(
        f"{column} is {level}?" if is_dummy else f"{column} over {threshold:.1f}?", 17
    )


def _blank(rows: int) -> tuple[Any, Axes]:
    drawing, axes = theme.canvas(0.5 + 0.85 * rows)
    axes.set(xlim=(0, 1), ylim=(rows - 0.55, -0.45))
    axes.set_axis_off()
    return drawing, axes


def _box(axes: Axes, x: float, y: float, text: str, *, filled: bool = True) -> Text:
    fill = "#e8f1f8" if filled else "white"
    frame = {"boxstyle": "round,pad=0.45", "facecolor": fill, "edgecolor": theme.BLUE}
    return axes.text(x, y, text, ha="center", va="center", bbox=frame)


def _arrow(axes: Axes, start: Text, end: Text) -> None:
    ends = {"patchA": start.get_bbox_patch(), "patchB": end.get_bbox_patch()}
    style = {"arrowstyle": "-|>", "color": theme.GREY, **ends}
    axes.annotate("", end.get_position(), start.get_position(), arrowprops=style, zorder=5)
