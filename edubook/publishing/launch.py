"""Binder and Colab buttons, which need to know the repository's address."""

from importlib.metadata import requires
from pathlib import Path

import nbformat
import yaml

_SERVICES = {
    "binderhub_url": "https://mybinder.org",
    "colab_url": "https://colab.research.google.com",
}
_COLAB_NOTE = """\
````{{admonition}} Run this chapter in your browser
:class: dropdown
The rocket at the top of the page opens it on Binder or Colab. Binder opens at quick scale. On
Colab, set `scale = "quick"` in the first code cell. Before that, run these lines in a cell of their
own and restart the runtime. They keep Colab's PyTorch and XGBoost, so last digits may differ.

```text
%pip install --no-deps git+{url}@{branch}
%pip install {packages}
```
````"""


def _lacking_on_colab() -> str:
    """Our pin of torch would fetch gigabytes, and xgboost-cpu would overwrite Colab's xgboost."""
    colabs_own = ("torch", "xgboost", "ipykernel")
    needed = [line for line in requires("edubook") or [] if "extra ==" not in line]
    return " ".join(f'"{line}"' for line in needed if not line.startswith(colabs_own))


def add_launch_buttons(stage: Path) -> None:
    """If the staged `_config.yml` names a repository, add the buttons and Colab's install step."""
    file = stage / "_config.yml"
    config = yaml.safe_load(file.read_bytes())
    if not config["repository"]["url"]:
        return
    config["launch_buttons"] |= _SERVICES
    file.write_text(yaml.safe_dump(config), "utf-8")
    text = _COLAB_NOTE.format(packages=_lacking_on_colab(), **config["repository"])
    note = nbformat.v4.new_markdown_cell(text)
    for chapter in (stage / "notebooks").glob("*.ipynb"):
        notebook = nbformat.read(chapter, as_version=4)
        notebook.cells.insert(1, note)
        nbformat.write(notebook, chapter)
