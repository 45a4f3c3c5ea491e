from math import nan

import pandas as pd
import pytest

from edubook.display import theme
from edubook.display.figures.ranges import plot_ranges
from edubook.display.numbers import figure
from edubook.display.tables import table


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
