"""Training samples a second for the CNN–LSTM: edubook beside tuned Keras and plain PyTorch.

    python -m venv keras-venv && keras-venv/bin/pip install tensorflow-cpu
    python benchmarks/cnn_lstm.py --keras keras-venv/bin/python

Every contender trains the same network in batches of 32 on the same simulated table, which is as
wide as the chapter's, in one process pinned to each of two cores (Linux only). They take turns,
round after round, and the clock is processor time, so that a busy machine slows all alike. The
first round, in which Keras compiles, is not counted.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd
import torch
from torch import nn

from edubook.models.cnn_lstm import CNNLSTMClassifier

TRAIN_ROWS, TEST_ROWS, COLUMNS, EPOCHS, BATCH, ROUNDS, CORES = 6400, 2000, 16, 3, 32, 3, 2
ONE_THREAD = {"OMP_NUM_THREADS": "1", "XLA_FLAGS": "--xla_cpu_multi_thread_eigen=false"}


class PlainNetwork(nn.Module):
    """As one would first write it. `nn.LSTM` has no ReLU, so the cell is a loop."""

    def __init__(self):
        super().__init__()
        self.convolution = nn.Sequential(nn.Conv1d(1, 64, 3), nn.ReLU(), nn.MaxPool1d(2))
        self.from_input, self.from_state = nn.Linear(64, 400), nn.Linear(100, 400, bias=False)
        self.head = nn.Sequential(
            nn.Dropout(0.5), nn.Linear(100, 100), nn.ReLU(), nn.Linear(100, 2)
        )
        for name, weight in self.named_parameters():
            (nn.init.zeros_ if name.endswith("bias") else nn.init.xavier_uniform_)(weight)
        nn.init.orthogonal_(self.from_state.weight)
        nn.init.ones_(self.from_input.bias[100:200])

    def forward(self, x):
        hidden = cell = x.new_zeros(len(x), 100)
        for step in self.convolution(x[:, None]).unbind(2):
            i, f, g, o = (self.from_input(step) + self.from_state(hidden)).chunk(4, dim=1)
            cell = f.sigmoid() * cell + i.sigmoid() * g.relu()
            hidden = o.sigmoid() * cell.relu()
        return self.head(hidden)


def fit_plain(data, target, seed):
    torch.manual_seed(seed)
    network, data, target = PlainNetwork(), torch.tensor(data), torch.tensor(target)
    adam = torch.optim.Adam(network.parameters(), eps=1e-7)
    for _ in range(EPOCHS):
        for rows in torch.randperm(len(data)).split(BATCH):
            adam.zero_grad()
            nn.functional.cross_entropy(network(data[rows]), target[rows]).backward()
            adam.step()
    return [lambda test: network.eval()(torch.tensor(test)).argmax(1).numpy()]


def fit_ours(data, target, seed, runs):
    models = [CNNLSTMClassifier(epochs=EPOCHS, random_state=seed * runs + n) for n in range(runs)]
    CNNLSTMClassifier.fit_stack(models, [data] * runs, [target] * runs, [None] * runs)
    return [model.predict for model in models]


FITTERS = {
    "edubook": lambda *arguments: fit_ours(*arguments, runs=CNNLSTMClassifier.stack_size),
    "edubook, one run at a time": lambda *arguments: fit_ours(*arguments, runs=1),
    "plain PyTorch": fit_plain,
}


def serve(name, path):
    """Answer each seed on standard input with samples a second and test accuracy."""
    table = dict(np.load(path))
    for seed in sys.stdin:
        start = time.process_time()
        predictors = FITTERS[name](table["train"], table["train_target"], int(seed))
        rate = len(predictors) * EPOCHS * TRAIN_ROWS / (time.process_time() - start)
        hits = [predict(table["test"]) == table["test_target"] for predict in predictors]
        print(rate, np.mean(hits), flush=True)


def write_table(path):
    generator = np.random.default_rng(0)
    data = generator.random((TRAIN_ROWS + TEST_ROWS, COLUMNS), dtype=np.float32)
    target = (data.mean(1) + generator.normal(0, 0.02, len(data)) > 0.5).astype(np.int64)
    train, test = slice(TRAIN_ROWS), slice(TRAIN_ROWS, None)
    np.savez(
        path,
        train=data[train],
        train_target=target[train],
        test=data[test],
        test_target=target[test],
    )


def commands(path, keras):
    ours = {name: [sys.executable, __file__, "--serve", name, path] for name in FITTERS}
    script = [keras, Path(__file__).with_name("cnn_lstm_keras.py"), path, str(EPOCHS)]
    settings = ["unroll", "jit_compile", "unroll jit_compile"] if keras else []
    return ours | {f"Keras, {each}": [*script, *each.split()] for each in settings}


def start(command, core):
    return subprocess.Popen(
        ["taskset", "-c", str(core), *command],  # XLA starts threads whatever it is told
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
        env=os.environ | ONE_THREAD,
    )


def one_round(workers, number):
    for core, worker in enumerate(workers):
        print(number * CORES + core, file=worker.stdin, flush=True)
    rates, accuracies = np.array([w.stdout.readline().split() for w in workers], dtype=float).T
    return rates.sum(), accuracies.mean()


def race(path, keras):
    cores = sorted(os.sched_getaffinity(0))[:CORES]
    teams = {name: [start(line, c) for c in cores] for name, line in commands(path, keras).items()}
    rows = [
        (number, name, *one_round(workers, number))
        for number in range(ROUNDS + 1)
        for name, workers in teams.items()
    ]
    for workers in teams.values():
        for worker in workers:
            worker.communicate()
    return pd.DataFrame(rows, columns=["round", "contender", "rate", "accuracy"]).query("round > 0")


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--keras", help="an interpreter with TensorFlow; without it, no Keras")
    parser.add_argument("--serve", nargs=2, help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if arguments.serve:
        return serve(*arguments.serve)
    with tempfile.TemporaryDirectory() as folder:
        write_table(path := Path(folder, "table.npz"))
        rounds = race(path, arguments.keras).groupby("contender", sort=False)
    table = rounds["rate"].agg(["median", "min", "max"]).round().add_suffix(" samples/s")
    table["accuracy"] = rounds["accuracy"].mean().round(3)
    table["edubook's lead"] = (table.iloc[0, 0] / table.iloc[:, 0]).round(2)
    print(table.to_string())


if __name__ == "__main__":
    main()
