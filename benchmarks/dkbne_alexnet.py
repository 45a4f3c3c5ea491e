"""DKBNE-AlexNet with its token kernel against the plain modules, on OULAD.

    python -m benchmarks.dkbne_alexnet

The chapter's estimators are fitted from one seed, for an epoch of 10 batches of 256. A fit includes
validation, the optimiser and, in the hybrid, an anchor that has no kernel. Then the token branch
alone takes forward and backward passes over as many batches. All is on one thread.
"""

from functools import partial

import torch
from sklearn.base import clone
from sklearn.metrics import mean_absolute_error

from benchmarks.timing import alternate, report
from edubook.models.dkbne_alexnet import (
    BNeLUAlexNetRegressor,
    DKBNEAlexNetRegressor,
    standardised_table,
)
from edubook.models.dkbne_alexnet.network import TokenBranch
from edubook.models.kernels.tokens import FastTokenBranch
from edubook.tasks.dkbne_alexnet import task

TRAINING, TEST = slice(0, 3012), slice(-1000, None)  # 2,560 rows are left after validation's
MODELS = {"BN-eLU-AlexNet": BNeLUAlexNetRegressor, "DKBNE-AlexNet": DKBNEAlexNetRegressor}


def shuffled_cohort():
    cohort = task()
    rows = cohort.data.sample(frac=1, random_state=0)
    return standardised_table().fit_transform(rows), cohort.target[rows.index].to_numpy()


def race(name, kernel, plain):
    kernel()  # oneDNN compiles its products
    seconds = alternate({"kernel": kernel, "plain": plain}, rounds=7)
    report(name, seconds["kernel"], seconds["plain"], "the plain modules")


def passes(branch, batches):
    for batch in batches:
        branch(batch).square().sum().backward()


def race_branches(data):
    batches = torch.tensor(data[:2560]).float().split(256)
    branches = FastTokenBranch(data.shape[1]), TokenBranch(data.shape[1])
    race("The token branch", *(partial(passes, branch, batches) for branch in branches))


def race_fits(name, model, data, target):
    sides = {"kernel": model, "plain": clone(model).set_params(fast=False)}
    rows = data[TRAINING], target[TRAINING]
    race(f"A fit of {name}", *(partial(each.fit, *rows) for each in sides.values()))
    for side, fitted in sides.items():
        error = mean_absolute_error(target[TEST], fitted.predict(data[TEST]))
        print(f"  held-out MAE, {side}: {error:.3f}")


def main():
    torch.set_num_threads(1)
    data, target = shuffled_cohort()
    for name, kind in MODELS.items():
        race_fits(name, kind(epochs=1, random_state=0), data, target)
    race_branches(data)  # after a fit, which leaves the allocator as training has it


if __name__ == "__main__":
    main()
