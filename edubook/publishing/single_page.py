"""A notebook as one HTML file, which needs no script and loads nothing from elsewhere."""

from collections.abc import Iterable, Iterator, Mapping
from html import escape
from pathlib import Path
from string import Template
from typing import Any

from latex2mathml.converter import convert
from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin
from nbformat import NotebookNode

from edubook.folders import book_root


def single_page(cells: Iterable[NotebookNode], title: str, *, code: bool = False) -> str:
    """The cells' prose and outputs and, with `code`, their code folded away."""
    page = Template(Path(__file__).with_suffix(".html").read_text("utf-8"))
    return page.substitute(
        title=escape(title),
        styles=(book_root() / "book" / "_static" / "edubook.css").read_text("utf-8"),
        body="\n".join(part for cell in cells for part in _parts(cell, code)),
    )


def _parts(cell: NotebookNode, code: bool) -> Iterator[str]:
    if cell.cell_type == "markdown":
        markup = _MARKDOWN.render(cell.source).replace("<h2>Glossary", '<h2 id="Glossary">Glossary')
        for name, data in cell.get("attachments", {}).items():
            markup = markup.replace(f"attachment:{name}", _embedded(data))
        yield markup
    elif code:
        yield f"<details><summary>Code</summary><pre>{escape(cell.source)}</pre></details>"
    for output in cell.get("outputs", []):
        data = output.get("data", {})
        if "image/png" in data:
            alt = escape(output.metadata.get("image/png", {}).get("alt", "A figure"))
            yield f'<img alt="{alt}" src="{_embedded(data)}">'
        elif "text/html" in data:
            yield data["text/html"]
        elif code:
            yield f"<pre>{escape(output.get('text') or data.get('text/plain', ''))}</pre>"


def _embedded(data: Mapping[str, str]) -> str:
    return f"data:image/png;base64,{data['image/png'].strip()}"


def _mathml(latex: str, options: dict[str, Any]) -> str:
    aligned = latex.replace("{aligned}", "{split}")  # the converter knows only the second
    return convert(aligned, display="block" if options["display_mode"] else "inline")


_MARKDOWN = MarkdownIt().enable("table").use(dollarmath_plugin, renderer=_mathml)
