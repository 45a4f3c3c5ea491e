"""A real Dask scheduler and two workers on loopback, which share no cache folder."""

import json
import os
import subprocess
import sys
import threading
import time

import pandas as pd
import pytest
from commands import assert_one_message, edubook
from distributed import Client
from sklearn.datasets import make_classification
from sklearn.model_selection import StratifiedKFold

from edubook.models.forest import Forest
from edubook.run import Run

DATA, TARGET = make_classification(400, random_state=0)


@pytest.fixture
def cluster(tmp_path):
    def start(*arguments):
        own = os.environ | {"EDUBOOK_CACHE": str(tmp_path / f"cache-{len(processes)}")}
        command = [sys.executable, "-m", "dask", *map(str, arguments), "--host", "127.0.0.1"]
        command += ["--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
        processes.append(subprocess.Popen(command, env=own, cwd=tmp_path))

    processes, file = [], tmp_path / "scheduler.json"
    start("scheduler", "--port", 0, "--scheduler-file", file)
    for _ in range(2):
        start("worker", "--scheduler-file", file, "--nthreads", 1, "--no-nanny")
    try:
        with Client(scheduler_file=file, timeout=60) as client:
            client.wait_for_workers(2, timeout=60)
        yield json.loads(file.read_text())["address"], processes[1]
    finally:
        for process in processes:
            process.kill()
            process.wait()


def predictions():
    run = Run("hybridstacknet")
    splits = run.repeated(StratifiedKFold(5, shuffle=True), 8, quick=1, smoke=1)
    return run.evaluate("any", {"Forest": Forest(40)}, DATA, TARGET, splits).predictions


def test_a_cluster_matches_a_local_run_though_a_worker_dies(cluster, tmp_path, monkeypatch):
    (address, worker), cache, done_at_death = cluster, tmp_path / "own", []

    def kill_part_way():
        while len(done := list(cache.glob("fits/*.pickle"))) < 5:
            time.sleep(0.01)
        worker.kill()
        done_at_death.append(len(done))

    monkeypatch.setenv("EDUBOOK_CACHE", str(tmp_path / "local"))
    with monkeypatch.context() as patch:
        patch.setenv("EDUBOOK_JOBS", "1")
        local = predictions()
    monkeypatch.setenv("EDUBOOK_CACHE", str(cache))
    monkeypatch.setenv("EDUBOOK_SCHEDULER", address)
    monkeypatch.setattr("edubook.models.forest.grow_trees", None)  # no fit can happen here
    threading.Thread(target=kill_part_way, daemon=True).start()
    pd.testing.assert_frame_equal(predictions(), local)
    assert done_at_death[0] < 40
    assert not list(tmp_path.glob("cache-*"))


def test_the_command_line_names_an_address_that_makes_no_sense(tmp_path):
    call = ["run", "hybridstacknet", "--scale", "smoke", "--scheduler", "nonsense://127.0.0.1:1"]
    assert_one_message(edubook(*call, cwd=tmp_path), "Cannot reach a Dask scheduler")
