"""Sort a log's items into a fixed list of kinds, so that every table has the same columns."""

import pandas as pd

from edubook.datasets.events import OTHER
from edubook.datasets.table.cells import folded

# The first that matches counts, so "File submissions" is an assignment and "Course page" a page.
WORDS = {
    "assignment": r"assign\w*|submi\w+|homework|workshop|turnitin|tarea|tarefa|devoir|aufgabe",
    "quiz": r"\w*quiz\w*|test|exam|assessment|problem|exercise|cuestionario|questionario",
    "forum": r"\w*forum\w*|discussion|thread|post|chat|foro",
    "video": r"video|media|recording|panopto|kaltura|zoom|bigbluebutton\w*",
    "link": r"url|link|lien",
    "file": r"file|folder|resource|attachment|download|pdf|slide|archivo|arquivo|fichier|datei",
    "page": r"(sub)?page|book|lesson|\w*content|reading|scorm|h5p|pagina|(text)?seite",
    "course": r"course|home(page)?|section|dashboard|curso|cours|kurs",
}
KINDS = list(WORDS)


def kinds_of(sites: pd.DataFrame, is_moodle: bool) -> tuple[pd.Series, list[str]]:
    """The kind of each row of `item` and `kind`, and a note of those that have none.

    Moodle's item says what it is, as in "Quiz: Week 1", and its component is often just "System".
    """
    written = sites["kind"].astype("str")
    kinds = _sorted(written)
    if is_moodle:
        prefixes = sites["item"].astype("str").str.extract("^([^:]+): ", expand=False)
        written, kinds = prefixes.fillna(written), _sorted(prefixes).fillna(kinds)
    unknown = sorted(set(written[kinds.isna()]) - {""})
    listed = ", ".join(map(repr, unknown[:8])) + " and more" * (len(unknown) > 8)
    notes = [f"Kinds of activity that count as {OTHER!r}: {listed}."] if unknown else []
    return kinds.fillna(OTHER), notes


def _sorted(written: pd.Series) -> pd.Series:
    spellings = pd.Series(written.dropna().unique(), dtype="str")
    spaced = spellings.str.replace("([a-z])([A-Z])", r"\1 \2", regex=True).str.replace("_", " ")
    words, kinds = folded(spaced), pd.Series(index=spellings.index, dtype="str")
    for kind, pattern in WORDS.items():
        kinds[kinds.isna() & words.str.contains(rf"\b(?:{pattern.replace('(', '(?:')})s?\b")] = kind
    return written.map(kinds.set_axis(spellings)).astype("str")
