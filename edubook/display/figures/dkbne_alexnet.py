"""DKBNE-AlexNet's diagram, and its chapter's tables of tests."""

import pandas as pd

from edubook.datasets.oulad.tables import ACTIVITY_TYPES
from edubook.display.figures.diagram import plot_diagram
from edubook.display.figures.regression import p_text
from edubook.display.numbers import capitalised, words
from edubook.display.page import Html, Picture
from edubook.display.tables import table

_MATERIALS = {
    "dualpane": "dual-pane",
    "externalquiz": "external quiz",
    "forumng": "forum",
    "htmlactivity": "HTML activity",
    "oucollaborate": "Collaborate",
    "oucontent": "content",
    "ouelluminate": "Elluminate",
    "ouwiki": "wiki",
    "repeatactivity": "repeat activity",
    "sharedsubpage": "shared subpage",
    "url": "link",
}
_PREDICTORS = {
    "computer_weight": "Weight of computer-marked work",
    "tutor_weight": "Weight of tutor-marked work",
    "sites": "Course's sites in all",
    "sites_visited": "Distinct materials visited",
    "imd_band": "Deprivation (IMD) band",
    "first_day": "First active day",
    "last_day": "Last active day",
    "num_of_prev_attempts": "Previous attempts",
    "date_registration": "Day of registration",
}


def plot_architecture() -> Picture:
    record = "A learner's record, standardised"
    kronecker = "Kronecker layers\n256, 128, 96"
    tokens = "A token a column,\nfive 1×1 stages, pooling"
    wide = "Wide linear\npath"
    anchor, gated = "The anchor's\nanswer", "A gated\ncorrection"
    total = "Their sum: the predicted score"
    arrows = [
        *[(record, box) for box in (kronecker, tokens, wide)],
        *[(kronecker, anchor), (kronecker, gated), (tokens, gated)],
        *[(box, total) for box in (anchor, gated, wide)],
    ]
    layers = [[record], [kronecker, tokens, wide], [anchor, gated, ""], [total]]
    return plot_diagram(layers, "One network answers, and a second may correct it", arrows)


def in_words(predictor: str) -> str:
    """A predictor's name as a label. A site is one item of a course's online material."""
    count, _, material = predictor.partition("_")
    if material in ACTIVITY_TYPES:
        kind = _MATERIALS.get(material, material)
        return f"Clicks on {kind} sites" if count == "clicks" else f"Course's {kind} sites"
    return _PREDICTORS.get(predictor, capitalised(words(predictor)))


def gap_table(gaps: pd.DataFrame, tests: pd.DataFrame, caption: str) -> Html:
    """`gaps` has a row a presentation and a column a model: its MAE minus the forest's."""
    columns = {
        "MAE above the forest's": gaps.mean(),
        "Presentations won": (gaps < 0).sum(),
        "Adjusted p": tests["adjusted"].map(p_text),
    }
    return table(pd.DataFrame(columns).rename_axis("model"), caption)


def importance_table(importance: pd.DataFrame, caption: str) -> Html:
    columns = {
        "Rise in MAE": importance["mean"],
        "Bootstrap interval, from": importance["low"],
        "To": importance["high"],
        "Adjusted p": importance["adjusted"].map(p_text),
    }
    named = pd.DataFrame(columns).rename(in_words)
    return table(named.rename_axis("predictor"), caption)
