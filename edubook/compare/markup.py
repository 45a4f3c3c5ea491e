"""The report's building blocks. A user's text is always escaped, and never drawn in a picture."""

from html import escape

from edubook.display import theme
from edubook.display.page import Html


def together(*parts: Html | str) -> Html:
    """Tables and sentences as one output, in which MathJax leaves a name like $x$ alone."""
    markup = (each.markup if isinstance(each, Html) else f"<p>{escape(each)}</p>" for each in parts)
    return Html(f'<div class="tex2jax_ignore mathjax_ignore">{"".join(markup)}</div>', "text")


def box(title: str, *parts: Html | str, warning: bool = False) -> Html:
    stamp = f"[{theme.stamp()}] " if theme.stamp() else ""
    heading = f'<p class="admonition-title">{escape(stamp + title)}</p>'
    kind = "warning" if warning else "note"
    return Html(f'<div class="admonition {kind}">{heading}{together(*parts).markup}</div>')


def heading(text: str) -> Html:
    return Html(f"<h3>{escape(text)}</h3>")


def led_by(lead: str, text: str) -> Html:
    return Html(f"<p><strong>{escape(lead)}</strong> {escape(text)}</p>")


def bullets(sentences: list[str]) -> Html:
    return Html(f"<ul>{''.join(f'<li>{escape(each)}</li>' for each in sentences)}</ul>")


def command(line: str) -> Html:
    """It wraps on the page, and is still one line when copied."""
    return Html(f'<pre style="white-space: pre-wrap; overflow-wrap: anywhere">{escape(line)}</pre>')


def bar(share: float) -> str:
    style = f"border-top: 0.8em solid {theme.BLUE}; width: {max(share, 0):.0%}; margin-top: 0.4em"
    return f'<div style="min-width: 4em"><div style="{style}"></div></div>'
