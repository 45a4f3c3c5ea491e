"""The result files of a run: `scores.csv`, `verdicts.csv`, `run.json` and `readings.csv`."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import pandas as pd

from edubook.errors import EdubookError

FORMAT = 2
# Only a chapter with readings has the fourth, and only one with a task that needs them the fifth.
FILES = ("scores.csv", "verdicts.csv", "run.json", "readings.csv", "task_predictions.parquet")
SCORE_TYPES = {
    "experiment": "str",
    "model": "str",
    "repeat": "int64",
    "fold": "Int64",  # empty for a figure derived from a whole repeat
    "metric": "str",
    "value": "float64",
}


@dataclass(frozen=True)
class Results:
    scores: pd.DataFrame
    verdicts: pd.DataFrame
    run: dict[str, Any]
    readings: pd.DataFrame | None = None

    def write(self, folder: Path) -> None:
        tables = {"scores": self.scores, "verdicts": self.verdicts, "readings": self.readings}
        for name, table in tables.items():
            if table is not None:
                write_table(table, folder / f"{name}.csv")
        write_record(self.run, folder)

    @classmethod
    def read(cls, folder: Path) -> Self:
        """`claimed` stays text, which keeps its printed precision."""
        try:
            run = json.loads((folder / "run.json").read_bytes())
            if run["format"] > FORMAT:
                raise EdubookError(f"The results in {folder} need a newer edubook.")
            verdicts = _read_table(folder / "verdicts.csv", ["reproduced", "low", "high"])
            if run["format"] == 1:
                verdicts["reason"] = ""
            return cls(read_scores(folder), verdicts, run, _read_readings(folder))
        except (OSError, ValueError, KeyError) as error:
            raise EdubookError(f"Cannot read the results in {folder}: {error}") from error


def read_scores(folder: Path) -> pd.DataFrame:
    return _read_table(folder / "scores.csv", ["repeat", "fold", "value"]).astype(SCORE_TYPES)


def write_table(table: pd.DataFrame, file: Path) -> None:
    table.to_csv(file, index=False, float_format="%.7g", lineterminator="\n")


def write_predictions(by_experiment: Mapping[str, pd.DataFrame], folder: Path) -> None:
    table = pd.concat(by_experiment, names=["experiment", None]).reset_index(0)
    # Experiments with different kinds of label share a column, which Parquet needs as text.
    mixed = [name for name in ("truth", "predicted") if table[name].dtype == object]
    table.astype(dict.fromkeys(mixed, "str")).to_parquet(
        folder / "predictions.parquet", index=False
    )


def write_record(run: Mapping[str, Any], folder: Path) -> None:
    details = {"format": FORMAT} | {name: run[name] for name in run if name != "format"}
    (folder / "run.json").write_text(json.dumps(details, indent=2) + "\n", "utf-8")


def without_folders(parameters: Mapping[str, Any]) -> dict[str, Any]:
    """A parameter named `*_path` is recorded by its file's name alone."""
    return {
        name: Path(value).name if name.endswith("_path") else value
        for name, value in parameters.items()
    }


def checksum(file: Path) -> str:
    with file.open("rb") as content:
        return hashlib.file_digest(content, "sha256").hexdigest()


def write_csv(table: pd.DataFrame, file: Path, encoding: str = "utf-8") -> None:
    """Text that a spreadsheet would run as a formula gets an apostrophe in front."""
    safe = table.map(_as_text).rename(columns=_as_text)
    safe.to_csv(file, index=False, lineterminator="\n", encoding=encoding)


def _as_text(value: Any) -> Any:
    is_formula = isinstance(value, str) and value.lstrip().startswith(("=", "+", "-", "@"))
    return f"'{value}" if is_formula else value


def _read_readings(folder: Path) -> pd.DataFrame | None:
    if not (folder / "readings.csv").exists():
        return None
    table = _read_table(folder / "readings.csv", ["value"])
    return table.assign(primary=table["primary"] == "True")


def _read_table(file: Path, numbers: list[str]) -> pd.DataFrame:
    table = pd.read_csv(file, dtype=str, keep_default_na=False)
    return table.assign(**{name: table[name].replace("", None).astype(float) for name in numbers})
