"""A sixth paper, copied from the guide, goes through publishing, verifying and a crash."""

import os
import re
import shutil
import subprocess
import sys
import time

import nbformat
import pandas as pd
import pytest
from commands import assert_one_message, edubook, python, succeeded

from edubook.folders import book_root
from edubook.results import Results

pytestmark = pytest.mark.xdist_group("publishing")
GUIDE = (book_root() / "book" / "guide" / "adding-a-paper.md").read_text("utf-8")
BROKEN = """
    def predict(self, X):
        return ~super().predict(X)
"""
HANGS_ON_THE_FOURTH_FIT = """
    def fit(self, X, y):
        import os, time
        with open("fits.log", "a") as log:
            log.write(f"{os.getpid()}\\n")
        if len(open("fits.log").readlines()) == 4:
            time.sleep(60)
        return super().fit(X, y)
"""


@pytest.fixture(scope="module")
def published(tmp_path_factory):
    root = tmp_path_factory.mktemp("checkout")
    for name in ("edubook", "book"):
        shutil.copytree(book_root() / name, root / name)
    shutil.copy(book_root() / "_config.yml", root)
    for name, text in re.findall(r":caption: (\S+)\n(.*?)```", GUIDE, re.S):
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text, "utf-8")
    (root / "_toc.yml").write_text("format: jb-book\nroot: notebooks/toy\n")
    succeeded(edubook("publish", "toy", "--jobs", 1, cwd=root))
    return root


@pytest.fixture
def checkout(published, tmp_path, monkeypatch):
    monkeypatch.setenv("EDUBOOK_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("EDUBOOK_JOBS", "1")
    monkeypatch.chdir(shutil.copytree(published, tmp_path / "checkout"))
    return tmp_path / "checkout"


def edit(file, old, new):
    text = file.read_text("utf-8")
    assert old in text
    file.write_text(text.replace(old, new) if old else text + new, "utf-8")


def published_files(root):
    files = [root / "notebooks" / "toy.ipynb", *(root / "data" / "results" / "toy").iterdir()]
    return {file.name: file.read_bytes() for file in files}


def test_verify_passes_until_the_model_is_broken(checkout):
    assert "30 scores match" in succeeded(edubook("verify")).stdout
    edit(checkout / "edubook" / "models" / "toy.py", "", BROKEN)
    done = edubook("verify", "toy")
    assert_one_message(done, "did not come back for toy")
    assert "Stump" in done.stdout
    assert "LightGBM" not in done.stdout


def test_text_carries_over_prose_and_refuses_code(checkout):
    source, notebook = checkout / "notebooks" / "toy.py", checkout / "notebooks" / "toy.ipynb"
    before = nbformat.read(notebook, 4).cells
    edit(source, "The paper claims", "Its authors claim")
    succeeded(edubook("publish", "toy", "--text"))
    first, *rest = nbformat.read(notebook, 4).cells
    assert "Its authors claim" in first.source
    assert rest == before[1:]

    files = published_files(checkout)
    edit(source, ">= 11", ">= 10")
    assert_one_message(edubook("publish", "toy", "--text"), "differs")
    assert published_files(checkout) == files


def test_a_killed_run_leaves_the_published_one_whole_and_resumes(checkout):
    files, log = published_files(checkout), checkout / "fits.log"
    edit(checkout / "edubook" / "models" / "toy.py", "", HANGS_ON_THE_FOURTH_FIT)
    log.touch()
    command = [sys.executable, "-m", "edubook", "publish", "toy"]
    with subprocess.Popen(command, stderr=subprocess.DEVNULL) as process:
        while len(log.read_text().split()) < 4:
            assert process.poll() is None
            time.sleep(0.1)
        process.kill()
        os.kill(int(log.read_text().split()[-1]), 9)
    assert published_files(checkout) == files

    succeeded(edubook("run", "toy"))
    assert len(log.read_text().split()) == 30 + 1  # only the fit that was cut short is redone
    resumed = (checkout / "runs" / "toy" / "scores.csv").read_bytes()
    assert resumed == files["scores.csv"]
    assert published_files(checkout) == files


@pytest.mark.parametrize(
    ("line", "phrase"),
    [
        ("import sys; sys.exit()", "stopped before"),
        ("import os; os._exit(9)", "--jobs 1"),
        ("raise OSError('Library not loaded: @rpath/libomp.dylib')", "brew install libomp"),
    ],
)
def test_a_chapter_that_stops_early_fails_in_one_line(checkout, line, phrase):
    earlier = shutil.copytree(checkout / "data" / "results" / "toy", checkout / "runs" / "toy")
    edit(checkout / "notebooks" / "toy.py", "from sklearn.model", f"{line}\nfrom sklearn.model")
    done = edubook("run", "toy")
    assert_one_message(done, phrase)
    assert done.stdout == ""
    assert not (earlier / "toy.ipynb").exists()


def test_a_run_on_a_users_file_leaves_nothing_behind_after_sigterm(checkout, tmp_path):
    source, scratch, started = checkout / "notebooks" / "toy.py", tmp_path / "tmp", tmp_path / "go"
    scratch.mkdir()
    edit(source, "seed = 0 ", 'data_path = ""  # a file\nseed = 0 ')
    pause = f"open({str(started)!r}, 'w'); import time; time.sleep(60)"
    edit(source, "verdict_table(run", f"{pause}\nverdict_table(run")
    command = [sys.executable, "-m", "edubook", "run", "toy", "-p", "data_path", "mine.csv"]
    with subprocess.Popen(command, env=os.environ | {"TMPDIR": str(scratch)}) as process:
        while not started.exists():
            assert process.poll() is None
            time.sleep(0.1)
        assert list(scratch.rglob("*.pickle"))
        process.terminate()
    assert process.returncode != 0
    assert not [file for file in scratch.rglob("*") if file.is_file()]
    assert not list((tmp_path / "cache").rglob("*.pickle"))


def test_strict_nbval_notices_a_falsified_number_or_says_that_it_cannot(checkout):
    def nbval():
        options = ["-p", "edubook.publishing.strict", "--nbval", "--nbval-current-env"]
        return python("-m", "pytest", *options, "notebooks/toy.ipynb", PYTHONPATH=checkout)

    notebook = nbformat.read("notebooks/toy.ipynb", 4)
    older = nbformat.v4.new_output("stream", text="Made by edubook 0.0.1\n")
    newer = "print('Made by edubook 9.1.0')"
    notebook.cells.append(nbformat.v4.new_code_cell(newer, outputs=[older], execution_count=99))
    nbformat.write(notebook, "notebooks/toy.ipynb")
    assert "UNCHECKED" not in succeeded(nbval()).stdout
    edit(checkout / "notebooks" / "toy.ipynb", ">0.900<", ">0.901<")
    assert "1 failed" in nbval().stdout
    edit(checkout / "data" / "results" / "toy" / "run.json", '"rounding": "', '"rounding": "other')
    assert "UNCHECKED: toy.ipynb" in succeeded(nbval()).stdout


def test_build_uses_its_own_kernel_and_shows_a_failing_cell(checkout, tmp_path):
    foreign = tmp_path / "jupyter" / "kernels" / "python3"
    foreign.mkdir(parents=True)
    (foreign / "kernel.json").write_text('{"argv": ["no-such-python"], "display_name": "Other"}')
    header = (checkout / "book" / "verdicts.md").read_text("utf-8").partition("\n# ")[0]
    page = f"{header}\n# Sums\n\n```{{code-cell}} ipython3\n1 / 0\n```\n"
    (checkout / "book" / "sums.md").write_text(page)
    (checkout / "_toc.yml").write_text("format: jb-book\nroot: book/sums\n")
    done = edubook("build", JUPYTER_PATH=tmp_path / "jupyter")
    assert done.returncode == 1
    assert "sums.md failed" in done.stderr
    assert "ZeroDivisionError: division by zero" in done.stderr


def test_a_seed_acts_alike_through_the_command_line_and_bare_papermill(checkout, tmp_path):
    done = succeeded(edubook("run", "toy", "-p", "seed", 7, "--jobs", 2))
    assert re.search(r"Claimed +Published +Yours", done.stdout)
    papermill = ["-m", "papermill", "notebooks/toy.ipynb", "out.ipynb", "-p", "seed", 7]
    succeeded(python(*papermill, EDUBOOK_OUT=tmp_path, EDUBOOK_CACHE=tmp_path / "empty"))
    ours, bare, old = (
        Results.read(folder).scores
        for folder in (checkout / "runs" / "toy", tmp_path, checkout / "data" / "results" / "toy")
    )
    pd.testing.assert_frame_equal(ours, bare)
    assert not ours.equals(old)


def test_build_shows_reruns_adds_launch_buttons_and_stops_at_a_warning(checkout):
    succeeded(edubook("run", "toy", "--scale", "smoke"))
    edit(checkout / "_config.yml", 'url: ""', "url: https://github.com/example/book")
    succeeded(edubook("build", "--runs", "runs", "--out", "site"))
    page = (checkout / "site" / "notebooks" / "toy.html").read_text("utf-8")
    assert "Simulated data" in page
    assert "mybinder.org/v2/gh/example/book/main" in page
    assert "colab.research.google.com/github/example/book/blob/main/notebooks/toy.ipynb" in page
    assert "install --no-deps git+https://github.com/example/book@main" in page
    assert "lightgbm&gt;=" in page
    assert "torch==" not in page
    assert "xgboost-cpu" not in page

    edit(checkout / "notebooks" / "toy.ipynb", "Stump / accuracy`", "theirs`")
    assert_one_message(edubook("build"), "did not build", "theirs")
