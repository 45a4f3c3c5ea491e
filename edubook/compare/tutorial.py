"""The tutorial's two files, made from the public table of Portuguese pupils."""

from dataclasses import replace

import numpy as np
import pandas as pd

from edubook.compare.question import Question
from edubook.datasets import uci_student
from edubook.folders import cache_folder, staged

PASS_MARK = 10


def pupils(simulated: bool) -> pd.DataFrame:
    """In a random order, each with a number and a result."""
    table = uci_student.load(simulated=simulated).sample(frac=1, random_state=0, ignore_index=True)
    table.insert(0, "pupil", [f"P{number:04}" for number in range(len(table))])
    return table.assign(result=np.where(table["G3"] >= PASS_MARK, "Pass", "Fail"))


def on_public_table(question: Question, simulated: bool) -> Question:
    """Unless another target is named: who will fail, from what is known after the first period."""
    last_year, next_year = _write_files(simulated)
    asked = replace(question, data_path=last_year)
    if question.target:
        return asked
    asked = replace(asked, target="result", drop=["G2", *asked.drop], by=asked.by or ["sex"])
    return replace(asked, predict_path=asked.predict_path or next_year)


def _write_files(simulated: bool) -> tuple[str, str]:
    """The paths of "last year" and of "next year", a random tenth without its later marks.

    They are saved as a spreadsheet in Portugal would save them, with a title and semicolons.
    """
    everyone = pupils(simulated)
    new = len(everyone) // 10
    tables = {
        "last_year": everyone[new:],
        "next_year": everyone[:new].drop(columns=["G2", "G3", "result"]),
    }
    folder = cache_folder() / "tutorial" / ("simulated" if simulated else "real")
    for name, table in tables.items():
        with staged(folder / f"{name}.csv") as draft:
            draft.write_text(
                "Portuguese\n" + table.to_csv(sep=";", index=False, lineterminator="\n"),
                "utf-8-sig",
            )
    return str(folder / "last_year.csv"), str(folder / "next_year.csv")
