"""What the user asked: as settings, as a notebook's parameters, and as a command."""

import csv
import io
import os
import re
import shlex
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any, Self

DEFAULT_OUT = Path("runs/your_data")
_FLAGS = {"predict_path": "--predict"}


@dataclass(frozen=True)
class Question:
    """The options of `edubook compare`, under the names of the notebook's parameters."""

    target: str
    data_path: str = ""
    group: str = ""
    time: str = ""
    positive: Sequence[str] = ()
    task: str = "auto"
    drop: Sequence[str] = ()
    keep: Sequence[str] = ()
    by: Sequence[str] = ()
    sheet: str = ""
    skip_rows: str = ""
    encoding: str = ""
    decimal: str = ""
    day_first: str = ""
    missing: Sequence[str] = ()
    text: Sequence[str] = ()
    scale: str = "quick"
    seed: int = 0
    identifier: str = ""
    predict_sheet: str = ""
    predict_skip_rows: str = ""
    predict_path: str = ""

    @classmethod
    def from_parameters(cls, parameters: Mapping[str, Any]) -> Self:
        values = {field.name: parameters[field.name] for field in fields(cls)}
        values.update({name: _listed(values[name]) for name in _LISTS})
        return cls(**values)

    def parameters(self) -> dict[str, Any]:
        """A notebook's parameter can't be a list, so each is one line of CSV."""
        return vars(self) | {name: _joined(getattr(self, name)) for name in _LISTS}

    def command(self, *more: str, folders: bool = False) -> str:
        """The command that asks this question. Without `folders` it holds no private path."""
        file = self.data_path if folders else Path(self.data_path).name
        words = ["edubook", "compare", f"./{file}" if file.startswith("-") else file]
        words += [*self._options(folders), *more]
        return " ".join(map(_for_windows if os.name == "nt" else shlex.quote, words))

    def _options(self, folders: bool) -> Iterator[str]:
        for field in fields(self):
            value = getattr(self, field.name)
            if field.name == "data_path" or value == field.default:
                continue
            if field.name == "predict_path" and not folders:
                value = Path(value).name
            for each in value if field.name in _LISTS else [value]:
                yield from (_flag(field.name), str(each))


_LISTS = [field.name for field in fields(Question) if field.default == ()]


def with_flags(message: str) -> str:
    """A message names parameters in backticks, and each is a flag on the command line."""
    names = "|".join(field.name for field in fields(Question))
    return re.sub(f"`({names})`", lambda found: _flag(found[1]), message)


def _flag(name: str) -> str:
    return _FLAGS.get(name, "--" + name.replace("_", "-"))


def _for_windows(word: str) -> str:
    """Its shells take only double quotes. `list2cmdline` would leave & and | outside them."""
    return word if re.fullmatch(r"[\w./:\\-]+", word) else '"' + word.replace('"', '""') + '"'


def _joined(names: Iterable[str]) -> str:
    line = io.StringIO()
    csv.writer(line, lineterminator="").writerow(names)
    return line.getvalue()


def _listed(line: str) -> tuple[str, ...]:
    return tuple(next(csv.reader([line], skipinitialspace=True)))
