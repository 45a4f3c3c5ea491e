"""Time OULAD's features beside pandas on the CSV, and at ten times the log.

    python benchmarks/oulad_features.py [--tenfold]

It needs the real dataset as an archive, and Linux for the memory figures. Each line is a fresh
process, timed after its imports. We verify the tables and build all 13 feature groups; pandas,
with its fastest CSV reader, builds only the six of the click log, and they must equal ours.
`--tenfold` gives every student nine twins, and needs 5 GB of temporary disk space.
"""

import argparse
import os
import re
import sys
import tempfile
import time
import zipfile
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import duckdb
import pandas as pd
import pyarrow.dataset

from edubook.datasets import oulad, sources
from edubook.datasets.copies import Copy
from edubook.datasets.oulad.tables import CLICK_LOG, ENROLMENT, SMALL_TABLES, write_click_log

sys.path.insert(0, str(Path(__file__).parents[1]))
from tests import oulad_oracle

CLICK_GROUPS = ["engagement", "activity", "before_course", "coverage", "trend", "peers"]
STUDENT_TABLES = ["studentInfo.csv", "studentRegistration.csv", "studentAssessment.csv", CLICK_LOG]


def ours(data, cache, share):
    os.environ.update(EDUBOOK_DATA=str(data), EDUBOOK_CACHE=str(cache))
    return oulad.load().at(share=share).select(*CLICK_GROUPS)


def plain_pandas(folder, share):
    numbers = dict.fromkeys(["id_student", "id_site", "date", "sum_click"], "int32")
    log = pd.read_csv(folder / CLICK_LOG, engine="pyarrow", usecols=[*numbers], dtype=numbers)
    enrolments = pd.read_csv(folder / "studentInfo.csv")[ENROLMENT]
    length = enrolments.merge(pd.read_csv(folder / "courses.csv"))["module_presentation_length"]
    today = (share * length).round().astype(int)
    return oulad_oracle.click_features(log, pd.read_csv(folder / "vle.csv"), enrolments, today)


def unpublished(folder, share):
    """As `ours`, on tables that have no published checksum."""
    parquet = folder / "clicks.parquet"
    if not parquet.exists():
        write_click_log(Copy(folder / CLICK_LOG).blocks(), parquet)
    small = {name: pd.read_csv(folder / file) for name, file in SMALL_TABLES.items()}
    seen = oulad.Oulad(**small, clicks=pyarrow.dataset.dataset(parquet)).at(share=share)
    return seen.groups["engagement"]["clicks"].sum()


def measured(task, *arguments):
    wall, processor = time.perf_counter(), time.process_time()
    result = task(*arguments)
    wall, processor = time.perf_counter() - wall, time.process_time() - processor
    peak = re.search(r"VmHWM:\s+(\d+)", Path("/proc/self/status").read_text())[1]
    return result, wall, processor, int(peak) * 1024 / 1e9


def report(label, task, *arguments):
    with ProcessPoolExecutor(1, get_context("spawn")) as process:
        result, wall, processor, peak = process.submit(measured, task, *arguments).result()
    print(f"{label:44} {wall:6.1f} s {processor:6.1f} s of processor {peak:5.2f} GB", flush=True)
    return result, wall


def compare(archived, unpacked, scratch):
    report("edubook, first cutoff, from the archive", ours, archived, scratch / "archive", 0.25)
    for share in (0.25, 1.0):
        print(f"\nCutoff at {share:.0%} of the course")
        cache = scratch / f"cache-{share}"
        plain, theirs = report("pandas on the CSV", plain_pandas, unpacked / "oulad", share)
        _, first = report("edubook, first cutoff, from the CSV", ours, unpacked, cache, share)
        features, later = report("edubook, later cutoff", ours, unpacked, cache, share)
        pd.testing.assert_frame_equal(features, plain[features.columns], check_names=False)
        print(f"Same values; {theirs / first:.1f}x pandas at first, {theirs / later:.1f}x later")


def write_twins(source, folder, copies):
    folder.mkdir()
    for file in [*SMALL_TABLES.values(), CLICK_LOG]:
        table = f"read_csv('{source / file}', all_varchar = true)"
        twin = f"SELECT * REPLACE (id_student::INTEGER + {{}} AS id_student) FROM {table}"
        twins = " UNION ALL ".join(twin.format(10_000_000 * copy) for copy in range(copies))
        query = twins if file in STUDENT_TABLES else f"FROM {table}"
        duckdb.sql(query).to_csv(str(folder / file))


def scale_up(source, scratch):
    print("\nThe whole course, from the CSV")
    runs = []
    for copies in (1, 10):
        write_twins(source, folder := scratch / f"times-{copies}", copies)
        clicks, first = report(f"{copies} x the log, first cutoff", unpublished, folder, 1.0)
        _, later = report(f"{copies} x the log, later cutoff", unpublished, folder, 1.0)
        runs.append(pd.Series({"clicks": clicks, "first": first, "later": later}))
    print("Growth:", (runs[1] / runs[0]).round(1).to_dict())


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--tenfold", action="store_true", help="measure growth instead")
    tenfold, archive = parser.parse_args().tenfold, sources.locate("oulad", CLICK_LOG).path
    with tempfile.TemporaryDirectory() as name, zipfile.ZipFile(archive) as tables:
        scratch = Path(name)
        tables.extractall(scratch / "unpacked" / "oulad")
        if tenfold:
            scale_up(scratch / "unpacked" / "oulad", scratch)
        else:
            compare(archive.parents[1], scratch / "unpacked", scratch)


if __name__ == "__main__":
    main()
