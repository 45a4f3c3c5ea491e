"""The README's and the guide's code and commands work."""

import re
import shlex
import shutil
from functools import partial

import pandas as pd
import pytest
from commands import assert_one_message, edubook, succeeded
from test_features import START, clicks, moodle, plain, roster

from edubook.benchmark import contest
from edubook.benchmark.catalogue import find_task
from edubook.chapters import all_chapters
from edubook.datasets import oulad, pe, uci_student, wou
from edubook.folders import book_root

ROOT = book_root()
PAGES = [ROOT / "README.md", *ROOT.glob("book/**/*.md"), *ROOT.glob("notebooks/*.py")]
MOODLE_PAGE = ROOT / "book" / "guide" / "moodle.md"  # its commands must run in order


def commands_on(page):
    return re.findall(r"^(?:# )?\$ edubook (.+)", page.read_text("utf-8"), re.M)


COMMANDS = sorted(
    {
        command
        for page in PAGES
        if page != MOODLE_PAGE
        for command in commands_on(page)
        # These run in test_publishing.py and test_site.py.
        if " toy" not in command and command != "build"
    }
)


def run_python_blocks(page):
    names, text = {"__name__": "__main__"}, (ROOT / "book" / "guide" / page).read_text("utf-8")
    for code in re.findall(r"```python\n(.*?)```", text, re.S):
        exec(code, names)
    return names


def test_the_checks_example_finds_the_rule():
    names = run_python_blocks("tables.md")
    assert "rule gives the target" in set(names["as_table"](names["findings"])["check"])


def test_the_data_page_runs_on_the_simulated_twins(monkeypatch):
    for dataset in (oulad, pe, uci_student, wou):
        monkeypatch.setattr(dataset, "load", partial(dataset.load, simulated=True))
    names = run_python_blocks("data.md")
    assert len(names["data"]) == len(names["target"]) > 0


def test_the_api_page_runs():
    names = run_python_blocks("api.md")
    assert names["score"](names["fits"].predictions, ["auc"])["value"].mean() > 0.8
    assert len(names["results"].verdicts) > 0


@pytest.fixture
def workspace(tmp_path):
    """A folder with the files that the documented commands name."""
    pupils = uci_student.simulate()
    result = (pupils.pop("G3") >= 11).map({True: "Pass", False: "Fail"})
    marks = pupils[["age", "absences", "G1"]].assign(mock_exam=pupils["G2"])
    marks.insert(0, "student_id", [f"S{number:04}" for number in range(len(marks))])
    marks.assign(passed=result).to_excel(tmp_path / "marks.xlsx", index=False)
    marks[:5].to_excel(tmp_path / "next_term.xlsx", index=False)
    pupils.assign(result=result).to_excel(tmp_path / "transcripts.xlsx", index=False)
    pupils.assign(result=result).to_csv(tmp_path / "last_year.csv", index=False)
    pupils[:5].to_csv(tmp_path / "next_year.csv", index=False)
    page = (ROOT / "book" / "guide" / "benchmark.md").read_text("utf-8")
    (tmp_path / "mine.py").write_text(re.search(r":caption: mine.py\n(.*?)```", page, re.S)[1])
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    return tmp_path


def on_its_chapters_worker(line):
    """Where that chapter's smoke run is, or will be."""
    names = [chapter.name for chapter in all_chapters() if chapter.name in line]
    marks = pytest.mark.xdist_group(names[0] if names else "hybridstacknet")
    return pytest.param(line, marks=marks if line.startswith(("benchmark", "build")) else ())


@pytest.mark.parametrize("line", [on_its_chapters_worker(line) for line in COMMANDS])
def test_a_documented_command_works(line, workspace, smoke):
    command, *words = shlex.split(line, comments=True)
    if command in ("run", "compare"):
        words += ["--scale", "smoke"]
    elif command == "benchmark" and words:
        words += ["--runs", smoke(find_task(words[0]).chapter.name).folder.parent, "--jobs", 1]
    elif "--runs" in words:
        shutil.copytree(smoke("hybridstacknet").folder, workspace / "runs" / "hybridstacknet")
    done = edubook(command, *words, cwd=workspace)
    if command in ("data", "verify"):  # these get as far as the dataset, which no test has
        assert_one_message(done, "dataset")
    elif command == "audit":  # it fails on purpose where the numbers are impossible
        assert done.returncode == ("\nImpossible" in done.stdout), done.stdout + done.stderr
        assert "ossible" in done.stdout
    else:
        assert succeeded(done).stdout


@pytest.mark.xdist_group("hybridstacknet")
def test_the_benchmark_page_runs(smoke, monkeypatch):
    runs = smoke("hybridstacknet").folder.parent
    monkeypatch.setattr(contest, "benchmark", partial(contest.benchmark, runs=runs, jobs=1))
    assert "mcc" in set(run_python_blocks("benchmark.md")["result"].scores["metric"])


def test_the_moodle_page_goes_from_the_exports_to_predictions(tmp_path):
    for year, start in {2025: "2025-09-29", 2026: "2026-09-28"}.items():
        events = clicks(seed=year)
        events["when"] += pd.Timestamp(start) - START
        moodle(events).to_csv(tmp_path / f"log_{year}.csv", index=False)
        roster().to_csv(tmp_path / f"grades_{year}.csv", index=False)
    names = {"who": "user_id", "when": "timestamp", "what": "page", "type": "page_type"}
    plain(events).rename(columns=names).to_parquet(tmp_path / "clicks.parquet")
    roster().to_excel(tmp_path / "class.xlsx", index=False)
    for words in map(shlex.split, commands_on(MOODLE_PAGE)):
        cheap = ["--scale", "smoke", "--jobs", 1] if words[0] == "compare" else []
        succeeded(edubook(*words, *cheap, cwd=tmp_path))
    listed = pd.read_csv(tmp_path / "runs" / "your_data" / "predictions.csv")
    assert listed["student"].tolist() == [f"Given{n} Family{n}" for n in range(40)]
    assert listed["risk"].between(0, 1).all()
