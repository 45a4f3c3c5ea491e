"""The markup that `book/_static/explorer.js` reads. Arguments named `markup` are HTML already."""

from collections.abc import Mapping
from html import escape
from urllib.parse import urlencode

from edubook.display import theme

RESET = '<button type="reset">Start again</button>'


def explorer(name: str, title: str, markup: str) -> str:
    """A box that appears only where the script runs. `name` is its anchor."""
    stamp = f"[{theme.stamp()}] " if theme.stamp() else ""
    heading = f'<p class="name">Try it: {escape(stamp + title)}</p>'
    return f'<div class="explorer box" id="{name}">{heading}{markup}</div>'


def form(*markup: str) -> str:
    return f'<form autocomplete="off">{"".join(markup)}</form>'


def one_of(name: str, legend: str, labels: Mapping[str, str], start: str = "") -> str:
    """Radio buttons, from values to their labels. The empty value fits every item."""
    buttons = "".join(
        f'<label><input type="radio" name="{escape(name)}" value="{escape(value)}"'
        f"{' checked' * (value == start)}>{escape(label)}</label>"
        for value, label in labels.items()
    )
    return f"<fieldset><legend>{escape(legend)}</legend>{buttons}</fieldset>"


def slider(name: str, label: str, values: range, start: int) -> str:
    ends = f'min="{values[0]}" max="{values[-1]}" step="{values.step}" value="{start}"'
    return f'<label class="field">{escape(label)}<input type="range" name="{name}" {ends}></label>'


def search(label: str) -> str:
    """Fits the items whose text has every word typed."""
    return f'<label class="field">{escape(label)}<input type="search" name="search"></label>'


def when(values: Mapping[str, object]) -> str:
    """An item's attribute: the value that it needs of each control."""
    return f' data-when="{escape(urlencode(values))}"'


def count(selector: str) -> str:
    """The number of those items that fit."""
    return f'<b data-count="{escape(selector)}"></b>'
