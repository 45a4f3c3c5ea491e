"""The RBE chapter's three networks, stacked, against the same runs one by one in plain PyTorch.

Both sides get the same 75/25 splits of the Portuguese course, the same selected columns, sizes
and early-stopping rule, and two single-threaded workers. Only their random draws differ.

    python benchmarks/rbe_ensemble.py [RUNS]
"""

import copy
import sys
from time import perf_counter

import numpy as np
import torch
from joblib import Parallel, delayed
from sklearn.feature_selection import RFECV
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold, train_test_split
from threadpoolctl import threadpool_limits
from torch import nn

from edubook.datasets import uci_student
from edubook.models.rbe_ensemble import NETWORKS, RBEEnsemble, rbe_pipeline
from edubook.models.rbe_ensemble.selection import RecursiveElimination

WORKERS = 2


class PlainAlexNet(nn.Module):
    def __init__(self, width, like):
        super().__init__()
        self.padding = -width % 8
        filters, units = like.filters, like.dense_units
        self.layers = nn.Sequential(
            *(nn.Conv1d(1, filters // 2, 3, padding=1), nn.ReLU(), nn.MaxPool1d(2)),
            *(nn.Conv1d(filters // 2, filters, 3, padding=1), nn.ReLU(), nn.MaxPool1d(2)),
            *(nn.Conv1d(filters, filters, 3, padding=1), nn.ReLU()),
            *(nn.Conv1d(filters, filters, 3, padding=1), nn.ReLU()),
            *(nn.Conv1d(filters, filters, 3, padding=1), nn.ReLU(), nn.MaxPool1d(2)),
            nn.Flatten(),
            nn.Linear((width + self.padding) // 8 * filters, units),
            *(nn.ReLU(), nn.Dropout(like.dropout), nn.Linear(units, units)),
            *(nn.ReLU(), nn.Dropout(like.dropout), nn.Linear(units, 2)),
        )
        for weight in self.parameters():
            (nn.init.zeros_ if weight.ndim == 1 else nn.init.xavier_uniform_)(weight)

    def forward(self, x):
        return self.layers(nn.functional.pad(x, (0, self.padding))[:, None])


class PlainGRU(nn.Module):
    def __init__(self, width, like):
        super().__init__()
        self.gru = nn.GRU(1, like.units, batch_first=True, bidirectional=like.bidirectional)
        self.head = nn.Linear(like.units * (1 + like.bidirectional), 2)

    def forward(self, x):
        return self.head(self.gru(x[..., None])[1].transpose(0, 1).flatten(1))


def plain_run(name, seed, train, train_target, test, test_target):
    torch.manual_seed(seed)
    like = RBEEnsemble().members()[name]
    network = (PlainAlexNet if name == "AlexNet" else PlainGRU)(train.shape[1], like)
    parts = train_test_split(
        train,
        train_target,
        test_size=like.validation_share,
        stratify=train_target,
        random_state=seed,
    )
    x, x_held, y, y_held = map(torch.tensor, parts)
    optimiser = torch.optim.Adam(network.parameters(), like.learning_rate)
    best_loss, best_epoch, best_weights = np.inf, 0, None
    for epoch in range(1, like.epochs + 1):
        network.train()
        for rows in torch.randperm(len(x)).split(like.batch_size):
            optimiser.zero_grad()
            nn.functional.cross_entropy(network(x[rows]), y[rows]).backward()
            optimiser.step()
        with torch.no_grad():
            loss = nn.functional.cross_entropy(network.eval()(x_held), y_held).item()
        if loss < best_loss:
            best_loss, best_epoch, best_weights = loss, epoch, copy.deepcopy(network.state_dict())
        if epoch - best_epoch >= like.patience:
            break
    network.load_state_dict(best_weights)
    return (network(torch.tensor(test)).argmax(1).numpy() == test_target).mean(), epoch


def plain(name, runs):
    torch.set_num_threads(1)
    return [plain_run(name, *run) for run in runs]


def stacked(name, runs):
    torch.set_num_threads(1)
    seeds, trains, targets, tests, test_targets = zip(*runs, strict=True)
    models = [RBEEnsemble().members(seed)[name] for seed in seeds]
    models[0].fit_stack(models, trains, targets, [None] * len(runs))
    return [
        (model.score(*test), len(model.history_))
        for model, *test in zip(models, tests, test_targets, strict=True)
    ]


def selected_run(data, target, seed):
    train, test, y, y_test = train_test_split(data, target, stratify=target, random_state=seed)
    steps = rbe_pipeline()[:-1].set_params(recursiveelimination__random_state=seed).fit(train, y)
    train, test = (steps.transform(rows).astype(np.float32) for rows in (train, test))
    return seed, train, y, test, y_test


def compare_networks(runs):
    size = RBEEnsemble().stack_size
    blocks = [runs[start : start + size] for start in range(0, len(runs), size)]
    totals = {plain: 0.0, stacked: 0.0}
    with Parallel(WORKERS) as parallel:
        for side in totals:  # start the workers and import everything before the clock runs
            parallel(delayed(side)("GRU", runs[:1]) for _ in range(2 * WORKERS))
        for name in NETWORKS:
            for side in totals:
                started = perf_counter()
                results = parallel(delayed(side)(name, block) for block in blocks)
                seconds = perf_counter() - started
                totals[side] += seconds
                accuracy, epochs = np.concatenate(results).mean(axis=0)
                print(
                    f"{name:8} {side.__name__:8} {seconds:6.1f} s, "
                    f"accuracy {accuracy:.4f}, {epochs:.1f} epochs"
                )
    print(f"Networks: {totals[plain] / totals[stacked]:.1f} times plain PyTorch, {len(runs)} runs")


def compare_elimination(data, target, seeds=range(5)):
    filtered = rbe_pipeline()[:2].fit_transform(data, target)
    # Solved exactly, as ours is; with these sizes it is also scikit-learn's fastest solver.
    logistic = LogisticRegression(solver="newton-cholesky", tol=1e-8)
    sides = {
        "RFECV": lambda s: RFECV(logistic, cv=StratifiedKFold(shuffle=True, random_state=s)),
        "ours": lambda s: RecursiveElimination(random_state=s),
    }
    seconds, kept = [], []
    for make in sides.values():
        started = perf_counter()
        kept.append([make(seed).fit(filtered, target).support_ for seed in seeds])
        seconds.append(perf_counter() - started)
    same = np.equal(*kept).all(axis=1).sum()
    print(
        f"Elimination: {seconds[0] / seconds[1]:.1f} times RFECV on one core, "
        f"with the same columns in {same} of {len(seeds)} runs"
    )


if __name__ == "__main__":
    pupils = uci_student.load()
    passed = (pupils.pop("G3") >= 11).to_numpy(dtype=int)
    count = int(sys.argv[1]) if len(sys.argv) > 1 else WORKERS * RBEEnsemble().stack_size
    with threadpool_limits(1):
        compare_elimination(pupils, passed)
        selected = [selected_run(pupils, passed, seed) for seed in range(count)]
    compare_networks(selected)
