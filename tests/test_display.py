import re
from math import nan
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from edubook.claims.ledger import load_ledger
from edubook.claims.readings import Readings, choose_readings
from edubook.display import theme
from edubook.display.explorers.calls import tutors_list
from edubook.display.explorers.readings import reach_the_claim
from edubook.display.figures.ranges import plot_ranges
from edubook.display.numbers import figure
from edubook.display.tables import table
from edubook.evaluation.flagging import call_outcomes


@pytest.fixture(autouse=True)
def _plain_theme():
    yield
    theme.use()


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (0.99249, "0.992"),
        (24153, "24,153"),
        (24153.0, "24,153"),
        (-1e-6, "0.000"),
        (-1.0, "−1.000"),
        (nan, ""),
    ],
)
def test_numbers(value, text):
    assert figure(value) == text


def test_text_stays_text_in_a_table():
    markup = table(pd.DataFrame({"<b>": ["<script>"]}, index=["<i>"]), "<u>").markup
    assert not any(tag in markup for tag in ("<b>", "<script>", "<i>", "<u>"))
    assert "&lt;script&gt;" in markup


def test_long_tables_fold_away():
    assert ["<details" in table(pd.DataFrame({"a": range(n)})).markup for n in (3, 30)] == [
        False,
        True,
    ]


def test_figures_and_tables_say_when_the_data_is_simulated():
    theme.use("Simulated data")
    ranges = pd.DataFrame({"mean": [0.5], "low": [0.4], "high": [0.6]}, index=[r"$\nothing$"])
    drawn = plot_ranges(ranges, "A title", "accuracy")
    assert drawn.alt.startswith("[Simulated data] A title")
    assert "0.500" in drawn.alt
    assert "[Simulated data]" in table(ranges).markup


def test_a_model_keeps_its_marker_and_nothing_else_has_it():
    one = theme.styles_of(["FDPN", "Do nothing", "LightGBM"])
    other = theme.styles_of(["Ensemble", "SVM", "LightGBM", "A", "B", "C", "D", "Do nothing"])
    assert all(one[model] == other[model] for model in ("LightGBM", "Do nothing"))
    for part in ("color", "marker"):
        assert len({style[part] for style in other.values()}) == len(other)


def test_a_long_key_is_folded_to_fit_its_figure():
    drawing, axes = theme.canvas(3)
    for number in range(4):
        axes.plot([], label=f"A model with a long name, {number}")
    assert drawing.legend(ncols=4).get_window_extent().width < drawing.bbox.width
    assert len(drawing.legends) == 1


def test_no_figure_sets_smaller_type_than_the_themes():
    for file in Path(theme.__file__).with_name("figures").glob("*.py"):
        assert not re.search(r'(font|label)size=(?!"medium")', file.read_text("utf-8")), file.name


@pytest.mark.parametrize(("chapter", "best"), [("fdpn", "3.000"), ("dkbne_alexnet", "1.000")])
def test_the_best_reading_comes_first_and_an_option_stays_text(chapter, best):
    ledger = load_ledger(chapter)
    rows = pd.DataFrame(choose_readings(ledger.choices, 3)).astype(str)
    rows.iloc[2, 0] = '"><script>'
    rows = rows.assign(value=[2.0, 1.0, 3.0], primary=[True, False, False])
    markup = reach_the_claim(Readings(rows, ledger))
    assert re.search("<strong>(.+?)<", markup)[1] == best
    assert "<script" not in markup


def test_a_tutor_calls_the_top_of_each_course_and_not_of_them_all():
    at_risk = np.tile(np.arange(100) < 30, 2)
    risk = np.linspace(1, 0, 200)  # the whole first course outranks the second
    rows = {"row": range(200), "repeat": 0, "fold": 0, "truth": at_risk, "p_True": risk}
    outcomes = call_outcomes(pd.DataFrame(rows), np.repeat(["A", "B"], 100))
    assert outcomes["found"][[10, 30, 50]].tolist() == pytest.approx([10, 30, 30])
    states = tutors_list({4: outcomes}).split("data-when")
    # Found, called for nothing, missed and left alone, when 10 and when 50 are called.
    assert re.findall(r"<b>(\d+)", states[2]) == ["10", "0", "20", "70"]
    assert re.findall(r"<b>(\d+)", states[-1]) == ["30", "20", "0", "50"]
