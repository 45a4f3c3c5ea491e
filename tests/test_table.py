import numpy as np
import pandas as pd
import pyreadstat
import pytest

from edubook.datasets import transcripts, uci_student
from edubook.datasets.table import files, parse_rows, read_table, require_columns, require_year
from edubook.errors import EdubookError

CLEAN = pd.DataFrame(
    {
        "id": ["007", "008", "009", "010"],
        "town": ["Azángaro", "Puno, Sur", "Azángaro", "None"],
        "mark": [10.5, np.nan, 8.0, 19.25],
        "fee": [1200, 950, 3400, 15],
        "joined": pd.to_datetime(["2024-02-01", "2024-03-25", None, "2024-12-03"]).as_unit("us"),
        "result": ["Pass", "Fail", "Pass", "Pass"],
    }
)
CSV = CLEAN.to_csv(index=False)


def dated(pattern):
    return CLEAN.to_csv(index=False, date_format=pattern)


SAVED_AS = {
    "clean": CSV,
    "tabs": CLEAN.to_csv(index=False, sep="\t"),
    "decimal commas": CLEAN.to_csv(index=False, sep=";", decimal=",").replace("1200", "1.200"),
    "thousands": CSV.replace("1200", '"$1,200"'),
    "byte-order mark": CSV.encode("utf-8-sig"),
    "utf-16": CSV.encode("utf-16"),
    "windows": CSV.replace("\n", "\r\n").encode("cp1252"),
    "mixed line ends": CSV.replace("\n", "\r\n", 2),
    "title": "Marks, first term\n\n" + CSV,
    "excel's separator line": "sep=,\n" + CSV,
    "blank rows": CSV.replace("\n", "\n\n,,,,,\n"),
    "trailing separators": CSV.replace("\n", ",\n"),
    "header again": CSV.replace("009,", CSV.splitlines()[0] + "\n009,"),
    "total and source": CSV + "Total,,37.75,5565,,\nSource: the registry\n",
    "stray spaces": CSV.replace(",Pass", ", Pass\u00a0").replace("mark", " mark "),
    "spellings": CSV.replace("Pass", "pass.", 1).replace("9,Azángaro", "9,AZANGARO"),
    "other gaps": CSV.replace(",,950", ",?,950").replace("3400,,", "3400,NA,"),
    "day first": dated("%d/%m/%Y"),
    "month first": dated("%m/%d/%Y"),
    "dots": dated("%d.%m.%y"),
    "month names": dated("%b %d, %Y"),
}


def assert_clean(table):
    pd.testing.assert_frame_equal(table.data.reset_index(drop=True), CLEAN)


@pytest.fixture
def read(tmp_path):
    def read(content, **options):
        file = tmp_path / "marks [1].csv"
        file.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_table(file, **options)

    return read


@pytest.mark.parametrize("form", SAVED_AS)
def test_every_way_of_saving_gives_the_clean_table(read, form):
    assert_clean(read(SAVED_AS[form]))


def test_workbooks_and_parquet_give_the_clean_table(tmp_path):
    CLEAN.to_excel(tmp_path / "marks.xlsx", index=False, startrow=2, startcol=1)
    CLEAN.set_index("id").to_parquet(tmp_path / "marks.parquet")
    for name in ("marks.xlsx", "marks.parquet"):
        assert_clean(read_table(tmp_path / name))


def test_several_sheets_need_a_name(tmp_path):
    with pd.ExcelWriter(tmp_path / "marks.xlsx") as book:
        pd.Series(["Exported in May"]).to_excel(book, sheet_name="read me", index=False)
        CLEAN.to_excel(book, sheet_name="spring", index=False)
        CLEAN[:2].to_excel(book, sheet_name="autumn", index=False)
    with pytest.raises(EdubookError, match=r"\['spring', 'autumn'.*`sheet`"):
        read_table(tmp_path / "marks.xlsx")
    assert len(read_table(tmp_path / "marks.xlsx", sheet="autumn").data) == 2


def test_the_reader_says_what_it_did(read):
    found = read("Marks\n" + SAVED_AS["decimal commas"].replace("Pass", "pass", 1))
    assert found.columns.loc["mark"].tolist() == ["number, decimal comma", 1, 3]
    assert found.columns.loc["result", "read as"] == "text, 1 other spellings merged"
    assert found.notes == ["Left out row 1, above the columns' names."]


DIRTY = "a,b\n" + "".join(f"{mark},x\n" for mark in [1, 2, 3, 4, "absent"])


@pytest.mark.parametrize(
    "content, message, option, first",
    [
        ("a;b\n1.234;x\n2.500;y\n", "'1.234' could mean.*`decimal`", {"decimal": ","}, 1234),
        (
            "a,b\n01/02/2024,x\n03/04/2024,y\n",
            "'01/02/2024' could mean.*`day_first`",
            {"day_first": True},
            pd.Timestamp("2024-02-01"),
        ),
        (DIRTY, "'a' holds numbers, but also 'absent'", {"missing": ["Absent"]}, 1),
        (DIRTY + "1,x\n" * 9, "in row 6.*`skip_rows`", {"skip_rows": [6]}, 1),
        ("a,b\n" + "1,x\n2,x\n3,x\nabsent,x\n" * 9, "`missing`", {"missing": ["absent"]}, 1),
        (DIRTY, "'absent'", {"unused": ["a"]}, "1"),
        (DIRTY, "`text`", {"text": ["a"]}, "1"),
        ("a,b\nЃорѓи,1\n".encode("cp1251"), "`encoding`", {"encoding": "cp1251"}, "Ѓорѓи"),
    ],
)
def test_an_ambiguous_file_names_the_option_that_settles_it(read, content, message, option, first):
    with pytest.raises(EdubookError, match=message):
        read(content)
    assert read(content, **option).data["a"].iloc[0] == first


def column(*cells):
    return "pupil,a\n" + "".join(f'P{number},"{cell}"\n' for number, cell in enumerate(cells))


def days(*texts):
    return list(map(pd.Timestamp, texts))


MEANINGS = [
    (["71", "72%", "63 %"], [71, 72, 63]),
    (["0.71", "72%", "63%"], [71, 72, 63]),
    (["71/100", "8 / 100", "7,5/100"], [71, 8, 7.5]),
    (["7/10", "15/20", "20/50"], [70, 75, 40]),
    (["7,5", "8.5", "9"], [7.5, 8.5, 9]),
    (["1e-05", "1.5E3", "2"], [1e-5, 1500, 2]),
    (["01:11:30", "59:30", "10:00.6"], [71.5, 59.5, 10.01]),
    (["9 mins 30 secs", "1 hour 2 mins", "1 day", "1h 30m"], [9.5, 62, 1440, 90]),
    (["14", "EX", "Needs Grading", "Not yet graded", "#DIV/0!"], [14]),
    (["2024-01-31", "45323", "45323.5"], days("2024-01-31", "2024-02-01", "2024-02-01 12:00")),
    (["1 March 2024  1:00 PM", "Never"], days("2024-03-01 13:00")),
    (["Friday, 1 March 2024, 12:05 AM"], days("2024-03-01 00:05")),
    (["2024/03/01 1:02:03 PM GMT+1"], days("2024-03-01 13:02:03")),
    (["3/4/2024 9:15:00", "3/6/2024 9:00:00"], days("2024-03-04 09:15", "2024-03-06 09:00")),
]


@pytest.mark.parametrize("cells, meanings", MEANINGS, ids=lambda each: str(each[0]))
def test_marks_durations_and_dates_are_read_on_one_scale(read, cells, meanings):
    found = read(column(*cells)).data["a"].dropna().tolist()
    assert found == (meanings if isinstance(found[0], pd.Timestamp) else pytest.approx(meanings))


@pytest.mark.parametrize(
    "cells",
    [
        ["7E1", "8E2", "9E1"],
        ["7H", "8M", "9S"],
        ["7/1", "7/2", "8/1"],
        ["2022/23", "2023/24"],
        ["22/23", "23/24"],
        ["0", "1", "2", "3+"],
        ["10234", "10235", "10236", "X1237"],
        ["In progress", "Finished"],
    ],
    ids=lambda cells: cells[0],
)
def test_codes_that_look_like_numbers_are_text(read, cells):
    assert read(column(*cells)).data["a"].tolist() == cells


def test_serial_numbers_are_dates_only_under_a_name_that_says_so(read):
    data = read("Date of birth,income\n39448,39448\n39479,39479\n").data
    assert data.iloc[0].tolist() == [pd.Timestamp("2008-01-01"), 39448]


def test_dates_with_no_year_are_read_but_cannot_be_put_in_order(read):
    table = read(column("2 November, 09:44", "28 February, 09:44"))
    assert table.data["a"].tolist() == ["2 November, 09:44", "28 February, 09:44"]
    with pytest.raises(EdubookError, match="year is missing from the dates in 'a'"):
        require_year(table, "a")


def test_an_assumed_encoding_is_said_and_a_garbled_name_points_to_it(read):
    content = "Öğrenci;Başarı\n1;Geçti\n2;Kaldı\n".encode("cp1254")
    assert "Windows-1252 was assumed" in read(content).notes[0]
    with pytest.raises(EdubookError, match="`encoding`"):
        require_columns(read(content).data, ["Başarı"])
    assert read(content, encoding="cp1254").data["Başarı"].tolist() == ["Geçti", "Kaldı"]


def test_stata_spss_and_arff_are_read(tmp_path):
    marks = pd.DataFrame({"quiz": [1.25, 14], "result": ["Fail", "Pass"]})
    marks.to_stata(tmp_path / "marks.dta", write_index=False)
    labels = {"result": {0: "Fail", 1: "Pass"}}
    pyreadstat.write_sav(
        marks.assign(result=[0, 1]), tmp_path / "marks.sav", variable_value_labels=labels
    )
    (tmp_path / "marks.arff").write_text(
        "@relation m\n@attribute quiz real\n@attribute result {Fail,Pass}\n"
        "@data\n1.25,Fail\n14,Pass\n"
    )
    for file in tmp_path.iterdir():
        assert read_table(file).data.to_dict("list") == marks.to_dict("list")


@pytest.mark.parametrize(
    "suffix, name", [("pdf", "PDF"), ("dta", "Stata"), ("sav", "SPSS"), ("arff", "ARFF")]
)
def test_a_file_that_cannot_be_read_is_refused_by_its_format(tmp_path, suffix, name):
    (tmp_path / f"marks.{suffix}").write_text(CSV, encoding="utf-8")
    with pytest.raises(EdubookError, match=name):
        read_table(tmp_path / f"marks.{suffix}")


def test_rows_to_skip_are_numbers_and_ranges():
    assert parse_rows("7, 1,3 - 5") == [1, 3, 4, 5, 7]
    assert parse_rows("") == []
    for text in ("0", "5-3", "last", "1-99999999999"):
        with pytest.raises(EdubookError, match="`skip_rows`"):
            parse_rows(text)


def test_marks_with_a_leading_zero_or_three_decimals_are_numbers(read):
    data = read("mark,average,seen\n08,1.234,85%\n15,2.500,90%\n").data
    assert data.iloc[0].tolist() == [8, 1.234, 85]


@pytest.mark.parametrize(
    "content, message",
    [
        ("", "no rows"),
        ("a,b\n", "no rows"),
        ("a,b\n1,2\n3,4\n5,6,7\n", "Row 4 .* has 3 cells.*`skip_rows`"),
        ("<html><table><tr><td>1", "web page"),
        ("a,b\n" + "1,2\n" * 6, "more than 5 rows"),
        ("a,b,c,d\n1,2,3,4\n", "more than 3 columns"),
        ("a,b\n1," + "2" * 100, "more than 99 bytes"),
    ],
)
def test_unusable_files_get_a_plain_message(read, monkeypatch, content, message):
    for name, limit in {"MAX_ROWS": 5, "MAX_COLUMNS": 3, "MAX_BYTES": 99}.items():
        monkeypatch.setattr(files, name, limit)
    with pytest.raises(EdubookError, match=message):
        read(content)


@pytest.mark.parametrize("name", ["absent.csv", "damaged.xlsx", "damaged.parquet"])
def test_unreadable_files_get_a_plain_message(tmp_path, name):
    if "damaged" in name:
        (tmp_path / name).write_text(CSV, encoding="utf-8")
    with pytest.raises(EdubookError, match=f"Could not read .*{name}"):
        read_table(tmp_path / name)


def test_a_misspelt_column_gets_the_nearest_names():
    with pytest.raises(EdubookError, match=r"no column 'Reslt'.*are 'result'"):
        require_columns(CLEAN, ["mark", "Reslt"])


def test_transcripts_lose_names_dates_and_rows_with_no_result(tmp_path):
    pupils = uci_student.simulate()
    saved = pupils.assign(name=[f"Pupil {n}" for n in pupils.index], born="2008-05-01")
    saved.assign(G3=saved["G3"].mask(saved.index == 0)).to_csv(tmp_path / "own.csv", index=False)
    loaded = transcripts.load(tmp_path / "own.csv", "G3")
    pd.testing.assert_frame_equal(loaded, pupils[1:].reset_index(drop=True), check_dtype=False)


@pytest.mark.parametrize("results", [[10.5, 11], [0, 1], [False, True], ["Fail", "PASS"]])
def test_each_kind_of_result_becomes_pass_or_fail(results):
    assert transcripts.passed(pd.Series(results * 20)).tolist() == [0, 1] * 20


@pytest.mark.parametrize(
    "results, message",
    [([40, 95], "out of 20"), (["A", "B"], "Pass and Fail"), ([12, 15], "has 40 and 0")],
)
def test_other_results_are_refused(results, message):
    with pytest.raises(EdubookError, match=message):
        transcripts.passed(pd.Series(results * 20))
