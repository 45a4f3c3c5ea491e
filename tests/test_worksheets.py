"""Worksheets, and the other notebooks that people take away."""

import re
import shutil

import jupytext
import nbformat
import pytest
from commands import assert_one_message, edubook, python, succeeded
from matplotlib.figure import Figure
from sklearn.model_selection import KFold

from edubook.chapters import Chapter, all_chapters, published_chapters
from edubook.claims.ledger import load_ledger
from edubook.display import theme
from edubook.folders import book_root
from edubook.publishing.notebooks import from_source, tags_of
from edubook.publishing.readable import readable
from edubook.publishing.worksheet import has_worksheet, worksheet
from edubook.run import Run

MYST = r"\{(glue|term|cite|ref|exercise|solution)|\]\((\.\./|\w+\.ipynb)"
every_worksheet = pytest.mark.parametrize(
    "chapter", list(filter(has_worksheet, all_chapters())), ids=lambda chapter: chapter.name
)


def text(notebook, kind):
    return "\n".join(cell.source for cell in notebook.cells if cell.cell_type == kind)


@pytest.fixture
def execute(monkeypatch):
    """Runs a notebook's cells at smoke scale. Figures aren't drawn, to save time."""
    monkeypatch.setattr(Figure, "savefig", lambda *_, **__: None)

    def run(notebook):
        names = {"__name__": "__main__"}
        for cell in notebook.cells:
            if cell.cell_type == "code":
                exec(cell.source, names)
                names |= {"scale": "smoke"} if "parameters" in tags_of(cell) else {}
        return names

    yield run
    theme.use()


def test_every_paper_has_a_worksheet():
    assert all(has_worksheet(chapter) for chapter in all_chapters() if load_ledger(chapter.name))


@every_worksheet
def test_a_worksheet_asks_the_question_and_runs(chapter, execute):
    sheet, teachers = worksheet(chapter), worksheet(chapter, solutions=True)
    prose, code = text(sheet, "markdown"), text(sheet, "code")
    assert re.match(r"# .+\?\n", prose)
    assert chapter.title not in prose
    assert "#### Solution" not in prose
    assert not re.search(MYST, prose + text(teachers, "markdown"))
    assert not any(cell.get("outputs") or cell.get("attachments") for cell in sheet.cells)
    empty = sum(not cell.source for cell in sheet.cells)
    assert empty == prose.count("### Exercise") == text(teachers, "markdown").count("#### Solution")
    assert empty >= 3
    assert 'scale = "quick"' in code
    shown = [cell.source for cell in from_source(chapter.source).cells if "model" in tags_of(cell)]
    for name in re.findall(r"show_source\((?:\w+\.(?=[A-Z]))?(\w+)", "".join(shown)):
        assert re.search(rf"^(class|def) {name}\b", code, re.M)
    assert shown or not load_ledger(chapter.name)
    run = execute(sheet)["run"]
    assert (run.least_repeats, run.scores.empty) == (3, False)


@pytest.mark.xdist_group("hybridstacknet")
def test_the_teachers_copy_and_the_download_run(execute, smoke):
    executed = nbformat.read(smoke("hybridstacknet").folder / "hybridstacknet.ipynb", 4)
    teachers = worksheet(Chapter("hybridstacknet"), solutions=True)
    one, other = (execute(notebook)["run"].scores for notebook in (teachers, readable(executed)))
    assert set(one["experiment"]) >= set(other["experiment"]) > {"as described"}


def test_a_worksheets_run_has_enough_repeats_for_a_range():
    run = Run("hybridstacknet", scale="quick")
    assert run.repeated(KFold(5, shuffle=True), 20, quick=5, smoke=1).first == 5
    run.least_repeats = 3
    assert run.repeated(KFold(5, shuffle=True), 20, quick=5, smoke=1).first == 15


def test_the_command_never_replaces_a_students_work(tmp_path):
    file = tmp_path / "hybridstacknet.ipynb"
    succeeded(edubook("worksheet", "hybridstacknet", "--out", tmp_path))
    nbformat.validate(nbformat.read(file, 4))
    handout = file.read_bytes()
    done = edubook("worksheet", "hybridstacknet", "--solutions", "--out", tmp_path)
    assert_one_message(done, "the other copy")
    assert file.read_bytes() == handout
    file.write_text("My answers")
    done = edubook("worksheet", "hybridstacknet", "--out", tmp_path)
    assert_one_message(done, "someone's work")
    assert file.read_text() == "My answers"


@pytest.mark.parametrize("chapter", published_chapters(), ids=lambda chapter: chapter.name)
def test_the_download_reads_as_the_page_does(chapter):
    notebook = readable(nbformat.read(chapter.notebook, 4))
    nbformat.validate(notebook)
    prose = text(notebook, "markdown")
    assert not re.search(MYST, prose)
    assert ("(#Glossary)" in prose) == ("## Glossary" in prose)
    assert not re.search(r"^quote\(|run\.finish", text(notebook, "code"), re.M)
    assert not any("remove-cell" in tags_of(cell) for cell in notebook.cells)
    if ledger := load_ledger(chapter.name):
        assert (ledger.claim(ledger.headline).claimed or "") in notebook.cells[0].source
        assert notebook.cells[0].attachments


def test_an_edit_saved_in_jupyterlab_reaches_the_source(tmp_path):
    shutil.copy(book_root() / "pyproject.toml", tmp_path)
    folder = shutil.copytree(book_root() / "notebooks", tmp_path / "notebooks")
    manager = jupytext.TextFileContentsManager(root_dir=str(tmp_path))
    for chapter in published_chapters():
        (folder / chapter.notebook.name).touch()  # as it is after publishing
        opened = manager.get(f"notebooks/{chapter.notebook.name}")
        assert any(cell.get("outputs") for cell in opened["content"].cells)
        opened["content"].cells[0].source += "\nMy note."
        manager.save(opened, opened["path"])
        before, after = (
            from_source(file) for file in (chapter.source, folder / chapter.source.name)
        )
        before.cells[0].source += "\nMy note."
        assert [(c.source, tags_of(c)) for c in after.cells] == [
            (c.source, tags_of(c)) for c in before.cells
        ]
    done = succeeded(python("-m", "jupytext", "--sync", "notebooks/fdpn.ipynb", cwd=tmp_path))
    assert "not a paired" not in done.stdout + done.stderr
