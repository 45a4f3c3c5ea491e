import numpy as np
import pandas as pd
import pytest

from edubook.datasets import table, transcripts, uci_student
from edubook.datasets.table import read_table, require_columns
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


@pytest.fixture
def read(tmp_path):
    def read(content, **options):
        file = tmp_path / "marks [1].csv"
        file.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_table(file, **options)

    return read


@pytest.mark.parametrize("form", SAVED_AS)
def test_every_way_of_saving_gives_the_clean_table(read, form):
    pd.testing.assert_frame_equal(read(SAVED_AS[form]).data, CLEAN)


def test_workbooks_and_parquet_give_the_clean_table(tmp_path):
    CLEAN.to_excel(tmp_path / "marks.xlsx", index=False, startrow=2, startcol=1)
    CLEAN.set_index("id").to_parquet(tmp_path / "marks.parquet")
    for name in ("marks.xlsx", "marks.parquet"):
        pd.testing.assert_frame_equal(read_table(tmp_path / name).data, CLEAN)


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
    assert found.notes == ["Rows above the header, left out: 1."]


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
        (DIRTY, "`text`", {"text": ["a"]}, "1"),
        ("a,b\nЃорѓи,1\n".encode("cp1251"), "`encoding`", {"encoding": "cp1251"}, "Ѓорѓи"),
    ],
)
def test_an_ambiguous_file_names_the_option_that_settles_it(read, content, message, option, first):
    with pytest.raises(EdubookError, match=message):
        read(content)
    assert read(content, **option).data["a"][0] == first


def test_marks_with_a_leading_zero_or_three_decimals_are_numbers(read):
    data = read("mark,average,seen\n08,1.234,85%\n15,2.500,90%\n").data
    assert data.iloc[0].tolist() == [8, 1.234, 0.85]


@pytest.mark.parametrize(
    "content, message",
    [
        ("", "no rows"),
        ("a,b\n", "no rows"),
        ("a,a\n1,2\n", "'a' twice"),
        ("a,b\n" + "1,2\n" * 6, "more than 5 rows"),
        ("a,b,c,d\n1,2,3,4\n", "more than 3 columns"),
        ("a,b\n1," + "2" * 100, "more than 99 bytes"),
    ],
)
def test_unusable_files_get_a_plain_message(read, monkeypatch, content, message):
    for name, limit in {"MAX_ROWS": 5, "MAX_COLUMNS": 3, "MAX_BYTES": 99}.items():
        monkeypatch.setattr(table, name, limit)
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
