"""Check on real data that a school's way to a list of students is as good as the book's own.

    python -m tools.moodle_check [MODULE]

One OULAD module's two October presentations are written as Moodle's exports, in a temporary folder.
`edubook features` and `edubook compare --predict` go from 2013 to 2014 at the end of week 4. The
book's path fits the blend to the early-warning chapter's click features of the same students.
"""

import subprocess
import sys
import tempfile
from pathlib import Path

import duckdb
import pandas as pd
from sklearn.metrics import roc_auc_score

from edubook.datasets import oulad
from edubook.datasets.oulad.tables import COURSE
from edubook.models.blend import BlendClassifier
from edubook.tasks.early_warning import known_by

WEEK, TOLERANCE = 4, 0.01
NOT_IN_A_LOG = [
    "identifiers",
    "learner",
    "course",
    "history",
    "other_marks",
    "submissions",
    "marks",
]
MOODLE_NAMES = {
    **{"homepage": "Course", "subpage": "Page", "page": "Page", "oucontent": "Book"},
    **{"resource": "File", "folder": "Folder", "url": "URL", "forumng": "Forum", "quiz": "Quiz"},
    **{"ouwiki": "Wiki", "glossary": "Glossary", "questionnaire": "Feedback"},
}
# One row a click, newest first. OULAD has no time of day, so that is made up.
LOG = """
    SELECT
        strftime(moment, '%-d/%m/%y, %H:%M') AS "Time",
        format('Given{0} Family{0}', id_student) AS "User full name",
        '-' AS "Affected user",
        format('{}: Item {}', kind, id_site) AS "Event context",
        if(kind = 'Course', 'System', kind) AS "Component",
        'Course module viewed' AS "Event name",
        format('The user with id ''{}'' viewed it.', id_student) AS "Description",
        'web' AS "Origin"
    FROM (
        SELECT
            *, unnest(range(sum_click)),
            $start::DATE + date + to_minutes((hash(id_student, id_site) % 1440)::INTEGER) AS moment
        FROM clicks JOIN sites USING (id_site)
    )
    ORDER BY moment DESC
"""


def write_exports(university: oulad.Oulad, course: str, folder: Path) -> tuple[Path, Path, str]:
    """The whole course's log, the gradebook of those still enrolled that week, and the start."""
    log, roster = folder / f"log-{course}.csv", folder / f"grades-{course}.csv"
    records = university.records[university.records["course"] == course]
    start, sites = f"{course[4:8]}-10-01", university.vle.merge(records[COURSE].head(1))
    sites["kind"] = sites["activity_type"].map(MOODLE_NAMES).fillna("External tool")
    with duckdb.connect() as database:
        database.register("clicks", university.clicks)
        database.register("sites", sites[["id_site", "kind"]])
        database.execute(f"COPY ({LOG}) TO $log", {"start": start, "log": str(log)})
    enrolled = records[university.at(day=7 * WEEK - 1).enrolled[records.index]]
    number = enrolled["id_student"].astype("str")
    grades = {"First name": "Given" + number, "Last name": "Family" + number, "ID number": number}
    result = enrolled["final_result"].replace({"Distinction": "Pass", "Withdrawn": "Fail"})
    pd.DataFrame(grades).assign(Result=result).to_csv(roster, index=False)
    return log, roster, start


def edubook(*words: object) -> None:
    subprocess.run([sys.executable, "-m", "edubook", *map(str, words)], check=True)


def by_the_commands(university: oulad.Oulad, courses: list[str], folder: Path) -> pd.Series:
    old, new = folder / "old.csv", folder / "new.csv"
    for course, options in zip(
        courses, [("--outcome", "Result", "--out", old), ("--out", new)], strict=True
    ):
        log, roster, start = write_exports(university, course, folder)
        edubook("features", log, "--roster", roster, "--start", start, "--week", WEEK, *options)
    edubook("compare", old, "--target", "Result", "--predict", new, "--out", folder / "report")
    listed = pd.read_csv(folder / "report" / "predictions.csv")
    return listed["risk"].set_axis(listed["student"].str.extract(r"(\d+)")[0].astype(int))


def by_the_book(university: oulad.Oulad, courses: list[str]) -> pd.DataFrame:
    unknown = university.at(day=7 * WEEK - 1).select(*NOT_IN_A_LOG).columns
    data = known_by(university, WEEK).drop(columns=unknown, errors="ignore")
    records = university.records.loc[data.index]
    at_risk = records["final_result"].isin(["Fail", "Withdrawn"])
    old, new = (records["course"] == course for course in courses)
    risk = BlendClassifier(random_state=0).fit(data[old], at_risk[old]).predict_proba(data[new])
    return (
        at_risk[new]
        .to_frame("at_risk")
        .assign(book=risk[:, 1])
        .set_axis(records["id_student"][new])
    )


def main(module: str = "BBB") -> None:
    university, courses = oulad.load(), [f"{module}-2013J", f"{module}-2014J"]
    with tempfile.TemporaryDirectory() as folder:
        listed = by_the_commands(university, courses, Path(folder))
    risks = by_the_book(university, courses).assign(commands=listed)
    ours, book = (roc_auc_score(risks["at_risk"], risks[way]) for way in ("commands", "book"))
    print(f"\nAUC on {len(risks):,} students: {ours:.4f} by the commands, {book:.4f} by the book")
    if abs(ours - book) > TOLERANCE:
        sys.exit(f"The two differ by more than {TOLERANCE}.")


if __name__ == "__main__":
    main(*sys.argv[1:])
