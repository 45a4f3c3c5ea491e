"""The README's and the guide's code and commands work."""

import re
import shlex
from functools import partial

import pytest
from typer.main import get_command

from edubook import cli
from edubook.chapters import find_chapters
from edubook.datasets import oulad, pe, uci_student, wou
from edubook.folders import book_root

ROOT = book_root()
PAGES = [ROOT / "README.md", *ROOT.glob("book/**/*.md"), *ROOT.glob("notebooks/*.py")]
COMMANDS = sorted(
    {
        command
        for page in PAGES
        for command in re.findall(r"^(?:# )?\$ edubook (.+)", page.read_text("utf-8"), re.M)
        if " toy" not in command  # the made-up paper's commands run in test_publishing.py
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


@pytest.mark.parametrize("line", COMMANDS)
def test_a_documented_command_is_understood(line):
    """Most would take minutes or need a dataset, so this checks their options and parameters."""
    command, words = get_command(cli.app), shlex.split(line, comments=True)
    while hasattr(command, "commands"):
        command = command.commands[words.pop(0)]
    given = command.make_context(command.name, words).params
    if command.name == "run":
        names, values = cli.run._split_parameters(list(given["words"]))
        for chapter in find_chapters(names):
            assert chapter.checked(values, from_text=True).keys() == values.keys()
    elif command.name in ("verify", "publish"):
        assert len(find_chapters(given["chapters"] or [])) == len(given["chapters"] or [])
    else:
        assert set(given) == {parameter.name for parameter in command.params}
