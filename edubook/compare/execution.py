"""Execute the notebook on a user's table, and hand over the files that are theirs to keep."""

from pathlib import Path
from typing import Any

from edubook.chapters import Chapter
from edubook.compare.folder import outputs, require_room
from edubook.compare.question import Question
from edubook.compare.report import render_report
from edubook.publishing.handover import hand_over, recorded
from edubook.publishing.runner import executed


def run_comparison(question: Question, out: Path, jobs: int | None) -> dict[str, Any]:
    """The contents of `run.json`. The files are written on success only."""
    chapter = Chapter("your_data")
    # A cluster would be sent the rows, and these must stay on this machine.
    with executed(chapter, question.parameters(), jobs, EDUBOOK_SCHEDULER="") as scratch:
        title = f"Predicting {question.target} from {Path(question.data_path).name}"
        page = render_report(scratch / chapter.notebook.name, title)
        (scratch / "report.html").write_text(page, "utf-8")
        require_room(out, question)  # a file may have been edited during the wait
        hand_over(scratch, outputs(question), out)
    return recorded(out)
