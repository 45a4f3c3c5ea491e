"""The blend beside AutoGluon's `good_quality`, on six tables from the book's datasets.

    python -m venv autogluon-venv
    autogluon-venv/bin/pip install torch "autogluon.tabular[lightgbm,catboost]"
    python -m benchmarks.blend --autogluon autogluon-venv/bin/python

Both fit the same three students in five, once, on one core, and are scored on the others. Times are
processor times of the fit. AutoGluon aims at log loss or RMSE, and runs without its XGBoost and
fastai members. On the widest table, the whole of `edubook compare --predict` is timed too.
"""

import argparse
import os
import subprocess
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.metrics import log_loss, roc_auc_score, root_mean_squared_error
from sklearn.model_selection import train_test_split
from threadpoolctl import threadpool_limits

from benchmarks.timing import cost_of
from edubook.datasets import uci_student
from edubook.models.blend import BlendClassifier, BlendRegressor
from edubook.tasks import load_task

MOST_ROWS = 8334  # of which 5,000 are trained on
WIDEST = "OULAD, at risk in week 4"


def tables():
    """Each table's kind of target, predictors and target."""
    portuguese, maths = uci_student.load("por"), uci_student.load("mat")
    early, coursework = load_task("early_warning_week4"), load_task("dkbne_alexnet")
    pupils = load_task("hybridstacknet")
    marks = ["G1", "G2", "G3"]
    levels = pd.cut(portuguese["G3"], [-1, 9, 13, 20], labels=["fail", "pass", "good"]).astype(str)
    return {
        "Portuguese, three levels": ("multiclass", portuguese.drop(columns=marks[1:]), levels),
        "Maths, pass without marks": ("binary", maths.drop(columns=marks), maths["G3"] >= 10),
        "Maths, final mark": ("regression", maths.drop(columns=marks[1:]), maths["G3"]),
        "PE, three levels": ("multiclass", pupils.data, pupils.target),
        "OULAD, coursework score": ("regression", coursework.data, coursework.target),
        WIDEST: ("binary", early.data, early.target),
    }


def write_halves(kind, data, target, folder):
    table = data.assign(target=target).sample(min(len(data), MOST_ROWS), random_state=0)
    strata = None if kind == "regression" else table["target"]
    train, test = train_test_split(table, test_size=0.4, stratify=strata, random_state=0)
    train.to_csv(folder / "train.csv", index=False)
    test.drop(columns="target").to_csv(folder / "test.csv", index=False)
    return test["target"]


def ours(kind, folder):
    train, test = pd.read_csv(folder / "train.csv"), pd.read_csv(folder / "test.csv")
    blend = (BlendRegressor if kind == "regression" else BlendClassifier)(random_state=0)
    with threadpool_limits(1):
        started = time.process_time()
        blend.fit(train.drop(columns="target"), train["target"])
        seconds = time.process_time() - started
    return seconds, blend.predict(test) if kind == "regression" else blend.predict_proba(test)


def theirs(kind, folder, python):
    script = Path(__file__).with_name("blend_autogluon.py")
    printed = subprocess.check_output([python, "-I", script, folder, kind])
    answers = pd.read_csv(folder / "answers.csv").sort_index(axis=1)
    return float(printed.split()[-1]), answers.to_numpy().squeeze()


def scores(kind, truth, answers):
    if kind == "regression":
        return f"RMSE {root_mean_squared_error(truth, answers):.3f}"
    chances = answers / np.sum(answers, axis=1, keepdims=True)
    auc = roc_auc_score(truth, chances[:, 1] if kind == "binary" else chances, multi_class="ovr")
    return f"AUC {auc:.3f}, log loss {log_loss(truth, chances):.3f}"


def whole_command_seconds(folder):
    words = ["compare", "train.csv", "--target", "target", "--positive", "True", "--jobs", 1]
    return cost_of("-m", "edubook", *words, "--predict", "test.csv", cwd=folder).processor_seconds


def race(name, table, python, folder):
    kind, truth = table[0], write_halves(*table, folder)
    seconds, answers = ours(kind, folder)
    print(f"{name}\n  Blend: {scores(kind, truth, answers)}, {seconds:.2f} s", flush=True)
    times = {"The blend's fit": seconds}
    if name == WIDEST:
        times["edubook compare"] = whole_command_seconds(folder)
        print(f"  edubook compare: {times['edubook compare']:.0f} s", flush=True)
    if python:
        peer_seconds, answers = theirs(kind, folder, python)
        print(f"  AutoGluon: {scores(kind, truth, answers)}, {peer_seconds:.0f} s")
        for work, own in times.items():
            print(f"  {work}: {peer_seconds / own:.1f} times as fast", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--autogluon", metavar="PYTHON")
    python = parser.parse_args().autogluon
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")  # for the other processes
    for name, table in tables().items():
        with tempfile.TemporaryDirectory() as scratch:
            race(name, table, python, Path(scratch))
