"""Read the few columns of a log that matter, in the file's order, however long it is."""

import glob
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from pathlib import Path

import duckdb
import pandas as pd
import pyarrow as pa

from edubook.datasets.events.database import IN_MEMORY, connected
from edubook.datasets.table import require_columns
from edubook.datasets.table.files import open_file
from edubook.datasets.table.values import TIME_OF_DAY
from edubook.datasets.table.workbooks import is_workbook
from edubook.errors import EdubookError

SMALL_BYTES = 10**7  # a text file up to this size is read as a gradebook is, and a longer streamed
READABLE = (
    "It may be cut short. A text log over 10 MB must also be UTF-8, and start with its header."
)
SAMPLE_ROWS, BATCH_ROWS = 200, 250_000
# Moodle's columns come in this order in every language, and their origins are never translated.
MOODLE = {"time": 0, "student": 1, "affected": 2, "item": 3, "kind": 4, "text": 6, "origin": 7}
MOODLE_HEADINGS = {
    "time": "time",
    "student": "user full name",
    "affected": "affected user",
    "item": "event context",
    "kind": "component",
    "text": "description",
    "origin": "origin",
}
ORIGINS = ["web", "ws", "cli", "restore"]

# The clock is cut off here, so that only the few hundred different days are left to parse.
DAY = """
    CASE
        WHEN try_cast({time} AS DOUBLE) BETWEEN 5e8 AND 4e9
            THEN epoch_ms(({time}::DOUBLE * 1000)::BIGINT)::DATE::VARCHAR
        WHEN try_cast({time} AS DOUBLE) BETWEEN 5e11 AND 4e12
            THEN epoch_ms({time}::DOUBLE::BIGINT)::DATE::VARCHAR
        ELSE regexp_replace(replace({time}, chr(8239), ' '), '{clock} *$', '', 'i')
    END
"""
# Where nobody else is affected, the number in Moodle's description is that of the row's own user.
ACCOUNT = """
    CASE WHEN {affected} = '-' AND starts_with({text}, 'The user with id ''')
        THEN split_part({text}, '''', 2) END
"""


@dataclass(frozen=True)
class LogColumns:
    """The log's own names for its columns. Those left empty are Moodle's, or are called as here."""

    student: str = ""
    time: str = ""
    item: str = ""
    kind: str = ""
    course: str = ""


@dataclass(frozen=True, repr=False)
class Log:
    """`rows` has the categories student, day, item, kind, course, account and origin."""

    rows: pd.DataFrame
    columns: LogColumns
    is_moodle: bool
    notes: list[str]


def read_log(path: Path, columns: LogColumns | None = None, *, encoding: str | None = None) -> Log:
    """Nothing but the named columns and Moodle's account numbers is kept, even in memory."""
    if not path.is_file():
        raise EdubookError(f"There is no file {path}.")
    try:
        with connected(**IN_MEMORY) as database:
            file, notes = _open(database, path, encoding)
            sample = file.limit(SAMPLE_ROWS).df()
            if sample.empty:
                raise EdubookError(f"{path.name} has no rows of data.")
            moodle = moodle_columns(sample)
            named = _named(sample, columns or LogColumns(), moodle)
            body = _without_headers(file, named["time"])
            rows = pa.concat_tables(_encoded(body.select(_wanted(moodle | named))))
    except (duckdb.Error, pa.ArrowException, OSError) as error:
        cause = str(error).partition("\n")[0].rstrip(".")
        raise EdubookError(f"Could not read {path} as a log ({cause}). {READABLE}") from error
    return Log(rows.to_pandas(), LogColumns(**named), bool(moodle), notes)


def moodle_columns(rows: pd.DataFrame) -> dict[str, str]:
    """The columns of Moodle's log by their roles, or nothing if this is not one."""
    found = _headed(rows, MOODLE_HEADINGS)
    if {"time", "student", "item"} <= set(found):
        return found
    if rows.shape[1] in (8, 9) and rows.iloc[:, MOODLE["origin"]].isin(ORIGINS).mean() > 0.9:
        return {role: rows.columns[place] for role, place in MOODLE.items()}
    return {}


def _headed(rows: pd.DataFrame, headings: dict[str, str]) -> dict[str, str]:
    names = {str(name).casefold(): name for name in rows}
    return {role: names[each] for role, each in headings.items() if each in names}


def _open(
    database: duckdb.DuckDBPyConnection, path: Path, encoding: str | None
) -> tuple[duckdb.DuckDBPyRelation, list[str]]:
    suffix, literal = path.suffix.lower(), glob.escape(str(path.absolute()))
    if suffix in (".parquet", ".pq"):
        database.execute("SET TimeZone = 'UTC'")
        return database.read_parquet(literal).select("COLUMNS(*)::VARCHAR"), []
    is_long = path.stat().st_size > SMALL_BYTES and suffix in (".csv", ".tsv", ".txt", ".log")
    if suffix == ".gz" or (is_long and not is_workbook(path)):
        text = database.read_csv(
            literal, header=True, all_varchar=True, quotechar='"', escapechar='"'
        )
        return text, []
    cells, is_grid, notes, _ = open_file(path, None, encoding, ())
    return database.from_df(_under_header(cells, path) if is_grid else cells.astype("str")), notes


def _under_header(grid: pd.DataFrame, path: Path) -> pd.DataFrame:
    """The header is the first row that is more than half filled, which a title is not."""
    if len(grid) < 2:
        raise EdubookError(f"{path.name} has no rows of data.")
    header = (2 * grid.count(axis="columns") > grid.shape[1]).idxmax()
    names = grid.loc[header].dropna().drop_duplicates()
    return grid.loc[header + 1 :, names.index].set_axis(list(names), axis="columns")


def _named(sample: pd.DataFrame, given: LogColumns, moodle: dict[str, str]) -> dict[str, str]:
    roles = asdict(given)
    require_columns(sample, filter(None, roles.values()))
    usual = _headed(sample, {role: role for role in roles if role != "course"}) | moodle
    named = {role: name or usual.get(role, "") for role, name in roles.items()}
    if not all(named[role] for role in ("student", "time")):
        raise EdubookError(
            "The log is not one of Moodle's, so name its columns with `student`, `time`, `item` "
            f"and `kind`. It has {', '.join(map(repr, sample.columns[:20]))}."
        )
    return named


def _without_headers(file: duckdb.DuckDBPyRelation, time: str) -> duckdb.DuckDBPyRelation:
    """Downloads that were pasted together each bring their header."""
    return file.filter(f"{_quoted(time)} IS DISTINCT FROM {duckdb.ConstantExpression(time)}")


def _quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def _wanted(named: dict[str, str]) -> str:
    quoted = {role: _quoted(name) for role, name in named.items() if name}
    cells = dict.fromkeys([*MOODLE, "course"], "NULL::VARCHAR") | quoted
    wanted = {role: cells[role] for role in ("student", "item", "kind", "course", "origin")}
    wanted["day"] = DAY.format(**cells, clock=TIME_OF_DAY)
    wanted["account"] = ACCOUNT.format(**cells)
    return ", ".join(f"coalesce({sql}, '') AS \"{role}\"" for role, sql in wanted.items())


def _encoded(rows: duckdb.DuckDBPyRelation) -> Iterator[pa.Table]:
    for batch in rows.to_arrow_reader(BATCH_ROWS):
        yield pa.table([each.dictionary_encode() for each in batch.columns], batch.schema.names)
