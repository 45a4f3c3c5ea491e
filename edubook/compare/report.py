"""One HTML file from the executed notebook: its prose and outputs, without its code."""

from html import escape
from pathlib import Path

import nbformat
from nbformat.v4 import new_code_cell, new_output

from edubook.publishing.single_page import single_page


def render_report(notebook: Path, title: str) -> str:
    """The cell tagged `opening` is computed last, and read first. No table is left folded."""
    cells = nbformat.read(notebook, as_version=4).cells
    cells.sort(key=lambda cell: "opening" not in cell.metadata.get("tags", []))
    # As an output, the user's words are not read as Markdown.
    heading = new_output("display_data", {"text/html": f"<h1>{escape(title)}</h1>"})
    page = single_page([new_code_cell(outputs=[heading]), *cells], title)
    return page.replace("<details ", "<details open ")
