"""A chapter as a class's worksheet, from the same source. Its cells' tags say what changes.

- `finding`: prose that gives a result away, which only the teacher's copy has.
- `worksheet`: prose that only worksheets have. A Python block in it becomes a cell to run.
- `model`: a `show_source` cell, which becomes that source, to edit.
"""

import ast
import inspect
import re
from collections.abc import Iterator
from importlib import import_module
from typing import Any

import nbformat
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell

from edubook.chapters import Chapter
from edubook.errors import EdubookError
from edubook.evaluation.statistics import MINIMUM_REPEATS
from edubook.publishing import cell_code
from edubook.publishing.editable import editable_source
from edubook.publishing.notebooks import from_source, tags_of
from edubook.publishing.plain_prose import PlainProse, glued_values
from edubook.publishing.readable import plain_notebook

_OPEN_TITLE = '"What does this figure show?"'
_RANGES = f"run.least_repeats = {MINIMUM_REPEATS}  # the fewest that give a range"
_SCALE = f"""\
Run the cells in order, with a `seed` of your own. To be quick, each experiment is repeated only
{MINIMUM_REPEATS} times or a few more, so your ranges will be wider than the book's, and some of
your verdicts less sure. Where one differs from the book's, its note says so. Numbers in the text
are from the book's full run."""


def has_worksheet(chapter: Chapter) -> bool:
    return any("worksheet" in tags_of(cell) for cell in from_source(chapter.source).cells)


def worksheet(chapter: Chapter, *, solutions: bool = False) -> NotebookNode:
    """The students' copy or, with `solutions`, the teacher's."""
    if not has_worksheet(chapter):
        raise EdubookError(f"{chapter.name} has no worksheet. The papers' chapters have one.")
    cells = from_source(chapter.source).cells
    imported = _imported(cells)
    cells = list(_with_editable_model(_for_class(cells), imported))
    if not solutions:
        cells = list(_without_answers(cells))
        _open_titles([cell for cell in cells if cell.cell_type == "code"], imported)
    published = nbformat.read(chapter.notebook, 4) if chapter.notebook.exists() else None
    return plain_notebook(cells, PlainProse(glued_values(published) if published else {}))


def _for_class(cells: list[NotebookNode]) -> Iterator[NotebookNode]:
    for cell in cells:
        if "worksheet" in tags_of(cell):
            parts = re.split(r"^```python\n(.*?)\n```$", cell.source, flags=re.M | re.S)
            for number, part in enumerate(parts):
                yield new_code_cell(part) if number % 2 else new_markdown_cell(part)
            continue
        if "parameters" in tags_of(cell):
            yield new_markdown_cell(_SCALE)
            cell.source = cell.source.replace('scale = "paper"', 'scale = "quick"')
        cell.source = cell.source.replace("run.banner()", _RANGES)
        yield cell


def _without_answers(cells: list[NotebookNode]) -> Iterator[NotebookNode]:
    """No findings, and an empty cell in each solution's place."""
    in_solution = False
    for cell in cells:
        if cell.cell_type == "code":
            yield from [] if in_solution else [cell]
            continue
        for part in re.split(r"^(```\{solution-\w+\}(?s:.*?)^```)$", cell.source, flags=re.M):
            if part.startswith("```{solution-"):
                in_solution = part.startswith("```{solution-start}")
                yield from [new_code_cell(metadata={"tags": ["empty"]})] * in_solution
            elif not in_solution and ("finding" not in tags_of(cell) or "{exercise}" in part):
                yield new_markdown_cell(part)


def _imported(cells: list[NotebookNode]) -> dict[str, tuple[str, str]]:
    """The module and the name behind each name that the chapter imports with `from`."""
    code = "\n".join(cell.source for cell in cells if cell.cell_type == "code")
    imports = [node for node in ast.parse(code).body if isinstance(node, ast.ImportFrom)]
    return {a.asname or a.name: (str(node.module), a.name) for node in imports for a in node.names}


def _resolve(expression: ast.expr, imported: dict[str, tuple[str, str]]) -> Any:
    first, *rest = ast.unparse(expression).split(".")
    module, name = imported[first]
    value = getattr(import_module(module), name, None) or import_module(f"{module}.{name}")
    for attribute in rest:
        value = getattr(value, attribute)
    return value


def _with_editable_model(
    cells: Iterator[NotebookNode], imported: dict[str, tuple[str, str]]
) -> Iterator[NotebookNode]:
    defined: set[str] = set()
    for cell in cells:
        if cell.cell_type == "code":
            edits = []
            for node in ast.walk(ast.parse(cell.source)) if "model" in tags_of(cell) else []:
                if isinstance(node, ast.Call) and cell_code.called(node) == "show_source":
                    shown = [_resolve(argument, imported) for argument in node.args]
                    edits.append((node, editable_source(shown, defined) or ast.unparse(node)))
            # A later import must not bring the package's own back.
            cell.source = cell_code.without_imports(cell_code.replaced(cell.source, edits), defined)
        yield cell


def _open_titles(cells: list[NotebookNode], imported: dict[str, tuple[str, str]]) -> None:
    """A figure's title states its finding, so each becomes a question."""
    for cell in cells:
        nodes = list(ast.walk(ast.parse(cell.source)))
        titles = [title for node in nodes if (title := _title_argument(node, imported))]
        names = {title.id for title in titles if isinstance(title, ast.Name)} | {"title"}
        titles += [n.value for n in nodes if isinstance(n, ast.Assign) and _sets_one_of(names, n)]
        written = [title for title in titles if not isinstance(title, ast.Name)]
        cell.source = cell_code.replaced(cell.source, [(title, _OPEN_TITLE) for title in written])


def _sets_one_of(names: set[str], assignment: ast.Assign) -> bool:
    return ast.unparse(assignment.targets[0]) in names


def _title_argument(node: ast.AST, imported: dict[str, tuple[str, str]]) -> ast.expr | None:
    name = cell_code.called(node)
    if not isinstance(node, ast.Call) or "plot_" not in name or name.split(".")[0] not in imported:
        return None
    parameters = list(inspect.signature(_resolve(node.func, imported)).parameters)
    # After a starred argument, the places of the others are known only from the end.
    is_starred = any(isinstance(argument, ast.Starred) for argument in node.args)
    given = (
        {"title": node.args[-1]} if is_starred else dict(zip(parameters, node.args, strict=False))
    )
    return (given | {str(each.arg): each.value for each in node.keywords}).get("title")
