"""The checks find each planted trap, whatever the columns are called, and nothing else."""

import numpy as np
import pandas as pd
import pytest

from edubook.datasets import oulad, pe, uci_student, wou
from edubook.errors import EdubookError
from edubook.evaluation.checks import (
    Check,
    as_table,
    check_table,
    holds_classes,
    merged_groups,
    student_columns,
)


def found(table, target="passed", **options):
    return {(each.check, each.listed) for each in check_table(table, target, **options)}


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def clean_table(rng, rows=300):
    table = pd.DataFrame(rng.normal(50, 10, (rows, 3)).round(), columns=["a", "b", "c"])
    table["town"] = rng.choice(list("pqrstuvwxyz"), rows)
    table["income"] = rng.integers(8_000, 200_000, rows)
    table["born"] = pd.Timestamp("2008") + pd.to_timedelta(rng.permutation(rows), "D")
    table["passed"] = np.where(table["a"] + rng.normal(0, 5, rows) > 45, "yes", "no")
    return table.assign(c=table["c"].mask(rng.random(rows) < 0.2))


@pytest.fixture
def clean(rng):
    return clean_table(rng)


@pytest.mark.parametrize("rows", [60, 300, 1500])
@pytest.mark.parametrize("target", ["passed", "a"])
def test_a_clean_table_has_no_findings(rng, rows, target):
    assert found(clean_table(rng, rows), target) == set()


def test_a_good_earlier_mark_is_no_leak():
    pupils = uci_student.simulate()
    assert found(pupils.assign(G3=pupils["G3"] >= 10), "G3") == set()


def test_the_rule_behind_the_physical_education_label():
    rule = "Attendance_Rate; Motivation_Level; Overall_PE_Performance_Score"
    table = pe.simulate(rows=400).rename(columns={"ID": "x"})
    assert found(table, pe.TARGET) == {(Check.RULE, rule), (Check.IDENTIFIER, "x")}


def test_the_totals_behind_the_western_university_label():
    totals = {(Check.COLUMN, name) for name in wou.TOTALS}
    assert found(wou.simulate(), wou.TARGET) >= totals | {(Check.IDENTIFIER, "Student ID")}


def test_the_traps_in_submission_rows_are_found_without_their_names():
    ou = oulad.simulate(students=300)
    enrolments = ou.student_info.merge(ou.student_registration)
    rows = ou.student_assessment.merge(ou.assessments).merge(enrolments)
    blind = {name: f"x{number}" for number, name in enumerate(rows)}
    student, left, result = map(blind.get, ["id_student", "date_unregistration", "final_result"])
    rows = rows.rename(columns=blind)
    traps = {(Check.REPEATED, student), (Check.IDENTIFIER, student), (Check.EMPTINESS, left)}
    assert found(rows, result) >= traps
    assert found(rows, result, group=student, drop=[left]) == set()


def test_a_column_that_is_wrong_for_a_few_rows_still_gives_the_target(clean, rng):
    agrees = (clean["passed"] == "yes") ^ (rng.random(len(clean)) < 0.015)
    letter = np.where(agrees, rng.choice(list("acegik"), 300), rng.choice(list("bdfhj"), 300))
    assert found(clean.assign(letter=letter)) == {(Check.COLUMN, "letter")}


@pytest.mark.parametrize(
    "formula",
    ["0.4 * a + 0.6 * b", "a + b > 100", "(a > 50) != (b > 50)"],
)
def test_a_target_computed_from_two_columns(clean, formula):
    table = clean.assign(passed=clean.eval(formula))
    assert found(table) == {(Check.RULE, "a; b")}


def test_a_column_filled_for_only_some_of_those_who_fail(clean, rng):
    left = (clean["passed"] == "no") & (rng.random(len(clean)) < 0.4)
    assert found(clean.assign(left=clean["b"].where(left))) == {(Check.EMPTINESS, "left")}


def test_emptiness_can_give_a_number_away(clean):
    absent = clean.index % 4 == 0
    table = clean.assign(passed=clean["a"].mask(absent, 0), seat=clean["b"].mask(absent))
    assert found(table) == {(Check.EMPTINESS, "seat")}


def test_repeated_students_are_reported_until_they_are_the_group(clean):
    table = clean.assign(StudentNo=clean.index // 3 + 7)
    assert found(table) == {(Check.IDENTIFIER, "StudentNo"), (Check.REPEATED, "StudentNo")}
    assert (Check.REPEATED, "StudentNo") in found(table, drop=["StudentNo"])
    assert (Check.REPEATED, "StudentNo") in found(table, group="town")
    assert found(table, group="StudentNo") == set()


def test_a_row_number_does_not_hide_repeated_students_and_a_namesake_is_not_one(clean):
    numbered = clean.assign(id=clean.index)
    assert (Check.REPEATED, "pupil") in found(numbered.assign(pupil=clean.index // 2))
    named = numbered.assign(name=[f"N{number % 298}" for number in clean.index])
    assert found(named) == {(Check.IDENTIFIER, "id"), (Check.IDENTIFIER, "name")}


def test_a_teacher_is_not_taken_for_a_repeated_student(clean):
    table = clean.assign(student_id=clean.index, teacher_id=clean.index % 15)
    assert found(table) == {(Check.IDENTIFIER, "student_id")}
    assert found(table, keep=["student_id"]) == set()


def test_a_name_alone_makes_no_identifier(clean, rng):
    named = clean.rename(columns={"a": "Matric marks", "b": "Phone use (min)", "c": "student no"})
    named["student no"] = rng.integers(1, 4, 300)
    assert found(named.assign(GradeID=[f"G-{n % 12}" for n in clean.index])) == set()


def test_a_number_that_starts_again_in_each_class_is_no_student(clean):
    table = clean.assign(name=[f"N{n}" for n in clean.index], roll_no=clean.index % 30)
    assert found(table) == {(Check.IDENTIFIER, "name"), (Check.IDENTIFIER, "roll_no")}


def terms_of(clean, rng, **columns):
    """Four rows for each of 75 students, whose marks and results are copied to each."""
    students = clean[["a", "town", "passed"]][:75].assign(**columns)
    return students.loc[students.index.repeat(4)].assign(quiz=rng.random(300))


GIVEN, FAMILY = (
    [f"Given{chr(65 + n % 15)}" for n in range(75)],
    [f"Mc{chr(65 + n // 5)}" for n in range(75)],
)


@pytest.mark.parametrize("names", [("First name", "Surname"), ("Etunimi", "Sukunimi")])
def test_two_name_columns_show_repeated_students(clean, rng, names):
    table = terms_of(clean, rng, **dict(zip(names, (GIVEN, FAMILY), strict=True)))
    identifiers = {(Check.IDENTIFIER, name) for name in names}
    assert found(table) == {(Check.REPEATED, "; ".join(names)), *identifiers}


@pytest.mark.parametrize("name", ["Bb_UserPK", "x"])
def test_the_student_is_the_number_and_not_a_time_that_goes_with_it(clean, rng, name):
    table = terms_of(clean, rng, **{name: 60_000 + 137 * np.arange(75)})
    seen = np.repeat(1_700_000_000 + rng.permutation(150), 2)
    table = table.assign(y=seen, z=pd.to_datetime(seen, unit="s"), w=seen / 7)
    assert {each for each in found(table) if each[0] == Check.REPEATED} == {(Check.REPEATED, name)}


def test_percentiles_and_counts_are_not_students():
    snapshot = oulad.simulate(students=600).at(day=27)
    features = snapshot.select(*snapshot.groups).reset_index(drop=True)
    table = features.assign(passed=np.arange(len(features)) % 2)
    assert not {Check.REPEATED, Check.IDENTIFIER} & {check for check, _ in found(table)}


def test_free_text_is_left_out_and_never_names_the_students(clean):
    remarks = [f"Private remark {n}" for n in range(75)]
    table = clean[:75].assign(x=remarks, Forename=GIVEN, Surname=FAMILY)
    assert (Check.FREE_TEXT, "x") in found(table)
    assert student_columns(table) == student_columns(table[:2]) == ("Forename", "Surname")
    assert student_columns(table[["x", "town", "income"]]) == ()
    assert student_columns(table.assign(pupil_no=range(75))) == ("pupil_no",)


@pytest.mark.parametrize(
    "values, are_classes",
    [
        (["a", "b", "c"], True),
        ([0, 100], True),
        ([0, 1, 2], True),
        (range(1, 11), False),
        ([6, 7, 8], False),
    ],
)
def test_marks_are_numbers_and_a_few_codes_are_classes(values, are_classes):
    assert holds_classes(pd.Series(values)) == are_classes


def test_groupings_merge_through_shared_rows():
    assert merged_groups(np.array([0, 0, 1, 2]), np.array([7, 5, 5, 9])).tolist() == [0, 0, 0, 1]


def test_copies_are_duplicates_but_chance_twins_are_not(clean):
    table = clean.assign(student_id=clean.index)
    expected = {(Check.DUPLICATES, ""), (Check.IDENTIFIER, "student_id")}
    assert found(pd.concat([table, table[:2]])) == expected
    assert found(pd.concat([clean, clean[:30]]).assign(student_id=range(330))) == expected
    assert found(clean[["town", "passed"]]) == set()


def test_a_rare_class_is_named_with_its_size(clean):
    clean.loc[:6, "passed"] = "absent"
    table = as_table(check_table(clean, "passed"))
    assert table[["check", "columns"]].to_numpy().tolist() == [["rare class", "passed"]]
    assert "Only 7 of the rows can show what 'absent'" in table["detail"][0]


def test_a_value_that_few_students_have_is_counted_and_never_quoted(clean):
    terms = clean.assign(student_id=clean.index // 6, left=np.nan)
    terms.loc[:5, ["passed", "left"]] = "Zebedee has moved", 1
    details = as_table(check_table(terms, "passed"))["detail"].str.cat()
    assert "their rows are left out: 6." in details and "Zebedee" not in details


def test_a_missing_column_or_a_constant_target_is_an_error(clean):
    with pytest.raises(EdubookError, match="no column 'pased'"):
        check_table(clean, "pased")
    with pytest.raises(EdubookError, match="two different values"):
        check_table(clean.assign(passed=1), "passed")
