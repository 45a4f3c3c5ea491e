"""The RBE chapter's models against their plain forms: `python -m benchmarks.rbe_ensemble`.

Our side trains one stack of each network as the chapter does, on 75/25 splits of the Portuguese
course and the columns that each split selects. The plain side trains the same modules one run at
a time with `fast=False`, through the same loop and fused Adam. To save a minute a round, it trains
five of the runs, spread over the numbers of columns, and its time is scaled to the stack's epochs.
"""

from functools import partial

import numpy as np
import torch
from sklearn.ensemble import RandomForestClassifier
from sklearn.feature_selection import RFECV
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold, train_test_split
from threadpoolctl import threadpool_limits

from benchmarks.timing import alternate, report
from edubook.datasets import uci_student
from edubook.models.forest import Forest
from edubook.models.rbe_ensemble import NETWORKS, RBEEnsemble, rbe_pipeline
from edubook.models.rbe_ensemble.selection import RecursiveElimination

ROUNDS = 3
PLAIN_RUNS = 5


def selected_rows(data, target, seed):
    train, _, train_target, _ = train_test_split(data, target, stratify=target, random_state=seed)
    steps = rbe_pipeline()[:-1].set_params(recursiveelimination__random_state=seed)
    return seed, steps.fit_transform(train, train_target), train_target


def train_stack(name, runs, **settings):
    """Train one network on each run's rows, side by side. Returns the epochs in all."""
    seeds, datas, targets = zip(*runs, strict=True)
    models = [RBEEnsemble().members(seed)[name].set_params(**settings) for seed in seeds]
    models[0].fit_stack(models, datas, targets, [None] * len(runs))
    return sum(len(model.history_) for model in models)


def time_network(name, runs):
    """Our seconds and plain PyTorch's, a round."""
    gap = len(runs) // PLAIN_RUNS
    sample = sorted(runs, key=lambda run: run[1].shape[1])[gap // 2 :: gap]
    epochs = {}

    def ours():
        epochs["ours"] = train_stack(name, runs)

    def plain():
        epochs["plain"] = sum(train_stack(name, [run], fast=False) for run in sample)

    seconds = alternate({"ours": ours, "plain": plain}, ROUNDS)
    return np.array(
        [seconds["ours"], np.multiply(seconds["plain"], epochs["ours"] / epochs["plain"])]
    )


def compare_networks(runs):
    seconds = {name: time_network(name, runs) for name in NETWORKS}
    seconds["RBE's three networks"] = sum(seconds.values())
    for name, (ours, plain) in seconds.items():
        report(f"{name}, {len(runs)} runs", ours, plain, "plain PyTorch, one run at a time")


def compare_convolutions(runs):
    brief = partial(train_stack, "AlexNet", runs, epochs=10)
    seconds = alternate({"kernel": brief, "plain": partial(brief, fast=False)}, ROUNDS)
    report("AlexNet, 10 epochs", *seconds.values(), "the same stack without its kernel")


def compare_forests(runs):
    def grow(kind):
        for seed, data, target in runs[:3]:
            kind(100, random_state=seed).fit(data, target)

    sides = {"ours": partial(grow, Forest), "plain": partial(grow, RandomForestClassifier)}
    report("The forest", *alternate(sides).values(), "RandomForestClassifier")


def compare_elimination(data, target):
    filtered = rbe_pipeline()[:2].fit_transform(data, target)
    # Solved exactly, as ours is; with these sizes it is also scikit-learn's fastest solver.
    logistic = LogisticRegression(solver="newton-cholesky", tol=1e-8)
    ours = RecursiveElimination(random_state=0)
    theirs = RFECV(logistic, cv=StratifiedKFold(shuffle=True, random_state=0))
    sides = {each: partial(each.fit, filtered, target) for each in (ours, theirs)}
    report("Recursive elimination", *alternate(sides).values(), "RFECV")
    print(f"They keep the same columns: {np.array_equal(ours.support_, theirs.support_)}")


if __name__ == "__main__":
    torch.set_num_threads(1)
    pupils = uci_student.load()
    passed = (pupils.pop("G3") >= 11).to_numpy(dtype=int)
    with threadpool_limits(1):
        selected = [selected_rows(pupils, passed, seed) for seed in range(RBEEnsemble.stack_size)]
        train_stack("GRU", selected[:2], epochs=1)  # the first optimiser imports much of PyTorch
        compare_elimination(pupils, passed)
        compare_forests(selected)
        compare_convolutions(selected)
        compare_networks(selected)
