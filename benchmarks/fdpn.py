"""Training speed of FDPN's structures: beside their plain layers, and beside deepctr-torch.

deepctr-torch is not a dependency. Give it an environment of its own, which has edubook too:

    python -m venv peer && peer/bin/pip install . deepctr-torch
    python -m benchmarks.fdpn --deepctr peer/bin/python

All sides get the chapter's level numbers, layer sizes and batch size, and the same epochs and Adam,
with no L2 penalty and no validation. As in the chapter, a run trains alone on one thread. The clock
is processor time, from building a model to the end of `fit`.
"""

import argparse
import contextlib
import io
import subprocess
import sys
from functools import partial
from importlib.util import find_spec
from types import SimpleNamespace

import torch
from sklearn.metrics import roc_auc_score

from benchmarks.timing import alternate, report
from edubook.models.baselines import LabelEncoding
from edubook.models.fdpn import FDPN, STRUCTURES
from edubook.tasks.fdpn import task

DEFAULT = FDPN()
EPOCHS = {"FM": 10, "DNN": 4, "DeepFM": 4, "PNN": 3}  # each fit takes about as long


def load():
    """The task's first split, as level numbers."""
    problem, coder = task(), FDPN()
    data, target = LabelEncoding().fit_transform(problem.data), problem.target.to_numpy()
    split = problem.splits.split(data, target)[0]
    coder.learn_encoding(data[split.train])
    codes = coder.encode(data).numpy()
    return codes[split.train], target[split.train], codes[split.test], target[split.test]


def fit_ours(structure, data, target, fast=True):
    settings = {"patience": None, "validation_share": 0, "weight_decay": 0, "fast": fast}
    model = FDPN(parts=STRUCTURES[structure], epochs=EPOCHS[structure], random_state=0, **settings)
    model.fit(data, target)
    return lambda rows: model.predict_proba(rows)[:, 1]


def fit_peer(structure, data, target):
    # Without this, importing the peer asks PyPI for its newest version.
    sys.modules["deepctr_torch.utils"] = SimpleNamespace(check_version=lambda _: None)
    from deepctr_torch.inputs import SparseFeat
    from deepctr_torch.models import PNN, DeepFM

    size = DEFAULT.levels, DEFAULT.embedding_size
    fields = [SparseFeat(f"field_{number}", *size) for number in range(data.shape[1])]
    settings = {"dnn_hidden_units": (DEFAULT.width,), "l2_reg_embedding": 0, "seed": 0}
    if structure == "PNN":
        model = PNN(fields, **settings)
    else:
        model = DeepFM(fields, fields, l2_reg_linear=0, **settings)
    model.compile("adam", "binary_crossentropy")
    with contextlib.redirect_stdout(io.StringIO()):
        model.fit(list(data.T), target, DEFAULT.batch_size, EPOCHS[structure], verbose=0)
    return lambda rows: model.predict(list(rows.T)).ravel()


def race(structure, rivals, split):
    train, train_target, test, test_target = split
    sides, fitted = {"edubook": fit_ours, **rivals}, {}

    def fit(name, rows=None):
        fitted[name] = sides[name](structure, train[:rows], train_target[:rows])

    for name in sides:
        fit(name, rows=256)  # imports, and first-call set-up
    seconds = alternate({name: partial(fit, name) for name in sides})
    for name in rivals:
        report(structure, seconds["edubook"], seconds[name], name)
    aucs = (f"{name} {roc_auc_score(test_target, fitted[name](test)):.3f}" for name in sides)
    print(f"  AUC: {', '.join(aucs)}")


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--deepctr", metavar="PYTHON", help="an interpreter with deepctr-torch")
    if python := parser.parse_args().deepctr:
        sys.exit(subprocess.run([python, "-m", "benchmarks.fdpn"], check=False).returncode)
    torch.set_num_threads(1)
    split, plain = load(), {"plain PyTorch": partial(fit_ours, fast=False)}
    peer = {"deepctr-torch": fit_peer} if find_spec("deepctr_torch") else {}
    race("FM", plain, split)
    race("DNN", plain, split)
    race("DeepFM", peer or plain, split)
    race("PNN", plain | peer, split)


if __name__ == "__main__":
    main()
