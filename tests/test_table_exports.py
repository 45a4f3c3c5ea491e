"""Exports in the shapes that schools' systems give them. Every value is invented."""

import tracemalloc

import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from edubook.datasets.table import read_like, read_table, require_columns
from edubook.errors import EdubookError

rng = np.random.default_rng(0)
PUPILS = pd.DataFrame(
    {
        "name": [f"Given{a} Family{b}" for a in "ABCDEF" for b in "ABCDE"],
        "set": rng.choice(["Red", "Green", "Blue"], 30),
        "quiz": rng.normal(60, 12, 30).round(1),
        "homework": rng.integers(4, 21, 30),
        "result": rng.choice(["Pass", "Fail"], 30),
    }
)
HEADER, ROWS = PUPILS.to_csv(index=False).split("\n", 1)
HEADER += "\n"
USED = ["set", "quiz", "homework"]


def statistic(label, name):
    quiz, homework = PUPILS[["quiz", "homework"]].agg(name).round(2)
    return f"{label},,{quiz},{homework},\n"


@pytest.fixture(scope="module")
def save(tmp_path_factory):
    def save(text, name="marks.csv", encoding="utf-8"):
        file = tmp_path_factory.mktemp("export") / name
        file.write_text(text, encoding=encoding)
        return file

    return save


AROUND_THE_PUPILS = {
    "title with labels": ("Class:,9B,Teacher:,Ms Quill,\n" + HEADER, ""),
    "title as wide as the table": ("Class,9B,Teacher,Ms Quill,Autumn\n" + HEADER, ""),
    "title with a date": ("Report\nExported,25/03/2024\nPupils,30\n\n" + HEADER, ""),
    "heading over two columns": ("name,set,Autumn,,result\n,,quiz,homework,\n", ""),
    "heading above the header": (",,Autumn,,result\nname,set,quiz,homework,\n", ""),
    "units": (HEADER + ",,(%),out of 20,\n", ""),
    "descriptions": (HEADER + "Full name,Teaching set,Mark in the quiz,Pieces done,Outcome\n", ""),
    "points possible": (
        HEADER + ",,Manual Posting,,\n    Points Possible,,100,20,(read only)\n",
        "",
    ),
    "unlabelled maxima": (HEADER + ",,100,20,\n", ""),
    "max": (HEADER + "Max,,100,20,\n", ""),
    "due dates": (HEADER + "Due,,25/03/2024,26/03/2024,\n", ""),
    "google classroom": (HEADER + "Date,,12-Mar-24,19-Mar-24,\nPoints,,100,20,\n", ""),
    "key": (HEADER, "Highest score,,99,20,\nKey:,Sets are by ability\n"),
    "average above": (HEADER + statistic("Class average", "mean"), ""),
    "statistics": (
        HEADER,
        "\n" + "".join(statistic(n.title(), n) for n in ("mean", "min", "max", "sum")),
    ),
    "unlabelled total": (HEADER, statistic("", "sum")),
    "total in another language": (HEADER, statistic("Yhteensä", "sum")),
    "average in another language": (HEADER, statistic("Keskiarvo", "mean")),
    "group averages": (HEADER, "Group average,,61,12,\nOverall average,,60,11,\n"),
    "canvas's test student": (HEADER, '"Student, Test",Red,0,0,\n'),
    "footnotes": (HEADER, "\nPrinted by Ms Quill\n* Sat the paper late\n"),
}


@pytest.mark.parametrize("form", AROUND_THE_PUPILS)
def test_only_the_pupils_are_read_and_the_rest_is_said(save, form):
    above, below = AROUND_THE_PUPILS[form]
    table = read_table(save(above + ROWS + below))
    pd.testing.assert_frame_equal(table.data.reset_index(drop=True), PUPILS)
    assert table.notes or form == "heading above the header"
    assert "Quill" not in str(table.notes)


def test_a_total_that_fills_every_column_and_subtotals_between_classes(save):
    marks = PUPILS[["name", "quiz", "homework"]]
    total = f"Total,{marks['quiz'].sum():.1f},{marks['homework'].sum()}\n"
    text = marks.to_csv(index=False).replace("GivenD FamilyA", "9B average,58.1,11\nGivenD FamilyA")
    assert read_table(save(text + total)).data["name"].tolist() == marks["name"].tolist()


@pytest.mark.parametrize(
    "row",
    [
        "Max,Red,99,20,Pass",
        "Sum FamilyZ,Red,25,4,",
        "Min,,25,4,",
        "Ann Lee,,,,",
        "Ann Lee,,absent,absent,",
    ],
)
def test_a_pupil_at_either_end_is_never_taken_for_anything_else(save, row):
    for text in (f"{HEADER}{row}\n{ROWS}", f"{HEADER}{ROWS}{row}\n"):
        table = read_table(save(text), missing=["absent"])
        assert (len(table.data), list(table.data)) == (31, list(PUPILS))


def test_a_rating_of_average_is_no_summary(save):
    ratings = PUPILS[["set", "quiz", "homework"]].replace("Red", "Average")
    old = read_table(save(ratings.to_csv(index=False)))
    new = read_like(old, save("set,quiz,homework\nAverage,50,9\nBlue,60,9\n"), USED)
    assert (len(old.data), len(new.data)) == (30, 2)


def test_qualtrics(save):
    text = "StartDate,Duration (in seconds),ResponseId,Q1,Q2\n"
    text += 'Start Date,Duration (in seconds),Response ID,"How many hours, a week?",Did you pass?\n'
    text += ",".join(f'"{{""ImportId"":""QID{number}""}}"' for number in range(5)) + "\n"
    text += "".join(f"2024-03-01 09:{n}:00,{n * 7},R_{n}xQ,{n % 5},Yes\n" for n in range(10, 20))
    data = read_table(save(text)).data
    assert len(data) == 10
    assert data.iloc[0].tolist() == [pd.Timestamp("2024-03-01 09:10"), 70, "R_10xQ", 0, "Yes"]


def test_google_forms_with_a_question_asked_twice(save):
    text = "Timestamp,Score,Why?,Why?\n"
    text += "".join(
        f'2024/03/01 1:{n}:03 PM GMT+1,{n - 9}.00 / 10,"So,\nso",\n' for n in range(10, 20)
    )
    data = read_table(save(text)).data
    assert list(data) == ["Timestamp", "Score", "Why?", "Why? (2)"]
    assert data["Score"].tolist() == list(range(1, 11))


def test_blackboard_whose_xls_is_text(save):
    rows = [["Last Name", "Username", "Essay [Total Pts: 20 Score] |4711"]]
    rows += [[f"L{n}", f"u{n}", mark] for n, mark in enumerate(["12.00", "Needs Grading", "7.50"])]
    text = "".join("\t".join(f'"{cell}"' for cell in row) + "\r\n" for row in rows)
    table = read_table(save(text, "gc_download.xls", "utf-16"))
    assert table.data.iloc[:, 2].fillna(0).tolist() == [12, 0, 7.5]
    assert "read as gaps: 1." in table.notes[0]


def test_moodle_quiz(save):
    text = "Surname,First name,State,Time taken,Grade/100.00\n"
    text += "".join(f"L{n},F{n},Finished,{n} mins 30 secs,{n + 50}\n" for n in range(9))
    data = read_table(save(text + "L9,F9,In progress,-,-\nOverall average,,,,54.00\n")).data
    assert (len(data), data["Time taken"].iloc[2], data["Grade/100.00"].count()) == (10, 2.5, 9)


@pytest.mark.parametrize(
    "header, names",
    [
        ("name,set,1,2,result", ["1", "2"]),
        ("name,set,25/03/2024,26/03/2024,result", ["25/03/2024", "26/03/2024"]),
        ("name,set,Autumn,Spring,result\n,,mark,mark,", ["Autumn", "Spring"]),
    ],
)
def test_headers_of_other_kinds(save, header, names):
    data = read_table(save(f"{header}\n{ROWS}")).data
    assert (list(data)[2:4], len(data)) == (names, 30)


def test_names_that_repeat_under_two_headings_take_their_heading(save):
    text = ",Autumn,,Spring,\nname,quiz,essay,quiz,essay\nAnn,1,5,3,9\nBob,7,2,8,4\n"
    assert list(read_table(save(text)).data)[2:4] == ["Autumn essay", "Spring quiz"]


@pytest.mark.parametrize("kept", [list(PUPILS), ["name", "set", "result"], ["name", "quiz"]])
def test_a_file_with_no_header_keeps_its_first_pupil_out_of_the_names(save, kept):
    table = read_table(save(PUPILS[kept].to_csv(index=False, header=False)))
    assert (len(table.data), table.data.columns[0]) == (30, "column 1")
    with pytest.raises(EdubookError, match="No row looks like a header"):
        require_columns(table.data, ["result"])


@settings(max_examples=25, derandomize=True, deadline=None)
@given(
    st.sampled_from([HEADER, "", "name,Marks,,,result\n"]), st.integers(-3, 2), st.integers(0, 4)
)
def test_a_name_planted_in_any_row_reaches_no_note_or_column_name(save, header, row, place):
    cells = PUPILS.astype(object)
    cells.iloc[row, place] = "Zebedee Quill"
    text = "Marks of Zebedee Quill\n" + header + cells.to_csv(index=False, header=False)
    table = read_table(save(text), unused=[*PUPILS, "column 3", "column 4"])
    assert "Quill" not in f"{table.notes}{table.columns.to_csv()}"


def workbook(rows):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    return book


def test_a_merged_header_and_a_hidden_sheet(tmp_path):
    marks = [[f"Pupil {n}", *rng.integers(0, 99, 5).tolist(), "Pass"] for n in "ABCDEF"]
    book = workbook([["Name", "Quizzes", None, None, None, None, "Result"], *marks])
    book.active.merge_cells("B1:F1")
    book.copy_worksheet(book.active).sheet_state = "hidden"
    book.save(tmp_path / "marks.xlsx")
    table = read_table(tmp_path / "marks.xlsx")
    assert table.data.to_numpy().tolist() == marks
    assert list(table.data)[:3] == ["Name", "Quizzes", "column 3"]
    assert table.notes == ["Hidden sheets, not read: 1."]


def test_a_stored_number_is_never_taken_for_thousands(tmp_path):
    workbook([["average", "typed"], [1.234, "7,5"], [2.125, "8,5"]]).save(tmp_path / "marks.xlsx")
    assert read_table(tmp_path / "marks.xlsx").data.iloc[0].tolist() == [1.234, 7.5]


def test_one_far_cell_costs_no_memory(tmp_path):
    book = workbook([list(PUPILS), *PUPILS.to_numpy().tolist()])
    book.active["ZZ50000"] = "x"
    book.save(tmp_path / "marks.xlsx")
    tracemalloc.start()
    table = read_table(tmp_path / "marks.xlsx")
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    pd.testing.assert_frame_equal(table.data.reset_index(drop=True), PUPILS)
    assert peak < 50e6  # the whole rectangle takes 280 MB
    assert table.notes == ["Stray cells outside the table, left out: 1."]


@pytest.fixture(scope="module")
def like(save):
    def like(new, old=PUPILS, **options):
        return read_like(read_table(save(old.to_csv(index=False))), save(new), USED, **options)

    return like


def test_a_new_file_takes_the_old_names_and_spellings_and_ignores_other_columns(like):
    rows = "".join(f"P{n},RED ,20,3,{n or 'absent'}\n" for n in range(8))
    new = like("NAME,Set,Quiz (2041),Home work,mock\n" + rows + "P8,Gold,95,-,1\n")
    assert new.data.iloc[0].to_dict() == {"set": "Red", "quiz": 20, "homework": 3}
    assert list(new.written) == ["name", *USED, "mock"]
    assert "never saw: 1." in new.notes[-1] and "Gold" not in str(new.notes)


def test_a_new_file_follows_the_old_decimal_mark_and_percentages(like):
    commas = PUPILS.assign(quiz=(PUPILS["quiz"] / 70).map("{:.3f}".format).str.replace(".", ","))
    assert like('set,quiz,homework\nRed,"1,250",3\n', commas).data["quiz"].tolist() == [1.25]
    percentages = PUPILS.assign(quiz=PUPILS["quiz"].astype("str") + "%")
    assert like("set,quiz,homework\nRed,20,3\n", percentages).data["quiz"].tolist() == [20]


def test_a_new_file_follows_the_old_order_of_day_and_month(like):
    old = PUPILS.assign(quiz=[f"03/{day + 1:02}/2024" for day in range(30)])
    new = like("set,quiz,homework\nRed,04/05/2025,3\nRed,45323,3\n", old)
    assert new.data["quiz"].tolist() == [pd.Timestamp("2025-04-05"), pd.Timestamp("2024-02-01")]


@pytest.mark.parametrize(
    "changed",
    [
        PUPILS.assign(quiz=PUPILS["quiz"] / 100)[:2],
        PUPILS.assign(quiz=PUPILS["quiz"] / 5),
        PUPILS.assign(quiz=PUPILS["quiz"] * 5)[:1],
        PUPILS.assign(quiz=PUPILS["quiz"] * 2.5),
    ],
)
def test_a_plainly_different_scale_stops_the_run_unless_it_is_kept(like, changed):
    with pytest.raises(EdubookError, match="'quiz' runs from"):
        like(changed.to_csv(index=False))
    assert len(like(changed.to_csv(index=False), keep=["quiz"]).data) == len(changed)


def test_marks_out_of_another_total_or_words_for_numbers_stop_the_run(like):
    old = PUPILS.assign(homework=PUPILS["homework"].astype("str") + "/20")
    with pytest.raises(EdubookError, match="out of 25 here, but out of 20"):
        like("set,quiz,homework\nRed,50,15/25\n", old)
    with pytest.raises(EdubookError, match="'quiz' holds numbers, but also 'good' in row 2"):
        like("set,quiz,homework\nRed,good,15\n")


def test_weak_pupils_are_no_change_of_scale(like):
    assert len(like(PUPILS.nsmallest(10, "quiz").to_csv(index=False)).data) == 10
    assert len(like("set,quiz,homework\nRed,2,0\nRed,0,1\n").data) == 2


def test_every_new_pupil_is_kept_under_a_true_row_number(like):
    assert like("set,quiz,homework\nRed,20,3\n,,\nRed,95,20\n").data.index.tolist() == [1, 2, 3]
    new = like(f"Next term\n{HEADER}Ann Lee,,,,\n\nMax,Red,95,20,\nSum FamilyZ,Red,25,4,\n")
    assert new.written["name"].to_dict() == {1: "Ann Lee", 3: "Max", 4: "Sum FamilyZ"}
