"""OULAD's seven tables: six in memory, and the click log converted to Parquet once."""

import hashlib
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.csv
import pyarrow.dataset
import pyarrow.parquet

from edubook.datasets import sources
from edubook.datasets.events import CLICK_SCHEMA
from edubook.errors import EdubookError
from edubook.folders import cache_folder, staged

COURSE = ["code_module", "code_presentation"]
ENROLMENT = [*COURSE, "id_student"]
ACTIVITY_TYPES = [
    *("dataplus", "dualpane", "externalquiz", "folder", "forumng", "glossary", "homepage"),
    *("htmlactivity", "oucollaborate", "oucontent", "ouelluminate", "ouwiki", "page"),
    *("questionnaire", "quiz", "repeatactivity", "resource", "sharedsubpage", "subpage", "url"),
]
SMALL_TABLES = {
    "courses": "courses.csv",
    "assessments": "assessments.csv",
    "vle": "vle.csv",
    "student_info": "studentInfo.csv",
    "student_registration": "studentRegistration.csv",
    "student_assessment": "studentAssessment.csv",
}
CLICK_LOG = "studentVle.csv"


@dataclass(frozen=True, eq=False)
class Tables:
    """The tables, and the joins between them that every reader needs."""

    courses: pd.DataFrame
    assessments: pd.DataFrame
    vle: pd.DataFrame
    student_info: pd.DataFrame
    student_registration: pd.DataFrame
    student_assessment: pd.DataFrame
    clicks: pyarrow.dataset.Dataset

    @cached_property
    def enrolments(self) -> pd.DataFrame:
        """Who took what, in the row order of all features. `course` names the presentation."""
        keys = self.student_info[ENROLMENT].reset_index(drop=True)
        return keys.assign(course=keys["code_module"] + "-" + keys["code_presentation"])

    @cached_property
    def records(self) -> pd.DataFrame:
        """One row an enrolment: its keys, student, registration dates, result and course length."""
        records = self.enrolments.merge(self.student_info, how="left", on=ENROLMENT)
        records = records.merge(self.student_registration, how="left", on=ENROLMENT)
        return records.merge(self.courses, how="left", on=COURSE)

    @cached_property
    def submissions(self) -> pd.DataFrame:
        """One row a submission, exams included. `enrolment` is its row in `enrolments`."""
        rows = self.enrolments.reset_index(names="enrolment")
        described = self.student_assessment.merge(self.assessments, on="id_assessment")
        return described.merge(rows, on=ENROLMENT)


def read_tables() -> dict[str, Any]:
    """The real tables, under the names of `Tables`."""
    small = {name: pd.read_csv(sources.read("oulad", file)) for name, file in SMALL_TABLES.items()}
    return {**small, "clicks": pyarrow.dataset.dataset(_click_log(), CLICK_SCHEMA)}


def write_click_log(blocks: Iterator[bytes], destination: Path) -> None:
    """Convert CSV blocks to Parquet in constant memory, writing one while the next is read."""
    with (
        pyarrow.parquet.ParquetWriter(destination, CLICK_SCHEMA) as file,
        ThreadPoolExecutor(1) as worker,
    ):
        pending = worker.submit(_append, file, next(blocks), header_rows=1)
        for block in blocks:
            # A failed block is not raised yet: the checksum, at the end, names the cause better.
            if pending.exception() is None:
                pending = worker.submit(_append, file, block, header_rows=0)
        pending.result()


def _append(file: pyarrow.parquet.ParquetWriter, block: bytes, header_rows: int) -> None:
    """The first two columns, the course, are slow to parse and follow from the site."""
    layout = pyarrow.csv.ReadOptions(
        column_names=[*COURSE, *CLICK_SCHEMA.names], skip_rows=header_rows, use_threads=False
    )
    types = pyarrow.csv.ConvertOptions(
        column_types=CLICK_SCHEMA, include_columns=CLICK_SCHEMA.names
    )
    file.write_table(pyarrow.csv.read_csv(pa.py_buffer(block), layout, convert_options=types))


def _click_log() -> Path:
    """The log as Parquet. A source file that has changed since is verified and converted again."""
    copy = sources.locate("oulad", CLICK_LOG)
    status = copy.path.stat()
    identity = (sources.record_use("oulad", CLICK_LOG), status.st_size, status.st_mtime_ns)
    stamp = hashlib.sha256(repr(identity).encode()).hexdigest()[:16]
    parquet = cache_folder() / "oulad" / f"clicks-{stamp}.parquet"
    try:
        if not parquet.exists():
            with staged(parquet) as draft:
                write_click_log(sources.verified_blocks("oulad", CLICK_LOG, copy), draft)
    except OSError as error:
        raise EdubookError(f"Cannot save the click log as {parquet}: {error}") from error
    return parquet
