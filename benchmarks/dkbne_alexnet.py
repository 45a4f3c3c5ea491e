"""The distinct-pair token branch against the plain Conv1d form, on OULAD.

    python -m benchmarks.dkbne_alexnet

Both start from the same weights and take the same Adam steps on the same batches of 256, in turns,
on one thread. A step is the forward pass, the backward pass and the update.
"""

from copy import deepcopy
from time import process_time

import numpy as np
import torch
from torch import nn

from edubook.datasets import oulad
from edubook.models.dkbne_alexnet.preparation import standardised_table
from edubook.models.dkbne_alexnet.tokens import TokenBranch, distinct_pairs
from tests.plain_token_branch import PlainTokenBranch

STEPS, BATCH, TEST_ROWS = 60, 256, 2048


class Trainee:
    def __init__(self, branch, head):
        self.network = nn.Sequential(branch, deepcopy(head))
        self.adam = torch.optim.Adam(self.network.parameters(), fused=True)
        self.seconds = []

    def step(self, data, target):
        started = process_time()
        self.adam.zero_grad()
        (self.network(data).flatten() - target).square().mean().backward()
        self.adam.step()
        self.seconds.append(process_time() - started)

    @torch.no_grad()
    def error(self, data, target):
        return (self.network.eval()(data).flatten() - target).abs().mean().item()


def shuffled_cohort():
    """Standardised predictors, the standardised score, and the score's SD."""
    university = oulad.load()
    rows = university.cohort(share=0.25).rows
    table = university.at(share=0.25).select("learner", "course", "engagement", "activity")[rows]
    score = university.outcomes["coursework_score"][rows]
    columns = standardised_table().fit_transform(table), (score - score.mean()) / score.std()
    order = torch.randperm(len(table))
    return *(torch.tensor(np.asarray(each)).float()[order] for each in columns), score.std()


def main():
    torch.set_num_threads(1)
    torch.manual_seed(0)
    data, target, points = shuffled_cohort()
    branch, head = TokenBranch(data.shape[1]), nn.Linear(TokenBranch.OUTPUTS, 1)
    plain, ours = Trainee(PlainTokenBranch(branch), head), Trainee(branch, head)
    for x, y in zip(data.split(BATCH)[:STEPS], target.split(BATCH), strict=False):
        plain.step(x, y)
        ours.step(x[None], y)

    x, y = data[-TEST_ROWS:], target[-TEST_ROWS:]
    print(f"A batch: {len(distinct_pairs(x[:BATCH]).value):,} pairs in {x[:BATCH].numel():,} cells")
    for name, trainee, rows in [("Plain Conv1d", plain, x), ("Distinct pairs", ours, x[None])]:
        step, error = 1000 * np.median(trainee.seconds), points * trainee.error(rows, y)
        print(f"{name:15} median step {step:6.1f} ms, held-out MAE {error:.3f}")
    print(f"Ratio: {np.median(plain.seconds) / np.median(ours.seconds):.1f}")


if __name__ == "__main__":
    main()
