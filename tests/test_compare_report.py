"""The command's files and messages. The notebook runs in this process, on the plain models."""

import json
import re
import shlex
from html import unescape

import numpy as np
import pandas as pd
import pytest
from gradebooks_to_compare import compare, gradebook

from edubook.compare.folder import SHAREABLE
from edubook.publishing import site
from edubook.publishing.handover import hand_over

pytestmark = pytest.mark.xdist_group("compare")
NAME = "Xanthe Quill"


def leaky():
    table = gradebook(150).rename(columns={"quiz": "小测验"})
    return table.assign(**{"it's sent": np.where(table["result"] == "Pass", "yes", "no")})


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("private-folder")
    leaky().to_csv(folder / "year 9.csv", index=False)
    leaky()[:5].drop(columns=["result", "it's sent"]).to_csv(
        folder / "new_students.csv", index=False
    )
    return folder


@pytest.fixture(scope="module")
def first(folder):
    asked = [folder / "year 9.csv", "--target", "result", "--by", "set"]
    return compare(*asked, out=folder / "runs" / "your_data", draw=True)


def commands(report):
    return [shlex.split(unescape(line)) for line in re.findall("<pre.*?>(.*?)</pre>", report)]


def test_the_report_opens_with_four_answers_and_the_terminal_repeats_them(first):
    opening = unescape(re.sub("<.*?>", "", first.files["report.html"].split("<h2>")[0]))
    summary = json.loads(first.files["run.json"])["summary"]
    assert all(line in opening and line in first.said for line in summary.splitlines())
    assert "the chance that 'result' is 'Fail'" in summary
    assert """we left out "it's sent\"""" in summary
    found, by_chance = re.search(r"the 20 .* about (\d+) .* finds (\d+)", summary).groups()
    assert int(found) > 15
    assert int(by_chance) == round(20 * (leaky()["result"] == "Fail").mean())
    assert len(opening.split("In short")[1].split()) < 220


def test_the_terminal_says_what_was_left_out(first):
    for line in ("identifier: student_id. Left out.", "gives the target: it's sent. Left out."):
        assert line in first.said


def test_the_report_has_the_ladder_and_the_groups_and_nothing_folded(first):
    report = first.files["report.html"]
    assert all(words in report for words in ("With them", "Without them", "False alarms", "Green"))
    assert report.count("<details open") == report.count("<details") > 0
    assert not [name for name, text in first.files.items() if "private-folder" in text]


@pytest.mark.filterwarnings("error:Glyph")
def test_the_next_command_runs_as_it_is_printed(first, folder, monkeypatch):
    monkeypatch.chdir(folder)
    predict, keep = commands(first.files["report.html"])
    assert keep[-2:] == ["--by", "set"] and keep[keep.index("--keep") + 1] == "it's sent"
    done = compare(*predict[2:], out="second", draw=True)
    assert done.files["predictions.csv"].startswith("student_id,risk,risk_of,rank,reasons\n1001,")
    assert shlex.quote(str(folder / "year 9.csv")) in first.said


def test_a_model_that_leans_on_the_rest_of_a_rule_comes_with_a_warning_and_a_command(tmp_path):
    table = gradebook(200)
    table.assign(result=table["quiz"] + 4 * table["homework"]).to_csv(
        tmp_path / "a.csv", index=False
    )
    done = compare(tmp_path / "a.csv", "--target", "result", out=tmp_path / "out")
    assert "from the rule that gives the answer away. With none of that rule's" in done.said
    assert 'class="admonition warning"' in done.files["report.html"]
    assert commands(done.files["report.html"])[1][-4:] == ["--drop", "quiz", "--drop", "homework"]
    assert {"with giveaways", "without giveaways"} < set(
        re.findall("^[a-z ]+", done.files["scores.csv"], re.M)
    )


def test_a_table_without_a_signal_gets_no_recommendation_to_act_on(tmp_path):
    table = gradebook(100).assign(result=gradebook(100, seed=5)["result"])
    table.to_csv(tmp_path / "marks.csv", index=False)
    done = compare(tmp_path / "marks.csv", "--target", "result", out=tmp_path / "out")
    assert "None can be trusted yet" in done.said
    assert "--predict" not in done.said + done.files["report.html"]
    assert 'class="admonition warning"' in done.files["report.html"]


def planted(place):
    """The lines of a file in which only this one cell, or one pupil's rows, has the name."""
    table = gradebook(60).astype(str)
    if place == "a pupil's many rows":
        table.loc[0, ["name", "result"]] = NAME
        table = table.merge(pd.DataFrame({"week": range(12)}), how="cross")
    elif place in table:
        table.loc[np.random.default_rng(len(place)).integers(60), place] = f"{NAME} has left"
    elif place in ("no header", "first pupil"):
        table.loc[0, "name"] = NAME
    header, *rows = table.to_csv(index=False).splitlines()
    around = {
        "title": [f"Report on {NAME}", header, *rows],
        "footer": [header, *rows, f"Note: ask {NAME}"],
        "margin": [f"{header},", f"{rows[0]},{NAME}", *(f"{row}," for row in rows[1:])],
        "no header": rows,
        "first pupil": ["Pupil,,set,Marks,,result", *rows],
    }
    return around.get(place, [header, *rows])


@pytest.mark.parametrize(
    "place",
    [
        *gradebook().columns,
        *("title", "footer", "margin", "no header", "first pupil", "a pupil's many rows"),
    ],
)
def test_a_name_planted_anywhere_is_in_none_of_the_five_files(tmp_path, place):
    (file := tmp_path / "marks.csv").write_text("\n".join(planted(place)))
    target, by = ("column 6", "column 3") if place == "no header" else ("result", "set")
    asked = [file, "--target", target, "--by", by, "--predict", file, "--scale", "smoke"]
    done = compare(*asked, out=tmp_path / "out")
    if done.error:  # a word among marks is refused, in the terminal alone
        assert place in ("student_id", "quiz", "homework") and done.files == {}, done.error
    else:
        assert [name for name in SHAREABLE if "xanthe" in done.files[name].lower()] == []


def test_a_folder_never_mixes_two_runs_and_never_loses_a_users_file(tmp_path):
    gradebook().to_csv(file := tmp_path / "marks.csv", index=False)
    asked, out = [file, "--target", "result", "--scale", "smoke"], tmp_path / "out"
    predicted = compare(*asked, "--predict", file, out=out).files["predictions.csv"]
    (out / "notes.txt").write_text("mine")
    assert "would overwrite" in compare(out / "predictions.csv", *asked[1:], out=out).error
    (out / "predictions.csv").write_text(predicted + "rang home")
    refused = compare(*asked, out=out)
    assert "predictions.csv has the name of a result" in refused.error
    assert refused.files["predictions.csv"].endswith("rang home")
    (out / "predictions.csv").write_text(predicted)
    assert set(compare(*asked, out=out).files) == {*SHAREABLE, "notes.txt"}


def test_a_chapters_run_takes_a_comparisons_files_away(first, folder, tmp_path):
    for name, text in {**first.files, "notes.txt": "mine"}.items():
        (tmp_path / name).write_text(text, "utf-8")
    (scratch := folder / "scratch").mkdir()
    (scratch / "run.json").write_text('{"chapter": "your_data"}')
    hand_over(scratch, ["run.json"], tmp_path)
    assert {file.name for file in tmp_path.iterdir()} == {"run.json", "notes.txt"}


def test_a_folder_from_the_first_release_is_replaced_as_it_was(tmp_path):
    gradebook().to_csv(file := tmp_path / "marks.csv", index=False)
    (tmp_path / "run.json").write_text('{"format": 1, "chapter": "your_data"}')
    (tmp_path / "report.html").write_text("old")
    done = compare(file, "--target", "result", "--scale", "smoke", out=tmp_path)
    assert "In short" in done.files["report.html"]


def test_the_site_builds_without_a_users_comparison_in_it(first, folder, tmp_path, monkeypatch):
    def render(stage):
        (stage / "notebooks").rename(stage / "html")
        (stage / "_build").mkdir(), (stage / "html").rename(stage / "_build" / "html")

    monkeypatch.setattr(site, "_render", render)
    site.build_site(tmp_path, folder / "runs")
    assert "year 9" not in (tmp_path / "your_data.ipynb").read_text("utf-8")
