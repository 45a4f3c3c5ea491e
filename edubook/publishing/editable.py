"""The package's definitions as a cell that a student can edit and run."""

import ast
import inspect
import sys
from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from edubook.display.page import show_source
from edubook.publishing import cell_code


def editable_source(shown: Sequence[Any], defined: set[str]) -> str:
    """Their source, after the imports that it needs. A method brings its whole class.

    `defined` holds the names that earlier cells define, and gains these.
    """
    owners = [_top_level(definition) for definition in shown]
    new = [each for each in dict.fromkeys(owners) if each.__name__ not in defined]
    defined |= {each.__name__ for each in new}
    imports = _merged({line for each in new for line in _imports(each, defined)})
    return "\n".join([*imports, "", "", show_source(*new).code]).strip()


def _top_level(definition: Any) -> Any:
    return getattr(sys.modules[definition.__module__], definition.__qualname__.split(".")[0])


def _imports(definition: Any, defined: set[str]) -> list[str]:
    """One import for each name that the definition takes from its module's top level."""
    module = sys.modules[definition.__module__]
    needed = cell_code.names_in(ast.parse(inspect.getsource(definition))) - defined
    needed &= vars(module).keys()
    lines = []
    for node in ast.parse(inspect.getsource(module)).body:
        if isinstance(node, ast.Import | ast.ImportFrom) and cell_code.bound_by(node) & needed:
            unused = cell_code.bound_by(node) - needed
            lines.append(cell_code.without_imports(ast.unparse(node), unused))
            needed -= cell_code.bound_by(node)
    return lines + [f"from {module.__name__} import {', '.join(sorted(needed))}"] * bool(needed)


def _merged(imports: set[str]) -> list[str]:
    """One line a module, with the book's own last."""
    names = defaultdict(set)
    for line in imports:
        module, _, imported = line.rpartition("import ")
        names[module or line].update(imported.split(", ") if module else [])
    lines = [f"{m}import {', '.join(sorted(own))}" if own else m for m, own in names.items()]
    return sorted(lines, key=lambda line: ("edubook" in line, line.startswith("from"), line))
