import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
import typer
from typer.testing import CliRunner

from edubook.cli.audit import audit

MANUAL = Path(__file__).parents[1] / "book" / "guide" / "audit.md"
FDPN = "--n 4470 --accuracy 0.8668 --precision 0.8680 --recall 0.9499"
MACRO = "--n 100 --accuracy 0.900 --precision 0.844 --recall 0.844 --f1 0.844 --positives 20"


def run(arguments):
    app = typer.Typer()
    app.command()(audit)
    return CliRunner().invoke(app, shlex.split(arguments))


@pytest.mark.parametrize(
    ("arguments", "status", "words"),
    [
        ("--n 98 --accuracy 0.9898", 0, "97 right out of 98"),
        ("--n 98 --accuracy 0.9882", 1, "impossible if it comes from one test set"),
        ("--n 98 --accuracy 98.82% --repeats 100", 0, "Possible"),
        (f"{FDPN} --f1 0.9071 --auc 0.8179", 0, "hard labels"),
        (f"{FDPN} --f1 0.9271", 1, "Impossible"),
        (f"{FDPN} --average weighted", 1, "always equals accuracy"),
        (MACRO, 0, "macro averaging"),
        (f"{MACRO} --average binary", 1, "the averaging is binary"),
        ("--n 500 --folds 5 --classes 3 --accuracy 0.992 --f1 0.9915", 0, "Can't tell"),
        ("--n 98", 2, "accuracy"),
        ("--n 0 --accuracy 0.9", 2, "not 0"),
        ("--n 98 --accuracy 98.82", 2, "write 98.82%"),
        ("--n 98 --accuracy 0.9882 --classes 3 --auc high", 2, "'high'"),
        ("--n 98 --accuracy 0.9882 --positives 99", 2, "not 99"),
        ("--n 98 --accuracy 0.9882 --average mean", 2, "'mean'"),
        ("--n 98 --accuracy 0.9882 --average binary --classes 3", 2, "two classes"),
    ],
)
def test_status_and_message(arguments, status, words):
    result = run(arguments)
    assert result.exit_code == status
    assert words in " ".join(result.output.split())


def test_the_manual_shows_real_output():
    examples = re.findall(r"\$ edubook audit (.+)\n([^`]+)```", MANUAL.read_text(encoding="utf-8"))
    assert examples
    for arguments, output in examples:
        assert run(arguments).output == output


def test_importing_the_command_loads_no_numerical_library():
    code = "import sys, edubook.cli.audit; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
