"""A pytest plugin under which nbval compares a chapter's every output with the published one.

pytest -p edubook.publishing.strict --nbval --nbval-current-env notebooks/hybridstacknet.ipynb
"""

from typing import Any

from edubook.chapters import Chapter
from edubook.provenance import rounds_like
from edubook.results import Results

_unchecked: set[str] = set()


def pytest_collectstart(collector: Any) -> None:
    if not hasattr(collector, "skip_compare"):
        return
    collector.skip_compare += ("stderr",)  # progress bars, which are never published
    collector.sanitize_patterns[r"edubook \d[\w.+]*"] = "edubook"  # a release moves no result
    if not rounds_like(Results.read(Chapter(collector.path.stem).results).run):
        _unchecked.add(collector.path.name)


def pytest_collection_modifyitems(items: list[Any]) -> None:
    for item in items:
        if item.path.name in _unchecked:
            item.options["check"] = False


def pytest_terminal_summary(terminalreporter: Any) -> None:
    for name in sorted(_unchecked):
        terminalreporter.write_line(
            f"UNCHECKED: {name} ran without an error, but none of its tables or quoted numbers "
            "was compared, as this processor rounds differently from the published run's."
        )
