"""FDPN's task, and what its chapter derives from Table 6."""

import pandas as pd

from edubook.claims.derived.fdpn import allowed_by_rounding, in_printed_order, printed_table
from edubook.claims.ledger import load_ledger
from edubook.datasets import oulad
from edubook.models.fdpn import STRUCTURES
from edubook.tasks.fdpn import columns_of, task


def test_the_task_is_pass_against_fail_on_33_columns():
    problem, tables = task(simulated=True), oulad.load(simulated=True)
    passed = {"Pass": 1, "Distinction": 1, "Fail": 0}
    expected = tables.outcomes["final_result"].map(passed).dropna()
    assert problem.target.to_dict() == expected.to_dict()
    assert problem.data.shape == (len(expected), 33)


def test_before_the_course_the_columns_hold_no_later_click():
    columns = columns_of(oulad.load(simulated=True).at(day=-1))
    early = columns.pop("clicks_before_course")
    assert early.sum() > 0
    assert columns.filter(like="clicks_").sum(axis=1).equals(early)


def test_a_split_has_the_printed_order_only_if_every_place_agrees():
    printed = pd.Series({"A": "0.9", "B": "0.80", "C": "0.7"})
    ours = pd.DataFrame({"C": [1, 2, 1], "B": [2, 1, 3], "A": [3, 3, 3], "Another": [9, 0, 0]})
    assert in_printed_order(ours, printed).tolist() == [True, False, False]


def test_every_f1_and_auc_of_table_6_lies_in_its_span_as_the_chapter_says():
    table = allowed_by_rounding(printed_table(load_ledger("fdpn"), list(STRUCTURES)))
    assert table.loc["FM", "Implied F1"] == "0.8901 to 0.8903"
    for f1, implied_f1, auc, balanced in table.itertuples(index=False):
        for printed, span in [(f1, implied_f1), (auc, balanced)]:
            low, high = map(float, span.split(" to "))
            assert low <= float(printed) <= high < low + 0.002
