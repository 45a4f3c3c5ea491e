"""Total OULAD's click log up to a cutoff, with DuckDB."""

import hashlib
import tempfile
from contextlib import suppress
from pathlib import Path

import duckdb
import pandas as pd
import pyarrow.dataset

from edubook.datasets.oulad.cutoff import Cutoff
from edubook.datasets.oulad.tables import ACTIVITY_TYPES, COURSE
from edubook.errors import EdubookError
from edubook.folders import cache_folder, staged

TOTALS = ["by_activity", "by_enrolment", "by_course", "by_site_type"]
TOTALS_SQL = Path(__file__).with_name("totals.sql")
MEMORY_LIMIT = "2GB"  # beyond this DuckDB spills to disk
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


def total_clicks(cutoff: Cutoff, course: pd.Series) -> dict[str, pd.DataFrame]:
    """The `by_` views of the SQL file, by name. `course` numbers each enrolment's course."""
    with (
        tempfile.TemporaryDirectory() as spill,
        duckdb.connect(config={"memory_limit": MEMORY_LIMIT, "temp_directory": spill}) as database,
    ):
        database.execute("SET preserve_insertion_order = false")
        # In a notebook without ipywidgets the bar is off already, and DuckDB rejects the setting.
        with suppress(duckdb.InvalidInputException):
            database.execute("SET enable_progress_bar = false")
        _add_keys(database, cutoff, course)
        try:
            _add_log(database, cutoff.tables.clicks)
            database.execute(TOTALS_SQL.read_text(encoding="utf-8"))
            return {name: database.table(name).df() for name in TOTALS}
        except (duckdb.IOException, duckdb.InvalidInputException) as error:
            remedy = f"Delete the folder {cache_folder() / 'oulad'}, and it will be made again."
            cause = str(error).splitlines()[0]
            raise EdubookError(f"Cannot use the cached click log ({cause}). {remedy}") from error


def _add_keys(database: duckdb.DuckDBPyConnection, cutoff: Cutoff, course: pd.Series) -> None:
    """Copied in as tables, whose known ranges let DuckDB join by position."""
    rows = cutoff.tables.enrolments.assign(course=course, today=cutoff.today)
    rows = rows.reset_index(names="enrolment")
    sites = cutoff.tables.vle.merge(rows.drop_duplicates("course"), on=COURSE)
    sites["activity"] = pd.Index(ACTIVITY_TYPES).get_indexer(sites["activity_type"])
    keys = {
        "sites": sites[["id_site", "course", "activity", "today"]],
        "enrolments": rows[["enrolment", "course", "id_student", "today"]],
    }
    for name, table in keys.items():
        database.from_df(table.astype("int32")).to_table(name)


def _add_log(database: duckdb.DuckDBPyConnection, clicks: pyarrow.dataset.Dataset) -> None:
    """A log on disk has its summaries saved beside it. One in memory is summarised each time."""
    if isinstance(clicks, pyarrow.dataset.InMemoryDataset):
        database.from_arrow(clicks).to_table("clicks")
        for name, query in SUMMARIES.items():
            database.sql(query).to_table(name)
    else:
        log = Path(clicks.files[0])
        database.read_parquet(str(log)).to_view("clicks")
        for name, query in SUMMARIES.items():
            database.read_parquet(str(_saved(database, query, log))).to_view(name)


def _saved(database: duckdb.DuckDBPyConnection, query: str, log: Path) -> Path:
    summary = log.with_stem(f"{log.stem}-{hashlib.sha256(query.encode()).hexdigest()[:8]}")
    if not summary.exists():
        with staged(summary) as draft:
            database.sql(query).to_parquet(str(draft))
    return summary
