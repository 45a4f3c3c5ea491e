"""Digests of data and of code, from which the cache's keys are made."""

import ast
import hashlib
import io
import pickle
import sys
from dataclasses import dataclass
from functools import cache
from importlib import import_module
from importlib.metadata import packages_distributions, version
from importlib.util import find_spec, resolve_name
from pathlib import Path
from types import FunctionType
from typing import Any

import joblib
import pandas as pd

from edubook import IMPORTED_AT

# Nearly every estimator computes with these, whether or not its own module names them.
_FOUNDATIONS = ("numpy", "pandas", "scipy", "sklearn")


@dataclass(frozen=True)
class Code:
    digest: str
    files: frozenset[Path]

    def is_current(self) -> bool:
        """False once a file was edited, since this process may still run what it imported."""
        return all(file.stat().st_mtime <= IMPORTED_AT for file in self.files)


def data_digest(values: Any) -> str:
    """A digest of a table's or an array's contents, the same in every process."""
    if values is None:
        return ""
    table = pd.DataFrame(values)
    digest = hashlib.sha256(pd.util.hash_pandas_object(table, index=False).to_numpy().tobytes())
    types = [(str(dtype), list(getattr(dtype, "categories", []))) for dtype in table.dtypes]
    digest.update(repr((type(values).__name__, list(table.columns), types)).encode())
    return digest.hexdigest()


def code_of(value: Any) -> Code | None:
    """The value's settings, its source and its libraries' versions.

    None where some of its code has no file, as for a class or function written in a notebook.
    """
    collector = _ModuleCollector(io.BytesIO())
    try:
        collector.dump(value)
    except (pickle.PicklingError, AttributeError, TypeError):
        return None
    if "__main__" in collector.modules:
        return None
    versions: dict[str, str] = {}
    files: set[Path] = set()
    for module in [*collector.modules, *_FOUNDATIONS]:
        _follow(module, versions, files)
    sources = sorted(_parse(file, file.stat().st_mtime_ns)[0] for file in files)
    return Code(joblib.hash((value, sorted(versions.items()), sources)), frozenset(files))


class _ModuleCollector(pickle.Pickler):
    """Notes the module of every class and function that a value refers to."""

    def __init__(self, file: io.BytesIO) -> None:
        super().__init__(file)
        self.modules: set[str] = set()

    def reducer_override(self, value: Any) -> Any:
        if isinstance(value, type | FunctionType):
            self.modules.add(value.__module__)
        return NotImplemented


def _follow(module: str, versions: dict[str, str], files: set[Path]) -> None:
    """Note a library's version, or else the module's file and all that it imports."""
    package = module.partition(".")[0]
    if package in sys.stdlib_module_names:
        return
    if library := _library_version(package):
        versions[package] = library
        return
    try:
        spec = find_spec(module)
    except ImportError:  # `from a import b` names a module only sometimes
        return
    if spec is None or not str(spec.origin).endswith(".py"):
        return
    file = Path(str(spec.origin))
    if file not in files:
        files.add(file)
        for name in _parse(file, file.stat().st_mtime_ns)[1]:
            _follow(resolve_name(name, spec.parent), versions, files)


@cache
def _library_version(package: str) -> str | None:
    """None for code that can change under one version number: ours, and editable installs."""
    spec = find_spec(package)
    installed = spec and {"site-packages", "dist-packages"} & set(Path(spec.origin or "").parts)
    if package == "edubook" or not installed:
        return None
    # Searching the installed distributions takes about a second, so it comes last.
    if declared := getattr(import_module(package), "__version__", None):
        return str(declared)
    return " ".join(sorted(version(name) for name in packages_distributions().get(package, [])))


@cache
def _parse(file: Path, _modified: int) -> tuple[str, list[str]]:
    """A digest of the file's code, blind to comments and layout, and the names it imports."""
    tree = ast.parse(file.read_bytes())
    imports = []
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            imports += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            base = "." * node.level + (node.module or "")
            joint = "." if node.module else ""
            imports += [base, *(base + joint + alias.name for alias in node.names)]
    return hashlib.sha256(ast.dump(tree).encode()).hexdigest(), imports
