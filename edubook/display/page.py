"""What a cell can put on the page. None of it holds an address or a random id."""

import inspect
import io
import textwrap
from dataclasses import dataclass
from html import escape
from typing import Any

from matplotlib.figure import Figure

from edubook.display import theme
from edubook.display.numbers import figure

_DOTS_PER_INCH = 200
_PIXELS_PER_INCH = 110  # on a wide screen
_TITLE_WIDTH = 50


@dataclass(frozen=True, repr=False)
class Html:
    markup: str
    summary: str = "table"

    def _repr_html_(self) -> str:
        return self.markup

    def __repr__(self) -> str:
        return f"<{self.summary}>"


@dataclass(frozen=True, repr=False)
class Picture:
    """`explorer` is markup that only the site shows, beneath the figure: see `explorers`."""

    png: bytes
    alt: str
    explorer: str = ""

    def _repr_png_(self) -> tuple[bytes, dict[str, Any]]:
        details = {"alt": self.alt, "width": round(theme.WIDTH * _PIXELS_PER_INCH)}
        return self.png, details | ({"explorer": self.explorer} if self.explorer else {})

    def __repr__(self) -> str:
        return f"<Figure: {self.alt}>"


def picture(drawing: Figure, title: str, alt: str, explorer: str = "") -> Picture:
    """Finish a figure. Its title makes the point, and `alt` says what is drawn."""
    stamp = f"[{theme.stamp()}] " if theme.stamp() else ""
    heading = textwrap.fill(stamp + title, _TITLE_WIDTH)
    drawing.set_figheight(drawing.get_figheight() + theme.LINE * heading.count("\n"))
    for label in [*(axes.xaxis.label for axes in drawing.axes), *drawing.texts]:
        label.set_wrap(not label.get_rotation())
    drawing.suptitle(heading, x=0.01, ha="left")
    png = io.BytesIO()
    drawing.savefig(png, format="png", dpi=_DOTS_PER_INCH, facecolor="white")
    return Picture(png.getvalue(), f"{stamp}{title}. {alt}", explorer)


def notice(text: str) -> Html:
    title = '<p class="admonition-title">Not the published run</p>'
    return Html(f'<div class="admonition warning">{title}<p>{escape(text)}</p></div>', text)


@dataclass(frozen=True, repr=False)
class Source:
    code: str

    def _repr_markdown_(self) -> str:
        return f"```python\n{self.code}\n```"

    def __repr__(self) -> str:
        return self.code


def show_source(*definitions: Any) -> Source:
    """The package's own classes or functions, so that a page holds no second copy of them."""
    return Source("\n\n\n".join(textwrap.dedent(inspect.getsource(d)).strip() for d in definitions))


def quote(digits: int = 3, /, **values: Any) -> None:
    """Make values available to the prose as {glue:text}`name`, and figures as {glue}`name`."""
    from myst_nb import glue

    for name, value in values.items():
        shown = value if isinstance(value, str | Html | Picture) else figure(value, digits)
        glue(name, shown, display=False)
