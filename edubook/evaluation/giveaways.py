"""Search for the few columns from which a very small model can all but read off the target."""

from collections.abc import Callable, Iterator, Sequence
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd
from lightgbm import LGBMRegressor
from scipy.stats import hypergeom
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.tree import DecisionTreeRegressor

from edubook.evaluation.columns import is_number
from edubook.models.baselines import LIGHTGBM_SETTINGS, LabelEncoding

# An earlier mark for the same course, the best honest predictor there is, reaches about 0.85.
LEAST_KAPPA, LEAST_R2 = 0.90, 0.95
SAMPLE_ROWS = 5000
_SHORTLIST = 5
_FOLDS = 5

Learner = Callable[[np.ndarray, np.ndarray, np.ndarray], np.ndarray]


def strongest_columns(data: pd.DataFrame, target: Any, count: int) -> list[str]:
    """The columns of which a small LightGBM makes most use."""
    if data.shape[1] <= count:
        return list(data)
    booster = LGBMRegressor(n_estimators=30, min_child_samples=5, max_bin=63)
    booster.set_params(**LIGHTGBM_SETTINGS)
    booster.fit(LabelEncoding().fit_transform(data), np.asarray(target, dtype=float))
    gains = pd.Series(booster.booster_.feature_importance("gain"), data.columns)
    return list(gains.nlargest(count).index)


class Probe:
    """How well a few columns give one target: numbers, or True for the rows of one class."""

    def __init__(self, data: pd.DataFrame, target: np.ndarray, groups: np.ndarray) -> None:
        self.data, self.target = data, target.astype(float)
        self.is_class = target.dtype == bool
        self.bar = LEAST_KAPPA if self.is_class else LEAST_R2
        self.folds = np.random.default_rng(0).permutation(groups.max() + 1)[groups] % _FOLDS

    def columns(self) -> Iterator[tuple[str, float]]:
        """Each column that gives the target by itself, with its score."""
        for name in self.data:
            if (score := self._score([name], self._tree)) >= self.bar:
                yield name, score

    def rule(self, without: Sequence[str]) -> tuple[tuple[str, ...], float] | None:
        """The best pair that gives the target by thresholds or a weighted sum, or else triple."""
        rest = self.data.drop(columns=without)
        strongest = strongest_columns(rest, self.target, _SHORTLIST)
        for size in (2, 3):
            scores = {
                names: max(self._score(names, self._tree), self._score(names, self._weighted_sum))
                for names in combinations([name for name in rest if name in strongest], size)
            }
            if max(scores.values(), default=0) >= self.bar:
                return max(scores.items(), key=lambda item: item[1])
        return None

    def _score(self, names: Sequence[str], learner: Learner) -> float:
        """Out of fold, unless the learner falls short even on the rows that it has seen."""
        every = np.ones(len(self.target), dtype=bool)
        seen = self._agreement(self._answers(names, learner, every, every))
        if seen < self.bar:
            return seen
        answers = np.empty(len(self.target))
        for fold in np.unique(self.folds):
            test = self.folds == fold
            if test.all() or np.ptp(self.target[~test]) == 0:
                return 0
            answers[test] = self._answers(names, learner, ~test, test)
        return self._agreement(answers)

    def _answers(
        self, names: Sequence[str], learner: Learner, train: np.ndarray, test: np.ndarray
    ) -> np.ndarray:
        matrix = np.column_stack([self._encoded(self.data[name], train) for name in names])
        return learner(matrix[train], self.target[train], matrix[test])

    def _encoded(self, column: pd.Series, train: np.ndarray) -> np.ndarray:
        """Numbers as z-scores, and each category as its mean target among the training rows."""
        if is_number(column):
            return ((column - column.mean()) / (column.std() or 1)).to_numpy()
        codes, levels = pd.factorize(column, use_na_sentinel=False)
        centred = self.target[train] - self.target[train].mean()
        sums, counts = (np.bincount(codes[train], each, len(levels)) for each in (centred, None))
        return (sums / np.maximum(counts, 1) / centred.std())[codes]

    def _tree(self, train: np.ndarray, target: np.ndarray, test: np.ndarray) -> np.ndarray:
        tree = DecisionTreeRegressor(max_leaf_nodes=12 if self.is_class else 64, random_state=0)
        return tree.fit(train, target).predict(test)

    def _weighted_sum(self, train: np.ndarray, target: np.ndarray, test: np.ndarray) -> np.ndarray:
        model = LogisticRegression(C=1e3, max_iter=500) if self.is_class else LinearRegression()
        return model.fit(np.nan_to_num(train), target).predict(np.nan_to_num(test))

    def _agreement(self, answers: np.ndarray) -> float:
        """Cohen's kappa for a class, and R² for numbers: 0 is no better than chance, 1 is exact."""
        if not self.is_class:
            return 1 - np.mean((answers - self.target) ** 2) / self.target.var()
        said, share = answers > 0.5, self.target.mean()
        by_chance = share * (1 - said.mean()) + (1 - share) * said.mean()
        return 1 - np.mean(said != self.target) / by_chance


def marks_out(rows: np.ndarray, target: np.ndarray) -> bool:
    """Whether these rows all but share one answer, and are too many for that to be luck.

    A leaving date is filled only for some of those who fail, and so would miss `Probe`'s bar.
    """
    if rows.sum() < _FOLDS or rows.all():
        return False
    if target.dtype != bool:
        explained = np.corrcoef(rows, target)[0, 1] ** 2
        return bool(explained >= 0.5 and target[rows].var() <= 0.05 * target.var())
    hits, share = target[rows].sum(), target.mean()
    is_pure = 1 - hits / rows.sum() <= 0.05 * (1 - share)
    # To pick out some of a class that holds most rows anyway is no feat.
    is_much = hits / target.sum() >= (0.2 if share <= 0.6 else 0.9)
    return (
        is_pure and is_much and hypergeom.sf(hits - 1, len(rows), target.sum(), rows.sum()) < 1e-6
    )
