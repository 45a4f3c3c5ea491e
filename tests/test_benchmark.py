"""Entering a model, against smoke runs in place of the published ones."""

import json
import shutil

import pandas as pd
import pytest
from commands import assert_one_message, edubook, succeeded
from sklearn.dummy import DummyClassifier
from sklearn.linear_model import LogisticRegression, Ridge
from torch import nn

from edubook.benchmark import catalogue, paired
from edubook.benchmark.catalogue import all_tasks
from edubook.benchmark.contest import benchmark
from edubook.benchmark.published import published_scores
from edubook.errors import EdubookError
from edubook.models.baselines import yardsticks
from edubook.tasks import load_task, predictions

TASK = "hybridstacknet"
on_one_worker = pytest.mark.xdist_group(TASK)
MINE = """
from sklearn.linear_model import LogisticRegression

def model():
    return LogisticRegression(max_iter=1000)

class Broken(LogisticRegression):
    def fit(self, X, y):
        return 1 / 0

number = 7
"""


def task_case(listing):
    group = pytest.mark.xdist_group(listing.chapter.name)
    return pytest.param(listing, id=listing.name, marks=group)


@pytest.fixture
def runs(smoke):
    return smoke(TASK).folder.parent


@pytest.fixture
def enter(runs, tmp_path):
    (tmp_path / "mine.py").write_text(MINE)
    return lambda *words: edubook("benchmark", *words, "--runs", runs, "--jobs", 1, cwd=tmp_path)


def test_every_named_task_is_published():
    papers = {"hybridstacknet", "dkbne_alexnet", "fdpn", "cnn_lstm", "rbe_ensemble"}
    names = {listing.name for listing in all_tasks()}
    assert names == papers | {"early_warning_week4", "early_warning_week8"}


@pytest.mark.parametrize("listing", all_tasks(), ids=lambda listing: listing.name)
def test_the_blend_is_on_every_leaderboard(listing):
    models = published_scores(listing, listing.outside_entries)["model"]
    assert {"Our blend", "BlendClassifier", "BlendRegressor"} & set(models)


@on_one_worker
def test_an_entry_is_a_rival_of_any_model_but_the_one_that_replaces_it(runs, tmp_path, monkeypatch):
    monkeypatch.setattr(catalogue, "book_root", lambda: tmp_path)
    entry, models = tmp_path / "data" / "leaderboard" / TASK / "mine", {"Mine": DummyClassifier()}
    benchmark(TASK, models, runs=runs, jobs=1).write(entry)
    beside = benchmark(TASK, models, runs=runs, jobs=1).standings["model"]
    instead = benchmark(TASK, models, runs=runs, jobs=1, replacing=entry).standings["model"]
    assert {"Mine", "Mine (yours)"} <= set(beside)
    assert set(beside) - set(instead) == {"Mine (yours)"}


@pytest.mark.parametrize("listing", [task_case(listing) for listing in all_tasks()])
def test_a_published_model_entered_as_a_users_ties_with_itself(smoke, listing):
    folder, task = smoke(listing.chapter.name).folder, load_task(listing.name, simulated=True)
    models = yardsticks(regression=task.is_regression)
    theirs = pd.read_csv(folder / "scores.csv").dropna(subset="fold")
    theirs = theirs[theirs["experiment"] == listing.record["experiment"]]
    # The early-warning chapter tunes its LightGBM.
    name = "Do nothing" if task.unit == "student" else "LightGBM"
    result = benchmark(task.name, {name: models[name]}, jobs=1, runs=folder.parent)
    both = theirs[theirs["model"] == name].merge(result.scores, on=["repeat", "fold", "metric"])
    assert len(both) == len(result.scores) > 0
    assert both["value_x"].tolist() == pytest.approx(both["value_y"].tolist(), rel=1e-6)
    assert set(result.comparison["lead"][result.comparison["rival"] == name]) == {0}
    assert set(result.comparison["rival"]) == set(theirs["model"])


def test_published_predictions_hold_no_truth_and_are_small():
    files = {
        task.folder / predictions.FILE for task in all_tasks() if task.record["unit"] != "split"
    }
    assert 0 < sum(file.stat().st_size for file in files) < 6e6
    for file in files:
        columns = {"task", "model", "repeat", "fold", "predicted", "chance", "decision"}
        assert set(pd.read_parquet(file)) == columns


def test_a_lower_error_is_a_positive_lead_and_p_is_corrected_for_the_rivals():
    errors = {"mine": [10.0, 10.2, 10.1, 10.3], "a": [11.0, 11.3, 11.0, 11.4], "b": [9, 11, 10, 10]}
    scores = pd.DataFrame(errors).melt(var_name="model", ignore_index=False)
    scores = scores.reset_index(names="repeat").assign(fold=0, metric="mae")
    raw = paired.by_split(scores, "mine", 0.25)
    table = paired.gathered({"mine": raw}, scores[["model", "metric"]].drop_duplicates())
    assert table["lead"].tolist() == pytest.approx([1.025, -0.15])
    assert table["p"].tolist() == pytest.approx([2 * raw["p"][0], raw["p"][1]])


@on_one_worker
def test_the_command_writes_its_files_and_says_what_it_assumed(enter, tmp_path):
    done = succeeded(enter(TASK, "--model", "mine.py:model", "--metric", "mcc"))
    assert done.stdout.startswith("Simulated data. On edubook's task hybridstacknet, model takes")
    assert "given scaled numbers" in done.stdout
    folder = tmp_path / "runs" / "benchmark" / TASK
    assert list(pd.read_csv(folder / "comparison.csv")) == paired.COLUMNS
    assert "mcc" in set(pd.read_csv(folder / "scores.csv")["metric"])
    assert json.loads((folder / "run.json").read_bytes())["task"] == TASK
    assert (folder / "table.md").read_text("utf-8") in done.stdout


@on_one_worker
def test_a_failing_model_shows_its_own_traceback_and_a_wrong_call_one_line(enter):
    done = enter(TASK, "--model", "mine.py:Broken")
    assert 'mine.py", line 9, in fit' in done.stderr
    assert done.stderr.strip().endswith("ZeroDivisionError: division by zero")
    assert_one_message(enter("hybrid", "--model", "mine.py:model"), "no task 'hybrid'")
    assert_one_message(enter(TASK, "--model", "mine.py"), "FILE.py:NAME")
    assert_one_message(enter(TASK, "--model", "mine.py:nothing"), "nothing called 'nothing'")


def small_network(inputs, outputs):
    return nn.Sequential(nn.Linear(inputs, 8), nn.BatchNorm1d(8), nn.Linear(8, outputs))


@on_one_worker
@pytest.mark.parametrize("network", [small_network, nn.Linear, nn.Sequential(nn.LazyLinear(3))])
def test_a_plain_torch_network_is_trained(runs, network):
    result = benchmark(TASK, {"Net": network}, jobs=1, runs=runs)
    assert result.scores["value"].notna().all()
    assert "HybridStackNet" in set(result.comparison["rival"])


@on_one_worker
@pytest.mark.parametrize(
    ("model", "metrics", "phrase"),
    [
        (Ridge(), [], "needs a classifier"),
        (7, [], "of type int"),
        (DummyClassifier(), ["acuracy"], "Unknown metric"),
        (DummyClassifier(), ["brier"], "doesn't suit"),
    ],
)
def test_a_wrong_model_or_metric_is_named(runs, model, metrics, phrase):
    with pytest.raises(EdubookError, match=phrase):
        benchmark(TASK, {"Mine": model}, metrics=metrics, jobs=1, runs=runs)


@on_one_worker
def test_other_splits_are_refused(runs, tmp_path):
    file = shutil.copytree(runs / TASK, tmp_path / TASK) / "run.json"
    file.write_text(file.read_text().replace('"seed": 0', '"seed": 1'))
    with pytest.raises(EdubookError, match="differ from those"):
        benchmark(TASK, {"Mine": DummyClassifier()}, jobs=1, runs=tmp_path)


@on_one_worker
def test_a_name_stays_text_and_nobodys_files_are_replaced(runs):
    result = benchmark(TASK, {"a_b & 5% | c": LogisticRegression(max_iter=999)}, jobs=1, runs=runs)
    assert r"a\_b \& 5\% $|$ c &" in result.latex()
    assert r"| a_b & 5% \| c " in result.markdown()
    with pytest.raises(EdubookError, match="of its own"):
        result.write(runs / TASK)
