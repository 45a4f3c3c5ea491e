"""`edubook compare`, as a user calls it."""

import csv
import json
import re
from html import escape
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from commands import edubook, succeeded
from matplotlib.figure import Figure
from typer.testing import CliRunner

from edubook.chapters import Chapter
from edubook.cli import app
from edubook.compare import execution
from edubook.display import theme
from edubook.errors import EdubookError
from edubook.publishing.notebooks import from_source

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


def test_the_report_leads_with_the_checks_and_has_every_model(compared):
    report = compared.files["report.html"]
    assert re.findall("<h2>(.*?)<", report)[:3] == ["The checks", "The table", "The contest"]
    models = set(pd.read_csv(compared.folder / "out" / "scores.csv")["model"])
    assert len(models) == 8
    assert all(model in report for model in models)
    recommended = json.loads(compared.files["run.json"])["recommended"]
    assert f"Recommended: {recommended}" in report
    assert f"Recommended: {recommended}" in compared.done.stdout
    assert "Portuguese" not in report
    assert "Simulated" not in report + compared.files["run.json"]
    assert compared.done.stderr == ""


def test_the_report_stands_alone(compared):
    addresses = re.findall(r'(?:src|href)="(.{10})|url\(|@import', compared.files["report.html"])
    assert addresses == ["data:image"] * 3


def test_only_the_predictions_name_anyone_and_nothing_holds_a_path(compared):
    assert set(compared.files) == {*execution.SHAREABLE, "predictions.csv"}
    secrets = ["Zq00", "Xanthe", "private-folder", *school()[MATHS].astype(str)]
    for name in execution.SHAREABLE:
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


def test_a_numeric_target_is_split_by_time_and_predicted(tmp_path, monkeypatch):
    monkeypatch.setattr(Figure, "savefig", lambda *_, **__: None)
    school().drop(columns="result").to_parquet(file := tmp_path / "marks.parquet")
    parameters = {"data_path": str(file), "predict_path": str(file), "scale": "smoke"}
    names = {}
    for cell in from_source(Chapter("your_data").source).cells:
        if cell.cell_type == "code":
            exec(cell.source, names)
            if "parameters" in cell.metadata.get("tags", []):
                names |= parameters | {"target": "final, out of 100", "time": "year"}
    theme.use()
    years = school()["year"]
    assert all(years[each.train].max() < years[each.test].min() for each in names["splits"])
    models = {"DKBNE-AlexNet", "Linear regression", "LightGBM", "Do nothing"}
    assert set(names["results"].scores["model"]) == models
    assert names["predictions"]["predicted"].corr(school()[MATHS]) > 0.8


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


def test_every_option_is_a_parameter_and_a_message_names_the_flag(monkeypatch):
    received = {}

    def refuse(_chapter, parameters, *_):
        received.update(parameters)
        raise EdubookError("Set `day_first`.")

    monkeypatch.setattr(execution, "run_comparison", refuse)
    assert failure("a.csv", "--predict", "b.csv", "--day-first", "True") == "Set --day-first."
    assert set(received) == set(Chapter("your_data").parameters) - {"repeats", "device"}
    assert (received["scale"], received["day_first"]) == ("quick", "True")
