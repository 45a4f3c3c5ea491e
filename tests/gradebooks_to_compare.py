"""An invented gradebook, and ways to compare models on it in this process and without networks."""

import ast
import base64
from contextlib import contextmanager
from pathlib import Path
from types import SimpleNamespace

import nbformat
import numpy as np
import pandas as pd
import papermill
import pytest
from matplotlib.figure import Figure
from papermill.iorw import load_notebook_node
from papermill.parameterize import parameterize_notebook
from typer.testing import CliRunner

from edubook.cli import app
from edubook.compare import comparison
from edubook.compare.contest import BLEND, LINEAR, NOTHING
from edubook.display import theme
from edubook.display.page import Html, Picture
from edubook.errors import EdubookError


def gradebook(rows=60, pass_mark=55, seed=0):
    """Both marks predict the result, and neither gives it away."""
    rng = np.random.default_rng(seed)
    ability = rng.normal(60, 12, rows)
    letters = [a + b for a in "bcdfghjklmnpqrstvwxz" for b in "aeiouybcdfghjklmnpqr"]
    columns = {
        "student_id": 1001 + np.arange(rows),
        "name": [
            f"Given{letters[row % 400]} Family{letters[row * 7 % 400]}" for row in range(rows)
        ],
        "set": rng.choice(["Red", "Green", "Blue"], rows),
        "quiz": (ability + rng.normal(0, 5, rows)).round(1),
        "homework": (ability / 5 + rng.normal(0, 2, rows)).round().clip(0, 20).astype(int),
        "result": np.where(ability + rng.normal(0, 6, rows) > pass_mark, "Pass", "Fail"),
    }
    return pd.DataFrame(columns)


@contextmanager
def plain_models():
    """Only the plain rivals take part, with the linear model for the blend and no worker."""
    every = comparison.contestants

    def plain(*arguments, **options):
        models = every(*arguments, **options)
        kept = {name: models[name] for name in models if name in (*LINEAR, "LightGBM", NOTHING)}
        return kept | {BLEND: next(iter(kept.values()))}

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(comparison, "contestants", plain)
        patch.setenv("EDUBOOK_JOBS", "1")
        yield patch
    theme.use()


def compare(*arguments, out, draw=False):
    """The whole command, with the notebook's cells run here in place of a kernel."""
    with plain_models() as patch:
        patch.setattr(papermill, "execute_notebook", _execute_here)
        if not draw:
            patch.setattr(Figure, "savefig", lambda *_, **__: None)
        words = map(str, ["compare", *arguments, "--out", out])
        done = CliRunner().invoke(app, list(words))
    if done.exception and not isinstance(done.exception, EdubookError):
        raise done.exception
    files = {file.name: file.read_text("utf-8") for file in Path(out).glob("*")}
    return SimpleNamespace(said=done.stdout, error=str(done.exception or ""), files=files)


def _execute_here(source, _output, parameters, **_):
    notebook, names = parameterize_notebook(load_notebook_node(str(source)), parameters), {}
    for cell in notebook.cells:
        if cell.cell_type == "code":
            cell.outputs = _outputs(_last_value(cell.source, names))
    return notebook


def _last_value(code, names):
    *statements, last = ast.parse(code).body
    is_shown = isinstance(last, ast.Expr)
    exec(ast.unparse([*statements, *([] if is_shown else [last])]), names)
    return eval(ast.unparse(last), names) if is_shown else None


def _outputs(value):
    if isinstance(value, Html):
        return [nbformat.v4.new_output("display_data", {"text/html": value.markup})]
    if isinstance(value, Picture):
        data, alt = {"image/png": base64.b64encode(value.png).decode()}, {"alt": value.alt}
        return [nbformat.v4.new_output("display_data", data, metadata={"image/png": alt})]
    assert value is None
    return []
