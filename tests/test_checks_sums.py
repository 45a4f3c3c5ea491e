"""Totals, pass marks and bands are found, and honest strong predictors are left alone."""

import numpy as np
import pandas as pd
import pytest

from edubook.evaluation.checks import check_table
from tests.gradebooks import HONEST, LEAKS, letters, rates


def marks(parts, rows=60):
    rng = np.random.default_rng(0)
    table = pd.DataFrame(rng.integers(0, 21, (rows, parts + 2)), dtype=float).add_prefix("p")
    return table.mask(rng.random(table.shape) < 0.05), list(table)[:parts]


def leaks(table, **options):
    return [each for each in check_table(table, "result", **options) if each.gives_away]


def test_the_rates_on_simulated_gradebooks():
    assert rates(LEAKS, [150], range(3)).to_numpy().all()
    assert not rates(HONEST, [60, 150], range(3)).to_numpy().any()


@pytest.mark.parametrize("count", [3, 6, 16, 30])
def test_every_part_of_a_total_is_named_and_what_is_left_is_clean(count):
    table, parts = marks(count)
    table["result"] = table[parts].sum(axis="columns")
    (leak,) = leaks(table)
    assert list(leak.columns) == parts
    assert len(leak.leave_out) == 1 or count > 6
    assert leaks(table, drop=leak.leave_out) == []


@pytest.mark.parametrize("step", [1, 2], ids=["side by side", "apart"])
def test_a_total_cut_at_a_pass_mark_names_its_parts(step):
    table, parts = marks(8, rows=120)
    total = table[parts[::step]].sum(axis="columns")
    (leak,) = leaks(table.assign(result=total >= total.median()))
    assert (list(leak.columns), len(leak.leave_out)) == (parts[::step], 1)


def test_letters_cut_from_a_weighted_sum():
    table, parts = marks(5, rows=120)
    (leak,) = leaks(table.assign(result=letters(table[parts].fillna(0) @ [1, 2, 1, 3, 2], 5)))
    assert list(leak.columns) == parts


def test_a_few_results_that_a_teacher_changed_hide_nothing():
    table, parts = marks(6, rows=300)
    total, is_changed = table[parts].sum(axis="columns"), table.index % 50 == 0
    for result in (total.mask(is_changed, 0), (total > 55) | is_changed):
        assert [list(each.columns) for each in leaks(table.assign(result=result))] == [parts]


def test_an_average_that_skips_gaps_is_found_too():
    table, parts = marks(4, rows=100)
    table = table.mask(np.random.default_rng(1).random(table.shape) < 0.1)
    (leak,) = leaks(table.assign(result=table[parts].mean(axis="columns")))
    assert list(leak.columns) == parts


def test_totals_that_include_the_target_go_with_their_letters_and_the_other_parts_stay():
    table = marks(4)[0].fillna(0).rename(columns={"p0": "result"})
    table = table.assign(total=table.eval("result + p1 + p2 + p3"), term=table.eval("result + p4"))
    found = leaks(table.assign(letter=letters(table["total"], 5)))
    assert {name for each in found for name in each.leave_out} == {"total", "term", "letter"}


def test_a_total_does_not_hide_its_parts():
    table, parts = marks(3, rows=150)
    total = table[parts].sum(axis="columns")
    found = leaks(table.assign(total=total, result=total > 28))
    assert [list(each.columns) for each in found] == [["total"], parts]


def test_kept_columns_are_never_left_out():
    table, parts = marks(3)
    table["result"] = table[parts].sum(axis="columns")
    assert [each.leave_out for each in leaks(table, keep=parts[1:])] == [("p0",)]
    assert [each.leave_out for each in leaks(table, keep=parts)] == [()]


def test_bands_of_a_mark_and_of_a_letter():
    exam = marks(1)[0]["p0"].fillna(0)
    table = pd.DataFrame({"letter": letters(exam, 6), "passed": exam >= exam.median()})
    assert [each.columns for each in leaks(table.assign(result=exam))] == [("letter",), ("passed",)]
    coarse = table.assign(passed=table["letter"] < "D").rename(columns={"letter": "result"})
    assert [each.columns for each in leaks(coarse)] == [("passed",)]
