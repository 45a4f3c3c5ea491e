"""Each mistake gives one clear message, a non-zero exit and no traceback."""

import re

import pytest
from commands import assert_one_message, edubook, succeeded

from edubook.chapters import Chapter
from edubook.errors import EdubookError
from edubook.run import Run

CHAPTER = "hybridstacknet"


@pytest.mark.parametrize(
    ("arguments", "phrase"),
    [
        (["run", "hybridstack"], "Did you mean hybridstacknet?"),
        (["list", "nothing"], "no chapter 'nothing'"),
        (["run", CHAPTER, "-p", "sed", "7"], "Did you mean seed?"),
        (["run", CHAPTER, "-p", "seed", "seven"], "seed must be a whole number, not 'seven'"),
        (["run", CHAPTER, "-p", "seed", "-1"], "at least 0"),
        (["run", CHAPTER, "-p", "seed", 2**32], "below 2**32"),
        (["run", CHAPTER, "-p", "seed"], "a name and a value"),
        (["run", CHAPTER, "--scale", "huge"], "paper, quick, smoke"),
        (["run", CHAPTER, "--fast"], "No such option: --fast"),
        (["run", CHAPTER, "--out", Chapter(CHAPTER).results.parent], "published run"),
        (["build", "--runs", "."], "no finished run"),
        (["data", "check", "pe"], "student_pe_performance.csv"),
        (["data", "fetch", "pe"], "student_pe_performance.csv"),
        (["data", "addresses", "pe"], "1 of the addresses"),
        (["data", "fetch", "mnist"], "mnist"),
    ],
)
def test_a_wrong_call(arguments, phrase, tmp_path):
    assert_one_message(edubook(*arguments, cwd=tmp_path), phrase)


def test_an_unwritable_folder(tmp_path):
    (tmp_path / "file").touch()  # unlike a read-only folder, this stops root too
    assert_one_message(edubook("run", CHAPTER, "--out", tmp_path / "file"), "Cannot write")


def test_a_damaged_dataset_stops_a_run_and_is_left_alone(tmp_path):
    damaged = tmp_path / "pe" / "student_pe_performance.csv"
    damaged.parent.mkdir()
    damaged.write_text("ID,Age\n1,16\n")
    assert_one_message(edubook("run", CHAPTER, cwd=tmp_path, EDUBOOK_DATA=tmp_path), damaged)
    assert damaged.read_text() == "ID,Age\n1,16\n"
    assert not list(tmp_path.glob("runs/*/*"))


def test_list_shows_chapters_and_parameters():
    assert CHAPTER in succeeded(edubook("list")).stdout
    assert "top_features" in succeeded(edubook("list", CHAPTER)).stdout


def test_output_survives_a_pipe_with_a_narrow_encoding():
    assert "CNN–LSTM" in edubook("list", "cnn_lstm", PYTHONIOENCODING="ascii").stdout


def test_a_notebook_checks_what_bare_papermill_gives_it():
    with pytest.raises(EdubookError, match="whole number"):
        Run(CHAPTER, seed="7")


@pytest.mark.parametrize(
    ("parameters", "judged", "caveat"),
    [
        ({"seed": 7, "repeats": 30}, True, "^$"),
        ({"scale": "quick"}, True, "Provisional"),
        ({"repeats": 3}, True, "Provisional"),
        ({"top_features": 3}, False, "top_features"),
    ],
)
def test_what_a_reruns_verdicts_are_worth(parameters, judged, caveat):
    standing = Run(CHAPTER, **parameters).standing
    assert standing.judged == judged
    assert re.search(caveat, standing.caveat)
