"""One HTML file from the executed notebook: its prose and outputs, without code or lessons."""

from collections.abc import Iterator
from html import escape
from pathlib import Path
from string import Template

import nbformat
from markdown_it import MarkdownIt
from nbformat import NotebookNode

from edubook.folders import book_root

_LEFT_OUT = {"tutorial", "remove-cell"}


def render_report(notebook: Path, title: str) -> str:
    cells = nbformat.read(notebook, as_version=4).cells
    shown = [cell for cell in cells if not _LEFT_OUT & set(cell.metadata.get("tags", []))]
    page = Template(Path(__file__).with_suffix(".html").read_text("utf-8"))
    return page.substitute(
        title=escape(title),
        styles=(book_root() / "book" / "_static" / "edubook.css").read_text("utf-8"),
        body="\n".join(part for cell in shown for part in _parts(cell)),
    )


def _parts(cell: NotebookNode) -> Iterator[str]:
    if cell.cell_type == "markdown":
        yield MarkdownIt().render(cell.source)
    for output in cell.get("outputs", []):
        data = output.get("data", {})
        if "image/png" in data:
            alt = escape(output.metadata["image/png"]["alt"])
            yield f'<img alt="{alt}" src="data:image/png;base64,{data["image/png"].strip()}">'
        elif "text/html" in data:
            yield data["text/html"]
