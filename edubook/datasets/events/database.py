"""A plain table of events, and its totals up to a cutoff, from DuckDB."""

import hashlib
import os
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import duckdb
import pandas as pd
import pyarrow as pa
import pyarrow.dataset

from edubook.errors import EdubookError
from edubook.folders import staged

CLICK_SCHEMA = pa.schema(dict.fromkeys(["id_student", "id_site", "date", "sum_click"], pa.int32()))
TOTALS = ["by_activity", "by_enrolment", "by_course", "by_site_type"]
TOTALS_SQL = Path(__file__).with_name("totals.sql")
# Beyond its limit DuckDB spills to disk. Beside a log in memory it gets less, and so fewer threads.
ON_DISK = {"memory_limit": "2GB"}
IN_MEMORY = {"memory_limit": "700MB", "threads": str(min(4, os.cpu_count() or 1))}
# The two costly groupings hold for every cutoff, since a row depends on no later day than its own.
SUMMARIES = {
    "days": """
        SELECT *, date - lag(date) OVER (PARTITION BY enrolment ORDER BY date) AS gap
        FROM (
            SELECT enrolment, date, clicks
            FROM (
                SELECT course, id_student, date, sum(sum_click)::INTEGER AS clicks
                FROM clicks JOIN sites USING (id_site) GROUP BY ALL
            )
            JOIN enrolments USING (course, id_student)
        )
    """,
    "first_visits": """
        SELECT enrolment, id_site, first_day
        FROM (
            SELECT course, id_student, id_site, min(date) AS first_day
            FROM clicks JOIN sites USING (id_site) GROUP BY ALL
        )
        JOIN enrolments USING (course, id_student)
    """,
}


@dataclass(frozen=True, eq=False)
class Events:
    """Who clicked on what, and on which day of the course. A site is a page, a quiz or the like.

    Students, sites and courses are whole numbers. No click after a course's `today` is ever seen.
    """

    clicks: pyarrow.dataset.Dataset  # in `CLICK_SCHEMA`
    sites: pd.DataFrame  # id_site, course, kind
    enrolments: pd.DataFrame  # course, id_student, today; features have these rows, from 0
    kinds: Sequence[str]  # those that get columns of their own

    @property
    def file(self) -> Path | None:
        is_in_memory = isinstance(self.clicks, pyarrow.dataset.InMemoryDataset)
        return None if is_in_memory else Path(self.clicks.files[0])


def click_dataset(clicks: pd.DataFrame) -> pyarrow.dataset.Dataset:
    """A click log in memory, in the form that a Parquet file of it has."""
    return pyarrow.dataset.dataset(pa.Table.from_pandas(clicks, CLICK_SCHEMA, preserve_index=False))


def total_clicks(events: Events) -> dict[str, pd.DataFrame]:
    """The `by_` views of the SQL file, by name."""
    with opened(events) as database:
        for name, query in SUMMARIES.items():
            if events.file:
                database.read_parquet(str(_saved(database, query, events.file))).to_view(name)
            else:
                database.sql(query).to_table(name)
        database.execute(TOTALS_SQL.read_text(encoding="utf-8"))
        return {name: database.table(name).df() for name in TOTALS}


@contextmanager
def connected(**settings: str) -> Iterator[duckdb.DuckDBPyConnection]:
    """A silent database that leaves nothing behind."""
    with (
        tempfile.TemporaryDirectory() as spill,
        duckdb.connect(config={"temp_directory": spill, **settings}) as database,
    ):
        # In a notebook without ipywidgets the bar is off already, and DuckDB rejects the setting.
        with suppress(duckdb.InvalidInputException):
            database.execute("SET enable_progress_bar = false")
        yield database


@contextmanager
def opened(events: Events) -> Iterator[duckdb.DuckDBPyConnection]:
    """A database with `clicks`, `sites` and `enrolments`."""
    limits = ON_DISK if events.file else IN_MEMORY
    with connected(**limits, preserve_insertion_order="false") as database:
        _add_keys(database, events)
        if events.file is None:
            database.from_arrow(events.clicks).to_table("clicks")
            yield database
            return
        try:
            database.read_parquet(str(events.file)).to_view("clicks")
            yield database
        except (duckdb.IOException, duckdb.InvalidInputException) as error:
            remedy = f"Delete the folder {events.file.parent}, and it will be made again."
            cause = str(error).splitlines()[0]
            raise EdubookError(f"Cannot use the cached click log ({cause}). {remedy}") from error


def _add_keys(database: duckdb.DuckDBPyConnection, events: Events) -> None:
    """Copied in as tables, whose known ranges let DuckDB join by position."""
    rows = events.enrolments.reset_index(names="enrolment")
    sites = events.sites.merge(rows.drop_duplicates("course"), on="course")
    places = pd.Index(events.kinds).get_indexer(sites["kind"])
    sites["activity"] = places % (len(events.kinds) + 1)  # any other kind comes after them all
    keys = {
        "sites": sites[["id_site", "course", "activity", "today"]],
        "enrolments": rows[["enrolment", "course", "id_student", "today"]],
    }
    for name, table in keys.items():
        database.from_df(table.astype("int32")).to_table(name)


def _saved(database: duckdb.DuckDBPyConnection, query: str, log: Path) -> Path:
    summary = log.with_stem(f"{log.stem}-{hashlib.sha256(query.encode()).hexdigest()[:8]}")
    if not summary.exists():
        with staged(summary) as draft:
            database.sql(query).to_parquet(str(draft))
    return summary
