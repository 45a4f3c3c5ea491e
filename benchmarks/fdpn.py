"""Training speed of FDPN's structures: beside their plain layers, and beside deepctr-torch.

deepctr-torch is not a dependency. Without it, only the plain layers are timed. To have it:

    python -m venv peer && peer/bin/pip install . deepctr-torch
    peer/bin/python benchmarks/fdpn.py

All sides get the chapter's level numbers, layer sizes and batch size, and the same epochs and Adam,
with no L2 penalty and no validation. As in the chapter, a run trains alone on one thread. The clock
is processor time, from building a model to the end of `fit`, and the sides take turns each round.
"""

import contextlib
import io
import sys
from functools import partial
from importlib.util import find_spec
from time import process_time
from types import SimpleNamespace

import numpy as np
import torch
from sklearn.metrics import roc_auc_score

from edubook.models.baselines import LabelEncoding
from edubook.models.fdpn import FDPN, STRUCTURES
from edubook.tasks.fdpn import task

EPOCHS, ROUNDS = 2, 5
DEFAULT = FDPN()


def load():
    """The task's first split, as level numbers."""
    problem, coder = task(), FDPN()
    data, target = LabelEncoding().fit_transform(problem.data), problem.target.to_numpy()
    split = problem.splits.split(data, target)[0]
    coder.learn_encoding(data[split.train])
    codes = coder.encode(data).numpy()
    return codes[split.train], target[split.train], codes[split.test], target[split.test]


def fit_ours(structure, data, target, seed, fast=True):
    settings = {"patience": None, "validation_share": 0, "weight_decay": 0, "fast": fast}
    model = FDPN(parts=STRUCTURES[structure], epochs=EPOCHS, random_state=seed, **settings)
    model.fit(data, target)
    return lambda rows: model.predict_proba(rows)[:, 1]


def fit_peer(structure, data, target, seed):
    # Without this, importing the peer asks PyPI for its newest version.
    sys.modules["deepctr_torch.utils"] = SimpleNamespace(check_version=lambda _: None)
    from deepctr_torch.inputs import SparseFeat
    from deepctr_torch.models import PNN, DeepFM

    size = DEFAULT.levels, DEFAULT.embedding_size
    fields = [SparseFeat(f"field_{number}", *size) for number in range(data.shape[1])]
    settings = {"dnn_hidden_units": (DEFAULT.width,), "l2_reg_embedding": 0, "seed": seed}
    if structure == "PNN":
        model = PNN(fields, **settings)
    else:
        model = DeepFM(fields, fields, l2_reg_linear=0, **settings)
    model.compile("adam", "binary_crossentropy")
    model.fit(list(data.T), target, DEFAULT.batch_size, EPOCHS, verbose=0)
    return lambda rows: model.predict(list(rows.T)).ravel()


def timed(fit, structure, split, seed):
    """Processor seconds, and the test AUC."""
    train, train_target, test, test_target = split
    with contextlib.redirect_stdout(io.StringIO()):
        fit(structure, train[:256], train_target[:256], seed)  # imports, and first-call set-up
        started = process_time()
        predict = fit(structure, train, train_target, seed)
        seconds = process_time() - started
    return seconds, roc_auc_score(test_target, predict(test))


def report(structure, rivals, split):
    sides = {"edubook": fit_ours, **rivals}
    rounds = [[timed(fit, structure, split, n) for fit in sides.values()] for n in range(ROUNDS)]
    seconds, aucs = np.transpose(rounds)  # each is (sides, rounds)
    speed = EPOCHS * len(split[0]) / np.median(seconds[0])
    print(f"{structure}: {speed:,.0f} rows a second, AUC {aucs[0].mean():.3f}")
    for name, leads, auc in zip(rivals, seconds[1:] / seconds[0], aucs[1:], strict=True):
        spread = f"{np.median(leads):.1f}x ({leads.min():.1f} to {leads.max():.1f})"
        print(f"  {spread} the speed of {name}, whose AUC is {auc.mean():.3f}")


def main():
    torch.set_num_threads(1)
    split, plain = load(), {"plain layers": partial(fit_ours, fast=False)}
    peer = {"deepctr-torch": fit_peer} if find_spec("deepctr_torch") else {}
    for structure in ("FM", "DNN"):
        report(structure, plain, split)
    for structure in ("DeepFM", "PNN"):
        report(structure, plain | peer, split)


if __name__ == "__main__":
    main()
