"""The CNN–LSTM as its chapter trains it, beside its plain layers and tuned Keras.

    python -m venv keras-venv && keras-venv/bin/pip install tensorflow-cpu
    python -m benchmarks.cnn_lstm --keras keras-venv/bin/python

Every side trains the same network in batches of 32, on a simulated table as wide as the chapter's,
with one thread on one core (Linux only). The clock is processor time, for one fit. Keras is
unrolled and compiled, and its compilation is not counted.
"""

import argparse
import os
import subprocess
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
import torch

from benchmarks.timing import alternate, report
from edubook.models.cnn_lstm import CNNClassifier, CNNLSTMClassifier

TRAIN_ROWS, TEST_ROWS, COLUMNS, EPOCHS, ROUNDS = 3200, 2000, 16, 3, 5
STACK = CNNLSTMClassifier.stack_size  # as in the experiments that claims are judged on

generator = np.random.default_rng(0)
data = generator.random((TRAIN_ROWS + TEST_ROWS, COLUMNS), dtype=np.float32)
target = (data.mean(1) + generator.normal(0, 0.02, len(data)) > 0.5).astype(np.int64)
train, test = (data[:TRAIN_ROWS], target[:TRAIN_ROWS]), (data[TRAIN_ROWS:], target[TRAIN_ROWS:])


def fit(kind, runs=STACK, epochs=EPOCHS, **settings):
    models = [kind(epochs=epochs, random_state=seed, **settings) for seed in range(runs)]
    kind.fit_stack(models, [train[0]] * runs, [train[1]] * runs, [None] * runs)
    assert models[0].stack_size_ == runs
    return models


def against_plain_layers():
    for name, kind in {"CNN–LSTM": CNNLSTMClassifier, "CNN": CNNClassifier}.items():
        sides = {fast: partial(fit, kind, epochs=1, fast=fast) for fast in (True, False)}
        seconds = alternate(sides, ROUNDS)
        report(f"{name}, {STACK} stacked", seconds[True], seconds[False], "its plain layers")


def against_keras(python, folder):
    table = Path(folder, "table.npz")
    np.savez(table, *train, *test)
    command = [python, Path(__file__).with_name("cnn_lstm_keras.py"), table, str(EPOCHS)]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as keras:
        rounds = []

        def fit_keras():
            keras.stdin.write(b"%d\n" % len(rounds))
            keras.stdin.flush()
            rounds.append([float(each) for each in keras.stdout.readline().split()])

        fit_keras()  # compiles
        sides = {runs: partial(fit, CNNLSTMClassifier, runs) for runs in (STACK, 1)}
        seconds = alternate(sides | {"Keras": fit_keras}, ROUNDS)
    theirs, accuracies = zip(*rounds[1:], strict=True)
    report(f"CNN–LSTM, {STACK} stacked", [each / STACK for each in seconds[STACK]], theirs, "Keras")
    report("CNN–LSTM, alone", seconds[1], theirs, "Keras")
    ours = [model.score(*test) for model in fit(CNNLSTMClassifier)]
    print(f"Accuracy: {np.mean(ours):.3f}, and Keras's {np.mean(accuracies):.3f}")


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--keras", help="an interpreter with TensorFlow; without it, no Keras")
    python = parser.parse_args().keras
    torch.set_num_threads(1)
    fit(CNNLSTMClassifier, epochs=1)  # warms up
    against_plain_layers()
    if python:
        os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])  # XLA starts threads regardless
        with tempfile.TemporaryDirectory() as folder:
            against_keras(python, folder)


if __name__ == "__main__":
    main()
