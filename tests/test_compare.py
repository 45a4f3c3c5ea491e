"""From a user's question to the rows, columns and outcome that the models get."""

import shlex

import numpy as np
import pandas as pd
import pytest
from gradebooks_to_compare import gradebook

from edubook.compare.bad_outcome import bad_outcomes
from edubook.compare.problem import pose
from edubook.compare.question import Question, with_flags
from edubook.compare.risk import calibrated
from edubook.errors import EdubookError
from edubook.results import write_csv

PUPILS = gradebook(200)


@pytest.mark.parametrize(
    ("target", "classes", "bad"),
    [
        ("result", "Pass, Fail", "Fail"),
        ("result", "Distinction, Pass, FAILED", "FAILED"),
        ("final_result", "Pass, Withdrawn, Fail, Distinction", "Withdrawn, Fail"),
        ("Target", "Graduate, Enrolled, Dropout", "Dropout"),
        ("status", "Completed, Did not complete", "Did not complete"),
        ("status", "At-Risk, Not at risk", "At-Risk"),
        ("status", "Risk: low, Risk: medium, Risk: high", "Risk: high"),
        ("result", "High pass, Low pass, Not passed", "Not passed"),
        ("Performance", "Low Performer, Average Performer, High Performer", "Low Performer"),
        ("performance", "Very low, Low, High", "Very low, Low"),
        ("risk_level", "Low, Medium, High", "High"),
        ("passed", "yes, no", "no"),
        ("Passed (Y/N)", "Y, N", "N"),
        ("PassedExam", "1, 0", "0"),
        ("not_passed", "True, False", "True"),
        ("dropped_out", "0, 1", "1"),
        ("grade", "A*, B, C-, F", "F"),
        ("estado", "Aprobado, Desaprobado", "Desaprobado"),
        ("Başarı", "Geçti, Kaldı", "Kaldı"),
        ("成绩", "及格, 不及格", "不及格"),
        ("result", "0, 1", ""),
        ("result", "yes, no", ""),
        ("pass_fail", "0, 1", ""),
        ("passed", "1, 2", ""),
        ("sex", "F, M", ""),
        ("band", "Low, High", ""),
        ("result", "Pass, Merit", ""),
        ("result", "Fail, Withdrawn", ""),
    ],
)
def test_the_bad_outcome_is_taken_from_the_names_only_where_that_is_plain(target, classes, bad):
    assert ", ".join(bad_outcomes(classes.split(", "), target)) == bad


def test_the_user_has_the_last_word_on_the_bad_outcome():
    named = pose(PUPILS, Question("result", positive=["pass"]))
    assert (named.target == (PUPILS["result"] == "Pass")).all()
    three = PUPILS.assign(result=np.resize(["a, b", "c", "d"], 200))
    assert pose(three, Question("result", positive=["d", "c"])).classes.risk_of == "c or d"
    assert pose(three, Question("result", positive=["a", "b"])).classes.risk_of == "a, b"


def test_only_predictors_and_answered_rows_reach_the_models():
    table = PUPILS.assign(school="A", note=PUPILS["quiz"] % 7)
    table.loc[:1, "result"], table.loc[2, "result"] = None, "Absent"
    posed = pose(table, Question("result", drop=["note"]))
    assert list(posed.data) == ["set", "quiz", "homework"]
    assert posed.data["quiz"].tolist() == PUPILS["quiz"][3:].tolist()
    assert [note[-2] for note in posed.notes] == ["2", "1"]


def test_many_different_remarks_among_the_results_are_only_left_out():
    table = PUPILS.copy()
    table.loc[:24, "result"] = [f"left in week {week}" for week in range(25)]
    assert len(pose(table, Question("result")).data) == 175


def test_numbers_are_classes_if_the_user_says_so_or_names_one():
    table = PUPILS.assign(result=PUPILS.index % 8 + 1.0)
    assert pose(table, Question("result")).classes is None
    assert len(pose(table, Question("result", task="classes")).classes.names) == 8
    assert pose(table, Question("result", positive=["1"])).classes.risk_of == "1"


def test_copies_of_a_row_share_a_group():
    groups = pose(pd.concat([PUPILS, PUPILS[:5]]), Question("result")).groups
    assert groups.tolist() == [*range(200), *range(5)]


@pytest.mark.parametrize("results", [["Fail"] * 12, ["Fail", "Fail", "Pass"] * 4])
def test_pupils_who_did_nothing_are_alike_but_not_copies(results):
    pupils = PUPILS.drop(columns=["student_id", "name"]).assign(hours=np.arange(200) / 7)
    idle = pd.DataFrame({"set": "Red", "quiz": 0, "homework": 0, "hours": 0, "result": results})
    assert pose(pd.concat([pupils, idle]), Question("result")).groups is None
    groups = pose(pd.concat([pupils, idle, pupils[:30]]), Question("result")).groups
    assert groups.tolist() == [*range(212), *range(30)]


def test_calibration_never_reverses_the_list():
    chances = np.linspace([0.9, 0.1], [0.1, 0.9], 40)
    wrong = pd.DataFrame(chances, columns=["p_0", "p_1"]).assign(truth=[1] * 10 + [0] * 30)
    risks = calibrated(chances, wrong)[:, 1]
    assert (np.diff(risks) > 0).all() and np.allclose(risks, 0.25, atol=0.01)


def test_a_group_stands_for_a_student_only_if_it_names_one():
    table = gradebook(400).drop(columns="name")
    table = table.assign(student_id=table.index // 10, school=table.index // 16)
    assert len(set(pose(table, Question("result", group="student_id")).students)) == 40
    by_school = pose(table.drop(columns="student_id"), Question("result", group="school"))
    assert len(set(by_school.students)) > 390


def test_a_giveaway_is_left_out_unless_it_is_kept():
    table = PUPILS.assign(result=np.where(PUPILS["quiz"] > 55, "Pass", "Fail"))
    posed, kept = (pose(table, Question("result", keep=keep)) for keep in ([], ["quiz"]))
    assert (list(posed.data), posed.left_out, posed.kept) == (["set", "homework"], ["quiz"], [])
    assert ("quiz" in kept.data, kept.left_out, kept.kept) == (True, [], ["quiz"])
    with pytest.raises(EdubookError, match=r"'quiz' is left out: gives the target away\n.*`keep`"):
        pose(table[["quiz", "result"]], Question("result"))


@pytest.mark.parametrize(
    ("change", "question", "message"),
    [
        (lambda t: t, Question("reslt"), "nearest names are 'result'"),
        (lambda t: t, Question("result", drop=["quizz"]), "nearest names are 'quiz'"),
        (lambda t: t, Question("result", by=["sets"]), "nearest names are 'set'"),
        (lambda t: t, Question("result", group="result"), "only one role"),
        (lambda t: t, Question("result", positive=["Merit"]), "one of .*'Pass'.*not 'Merit'"),
        (lambda t: t, Question("result", positive=["Pass", "Fail"]), "names every class"),
        (lambda t: t, Question("quiz", positive=["50"]), "predicted as a number"),
        (lambda t: t, Question("name"), "200 classes, and the limit is 20"),
        (lambda t: t, Question("result", task="numbers"), "holds words"),
        (lambda t: t, Question("result", group="set"), "Too few groups"),
        (lambda t: t, Question("result", time="set"), "order of 'set' is not clear"),
        (lambda t: t, Question("result", drop=["set", "quiz", "homework"]), "No column is left"),
        (lambda t: t[:29], Question("result"), "Too few rows: there are 29"),
        (lambda t: t.assign(result="Pass"), Question("result"), "only one class"),
    ],
)
def test_a_question_that_cannot_be_answered_says_why(change, question, message):
    with pytest.raises(EdubookError, match=message):
        _ = pose(change(PUPILS), question).folds


def test_formulas_stay_text_and_negative_numbers_stay_numbers(tmp_path):
    write_csv(pd.DataFrame({"=a": ["=1+1", " @b", "c"], "n": [-1, 2, 3]}), tmp_path / "a.csv")
    assert (tmp_path / "a.csv").read_text() == "'=a,n\n'=1+1,-1\n' @b,2\nc,3\n"


@pytest.mark.parametrize("names", [(), ("a",), ("a, b", 'c "d"', "e")])
def test_a_list_of_names_survives_as_one_parameter(names):
    question = Question("y", drop=names)
    assert Question.from_parameters(question.parameters()) == question


def test_a_command_is_quoted_for_the_shell_and_holds_folders_only_if_asked():
    files = {"data_path": "/private/-year 9.csv", "predict_path": "/private/new.csv"}
    question = Question("it's $(y)", drop=["a;b", "*"], seed=2, **files)
    options = ["--target", "it's $(y)", "--drop", "a;b", "--drop", "*", "--seed", "2", "--predict"]
    assert shlex.split(question.command())[2:] == ["./-year 9.csv", *options, "new.csv"]
    assert question.command(folders=True).count("/private/") == 2


def test_only_an_options_name_becomes_a_flag():
    assert with_flags("Set `day_first` for `quiz`.") == "Set --day-first for `quiz`."
