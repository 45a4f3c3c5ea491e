"""Time `edubook features` on a Moodle log of ten million events, beside pandas.

    python -m benchmarks.features [--events N]

The log is simulated: 20,000 students, 300 items and 12 weeks, all of which count, with times to the
second. It needs 2 GB of temporary disk space. Each side is a fresh process, timed with its
imports. pandas is asked only to read the log and count each student's clicks and active days, which
must equal ours.
"""

import argparse
import tempfile
from pathlib import Path

import duckdb
import pandas as pd

from benchmarks.timing import cost_of

STUDENTS, ITEMS, WEEKS, START = 20_000, 300, 12, "2026-09-28"
LOG = f"""
    SELECT
        strftime(TIMESTAMP '{START}' + to_seconds(({{0}} - 1 - range) * {WEEKS * 604_800} // {{0}}),
            '%-d/%m/%y, %H:%M:%S') AS "Time",
        'Given' || who || ' Family' || who AS "User full name",
        '-' AS "Affected user",
        kind || ': Item ' || item AS "Event context",
        kind AS "Component",
        'Course module viewed' AS "Event name",
        'The user with id ''' || who || ''' viewed the item with id ' || item AS "Description",
        'web' AS "Origin",
        '192.0.2.1' AS "IP address"
    FROM (
        SELECT
            range, 1 + hash(range) % {STUDENTS} AS who, (hash(range, 1) % {ITEMS})::INTEGER AS item,
            ['File', 'Quiz', 'Forum', 'Page'][1 + item % 4] AS kind
        FROM range({{0}})
    )
"""
PANDAS = """
import sys, pandas as pd
log = pd.read_csv(sys.argv[1], usecols=["Time", "User full name", "Event context", "Component"])
days = pd.to_datetime(log["Time"], format="%d/%m/%y, %H:%M:%S").dt.normalize()
days.groupby(log["User full name"]).agg(clicks="size", active_days="nunique").to_csv(sys.argv[2])
"""


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--events", type=int, default=10_000_000)
    events = parser.parse_args().events
    with tempfile.TemporaryDirectory() as folder:
        log, roster, ours, plain = (
            Path(folder) / f"{name}.csv" for name in ("log", "roster", "ours", "plain")
        )
        duckdb.sql(LOG.format(events)).to_csv(str(log))
        numbers = pd.Series(range(1, STUDENTS + 1)).astype("str")
        names = {"First name": "Given" + numbers, "Last name": "Family" + numbers}
        pd.DataFrame(names).to_csv(roster, index=False)
        print(f"{events:,} events, {log.stat().st_size / 1e9:.1f} GB of CSV", flush=True)
        options = ["--roster", roster, "--start", START, "--week", WEEKS, "--out", ours]
        print("edubook features:", cost_of("-m", "edubook", "features", log, *options))
        print("pandas, two columns only:", cost_of("-c", PANDAS, log, plain))
        table, counts = (pd.read_csv(file, index_col=0) for file in (ours, plain))
        assert (table.loc[counts.index, counts.columns] == counts).all(axis=None)


if __name__ == "__main__":
    main()
