"""The book's MyST as plain Markdown, which reads the same in JupyterLab as on the site."""

import posixpath
import re
from dataclasses import dataclass, field
from typing import Any

import yaml
from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell

from edubook.folders import book_root

_ROLE = re.compile(r"\{(glue:text|glue|term|cite|ref|numref)\}`([^`]+)`")
_DIRECTIVE = re.compile(r"^```\{([\w-]+)\} *(.*)\n((?::.*\n)*)((?s:.*?))^```$", re.M)
_PAGE_LINK = re.compile(r"\[([^\]]+)\]\((?!\w+:|#)([^)\s]+)\)")


def glued_values(notebook: NotebookNode) -> dict[str, dict[str, Any]]:
    """What an executed notebook offers its prose: each name's content, by media type."""
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    return {
        scrap["name"]: {
            kind.removeprefix(scrap["mime_prefix"]): content for kind, content in each.data.items()
        }
        for each in outputs
        if (scrap := each.get("metadata", {}).get("scrapbook"))
    }


@dataclass
class PlainProse:
    """Converts one notebook's cells in order, so that it can number exercises and gather terms."""

    values: dict[str, dict[str, Any]]
    exercises: list[str] = field(default_factory=list)
    terms: set[str] = field(default_factory=set)

    def cell(self, source: str) -> NotebookNode:
        cell = new_markdown_cell()
        text = _DIRECTIVE.sub(self._directive, source)
        text = _ROLE.sub(lambda role: self._role(role[1], " ".join(role[2].split()), cell), text)
        cell.source = re.sub(r"\n{3,}", "\n\n", _PAGE_LINK.sub(_link, text)).strip()
        return cell

    def glossary(self) -> list[NotebookNode]:
        """A last cell with the terms that were used, since the site's glossary is out of reach."""
        page = (book_root() / "book" / "glossary.md").read_text("utf-8")
        entries = [
            f"**{names.splitlines()[0]}**: {' '.join(meaning.split())}"
            for names, meaning in re.findall(r"^((?:\w.*\n)+)((?:  .*\n)+)", page, re.M)
            if self.terms & set(names.lower().splitlines())
        ]
        return [self.cell("\n\n".join(["## Glossary", *entries]))] if entries else []

    def _directive(self, found: re.Match[str]) -> str:
        kind, argument, options, body = found.groups()
        if kind == "exercise":
            self.exercises.append(options.partition(":label:")[2].split("\n")[0].strip())
            return f"### Exercise {len(self.exercises)}\n\n{body}"
        if kind.startswith("solution"):
            return "" if kind == "solution-end" else f"#### Solution\n\n{body}"
        return f"**{argument or kind.capitalize()}**\n\n{body}"

    def _role(self, kind: str, name: str, cell: NotebookNode) -> str:
        shown, _, target = name.removesuffix(">").partition(" <")
        if kind == "term":
            self.terms.add((target or shown).lower())
            return f"[{shown}](#Glossary)"
        if kind == "cite":
            return _citation(name)
        if kind in ("ref", "numref"):
            return shown if target else "an exercise below"
        content = self.values.get(name, {"text/plain": "…"})
        if "image/png" in content:
            cell.setdefault("attachments", {})[f"{name}.png"] = {"image/png": content["image/png"]}
            alt = re.sub(r"[][]", "", content["text/plain"].removeprefix("<Figure: ")[:-1])
            return f"![{alt}](attachment:{name}.png)"
        text = re.sub(r"([\\`*\[<$])", r"\\\1", content["text/plain"].strip("'\""))
        return content.get("text/html", text)


def _citation(keys: str) -> str:
    entries = (book_root() / "book" / "references.bib").read_text("utf-8").split("\n@")
    cited = [entry for entry in entries for key in keys.split(",") if f"{{{key.strip()}," in entry]
    dois = re.findall(r"doi = \{(.+)\}", "".join(cited))
    return " ".join(f"([doi:{doi}](https://doi.org/{doi}))" for doi in dois)


def _link(found: re.Match[str]) -> str:
    """Another page is linked in the repository, if `_config.yml` names one."""
    repository = yaml.safe_load((book_root() / "_config.yml").read_bytes())["repository"]
    if not repository["url"] or found[2].startswith("attachment"):
        return found[1]
    path = posixpath.normpath(f"notebooks/{found[2]}")
    return f"[{found[1]}]({repository['url']}/blob/{repository['branch']}/{path})"
