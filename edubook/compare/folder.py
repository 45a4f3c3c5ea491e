"""The output folder, which never mixes two runs and never loses a file of the user's."""

from pathlib import Path

from edubook.chapters import Chapter
from edubook.compare.question import Question
from edubook.errors import EdubookError
from edubook.publishing.handover import recorded, untouched

# Not `predictions.parquet`, which holds every student's true result.
SHAREABLE = ("report.html", "checks.csv", "scores.csv", "run.json", "your_data.ipynb")
PREDICTIONS = "predictions.csv"


def outputs(question: Question) -> list[str]:
    return [*SHAREABLE, *([PREDICTIONS] if question.predict_path else [])]


def require_room(out: Path, question: Question) -> None:
    """Whatever has the name of a result must be an earlier comparison's, as it was written."""
    if out.resolve() == Chapter("your_data").results.resolve():
        raise EdubookError(f"{out} holds the published run. Choose another --out.")
    earlier = _earlier_run(out, question)
    present = [out / name for name in (*SHAREABLE, PREDICTIONS) if (out / name).exists()]
    for path in map(Path, filter(None, [question.data_path, question.predict_path])):
        if not path.is_file():
            raise EdubookError(f"There is no file {path}.")
        if any(map(path.samefile, [*present, *earlier])):
            raise EdubookError(f"The results would overwrite {path}. Choose another --out.")
    if foreign := [file for file in present if file not in earlier]:
        raise EdubookError(
            f"{foreign[0]} has the name of a result, but is not as a comparison left it, so it "
            "may hold your own work. Move it, or choose another --out."
        )


def _earlier_run(out: Path, question: Question) -> set[Path]:
    record = recorded(out)
    if record.get("chapter") != "your_data":
        return set()
    if "files" in record:
        return untouched(out) | {out / "run.json"}
    # With no checksums to go by, only what this run replaces can be let go.
    return {out / name for name in outputs(question) if (out / name).exists()}
