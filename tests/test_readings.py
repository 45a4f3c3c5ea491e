"""Choosing readings, summing them up, and quoting them in prose."""

from collections import Counter
from itertools import combinations

import pandas as pd
import pytest
from pydantic import ValidationError
from test_verdicts import SCORES, A, ledger

from edubook.claims.evidence import Evidence, MissingScore
from edubook.claims.ledger import Assumption, option_name
from edubook.claims.readings import Readings, choose_readings
from edubook.display import prose
from edubook.display.figures.readings import plot_readings_curve
from edubook.display.tables import choice_table

OPTIONS = {
    "smote": ["inside", "before the split", "none"],
    "early_stopping": [True, False],
    "rate": [0.001, 0.01, 0.1, 1],
    "bins": [15, 5],
    "rows": ["enrolments", "submissions"],
}


def assumption(choice, **more):
    return {"open": choice, "ours": ".", "why": ".", "choice": choice, **more}


def paper(claim):
    leaks = {"smote": ["before the split"]}
    choices = [assumption(k, options=v, leaks=leaks.get(k, [])) for k, v in OPTIONS.items()]
    return ledger(claim, assumptions=choices)


PAPER = paper({"score": A, "claimed": "0.99"})


def scored(sample):
    rows = [
        {name: option_name(option) for name, option in each.items()}
        | {"value": 0.8 + 0.2 * (each["smote"] == "before the split") - 0.05 * (each["bins"] == 5)}
        for each in sample
    ]
    return pd.DataFrame(rows).assign(primary=lambda table: table.index == 0)


def test_a_small_grid_is_run_whole_with_the_primary_reading_first():
    sample = choose_readings(PAPER.choices[:2], 32)
    assert sample[0] == {"smote": "inside", "early_stopping": True}
    assert len({tuple(each.values()) for each in sample}) == len(sample) == 6


@pytest.mark.parametrize("most", [16, 24, 48])
def test_a_sample_is_balanced_and_starts_as_a_shorter_one_does(most):
    sample = choose_readings(PAPER.choices, most)
    assert len({tuple(each.values()) for each in sample}) == most
    assert sample[:2] == choose_readings(PAPER.choices, 2)
    for name, options in OPTIONS.items():
        counts = Counter(each[name] for each in sample)
        assert all(abs(counts[option] - most / len(options)) <= 1 for option in options)
    for one, other in combinations(OPTIONS, 2):
        pairs = {(each[one], each[other]) for each in sample}
        assert len(pairs) == len(OPTIONS[one]) * len(OPTIONS[other])


def test_impossible_readings_are_left_out():
    sample = choose_readings(PAPER.choices, 99, lambda **r: r["smote"] != "none" or r["bins"] > 5)
    assert len(sample) == 80


def test_the_choice_that_matters_and_the_leak_are_found():
    readings = Readings(scored(choose_readings(PAPER.choices, 96)), PAPER)
    assert readings.change("smote", "before the split") == pytest.approx(0.2)
    assert readings.change("bins", 5) == pytest.approx(-0.05)
    assert readings.change("early_stopping", False) == pytest.approx(0)
    assert (readings.facts["reaching"], readings.facts["reaching without a leak"]) == (16, 0)
    assert "Before the split (a leak)" in choice_table(readings).markup.splitlines()[0]
    assert "16 reach the claimed 0.99" in plot_readings_curve(readings, "Title").alt


def test_a_lower_error_reaches_the_claim():
    errors = paper({"score": "e / A / mae", "claimed": "0.76"})
    facts = Readings(scored(choose_readings(errors.choices, 96)), errors).facts
    assert (facts["reaching"], facts["best"], facts["worst"]) == (32, 0.75, 1)


def test_two_readings_say_nothing_of_which_choice_matters():
    assert Readings(scored(choose_readings(PAPER.choices, 2)), PAPER).effects["change"].isna().all()


@pytest.mark.parametrize("fields", [{"options": ["a"]}, {"options": ["a", "b"], "leaks": ["c"]}])
def test_unclear_options_are_refused(fields):
    with pytest.raises(ValidationError):
        Assumption(**assumption("rows", **fields))


@pytest.mark.parametrize(
    ("name", "text"),
    [
        (A, "0.901"),
        (f"{A} / range", "0.896 to 0.906"),
        (f"{A} / percent", "90%"),
        (f"{A} / repeats", "3"),
        (f"{A} / times", "3 times"),
        ("e / A / rows / times", "once"),
        (f"{A} / claimed", "0.99"),
        ("claimed / it", "0.99"),
        ("e / A / mae", "10.01"),
        ("e / A / agrees / count", "16"),
        ("readings / count", "16"),
    ],
)
def test_prose_quotes_a_number_by_its_name(name, text):
    readings = Readings(scored(choose_readings(PAPER.choices, 16)), PAPER)
    assert prose.look_up(name, Evidence(SCORES, {}), PAPER, readings) == text


@pytest.mark.parametrize("name", ["e / Z / accuracy", f"{A} / median", "e / A", "readings / count"])
def test_a_name_that_means_nothing_is_refused(name):
    with pytest.raises(MissingScore):
        prose.look_up(name, Evidence(SCORES, {}), PAPER, None)
