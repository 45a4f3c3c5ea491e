"""A chapter's notebook as a reader takes it away: numbers filled in, and no bookkeeping."""

import ast

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_notebook

from edubook.publishing import cell_code
from edubook.publishing.notebooks import KERNEL, numbered, tags_of
from edubook.publishing.plain_prose import PlainProse, glued_values


def readable(executed: NotebookNode) -> NotebookNode:
    cells = [cell for cell in executed.cells if "worksheet" not in tags_of(cell)]
    return plain_notebook(cells, PlainProse(glued_values(executed)))


def plain_notebook(cells: list[NotebookNode], prose: PlainProse) -> NotebookNode:
    """It still runs from top to bottom: what a hidden cell leaves behind joins the next one."""
    plain, carried = [], []
    for cell, code in zip(cells, _needed_code(cells), strict=True):
        if cell.cell_type == "markdown":
            plain.append(prose.cell(cell.source))
        elif "remove-cell" in tags_of(cell):
            carried.append(code)
        elif code or "empty" in tags_of(cell):
            plain.append(_code_cell("\n\n".join(filter(None, [*carried, code])), cell))
            carried = []
    plain = [cell for cell in plain if cell.cell_type == "code" or cell.source] + prose.glossary()
    return numbered(new_notebook(cells=plain, metadata={"kernelspec": KERNEL}))


def _code_cell(code: str, original: NotebookNode) -> NotebookNode:
    outputs = [each for each in original.outputs if "scrapbook" not in each.get("metadata", {})]
    cell = new_code_cell(code, outputs=outputs, execution_count=original.execution_count)
    if "parameters" in tags_of(original):
        cell.metadata.tags = ["parameters"]
    return cell


def _needed_code(cells: list[NotebookNode]) -> list[str]:
    """Each cell's code, less what only feeds the prose. Read backwards, to see what is used."""
    codes, used = [], set[str]()
    for cell in reversed(cells):
        source = cell.source if cell.cell_type == "code" else ""
        source = source.replace("run.finish().verdicts", "run.verdicts()")
        source, needless = cell_code.without_imports(source, ["quote"]), []
        for statement in reversed(ast.parse(source).body):
            bound = cell_code.bound_by(statement)
            is_unused = "remove-cell" in tags_of(cell) and bound and not bound & used
            if is_unused or cell_code.called(statement) in ("quote", "run.finish"):
                needless.append(statement)
            else:
                used |= cell_code.names_in(statement)
        code = cell_code.replaced(source, [(statement, "") for statement in needless])
        codes.append(
            f"from edubook.display.page import quote\n{code}" if "quote(" in code else code
        )
    return codes[::-1]
