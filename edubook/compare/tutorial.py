"""The tutorial's two files, made from the public table of Portuguese pupils."""

import numpy as np

from edubook.datasets import uci_student
from edubook.folders import cache_folder, staged

PASS_MARK = 10


def write_files(simulated: bool) -> tuple[str, str]:
    """The paths of "last year" and of "next year", a random tenth without its later marks.

    They are saved as a spreadsheet in Portugal would save them, with a title and semicolons.
    """
    pupils = uci_student.load(simulated=simulated).sample(frac=1, random_state=0)
    pupils.insert(0, "pupil", [f"P{number:04}" for number in range(len(pupils))])
    pupils["result"] = np.where(pupils["G3"] >= PASS_MARK, "Pass", "Fail")
    new = len(pupils) // 10
    tables = {
        "last_year": pupils[new:],
        "next_year": pupils[:new].drop(columns=["G2", "G3", "result"]),
    }
    folder = cache_folder() / "tutorial" / ("simulated" if simulated else "real")
    for name, table in tables.items():
        with staged(folder / f"{name}.csv") as draft:
            draft.write_text(
                "Portuguese\n" + table.to_csv(sep=";", index=False, lineterminator="\n"),
                "utf-8-sig",
            )
    return str(folder / "last_year.csv"), str(folder / "next_year.csv")
