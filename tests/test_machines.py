"""What differs on other people's computers."""

import shutil
import subprocess
from pathlib import Path

import matplotlib as mpl
import nbformat
import pytest
import torch
from commands import python, succeeded

from edubook.chapters import Chapter
from edubook.display import theme
from edubook.display.page import picture
from edubook.errors import EdubookError
from edubook.folders import book_root
from edubook.provenance import provenance
from edubook.publishing.handover import replace_together
from edubook.run import Run
from tools.supported import problem


@pytest.fixture
def moves(tmp_path):
    """A new run of a, b and c, over an earlier one of a, b and d."""
    for folder, names in {"new": "abc", "out": "abd"}.items():
        (tmp_path / folder).mkdir()
        for name in names:
            (tmp_path / folder / name).write_text(folder)
    return {tmp_path / "new" / name: tmp_path / "out" / name for name in "abc"}


def contents(folder):
    return {file.name: file.read_text() for file in folder.iterdir() if file.is_file()}


def test_a_run_replaces_the_earlier_one_whole(moves, tmp_path):
    replace_together(moves, [tmp_path / "out" / "d"])
    assert contents(tmp_path / "out") == dict.fromkeys("abc", "new")
    assert len(list((tmp_path / "out").iterdir())) == 3


@pytest.mark.parametrize("locked", "abd")
def test_a_file_open_in_excel_loses_nothing_and_mixes_nothing(moves, tmp_path, monkeypatch, locked):
    rename = Path.rename

    def as_on_windows(path, target):
        if path == tmp_path / "out" / locked:
            raise PermissionError(13, "It is being used by another process", str(path))
        return rename(path, target)

    monkeypatch.setattr(Path, "rename", as_on_windows)
    with pytest.raises(EdubookError, match="open in another program") as raised:
        replace_together(moves, [tmp_path / "out" / "d"])
    (kept,) = (each for each in (tmp_path / "out").iterdir() if each.is_dir())
    assert str(kept) in str(raised.value)
    assert contents(tmp_path / "out") == dict.fromkeys("abd", "out")
    assert contents(kept) == dict.fromkeys("abc", "new")


def test_a_users_matplotlibrc_changes_no_figure():
    def drawn():
        return picture(theme.canvas(2)[0], "50% of A_B", "Empty.").png

    plain = drawn()
    with mpl.rc_context({"text.usetex": True, "font.family": "serif"}):
        assert drawn() == plain


@pytest.mark.parametrize("start", [provenance, lambda: Run("fdpn")])
def test_torch_is_left_with_one_thread(start):
    torch.set_num_threads(2)
    start()
    assert torch.get_num_threads() == 1


def test_a_device_that_torch_lacks_is_refused_at_once(monkeypatch):
    monkeypatch.setattr(torch.backends.cuda, "is_built", lambda: False)
    with pytest.raises(EdubookError, match=r"CPU build.*pip install torch==\d"):
        Run("fdpn", device="cuda")
    with pytest.raises(EdubookError, match="can't use device 'abacus'"):
        Run("fdpn", device="abacus")


@pytest.mark.parametrize(
    ("computer", "phrase"),
    [
        (((3, 11), "Linux", "x86_64", ""), None),
        (((3, 14), "Darwin", "arm64", "14.0"), None),
        (((3, 12), "Windows", "AMD64", ""), None),
        (((3, 15), "Linux", "x86_64", ""), "Python 3.15"),
        (((3, 9), "Darwin", "arm64", "15.1"), "Python 3.9"),
        (((3, 12), "Darwin", "x86_64", "15.1"), "x86_64"),
        (((3, 12), "Darwin", "arm64", "13.6"), "macOS 13.6"),
    ],
)
def test_an_unsupported_computer_is_named_before_installing(computer, phrase):
    assert problem(*computer) is None if phrase is None else phrase in problem(*computer)


def test_in_jupyter_too_fits_on_a_users_file_leave_nothing_behind(tmp_path):
    code = """
import pathlib, sys
from sklearn.dummy import DummyClassifier
from sklearn.model_selection import KFold
from edubook.run import Run

run = Run("your_data", scale="smoke", data_path="mine.csv")
splits = run.repeated(KFold(2, shuffle=True), 1, quick=1, smoke=1)
run.evaluate("mine", {"Nothing": DummyClassifier()}, [[1], [2], [3], [4]], [0, 1, 0, 1], splits)
print(len(list(pathlib.Path(sys.argv[1]).rglob("*.pickle"))))
"""
    done = python("-c", code, tmp_path, TMPDIR=tmp_path, EDUBOOK_CACHE=tmp_path / "cache")
    assert succeeded(done).stdout.strip() == "1"
    assert not list(tmp_path.rglob("*.pickle"))


def test_binder_opens_a_chapter_at_quick_scale(tmp_path):
    (tmp_path / "notebooks").mkdir()
    for file in (Chapter("fdpn").source, Chapter("fdpn").notebook):
        shutil.copy(file, tmp_path / "notebooks")
    subprocess.run([book_root() / "postBuild"], cwd=tmp_path, check=True)
    cells = nbformat.read(tmp_path / "notebooks" / "fdpn.ipynb", 4).cells
    assert any(cell.source.startswith('scale = "quick"') for cell in cells)
    assert '\nscale = "quick"' in (tmp_path / "notebooks" / "fdpn.py").read_text("utf-8")
