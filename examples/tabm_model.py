"""TabM (Gorishniy, Kotelnikov and Babenko, 2025) as a scikit-learn classifier.

    pip install tabm
    edubook benchmark early_warning_week4 --model examples/tabm_model.py:TabM

It is smaller than the package's default (16 members of width 128, not 32 of 512), so that a fit
takes seconds on one core. Nothing was tuned.
"""

from copy import deepcopy

import numpy as np
import tabm
import torch
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.model_selection import train_test_split
from sklearn.pipeline import make_pipeline
from torch.nn.functional import cross_entropy, nll_loss

from edubook.models.scaling import scaled_table


class TabMClassifier(ClassifierMixin, BaseEstimator):
    def __init__(self, members=16, width=128, patience=5, random_state=0):
        self.members = members
        self.width = width
        self.patience = patience
        self.random_state = random_state

    def fit(self, X, y):
        torch.manual_seed(self.random_state)
        self.classes_, codes = np.unique(y, return_inverse=True)
        data, target = torch.tensor(X, dtype=torch.float32), torch.tensor(codes)
        train, held_out = train_test_split(
            np.arange(len(y)), test_size=0.15, stratify=y, random_state=self.random_state
        )
        self.network_ = tabm.TabM.make(
            n_num_features=X.shape[1], d_out=len(self.classes_), k=self.members, d_block=self.width
        )
        optimiser = torch.optim.AdamW(self.network_.parameters(), lr=0.002, weight_decay=0.0003)
        losses = []
        for epoch in range(100):
            self._train_epoch(data[train], target[train], optimiser)
            losses.append(nll_loss(self._chances(data[held_out]).log(), target[held_out]).item())
            if losses[-1] == min(losses):
                best = deepcopy(self.network_.state_dict())
            elif epoch - np.argmin(losses) >= self.patience:
                break
        self.network_.load_state_dict(best)
        return self

    def _train_epoch(self, data, target, optimiser):
        self.network_.train()
        for batch in torch.randperm(len(data)).split(256):
            logits = self.network_(data[batch])  # (rows, members, classes)
            # Each member has a loss of its own. Only their predictions are averaged.
            targets = target[batch].repeat_interleave(self.members)
            loss = cross_entropy(logits.flatten(0, 1), targets)
            optimiser.zero_grad()
            loss.backward()
            optimiser.step()

    @torch.no_grad()
    def _chances(self, data):
        self.network_.eval()
        return torch.cat([self.network_(rows).softmax(2).mean(1) for rows in data.split(1024)])

    def predict_proba(self, X):
        return self._chances(torch.tensor(X, dtype=torch.float32)).numpy()

    def predict(self, X):
        return self.classes_[self.predict_proba(X).argmax(1)]


TabM = make_pipeline(scaled_table(), TabMClassifier())
