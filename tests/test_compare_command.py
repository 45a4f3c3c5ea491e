"""`edubook compare`, as a user calls it."""

import csv
import json
import os
import re
import subprocess
import sys
import time
from html import escape
from types import SimpleNamespace

import numpy as np
import pandas as pd
import psutil
import pytest
from commands import assert_one_message, edubook, python, succeeded
from gradebooks_to_compare import compare
from typer.main import get_command
from typer.testing import CliRunner

from edubook.chapters import Chapter
from edubook.cli import app
from edubook.compare.folder import SHAREABLE
from edubook.compare.question import Question
from edubook.errors import EdubookError
from edubook.models.contestants import contestants

pytestmark = pytest.mark.xdist_group("compare")
SCRIPT, MATHS, FORMULA = "<script>alert(1)</script>", "$x^{$", "=1+1"


def school(rows=150):
    rng = np.random.default_rng(0)
    mark = rng.normal(50, 10, rows)
    final = mark + rng.normal(0, 8, rows)
    columns = {
        "student_id": [f"=Zq{number:04}" for number in range(rows)],
        FORMULA: [f"Xanthe {number}" for number in range(rows)],
        "year": 2020 + np.arange(rows) % 3,
        MATHS: mark.round(5),
        SCRIPT: rng.choice(["a", "b", FORMULA], rows),
        "final, out of 100": final.round(1),
        "result": pd.qcut(final, 3, [SCRIPT, FORMULA, "Merit"]),
    }
    return pd.DataFrame(columns)


@pytest.fixture(scope="module")
def compared(tmp_path_factory):
    folder = tmp_path_factory.mktemp("private-folder")
    school().to_csv(folder / "marks.tsv", sep="\t", index=False)
    school()[9::-1].drop(columns="result").to_csv(folder / "next.csv", sep=";", decimal=",")
    question = ["--target", "result", "--group", "student_id", "--positive", SCRIPT]
    rest = ["--drop", "final, out of 100", "--predict", "next.csv", "--scale", "smoke"]
    done = succeeded(edubook("compare", "marks.tsv", *question, *rest, "--out", "out", cwd=folder))
    files = {file.name: file.read_text("utf-8") for file in (folder / "out").iterdir()}
    return SimpleNamespace(done=done, files=files, folder=folder)


def test_the_report_has_every_model_and_none_of_the_tutorial(compared):
    report = compared.files["report.html"]
    assert report.index("In short") < report.index("<h2>The checks")
    models = set(pd.read_csv(compared.folder / "out" / "scores.csv")["model"])
    assert models == set(contestants(1))
    assert all(model in report for model in models)
    recommended = json.loads(compared.files["run.json"])["recommended"]
    assert f"{recommended}, which is recommended" in report
    assert f"Recommended: {recommended}" in compared.done.stdout
    assert "Portuguese" not in report + compared.files["your_data.ipynb"]
    assert "Simulated" not in report + compared.files["run.json"]
    assert compared.done.stderr == ""


def test_the_report_stands_alone(compared):
    addresses = re.findall(r'(?:src|href)="(.{10})|url\(|@import', compared.files["report.html"])
    assert addresses == ["data:image"] * 2


def test_only_the_predictions_name_anyone_and_nothing_holds_a_path(compared):
    assert set(compared.files) == {*SHAREABLE, "predictions.csv"}
    secrets = ["Zq00", "Xanthe", "private-folder", *school()[MATHS].astype(str)]
    for name in SHAREABLE:
        words = re.sub(r"[A-Za-z0-9+/]{200,}", "", compared.files[name])  # without the pictures
        assert [secret for secret in secrets if secret in words] == [], name


def test_predictions_follow_the_file_and_the_class_of_interest(compared):
    predictions = pd.read_csv(compared.folder / "out" / "predictions.csv")
    new = school()[9::-1]
    assert predictions["student_id"].tolist() == ("'" + new["student_id"]).tolist()
    assert np.corrcoef(predictions["risk"], new[MATHS])[0, 1] < -0.7
    assert np.allclose(predictions.filter(regex="^p_").sum(axis="columns"), 1)


def test_the_users_text_stays_text(compared):
    report = compared.files["report.html"]
    assert "<script" not in report
    assert all(escape(name) in report for name in (SCRIPT, MATHS, FORMULA))
    assert compared.files["checks.csv"].startswith("check,columns,detail\nidentifier,'=1+1,")
    for name in ("checks.csv", "scores.csv", "predictions.csv"):
        cells = [cell for row in csv.reader(compared.files[name].splitlines()) for cell in row]
        assert not [cell for cell in cells if cell.startswith("=")], name


def test_a_numeric_target_is_split_by_time_and_predicted(tmp_path):
    school().drop(columns="result").to_parquet(file := tmp_path / "marks.parquet")
    asked = ["--target", "final, out of 100", "--time", "year", "--by", MATHS, "--predict", file]
    done = compare(file, *asked, out=tmp_path / "out")
    assert "Training rows are earlier than test rows" in done.files["report.html"]
    assert "Predicted minus true" in done.files["report.html"]
    assert "Nine times in ten" in done.said
    predictions = pd.read_csv(tmp_path / "out" / "predictions.csv")
    assert predictions["predicted"].corr(school()[MATHS]) > 0.8
    inside = school()["final, out of 100"].between(predictions["low"], predictions["high"])
    assert 0.8 < inside.mean() < 0.98


@pytest.mark.skipif(os.name == "nt", reason="Windows has no signal that a process can catch")
def test_a_stopped_run_leaves_nothing_behind(tmp_path):
    school().to_csv(tmp_path / "marks.csv", index=False)
    (scratch := tmp_path / "tmp").mkdir()
    command = [sys.executable, "-m", "edubook", "compare", "marks.csv", "--target", "result"]
    options = {
        "cwd": tmp_path,
        "env": os.environ | {"TMPDIR": str(scratch)},
        "stderr": subprocess.PIPE,
        "text": True,
    }
    with psutil.Popen([*command, "--jobs", "1"], **options) as process:
        while not any(scratch.glob("*/*/fits")) and process.poll() is None:
            time.sleep(0.05)
        kernels = process.children(recursive=True)
        process.terminate()
        assert "Traceback" not in process.stderr.read()
    assert process.returncode != 0
    assert kernels and psutil.wait_procs(kernels, timeout=20)[1] == []
    assert [file for file in scratch.rglob("*") if file.is_file()] == []
    assert list((tmp_path / "runs" / "your_data").iterdir()) == []


def failure(*arguments):
    error = CliRunner().invoke(app, ["compare", "--target", "y", *map(str, arguments)]).exception
    assert isinstance(error, EdubookError)
    return str(error)


def test_a_wrong_call_is_refused_before_any_work(tmp_path):
    (tmp_path / "scores.csv").write_text("mine")
    assert "There is no file" in failure(tmp_path / "absent.csv", "--out", tmp_path)
    assert "Did you mean quick?" in failure(tmp_path / "scores.csv", "--scale", "quik")
    assert "would overwrite" in failure(tmp_path / "scores.csv", "--out", tmp_path)
    assert (tmp_path / "scores.csv").read_text() == "mine"


def test_wrong_input_is_refused_by_its_flag_before_a_kernel_or_torch_starts(tmp_path):
    school().to_csv(tmp_path / "marks.csv", index=False)
    asked = ["compare", "marks.csv", "--target", "result", "--predict", "marks.csv"]
    done = python("-X", "importtime", "-m", "edubook", *asked, cwd=tmp_path)
    assert_one_message(done, "is the bad outcome?", "--positive")
    assert not re.search(r"\| +(torch|papermill)$", done.stderr, re.M)
    assert [file.name for file in tmp_path.iterdir()] == ["marks.csv"]


def test_every_parameter_but_two_is_an_option():
    options = {each.name for each in get_command(app).commands["compare"].params}
    parameters = set(Question("y").parameters())
    assert parameters == set(Chapter("your_data").parameters) - {"repeats", "device"}
    assert parameters ^ options == {"data_path", "file", "predict_path", "predict", "out", "jobs"}
