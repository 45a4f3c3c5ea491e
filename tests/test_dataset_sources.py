"""Downloading and verifying, with made-up tables on a loopback server."""

import hashlib
import io
import os
import subprocess
import sys
import threading
import zipfile
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote

import pandas as pd
import pytest

from edubook.datasets import copies, downloading, oulad, pe, sources, uci_student, wou
from edubook.datasets.oulad.tables import CLICK_LOG, COURSE, SMALL_TABLES
from edubook.datasets.registry import DATASETS, Download
from edubook.errors import EdubookError

MARKS, NAMES = b"id,mark\n1,70\n2,\n3,55\n", b"id,name\n1,Ada\n"


def sha256(content):
    return hashlib.sha256(content).hexdigest()


def zipped(files):
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED) as opened:
        for name, content in files.items():
            opened.writestr(name, content)
    return archive.getvalue()


ARCHIVE = zipped({"marks.csv": MARKS, "names.csv": NAMES})


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append(path := unquote(self.path))
        if path not in self.server.files:
            return self.send_error(404)
        if self.server.busy:
            self.server.busy -= 1
            return self.send_error(503)
        self.send_response(200)
        self.send_header("Content-Length", len(self.server.files[path]) + self.server.withheld)
        self.end_headers()
        self.wfile.write(self.server.files[path])

    def log_message(self, *_):
        pass


@pytest.fixture
def server():
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.files, server.asked, server.withheld, server.busy = {}, [], 0, 0
        server.address = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def data(tmp_path, monkeypatch, server):
    """The data folder. Every dataset comes from `server`, and one named toy is added."""
    monkeypatch.setenv("EDUBOOK_DATA", str(tmp_path / "data"))
    monkeypatch.setenv("EDUBOOK_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("EDUBOOK_MIRROR", server.address + "/")
    monkeypatch.setattr(sources, "_used", {})
    monkeypatch.setattr(downloading, "PAUSES", (0, 0, 0))
    addresses = (f"{server.address}/first", f"{server.address}/second")
    checksums = {"marks.csv": sha256(MARKS), "names.csv": sha256(NAMES)}
    monkeypatch.setitem(DATASETS, "toy", [Download("toy.zip", addresses, checksums)])
    return tmp_path / "data"


def place(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def publish(monkeypatch, name, tables):
    """Make `tables` the published content of a real dataset."""
    downloads = [
        replace(download, checksums={file: sha256(tables[file]) for file in download.checksums})
        for download in DATASETS[name]
    ]
    monkeypatch.setitem(DATASETS, name, downloads)


def as_csv(table, **options):
    return table.to_csv(index=False, lineterminator="\n", **options).encode()


def test_a_missing_table_is_downloaded_once_with_progress_and_its_use_noted(data, server, capfd):
    server.files["/toy/toy.zip"] = ARCHIVE
    assert sources.read("toy", "marks.csv").read() == MARKS
    assert sources.fetch("toy") == sources.check("toy") == data / "toy"
    assert server.asked == ["/toy/toy.zip"]
    assert contents(data) == {"toy/toy.zip": ARCHIVE}
    assert sources.used_checksums() == {"marks.csv": sha256(MARKS)}
    assert f"/{len(ARCHIVE)} [" in capfd.readouterr().err


def test_a_busy_server_is_asked_again_and_a_wrong_address_is_not(data, server):
    with pytest.raises(EdubookError, match="404"):
        sources.fetch("toy")
    assert len(server.asked) == 1
    server.files["/toy/toy.zip"], server.busy = ARCHIVE, 6
    with pytest.raises(EdubookError, match="503"):
        sources.fetch("toy")
    sources.fetch("toy")
    assert (len(server.asked), contents(data)) == (1 + 4 + 3, {"toy/toy.zip": ARCHIVE})


def test_every_address_is_tried_and_nothing_kept(data, server, monkeypatch):
    monkeypatch.delenv("EDUBOOK_MIRROR")  # the toy's own addresses are on the loopback server
    server.files["/first"] = ARCHIVE
    (_, first), (_, second) = sources.try_addresses("toy")
    assert (first, "404" in second, data.exists()) == ("", True, False)


def test_the_second_address_is_tried_when_the_first_is_wrong(data, server, monkeypatch):
    monkeypatch.delenv("EDUBOOK_MIRROR")  # the toy's own addresses are on the loopback server
    server.files.update({"/first": b"<html>Sign in</html>", "/second": ARCHIVE})
    sources.fetch("toy")
    assert contents(data) == {"toy/toy.zip": ARCHIVE}


@pytest.mark.parametrize(
    ("body", "withheld", "cause"),
    [
        (None, 0, "404"),
        (ARCHIVE, 10, "IncompleteRead"),
        (b"<html>Sign in</html>", 0, "not a zip file"),
        (zipped({"marks.csv": MARKS}), 0, "lacks names.csv"),
        (zipped({"marks.csv": MARKS, "names.csv": b"id\n"}), 0, "differs from the published"),
    ],
    ids=["absent", "cut short", "a web page", "incomplete", "another version"],
)
def test_a_broken_download_is_explained_and_leaves_nothing(data, server, body, withheld, cause):
    server.files, server.withheld = {"/toy/toy.zip": body} if body else {}, withheld
    with pytest.raises(EdubookError, match=cause) as error:
        sources.fetch("toy")
    assert str(data / "toy" / "toy.zip") in str(error.value)
    assert list((data / "toy").iterdir()) == []


def test_an_unwritable_folder_is_reported_before_any_download(data, server):
    data.write_text("a file where the folder should be")
    with pytest.raises(EdubookError, match=r"Cannot write to the folder.*set EDUBOOK_DATA"):
        sources.fetch("toy")
    assert server.asked == []


def test_check_says_where_a_missing_table_goes_and_changes_nothing(data, server):
    with pytest.raises(EdubookError, match=r"lacks marks\.csv.*edubook data fetch toy") as error:
        sources.check("toy")
    assert str(data / "toy" / "toy.zip") in str(error.value)
    assert server.asked == [] and not data.exists()


@pytest.mark.parametrize("action", [sources.fetch, sources.check])
def test_an_unknown_dataset_is_named(action):
    with pytest.raises(EdubookError, match=r"no dataset 'oulda'\. Choose from oulad, pe"):
        action("oulda")


@pytest.mark.parametrize(
    "files",
    [
        {"marks.csv": MARKS.replace(b"70", b"71"), "names.csv": NAMES},
        {"marks.csv": MARKS[:-5], "names.csv": NAMES},
        {"marks.csv": b"", "names.csv": NAMES},
        {"marks.csv": b"\xff\xfe" + MARKS, "names.csv": NAMES},
        {"toy.zip": ARCHIVE[:-30]},
        {"toy.zip": ARCHIVE[:45] + b"\0\0\0" + ARCHIVE[48:]},
        {"toy.zip": zipped({"thesis.txt": b"the only copy"})},
    ],
    ids=["edited", "cut", "empty", "not UTF-8", "archive cut", "archive corrupt", "other archive"],
)
def test_a_damaged_copy_is_named_and_never_replaced(data, server, files):
    server.files["/toy/toy.zip"] = ARCHIVE
    place(data / "toy", files)
    with pytest.raises(EdubookError, match=r"Move \S+ away") as error:
        sources.fetch("toy")
    assert str(data / "toy" / next(iter(files))) in str(error.value)
    assert contents(data / "toy") == files


@pytest.mark.parametrize(
    "files",
    [
        {"marks.csv": MARKS.replace(b"\n", b"\r\n")},
        {"marks.csv": MARKS.replace(b"\n", b"\r")},
        {"marks.csv": b"\xef\xbb\xbf" + MARKS},
        {"marks.csv": MARKS.rstrip()},
        {"marks.csv": MARKS + b"\n\n"},
        {"marks.csv": b'"id","mark"\n"1","70"\n"2","?"\n"3","55"\n'},
        {"unpacked/marks.csv": MARKS, ".unfinished/marks.csv": b"id"},
        {"any name.zip": zipped({"folder/marks.csv": MARKS}), "._any name.zip": b"macOS"},
        {"outer.zip": zipped({".old.zip": b"", "inner.zip": ARCHIVE})},
    ],
    ids=["CRLF", "CR", "BOM", "no last LF", "blank end", "?", "subfolder", "archive", "nested"],
)
@pytest.mark.parametrize("block", [3, 1000])
def test_every_true_copy_reads_the_same(data, server, monkeypatch, files, block):
    monkeypatch.setattr(copies, "BLOCK_CHARACTERS", block)
    place(data / "toy", files)
    assert sources.read("toy", "marks.csv").read() == MARKS
    assert server.asked == []


def test_each_small_loader_fetches_and_parses_its_own_file(data, server, monkeypatch):
    pupils, marks = pe.simulate(20), {name: wou.simulate(name, 30) for name in wou.FILES}
    school = {name: uci_student.simulate(9 + row) for row, name in enumerate(uci_student.COURSES)}
    loose = {
        "pe": {"student_pe_performance.csv": as_csv(pupils)},
        "wou": {wou.FILES[name]: as_csv(table) for name, table in marks.items()},
    }
    packed = {f"student-{name}.csv": as_csv(table, sep=";") for name, table in school.items()}
    for name, tables in {**loose, "uci_student": packed}.items():
        publish(monkeypatch, name, tables)
    server.files = {f"/{name}/{file}": loose[name][file] for name in loose for file in loose[name]}
    server.files["/uci_student/student.zip"] = zipped({"student.zip": zipped(packed)})

    pd.testing.assert_frame_equal(pe.load(), pupils)
    assert all(wou.load(name).equals(table) for name, table in marks.items())
    assert all(uci_student.load(name).equals(table) for name, table in school.items())
    assert len(sources.used_checksums()) == 5


@pytest.fixture
def small_oulad(data, monkeypatch):
    """A simulated OULAD and its files, standing in for the published one."""
    simulated = oulad.simulate(students=60)
    tables = {file: as_csv(getattr(simulated, name)) for name, file in SMALL_TABLES.items()}
    log = simulated.clicks.to_table().to_pandas()
    tables[CLICK_LOG] = as_csv(log.merge(simulated.vle)[[*COURSE, *log.columns]])
    publish(monkeypatch, "oulad", tables)
    monkeypatch.setattr(copies, "BLOCK_CHARACTERS", 20_000)
    return simulated, tables


def test_oulad_is_converted_once_and_gives_the_features_of_its_tables(data, small_oulad, tmp_path):
    simulated, tables = small_oulad
    as_uci = {
        file: table.replace(b",\n", b",?\n").replace(b",,", b",?,")
        for file, table in tables.items()
    }
    place(data / "oulad", {"anonymisedData.zip": zipped(as_uci)})
    oulad.load().at(day=0)
    cached = {path: path.stat().st_mtime_ns for path in (tmp_path / "cache").rglob("*.parquet")}

    read, expected = oulad.load().at(share=0.5), simulated.at(share=0.5)
    assert read.select(*read.groups).equals(expected.select(*expected.groups))
    assert len(cached) == 3 and all(path.stat().st_mtime_ns == at for path, at in cached.items())
    assert set(sources.used_checksums()) == set(tables)

    min(cached).write_bytes(b"not Parquet")
    with pytest.raises(EdubookError, match="Delete the folder"):
        oulad.load().at(day=0)


@pytest.mark.parametrize("damage", [b",7\n", b",one\n", b"\n"], ids=["value", "text", "short row"])
def test_a_click_log_damaged_after_conversion_is_noticed(data, small_oulad, tmp_path, damage):
    _, tables = small_oulad
    place(data / "oulad", tables)
    oulad.load()
    cached = contents(tmp_path / "cache")
    place(data / "oulad", {CLICK_LOG: tables[CLICK_LOG].replace(b",1\n", damage, 1)})
    os.utime(
        data / "oulad" / CLICK_LOG, (0, 0)
    )  # a clock may not have ticked since the first write
    with pytest.raises(EdubookError, match=r"studentVle\.csv is damaged"):
        oulad.load()
    assert contents(tmp_path / "cache") == cached


def test_sources_imports_no_heavy_library():
    code = "import sys, edubook.datasets.sources; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "edubook.datasets.sources" in modules
    assert not {"pandas", "numpy", "duckdb", "pyarrow", "pooch"} & set(modules)
