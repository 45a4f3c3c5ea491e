"""What a run's verdicts are worth, given how it differs from the published run."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import pandas as pd

# These change how a protocol is run, not what it is.
NEUTRAL_PARAMETERS = {"scale", "seed", "repeats", "device"}


@dataclass(frozen=True)
class Standing:
    """`caveat` opens every note. A run that is not `judged` has figures, and no verdicts."""

    caveat: str = ""
    judged: bool = True

    @property
    def is_provisional(self) -> bool:
        return self.judged and bool(self.caveat)


def standing_of(parameters: Mapping[str, Any], defaults: Mapping[str, Any]) -> Standing:
    changed = [name for name, value in parameters.items() if value != defaults[name]]
    protocol = [name for name in changed if name not in NEUTRAL_PARAMETERS]
    if parameters["scale"] == "smoke" and not any(name.endswith("_path") for name in changed):
        return Standing("Simulated data, so no verdicts.", judged=False)
    if protocol:
        caveat = f"The protocol was changed ({', '.join(protocol)}), so no verdicts."
        return Standing(caveat, judged=False)
    if parameters["scale"] == "quick":
        return Standing("Provisional: only the first splits were run.")
    if parameters.get("repeats", 0) < defaults.get("repeats", 0):
        return Standing("Provisional: fewer repeats than the published run.")
    return Standing()


def with_the_books_verdicts(verdicts: pd.DataFrame, published: pd.DataFrame) -> pd.DataFrame:
    """Where a short run's verdict is not the book's, its note says what the book's is."""
    books = verdicts["claim"].map(published.set_index("claim")["verdict"]).astype("str")
    differs = books.notna() & (books != verdicts["verdict"])
    added = " The book, with all its repeats, finds: " + books + "."
    return verdicts.assign(note=verdicts["note"].mask(differs, verdicts["note"] + added))
