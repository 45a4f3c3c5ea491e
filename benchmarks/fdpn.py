"""Training speed of DeepFM and PNN: edubook beside deepctr-torch, on the same two cores.

deepctr-torch is not a dependency, and it asks PyPI for its version on import. So install it beside
edubook in an environment of its own, and run this with no network once OULAD is fetched:

    python -m venv peer && peer/bin/pip install . deepctr-torch
    unshare -n peer/bin/python benchmarks/fdpn.py

Both sides get the same level numbers, layer sizes, batch size, epochs and Adam, with no L2 penalty
and no validation. The clock runs from building a model to the end of `fit`. The peer is timed as
it comes (one process, two threads) and as edubook runs (a process on each core). Each speed is
given by the wall clock and by processor time, which other jobs on the machine disturb far less.
"""

import contextlib
import io
from time import perf_counter, process_time

import numpy as np
import torch
from joblib import Parallel, delayed
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import train_test_split

from edubook.datasets import oulad
from edubook.models.baselines import LabelEncoding
from edubook.models.fdpn import FDPN, STRUCTURES, bin_edges

CORES, EPOCHS, ROUNDS = 2, 3, 3
DEFAULT = FDPN()


def load():
    """Training and test rows of 33 OULAD columns, as level numbers."""
    tables = oulad.load()
    seen, result = tables.at(), tables.outcomes["final_result"]
    data = seen.select("identifiers", "learner", "activity")
    data["course_length"] = seen.select("course")["course_length"]
    data["clicks_before_course"] = seen.select("before_course").sum(axis=1)
    stayed = result != "Withdrawn"
    columns = np.transpose(LabelEncoding().fit_transform(data[stayed]))
    codes = np.transpose([bin_edges(x, DEFAULT.levels - 1).searchsorted(x) for x in columns])
    return train_test_split(codes, (result[stayed] != "Fail").to_numpy(int), random_state=0)


def fit_ours(structure, data, target, seed):
    settings = {"patience": None, "validation_share": 0, "weight_decay": 0}
    model = FDPN(parts=STRUCTURES[structure], epochs=EPOCHS, random_state=seed, **settings)
    model.fit(data, target)
    return lambda rows: model.predict_proba(rows)[:, 1]


def fit_peer(structure, data, target, seed):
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


def timed_fit(fit, structure, split, seed, threads):
    """Training samples a second, and a second of processor time; then the test AUC."""
    train, test, train_target, test_target = split
    torch.set_num_threads(threads)
    with contextlib.redirect_stdout(io.StringIO()):
        fit(structure, train[:256], train_target[:256], seed)  # imports, and first-call set-up
        started = np.array([perf_counter(), process_time()])
        predict = fit(structure, train, train_target, seed)
        seconds = [perf_counter(), process_time()] - started
    return *(EPOCHS * len(train) / seconds), roc_auc_score(test_target, predict(test))


def measure(fit, processes, structure, split):
    """As `timed_fit`, with the first speed summed over the processes."""
    calls = (
        delayed(timed_fit)(fit, structure, split, seed, CORES // processes)
        for seed in range(processes)
    )
    return np.mean(Parallel(processes, max_nbytes=None)(calls), axis=0) * [processes, 1, 1]


def main():
    split = load()
    contenders = {
        "edubook, a process a core": (fit_ours, CORES),
        "deepctr-torch, two threads": (fit_peer, 1),
        "deepctr-torch, a process a core": (fit_peer, CORES),
    }
    for structure in ("DeepFM", "PNN"):
        rounds = [
            [measure(*contender, structure, split) for contender in contenders.values()]
            for _ in range(ROUNDS)
        ]
        medians = np.median(rounds, axis=0)
        print(f"{structure}: {split[0].shape} training rows, median of {ROUNDS} rounds")
        for name, (wall, processor, auc) in zip(contenders, medians, strict=True):
            leads = medians[0, :2] / [wall, processor]
            print(
                f"  {name:32}AUC {auc:.3f} {wall:9,.0f} samples/s (edubook {leads[0]:.1f}x)"
                f"{processor:9,.0f} a processor second ({leads[1]:.1f}x)"
            )


if __name__ == "__main__":
    main()
