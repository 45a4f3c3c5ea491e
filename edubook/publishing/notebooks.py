"""Execute a chapter from its `.py` source. No run ever writes to that source."""

import logging
import sys
from pathlib import Path
from typing import Any

import jupytext
import nbformat
import papermill
from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from nbclient.exceptions import DeadKernelError
from nbformat import NotebookNode
from papermill.translators import PythonTranslator

from edubook.chapters import Chapter
from edubook.errors import EdubookError
from edubook.machine import NEEDS_LIBOMP, OUT_OF_MEMORY
from edubook.publishing.plain_prose import glued_values
from edubook.results import without_folders

logging.getLogger("papermill").setLevel(logging.CRITICAL)  # it logs a dead kernel, and raises too

KERNEL = {"display_name": "Python 3", "language": "python", "name": "python3"}


class _ThisInterpreter(AsyncKernelManager):
    """Ignores installed kernels, whose `python3` may be another environment."""

    def __init__(self, **settings: Any) -> None:
        super().__init__(kernel_spec_manager=KernelSpecManager(kernel_dirs=[]), **settings)


def from_source(source: Path) -> NotebookNode:
    notebook = jupytext.read(source, fmt="py:percent")
    notebook.metadata = NotebookNode(kernelspec=KERNEL, language_info={"name": "python"})
    return numbered(notebook)


def tags_of(cell: NotebookNode) -> list[str]:
    return cell.metadata.get("tags", [])


def numbered(notebook: NotebookNode) -> NotebookNode:
    notebook.nbformat_minor = 5
    for number, cell in enumerate(notebook.cells):
        cell.id = f"cell-{number}"  # stable, so that a republished notebook differs little
    return notebook


def execute(source: Path, parameters: dict[str, Any], output: Path) -> None:
    """Run the source through papermill. Progress and warnings go to the terminal, not the file.

    On a user's own table, the cells tagged `tutorial` are left out.
    """
    notebook = from_source(source)
    if parameters.get("data_path"):
        notebook.cells = [cell for cell in notebook.cells if "tutorial" not in tags_of(cell)]
    nbformat.write(notebook, output)
    try:
        executed = papermill.execute_notebook(
            output,
            output,
            parameters,
            progress_bar=False,
            request_save_on_cell_execute=False,
            stderr_file=sys.stderr,
            kernel_manager_class=_ThisInterpreter,
            extra_arguments=["--IPKernelApp.log_level=CRITICAL"],  # it logs its own shutdown
        )
    except papermill.PapermillExecutionError as error:
        if error.ename == EdubookError.__name__:
            raise EdubookError(error.evalue) from None
        if error.ename == "TerminatedWorkerError":
            raise EdubookError(OUT_OF_MEMORY) from None
        if error.ename == "OSError" and "libomp" in error.evalue:
            raise EdubookError(NEEDS_LIBOMP) from None
        raise
    except DeadKernelError:
        raise EdubookError(OUT_OF_MEMORY) from None
    nbformat.write(_tidied(executed, parameters), output)


def _tidied(notebook: NotebookNode, parameters: dict[str, Any]) -> NotebookNode:
    """Without timestamps, paths and stderr."""
    notebook.metadata.pop("papermill", None)
    for cell in notebook.cells:
        for key in ("papermill", "execution"):
            cell.metadata.pop(key, None)
        if "injected-parameters" in tags_of(cell):
            cell.source = PythonTranslator.codify(without_folders(parameters))
        if not cell.metadata.get("tags"):
            cell.metadata.pop("tags", None)
        if cell.cell_type == "code":
            cell.outputs = [output for output in cell.outputs if output.get("name") != "stderr"]
    return notebook


def with_new_prose(chapter: Chapter) -> NotebookNode:
    """The source's cells, with the published outputs. Its code must be the published code."""
    notebook, old = from_source(chapter.source), nbformat.read(chapter.notebook, as_version=4)
    new_code, old_code = (
        [cell for cell in each.cells if cell.cell_type == "code"] for each in (notebook, old)
    )
    if [cell.source for cell in new_code] != [cell.source for cell in old_code]:
        raise EdubookError(
            f"The code of {chapter.name} differs from the published run. Publish without --text."
        )
    for new_cell, old_cell in zip(new_code, old_code, strict=True):
        new_cell.outputs, new_cell.execution_count = old_cell.outputs, old_cell.execution_count
    if unknown := chapter.quoted_names - glued_values(old).keys():
        raise EdubookError(
            f"The published run has no {min(unknown)!r} to quote. Publish without --text."
        )
    notebook.metadata = old.metadata
    return notebook
