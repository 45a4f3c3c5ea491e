"""Which chapters exist, and the parameters that each declares."""

import ast
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from pathlib import Path
from typing import Any, Literal, NamedTuple, get_args

from edubook.errors import EdubookError
from edubook.folders import book_root

Scale = Literal["paper", "quick", "smoke"]
_TYPE_WORDS = {bool: "True or False", int: "a whole number", float: "a number", str: "text"}
_PARAMETERS_CELL = re.compile(r'^# %% tags=\["parameters".*?\n(.*?)^# %%', re.M | re.S)


class Parameter(NamedTuple):
    default: Any  # a bool, int, float or str
    meaning: str


@dataclass(frozen=True)
class Chapter:
    name: str

    @property
    def source(self) -> Path:
        return book_root() / "notebooks" / f"{self.name}.py"

    @property
    def notebook(self) -> Path:
        """The published run."""
        return self.source.with_suffix(".ipynb")

    @property
    def results(self) -> Path:
        return book_root() / "data" / "results" / self.name

    @property
    def title(self) -> str:
        found = re.search(r"^# # (.+)", self.source.read_text("utf-8"), re.M)
        return found[1] if found else self.name

    @property
    def parameters(self) -> dict[str, Parameter]:
        """Read from the notebook's parameters cell: one `name = literal  # meaning` a line."""
        cell = _PARAMETERS_CELL.search(self.source.read_text("utf-8"))
        lines = re.findall(r"^(\w+) = (.+?)  # (.+)", cell[1] if cell else "", re.M)
        return {name: Parameter(ast.literal_eval(value), why) for name, value, why in lines}

    @property
    def quoted_names(self) -> set[str]:
        """Every name that the prose quotes a number or a figure by."""
        names = re.findall(r"\{glue(?::\w+)?\}`([^`]+)`", self.source.read_text("utf-8"))
        return {re.sub(r"\n# *", " ", name) for name in names}

    def checked(self, values: Mapping[str, Any], *, from_text: bool = False) -> dict[str, Any]:
        """The values as their defaults' types. Papermill itself lets any name and type through."""
        from pydantic import TypeAdapter, ValidationError

        declared, result = self.parameters, {}
        for name, value in values.items():
            if name not in declared:
                raise EdubookError(f"{self.name} has no parameter {choices(name, list(declared))}")
            kind = type(declared[name].default)
            try:
                result[name] = TypeAdapter(kind).validate_python(value, strict=not from_text)
            except ValidationError:
                raise EdubookError(f"{name} must be {_TYPE_WORDS[kind]}, not {value!r}.") from None
        _check_shared(result)
        return result


def _check_shared(values: Mapping[str, Any]) -> None:
    if values.get("scale", "paper") not in get_args(Scale):
        raise EdubookError(f"There is no scale {choices(values['scale'], get_args(Scale))}")
    for name, least in {"seed": 0, "repeats": 1}.items():
        if values.get(name, least) < least:
            raise EdubookError(f"{name} must be at least {least}, not {values[name]}.")
    if values.get("seed", 0) >= 2**32:
        raise EdubookError(f"seed must be below 2**32, or {2**32}, not {values['seed']}.")


def all_chapters() -> list[Chapter]:
    """Every notebook, in the order of the table of contents."""
    listed = re.findall(r"notebooks/(\w+)", (book_root() / "_toc.yml").read_text("utf-8"))
    present = sorted(file.stem for file in (book_root() / "notebooks").glob("*.py"))
    return [Chapter(name) for name in dict.fromkeys(listed + present) if name in present]


def published_chapters() -> list[Chapter]:
    return [chapter for chapter in all_chapters() if chapter.notebook.exists()]


def find_chapters(names: Sequence[str]) -> list[Chapter]:
    """The named chapters, where `all` names every one."""
    known = {chapter.name: chapter for chapter in all_chapters()}
    for name in names:
        if name not in [*known, "all"]:
            raise EdubookError(f"There is no chapter {choices(name, list(known))}")
    return [known[name] for name in (known if "all" in names else dict.fromkeys(names))]


def choices(wrong: str, right: Sequence[str]) -> str:
    """The end of a message about a wrong name."""
    guesses = get_close_matches(wrong, right, 1)
    guess = f" Did you mean {guesses[0]}?" if guesses else ""
    return f"{wrong!r}.{guess} Choose from: {', '.join(right)}."
