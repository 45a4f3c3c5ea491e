"""`edubook features` counts the right clicks for the right students, or asks."""

import gzip
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pandas.testing import assert_frame_equal
from typer.testing import CliRunner

from edubook.cli import app
from edubook.compare.question import Question
from edubook.compare.study import prepare
from edubook.datasets import oulad
from edubook.datasets.logs import files
from edubook.errors import EdubookError
from edubook.tasks.early_warning import known_by
from tools.moodle_check import write_exports

START = pd.Timestamp("2026-12-14")  # so that the four weeks cross a new year
END = START + pd.Timedelta(days=28)
ITEMS = ["Course: Maths", "Quiz: One", "Quiz: Two", "File: Notes", "Forum: Help", "Wiki: Ours"]
OTHER_LOG = ("--student", "who", "--time", "when", "--item", "what", "--kind", "type")


def roster(students=40):
    numbers = pd.Series(range(students))
    return pd.DataFrame(
        {
            "First name": "Given" + numbers.astype("str"),
            "Last name": "Family" + numbers.astype("str"),
            "ID number": 1000 + numbers,
            "Email address": numbers.astype("str") + "@example.org",
            "Quiz: One (Real)": (numbers * 7 % 50).astype("str").mask(numbers == 3, "-"),
            "Course total (Real)": numbers * 11 % 100,
            "Result": np.where(numbers % 3, "Pass", "Fail"),
        }
    )


def clicks(seed=0, first=-5, last=70, count=600):
    """Student 0 never clicks."""
    rng = np.random.default_rng(seed)
    seconds = pd.to_timedelta(rng.integers(first * 86_400, last * 86_400, count), "s")
    who, what = rng.integers(1, 40, count), rng.choice(ITEMS, count)
    return pd.DataFrame({"when": START + seconds, "who": who, "what": what})


def moodle(events, style="%d/%m/%y, %H:%M"):
    events = events.sort_values("when", ascending=False, ignore_index=True)
    who = events["who"].astype("str")
    return pd.DataFrame(
        {
            "Time": events["when"].dt.strftime(style),
            "User full name": "Given" + who + " Family" + who,
            "Affected user": "-",
            "Event context": events["what"],
            "Component": events["what"].str.split(":").str[0].replace("Course", "System"),
            "Event name": "Course module viewed",
            "Description": "The user with id '1" + who + "' viewed it.",
            "Origin": "web",
            "IP address": "192.0.2.7",
        }
    )


def plain(events):
    return events.assign(who=events["who"] + 1000, type=events["what"].str.split(":").str[0])


def run(folder, log, students=None, *options):
    """The table, and what was printed. A file is written unless its path is given."""
    paths = []
    for name, table in {"log": log, "roster": roster() if students is None else students}.items():
        paths.append(folder / f"{name}.csv" if isinstance(table, pd.DataFrame) else table)
        if isinstance(table, pd.DataFrame):
            table.to_csv(paths[-1], index=False, encoding="utf-8-sig")
    usual = ["--start", START.date(), "--week", 4, "--out", folder / "table.csv"]
    words = map(str, ["features", paths[0], "--roster", paths[1], *usual, *options])
    done = CliRunner().invoke(app, list(words), catch_exceptions=False)
    assert done.exit_code == 0, done.output
    return pd.read_csv(folder / "table.csv"), done.output


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("exports [2026]")


@pytest.fixture(scope="module")
def usual(folder):
    return run(folder, moodle(clicks()))[0]


def assert_same_features(table, usual):
    assert_frame_equal(
        table.drop(columns="student"), usual.drop(columns="student"), check_exact=True
    )


def test_each_student_of_the_roster_gets_their_own_clicks_and_nothing_private(folder):
    log = moodle(clicks())
    row = log.iloc[[-1]]
    teacher = row.assign(**{"User full name": "A Teacher", "Affected user": "Given0 Family0"})
    log = pd.concat([log, teacher, teacher, row.assign(Origin="restore"), row.assign(Time="")])
    table, said = run(folder, log, None, "--outcome", "Result", "--known", "Quiz: One (Real)")
    seen = clicks().query("when < @END")
    assert table["student"].tolist() == [f"Given{n} Family{n}" for n in range(40)]
    assert table["clicks"].tolist() == np.bincount(seen["who"]).tolist()
    days = seen["when"].dt.date.groupby(seen["who"]).nunique()
    assert table["active_days"].tolist() == [0, *days]
    assert list(table.select_dtypes("str")) == ["student", "Result"]
    assert list(table.columns[-2:]) == ["Quiz: One (Real)", "Result"]
    assert table["Quiz: One (Real)"].isna().tolist() == [n == 3 for n in range(40)]
    assert not {"Course total (Real)", "ID number"} & set(table)
    for phrase in ["'A Teacher' (2)", "tasks, left out: 1", "time, left out: 1", "names students"]:
        assert phrase in said


@settings(max_examples=4, deadline=None, derandomize=True, database=None)
@given(
    seed=st.integers(1, 99),
    last=st.integers(29, 340),
    style=st.sampled_from(["%d/%m/%y, %H:%M", "%d %B, %H:%M"]),
)
def test_nothing_after_the_cutoff_moves_a_feature(folder, usual, seed, last, style):
    later = clicks(seed, 28, last).assign(
        what=lambda rows: rows["what"].replace(ITEMS[1], "URL: New")
    )
    later.loc[0, ["when", "who"]] = END, 0
    marks = roster().assign(**{"Quiz: One (Real)": seed, "Result": "Pass"})
    log = moodle(pd.concat([clicks().query("when < @END"), later]), style)
    assert_frame_equal(run(folder, log, marks)[0], usual, check_exact=True)


def test_the_last_minute_of_the_week_counts_and_an_earlier_course_does_not(folder, usual):
    times = [END - pd.Timedelta(minutes=1), START - pd.Timedelta(days=300)]
    more = pd.DataFrame({"when": times, "who": 0, "what": ITEMS[0]})
    table, _ = run(folder, moodle(pd.concat([clicks(), more])))
    assert table.loc[0, ["clicks", "days_since_last_click"]].tolist() == [1, 0]


@pytest.mark.parametrize(
    "style",
    ["%d %B, %H:%M", "%m/%d/%y, %H:%M:%S", "%d %B %Y, %I:%M:%S\u202f%p", "%Y-%m-%dT%H:%M:%S+09:00"],
)
def test_every_way_to_write_a_time_gives_the_same_table(folder, usual, style):
    assert_frame_equal(run(folder, moodle(clicks(), style))[0], usual)


def test_a_log_with_no_day_past_the_twelfth_is_read_or_asked_about(folder):
    week = clicks(first=21, last=28)  # 4 to 10 January
    table, said = run(folder, moodle(week, "%m/%d/%y, %H:%M"))
    assert table["clicks"].sum() == len(week) and "the month was taken to come first" in said
    shuffled = moodle(pd.concat([week, clicks(first=52, last=55)])).sample(frac=1, random_state=0)
    with pytest.raises(EdubookError, match="Set --day-first"):
        run(folder, shuffled)
    assert_frame_equal(run(folder, shuffled, None, "--day-first", "True")[0], table)


def test_a_log_without_years_never_takes_a_later_click_for_an_early_one(folder, usual):
    resits = moodle(pd.concat([clicks(), clicks(1, 330, 360, 20)]), "%d %B, %H:%M")
    assert_frame_equal(run(folder, resits[::-1])[0], usual)
    with pytest.raises(EdubookError, match="no year, and several years"):
        run(folder, moodle(clicks(last=400), "%d %B, %H:%M"))


@pytest.mark.parametrize("name", ["log.xlsx", "log.parquet", "long.csv", "log.csv.gz", "old.csv"])
def test_every_format_gives_the_same_table(folder, usual, name, monkeypatch):
    log, path = moodle(clicks()), folder / name
    log.loc[400, "Description"] += ' It said "é,\nand more".'
    if name == "log.xlsx":
        log.to_excel(path, index=False)
    elif name == "log.parquet":
        log.assign(Time=pd.to_datetime(log["Time"], format="%d/%m/%y, %H:%M")).to_parquet(path)
    elif name == "old.csv":
        log.to_csv(path, index=False, sep=";", encoding="cp1252")
    else:
        monkeypatch.setattr(files, "SMALL_BYTES", 0)
        text = log.to_csv(index=False).encode("utf-8-sig")
        path.write_bytes(gzip.compress(text) if name.endswith(".gz") else text)
    assert_frame_equal(run(folder, path)[0], usual)


def test_moodle_in_another_language_with_family_names_first_needs_no_option(folder, usual):
    log = moodle(clicks())
    log["User full name"] = log["User full name"].str.replace(r"(.*) (.*)", r"\2,  \1", regex=True)
    log.columns = ["Hora", "Nombre", "Afectado", "Contexto", "Componente", "Evento", "D", "O", "IP"]
    students = roster().rename(columns={"First name": "Prénom", "Last name": "Apellido(s)"})
    assert_same_features(run(folder, log, students)[0], usual)


@pytest.mark.parametrize("unit", ["s", "ms"])
def test_another_log_in_any_order_gives_the_same_features(folder, usual, unit):
    log = plain(clicks())
    log["when"] = log["when"].dt.as_unit(unit).astype("int64")
    table, _ = run(folder, log, None, *OTHER_LOG)
    assert table["student"].tolist() == roster()["ID number"].tolist()
    assert_same_features(table, usual)


def test_each_course_is_a_class_of_its_own(folder, usual):
    log = pd.concat([plain(clicks()).assign(unit="A"), plain(clicks(1, count=90)).assign(unit="B")])
    students = pd.concat([roster().assign(Unit="A"), roster().assign(Unit="B")])
    table, _ = run(folder, log, students, *OTHER_LOG, "--course", "unit")
    assert table.pop("course").tolist() == students["Unit"].tolist()
    assert_same_features(table[:40], usual)
    assert table["clicks"][40:].sum() == (clicks(1, count=90)["when"] < END).sum()


def test_other_kinds_of_activity_give_the_same_columns_which_compare_reads(folder, usual):
    run(folder, moodle(clicks()), None, "--outcome", "Result", "--out", folder / "old.parquet")
    busier = clicks(1, count=900).replace({ITEMS[1]: "Podcast: One", ITEMS[3]: "Page: Notes"})
    table, said = run(folder, moodle(busier), roster().rename(columns={"Last name": "Surname"}))
    assert list(table) == list(usual) and "count as 'other': 'Podcast', 'Wiki'." in said
    files = {"data_path": str(folder / "old.parquet"), "predict_path": str(folder / "table.csv")}
    study = prepare(Question("Result", **files))
    assert list(study.new.identifiers) == ["student"] and "student" not in study.problem.data


def test_a_bare_list_of_names_will_do_and_none_becomes_a_formula(folder):
    log = moodle(clicks()).replace("Given1 Family1", "=1+1").replace("Given2 Family2", "Zoë B Lee")
    names = pd.DataFrame({"Pupil": ["Given3 Family3", "=1+1", "Zoe Lee", "Given4 Family4"]})
    table, said = run(folder, log, names)
    assert table["student"][1] == "'=1+1" and (table["clicks"] > 0).tolist() == [1, 1, 0, 1]
    assert "Is 'Zoë B Lee' the roster's 'Zoe Lee'?" in said


def test_downloads_that_were_pasted_together_are_one_log(folder, usual):
    log = plain(clicks()).rename(columns={"when": """the "day's" time"""})
    pasted = pd.concat([log[:9], pd.DataFrame([log.columns], columns=log.columns), log[9:]])
    assert_same_features(run(folder, pasted, None, *OTHER_LOG, "--time", log.columns[0])[0], usual)


def test_a_log_that_ends_early_is_pointed_out(folder):
    assert "the log ends before that week does" in run(folder, moodle(clicks(last=20)))[1]


def changed(table, row, **cells):
    table.loc[row, list(cells)] = list(cells.values())
    return table


LOG = moodle(clicks())
NAMESAKE = {"First name": "given1", "Last name": "Family1"}
STRANGER = "The user with id '9' viewed it."


@pytest.mark.parametrize(
    ("log", "students", "options", "message"),
    [
        (LOG, changed(roster(), 5, **NAMESAKE), (), "Rows 3 and 7 .* both 'Given1 Family1'"),
        (changed(LOG.copy(), 599, Description=STRANGER), None, (), "Two users in the log"),
        (LOG, changed(roster(), 5, **dict.fromkeys(NAMESAKE, "")), (), "Row 7 .* --skip-rows"),
        (LOG, roster().assign(**{"First name": "Other"}), (), "Few or none .* --roster-student"),
        (plain(clicks()), roster().assign(n=range(1039, 999, -1)), OTHER_LOG, "could be the ros"),
        (clicks().assign(type=""), roster().assign(n=range(40)), OTHER_LOG, "Few or none"),
        (plain(clicks()), None, (), "not one of Moodle's, .* --student, --time"),
        (plain(clicks()), None, (*OTHER_LOG, "--course", "type"), "roster needs a column 'type'"),
        (changed(LOG.copy(), 9, Time="soon"), None, (), "the time 'soon', which is not a date"),
        (changed(LOG.copy(), 9, Time="12/31/26, 09:00"), None, (), "not a date with the day first"),
        (LOG.assign(Time=""), None, (), "times are all empty"),
        (LOG.assign(Origin="cli"), None, (), "Few or none"),
        (roster(), LOG, (), "roster.csv is a log"),
        (LOG[:0], None, (), "has no rows of data"),
        (LOG, None, ("--start", "2025-12-14"), "runs from 2026-12-09 .* Check --start"),
        (LOG, None, ("--start", "1/2/2026"), "--start takes a year, month and day"),
        (LOG, None, ("--week", "0"), "--week must be from 1"),
        (LOG, None, ("--outcome", "result"), "no column 'result'. The nearest names are 'Result'"),
        (LOG, None, ("--outcome", "Result", "--known", "Result"), "can't be both"),
        (LOG, roster().assign(clicks=1), ("--known", "clicks"), "its own column 'clicks'"),
    ],
)
def test_bad_input_gets_one_line_and_writes_nothing(tmp_path, log, students, options, message):
    with pytest.raises(EdubookError, match=message) as caught:
        run(tmp_path, log, students, *options)
    assert "\n" not in str(caught.value) and not (tmp_path / "table.csv").exists()


def test_an_input_is_never_overwritten_and_a_broken_file_is_named(tmp_path):
    with pytest.raises(EdubookError, match="would overwrite"):
        run(tmp_path, LOG, None, "--out", tmp_path / "roster.csv")
    (tmp_path / "log.parquet").write_text("not Parquet")
    with pytest.raises(EdubookError, match=r"Could not read .*log\.parquet"):
        run(tmp_path, tmp_path / "log.parquet")
    LOG.replace("File: Notes", "File: Résumé").to_csv(tmp_path / "log.csv.gz", encoding="cp1252")
    with pytest.raises(EdubookError, match="must also be UTF-8"):
        run(tmp_path, tmp_path / "log.csv.gz")


def test_oulad_as_moodle_exports_gives_the_early_warning_chapters_features(tmp_path):
    university = oulad.simulate(300)
    dates = university.student_registration.assign(date_registration=-99, date_unregistration=999)
    university = replace(university, student_registration=dates)
    log, students, start = write_exports(university, "BBB-2013J", tmp_path)
    table, _ = run(tmp_path, log, students, "--start", start)
    book = known_by(university, 4)[university.enrolments["course"] == "BBB-2013J"]
    ours = table.drop(columns=["clicks", "active_days", "days_since_last_click"])
    ours = ours.rename(columns=lambda name: name.removesuffix("_vs_class"))
    shared = ours.columns.intersection(book.columns).drop(
        ["clicks_page", "clicks_quiz", "visited_quiz"]
    )
    assert len(shared) == 39
    np.testing.assert_allclose(ours[shared], book[shared], atol=1e-4)


@pytest.mark.parametrize("log", [LOG, plain(clicks())], ids=["moodle", "other"])
def test_compare_says_that_a_log_is_one(tmp_path, log):
    student = log.columns[1]
    log = log.assign(Result=np.where(pd.factorize(log[student])[0] % 2, "Pass", "Fail"))
    log.rename(columns={student: student.replace("who", "user_id")}).to_csv(
        tmp_path / "log.csv", index=False
    )
    question = Question("Result", str(tmp_path / "log.csv"))
    with pytest.raises(EdubookError, match=r"looks like an event log.* edubook features"):
        prepare(question)
    assert (
        "edubook features"
        in prepare(replace(question, group=student.replace("who", "user_id"))).notes[0]
    )


def test_compare_takes_weekly_rows_for_no_log(tmp_path):
    weeks = pd.DataFrame({"week": pd.date_range(START, periods=8, freq="7D")})
    rows = roster()[["ID number", "Result"]].merge(weeks, how="cross")
    rows.assign(hours=rows.index % 7).to_csv(tmp_path / "weeks.csv", index=False)
    assert not prepare(Question("Result", str(tmp_path / "weeks.csv"))).log_notes
