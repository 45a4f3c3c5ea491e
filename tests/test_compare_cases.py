"""Gradebooks as schools have them, from the file to the scores and the predictions."""

import numpy as np
import openpyxl
import pandas as pd
import pytest
from gradebooks_to_compare import gradebook, plain_models

from edubook.compare.comparison import Comparison
from edubook.compare.question import Question
from edubook.compare.study import prepare
from edubook.errors import EdubookError
from edubook.evaluation.checks import Check
from edubook.run import Run

PUPILS = gradebook()
MARKS = PUPILS.assign(result=(PUPILS["quiz"] + np.random.default_rng(1).normal(0, 7, 60)).round())
WEAK_THEN_STRONG = (
    "student_id,name,set,quiz,homework\n1,Weak One,Red,20,3\n2,Strong One,Red,95,20\n"
)
PREDICTORS = ["set", "quiz", "homework"]


def csv(table):
    return table.to_csv(index=False, lineterminator="\n")


@pytest.fixture
def study(tmp_path):
    def prepared(old, new=None, target="result", **options):
        for key, content in {"data_path": old, "predict_path": new}.items():
            if isinstance(content, pd.DataFrame | str):
                (file := tmp_path / f"{key}.csv").write_text(
                    content if isinstance(content, str) else csv(content), "utf-8"
                )
                content = file
            options[key] = str(content or "")
        return prepare(Question(target, **options))

    with plain_models():
        yield prepared


def compared(study):
    return Comparison(study.problem, Run("your_data", scale="quick"))


def predictions(study):
    return compared(study).predict(study.new)


def found(study, check):
    return [set(each.columns) for each in study.problem.findings if each.check == check]


def graded(*names):
    table = gradebook(150)
    merit = table["quiz"] + np.random.default_rng(1).normal(0, 7, 150)
    return table.assign(
        result=pd.qcut(merit, [0, 0.2, 0.45, 0.88, 1], range(4)).map(names.__getitem__)
    )


@pytest.mark.parametrize(
    ("table", "risk_of"),
    [
        (gradebook(100, pass_mark=68), "Fail"),
        (graded("Fail", "Fail", "Pass", "Distinction"), "Fail"),
        (graded("Withdrawn", "Fail", "Pass", "Distinction"), "Fail or Withdrawn"),
    ],
)
def test_the_risk_is_of_the_bad_outcome_however_common_that_is(study, table, risk_of):
    prepared = study(table, WEAK_THEN_STRONG)
    weak, strong = predictions(prepared).to_dict("records")
    assert weak["risk"] > 0.9 > 0.1 > strong["risk"]
    assert (weak["risk_of"], weak["rank"], strong["rank"]) == (risk_of, 1, 2)
    assert weak["reasons"].startswith("quiz is low (20)")
    assert "quiz" not in strong["reasons"]
    assert any(
        note.startswith("Risk is the chance") and "'Fail'" in note for note in prepared.notes
    )


def test_with_several_classes_the_contest_is_about_the_bad_one(study):
    table = gradebook(150)
    table.loc[(table["result"] == "Pass") & (table.index % 2 == 0), "result"] = "Merit"
    comparison = compared(study(table))
    shown = comparison.contest.mean(comparison.best, "auc")
    kept = (
        comparison.run.scores.query("model == @comparison.best").groupby("metric")["value"].mean()
    )
    assert kept["auc of the risk"] == pytest.approx(shown)
    assert shown > kept["auc"] + 0.08  # nothing tells Merit from Pass


def test_an_outcome_that_is_not_plainly_bad_is_asked_for_before_predicting(study):
    coded = PUPILS.assign(result=PUPILS["result"].map({"Pass": "x", "Fail": "y"}))
    assert any("only because that is the rarest" in note for note in study(coded).notes)
    with pytest.raises(EdubookError, match="`positive`: 'x' or 'y'"):
        study(coded, WEAK_THEN_STRONG)
    assert study(coded, WEAK_THEN_STRONG, positive=["x"]).problem.classes.risk_of == "x"


def test_marks_out_of_ten_are_numbers_with_every_row_and_an_interval(study):
    prepared = study(MARKS.assign(result=(MARKS["result"] / 10).round()), WEAK_THEN_STRONG)
    assert (prepared.problem.classes, len(prepared.problem.data)) == (None, 60)
    weak, strong = predictions(prepared).to_dict("records")
    assert weak["low"] < weak["predicted"] < weak["high"] < strong["low"]
    assert (weak["rank"], weak["reasons"][:16]) == (1, "quiz is low (20)")


@pytest.mark.parametrize("signs", [["%"], ["%", ""]])
def test_percentages_are_on_one_scale_in_both_files(study, signs):
    written = PUPILS["quiz"].astype(str) + np.resize(signs, 60)
    prepared = study(PUPILS.assign(quiz=written), WEAK_THEN_STRONG)
    assert prepared.problem.data["quiz"].tolist() == PUPILS["quiz"].tolist()
    assert prepared.new.data["quiz"].tolist() == [20, 95]


def test_a_new_column_on_another_scale_stops_the_run(study):
    with pytest.raises(EdubookError, match="the file to predict: Column 'quiz'"):
        study(PUPILS, PUPILS.assign(quiz=PUPILS["quiz"] / 100))


def test_the_new_file_has_the_old_ones_decimal_comma(study):
    written = (PUPILS["quiz"] / 30).round(3).astype(str).str.replace(".", ",")
    new = 'set,quiz,homework\nRed,"1,250",3\nRed,"3,125",20\n'
    assert study(PUPILS.assign(quiz=written), new).new.data["quiz"].tolist() == [1.25, 3.125]


@pytest.mark.parametrize("student", [["student_id"], ["First name", "Surname"]])
def test_a_coin_toss_stays_one_when_students_repeat(study, student):
    rng, number = np.random.default_rng(0), np.arange(120)
    pupils = {
        "student_id": 1000 + number,
        "First name": [f"Given{chr(97 + each % 24)}" for each in number],
        "Surname": [f"Family{chr(97 + each // 24)}" for each in number],
        "prior": rng.normal(60, 10, 120).round(1),
        "attendance": rng.uniform(60, 100, 120).round(1),
        "result": rng.choice(["Pass", "Fail"], 120),
    }
    table = pd.DataFrame(pupils)[[*student, "prior", "attendance", "result"]]
    table = table.merge(pd.DataFrame({"term": [1, 2, 3, 4]}), how="cross")
    prepared = study(table.assign(quiz=rng.integers(0, 21, 480)))
    assert found(prepared, Check.REPEATED) == [set(student)]
    assert compared(prepared).scores.query("metric == 'auc'")["mean"].max() < 0.65


def test_a_students_key_is_the_student_and_a_timestamp_is_not(study):
    rng = np.random.default_rng(0)
    pupils = {
        "Bb_UserPK": 60000 + 7 * np.arange(60),
        "gender": rng.choice(["F", "M"], 60),
        "section": rng.choice(list("ABC"), 60),
        "last_access": [f"{10 + each // 60}:{each % 60:02}.5" for each in range(0, 420, 7)],
        "final": MARKS["result"],
    }
    table = pd.DataFrame(pupils).merge(pd.DataFrame({"item": list("abcd")}), how="cross")
    prepared = study(table.assign(points=rng.integers(0, 11, 240)), target="final")
    assert found(prepared, Check.REPEATED) == [{"Bb_UserPK"}]
    assert "Bb_UserPK" not in prepared.problem.data


def test_a_percentile_is_no_student_although_it_fixes_other_columns(study):
    table = gradebook(400).drop(columns=["student_id", "name"])
    table["clicks"] = np.random.default_rng(0).poisson(60, 400)
    by_set = table.groupby("set")["clicks"]
    table = table.assign(percentile=by_set.rank(pct=True), set_mean=by_set.transform("mean"))
    assert found(study(table), Check.REPEATED) == []


def canvas():
    columns = {"Student": MARKS["name"], "ID": MARKS["student_id"], "Section": "S1"}
    marks = {"Quiz (101)": MARKS["quiz"], "Essay (102)": MARKS["homework"]}
    header, *rows = csv(pd.DataFrame(columns | marks | {"result": MARKS["result"]})).splitlines()
    above = [",,,Manual Posting,,", "    Points Possible,,,100.00,20.00,100.00"]
    return "\n".join([header, *above, *rows, '"Student, Test",9999,S1,,,'])


@pytest.mark.parametrize(
    "content",
    [
        csv(MARKS) + f"Total,,,{MARKS['quiz'].sum():.1f},,{MARKS['result'].sum()}\n",
        csv(MARKS) + "Overall average,,,59.58,12.08,60.1\n",
        "Class:,9B,Teacher:,TeacherA,,\n" + csv(MARKS),
        "student_id,name,set,Autumn,,result\n,,,quiz,homework,\n" + csv(MARKS).partition("\n")[2],
        canvas(),
    ],
    ids=["total", "Moodle's average", "title", "two headers", "Canvas"],
)
def test_only_pupils_are_taken_for_pupils_and_the_rest_is_mentioned(study, content):
    prepared = study(content)
    assert prepared.problem.target.tolist() == MARKS["result"].tolist()
    assert prepared.problem.data.iloc[:, -2].tolist() == MARKS["quiz"].tolist()
    assert prepared.problem.giveaways == []
    assert any(note.startswith("Left out row") for note in prepared.notes)


def test_given_rows_are_skipped_in_each_file(study):
    prepared = study(PUPILS, PUPILS[:4], skip_rows="2-3", predict_skip_rows="5")
    assert prepared.problem.data["quiz"].tolist() == PUPILS["quiz"][2:].tolist()
    assert prepared.new.identifiers["student_id"].tolist() == ["1001", "1002", "1003"]


@pytest.mark.parametrize(("parts", "gaps"), [(3, 0.15), (6, 0)])
def test_a_total_names_its_parts_and_loses_as_few_as_break_it(study, parts, gaps):
    rng = np.random.default_rng(0)
    marks = pd.DataFrame(rng.integers(0, 21, (60, parts))).add_prefix("part")
    marks = marks.mask(rng.random(marks.shape) < gaps)
    prepared = study(marks.assign(result=marks.sum(axis="columns")).to_csv(na_rep="-", index=False))
    assert found(prepared, Check.RULE) == [set(marks)]
    assert len(prepared.problem.left_out) == 1


def test_a_letter_grade_is_left_out_when_its_mark_is_the_target(study):
    letters = pd.cut(MARKS["result"], [0, 50, 60, 70, 200], labels=list("DCBA"))
    assert study(MARKS.assign(letter=letters)).problem.left_out == ["letter"]


@pytest.mark.parametrize(
    ("name", "cells"),
    [
        ("mock", [f"{mark:.0f}/100" for mark in PUPILS["quiz"][::-1]]),
        ("time", [f"01:{each:02}:{each * 7 % 60:02}" for each in range(60)]),
        ("Time taken", [f"{3 + each % 9} mins {each} secs" for each in range(60)]),
        ("Matric marks", np.random.default_rng(0).integers(50, 110, 60) * 10),
        ("Phone use (min)", np.random.default_rng(0).integers(1, 30, 60) * 10),
    ],
)
def test_a_measurement_is_a_predictor_whatever_its_name_or_form(study, name, cells):
    assert study(PUPILS.assign(**{name: cells})).problem.data[name].dtype == float


@pytest.mark.parametrize(
    ("name", "codes"),
    [("GradeID", [f"G-{each:02}" for each in range(1, 13)]), ("class", ["7E1", "7E2", "9E1"])],
)
def test_a_code_for_a_class_is_a_category(study, name, codes):
    prepared = study(PUPILS.assign(**{name: np.resize(codes, 60)}))
    assert set(prepared.problem.data[name]) == set(codes)


def test_a_word_among_marks_out_of_five_is_treated_as_among_marks_out_of_100(study):
    def outcome(marks):
        try:
            return study(PUPILS.assign(mock=["absent", *marks[1:]])).problem.data["mock"].dtype
        except EdubookError as error:
            return str(error)

    assert outcome(np.arange(60) % 3 + 3) == outcome(np.arange(60) * 7 % 53) != "str"


def test_a_column_that_is_not_used_is_no_reason_to_refuse(study):
    untidy = PUPILS.assign(junk=["see me", *range(1, 60)])
    prepared = study(untidy, untidy.rename(columns={"junk": "mock"}), drop=["junk"])
    assert list(prepared.new.data) == PREDICTORS


def test_dates_without_a_year_are_refused_only_as_the_time(study):
    table = PUPILS.assign(Time=[f"{1 + each % 28} November, 09:44" for each in range(60)])
    assert len(study(table).problem.data) == 60
    with pytest.raises(EdubookError, match="year is missing"):
        study(table, time="Time")


def test_text_in_an_unknown_encoding_names_the_option(study, tmp_path):
    turkish = PUPILS.replace({"Pass": "Geçti", "Fail": "Kaldı"}).rename(
        columns={"result": "Başarı"}
    )
    (file := tmp_path / "marks.csv").write_text(csv(turkish), "cp1254")
    with pytest.raises(EdubookError, match="`encoding`"):
        study(file, target="Başarı")
    assert study(file, target="Başarı", encoding="cp1254").problem.classes.risk_of == "Kaldı"


def test_a_stata_file_is_read(study, tmp_path):
    PUPILS.to_stata(file := tmp_path / "marks.dta", write_index=False)
    assert list(study(file).problem.data) == PREDICTORS


@pytest.mark.parametrize("fault", ["merged header", "far cell"])
def test_a_workbook_with_a_fault_keeps_its_header_and_its_pupils(study, tmp_path, fault):
    PUPILS.to_excel(file := tmp_path / "marks.xlsx", index=False)
    book = openpyxl.load_workbook(file)
    if fault == "far cell":
        book.active["XFD1000000"] = "x"
    else:
        book.active.merge_cells("A1:B1"), book.active.merge_cells("C1:E1")
    book.save(file)
    try:
        assert study(file).problem.rows.iloc[:, 3].tolist() == PUPILS["quiz"].tolist()
    except EdubookError as error:
        assert fault == "far cell" and "XFD1000000" in str(error)


@pytest.mark.parametrize(
    ("new", "identifiers"),
    [
        ("Student_ID,Set,Quiz,Homework\n09,Red,20,3\n01,Red,95,20\n", {"student_id": ["09", "01"]}),
        ("set,quiz,homework\nRed,20,3\n\nRed,95,20\n", {"row": [1, 3]}),
        ("set,quiz,homework\nRed,20,3\n,,\nRed,95,20\n", {"row": [1, 3]}),
        (
            "name,set,quiz,homework,result\nAna Li,Red,20,3,\nSum Wong,Red,25,4,\n",
            {"name": ["Ana Li", "Sum Wong"]},
        ),
        (
            "name,set,quiz,homework\nAna Li,Red,20,3\nAna Li,Red,25,4\n",
            {"name": ["Ana Li", "Ana Li"], "row": [1, 2]},
        ),
    ],
)
def test_each_new_pupil_is_listed_under_their_own_name_or_row(study, new, identifiers):
    listed = study(PUPILS, new).new
    has_marks = listed.data["quiz"].notna()
    assert listed.identifiers[has_marks].to_dict("list") == identifiers


def test_names_identify_pupils_and_remarks_do_not(study):
    first, last = PUPILS["name"].str.split(expand=True).T.to_numpy()
    remarks = [f"A private remark, number {row}" if row % 4 else "" for row in range(60)]
    table = PUPILS[[*PREDICTORS, "result"]].assign(comments=remarks, **{"First name": first})
    table = table.assign(Surname=last)
    assert list(study(table, table[:2]).new.identifiers) == ["First name", "Surname"]
    assert list(study(table, table[:2], identifier="Surname").new.identifiers) == ["Surname"]
    nameless = table.drop(columns=["First name", "Surname"])
    assert list(study(nameless, nameless[:40]).new.identifiers) == ["row"]


@pytest.mark.parametrize(
    ("new", "message"),
    [
        ("set,quizzes,homework\nRed,70,9\n", "the file to predict: There is no column 'quiz'"),
        ("set,quiz,homework\nRed,high,9\n", "the file to predict: .*'quiz'"),
    ],
)
def test_a_faulty_file_of_new_pupils_names_the_column(study, new, message):
    with pytest.raises(EdubookError, match=message):
        study(PUPILS, new)


def test_the_ladder_shows_what_a_giveaway_would_have_scored(study):
    table = gradebook(150)
    table["certificate"] = np.where(table["result"] == "Pass", "sent", "not sent")
    for keep, rungs in [
        ([], "with giveaways, contest"),
        (["certificate"], "contest, without giveaways"),
    ]:
        ladder = compared(study(table, keep=keep)).ladder.query("model == 'LightGBM'")
        assert ", ".join(ladder["experiment"]) == rungs
        assert ladder["mean"].iloc[0] == 1 > 0.95 > ladder["mean"].iloc[1]


def test_the_column_with_the_signal_matters(study):
    losses = compared(study(gradebook(200))).importances["mean"]
    assert losses["quiz"] > 0.1 > 0.03 > abs(losses["set"])
