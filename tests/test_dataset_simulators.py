"""Each simulator is seeded, and has a signal to learn and the real data's quirks."""

import pytest
from sklearn.tree import DecisionTreeClassifier

from edubook.datasets import oulad, pe, uci_student, wou
from edubook.datasets.oulad.tables import ENROLMENT
from edubook.errors import EdubookError


def simulate_clicks(seed):
    return oulad.simulate(50, seed).clicks.to_table()


@pytest.mark.parametrize(
    "simulate", [pe.simulate, wou.simulate, uci_student.simulate, simulate_clicks]
)
def test_the_seed_decides_the_rows(simulate):
    assert simulate(seed=1).equals(simulate(seed=1))
    assert not simulate(seed=1).equals(simulate(seed=2))


def test_three_columns_decide_the_pe_label_and_its_top_class_is_rare():
    pupils = pe.load(simulated=True)
    inputs = pupils[["Attendance_Rate", "Overall_PE_Performance_Score"]].assign(
        motivation=pupils["Motivation_Level"].map(pe.LEVELS.index)
    )
    tree = DecisionTreeClassifier(random_state=0).fit(inputs, pupils[pe.TARGET])
    assert tree.get_n_leaves() <= 8
    assert 12 <= (pupils[pe.TARGET] == "High Performer").sum() <= 20
    assert pupils.shape == (150, 20)


def test_the_wou_class_is_a_threshold_on_the_total():
    binary, multi = (wou.load(scenario, simulated=True) for scenario in ("binary", "multi"))
    assert (binary["Class"] == "G").equals(binary["Total [100]"] >= 60)
    assert 0.05 < (binary["Class"] == "W").mean() < 0.15
    assert multi.groupby("Class")["Total [100]"].max().sort_values().index.tolist() == [*"WFG"]


def test_uci_marks_follow_each_other_and_past_failures():
    pupils = uci_student.load("mat", simulated=True)
    assert pupils.shape[1] == 33
    assert (pupils["G3"].min(), pupils["G3"].max() <= 20) == (0, True)
    assert pupils["G2"].corr(pupils["G3"]) > 0.8
    assert pupils["failures"].corr(pupils["G3"]) < -0.2


@pytest.mark.parametrize("load", [wou.load, uci_student.load])
def test_an_unknown_part_of_a_dataset_is_named(load):
    with pytest.raises(EdubookError, match="not 'art'"):
        load("art", simulated=True)


def test_the_simulated_oulad_has_the_real_quirks_and_an_early_signal():
    data = oulad.load(simulated=True)
    log, outcomes = data.clicks.to_table().to_pandas(), data.outcomes
    assert data.enrolments["course"].nunique() == 12
    assert data.enrolments["id_student"].duplicated().sum() > 100
    assert log.duplicated().any() and log["date"].min() == -25
    assert len(log.merge(data.vle).drop_duplicates(ENROLMENT)) < len(data.enrolments)
    assert data.student_info["imd_band"].isna().any() and "10-20" in {
        *data.student_info["imd_band"]
    }
    assert data.submissions["score"].isna().any()
    assert {*data.submissions.query("is_banked == 1")["date_submitted"]} == {-1}
    agree = (outcomes["final_result"] == "Withdrawn") == outcomes["date_unregistration"].notna()
    assert 0.95 < agree.mean() < 1
    active_days = data.at(share=0.25).groups["engagement"]["active_days"]
    assert active_days.corr(outcomes["coursework_score"]) > 0.5
