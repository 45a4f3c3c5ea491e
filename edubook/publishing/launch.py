"""Binder and Colab buttons, which need to know the repository's address."""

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
The rocket at the top of the page opens it on Binder or Colab. Set `scale = "quick"` in the first
code cell. On Colab, first run this in a cell of its own, and restart the runtime:

```text
%pip install git+{url}@{branch}
```
````"""


def add_launch_buttons(stage: Path) -> None:
    """If the staged `_config.yml` names a repository, add the buttons and Colab's install step."""
    file = stage / "_config.yml"
    config = yaml.safe_load(file.read_bytes())
    if not config["repository"]["url"]:
        return
    config["launch_buttons"] |= _SERVICES
    file.write_text(yaml.safe_dump(config), "utf-8")
    note = nbformat.v4.new_markdown_cell(_COLAB_NOTE.format(**config["repository"]))
    for chapter in (stage / "notebooks").glob("*.ipynb"):
        notebook = nbformat.read(chapter, as_version=4)
        notebook.cells.insert(1, note)
        nbformat.write(notebook, chapter)
