"""Rules made of a few thresholds, such as "attendance over 80 and a score over 70"."""

from collections.abc import Sequence
from itertools import combinations, repeat
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from lightgbm import LGBMRegressor
from sklearn import config_context
from sklearn.tree import DecisionTreeRegressor

from edubook.evaluation.checks.columns import is_number
from edubook.evaluation.checks.evidence import (
    LEAST_R2,
    Rule,
    explains,
    in_rows,
    spare_weights,
    unexplained,
)
from edubook.models.baselines import LIGHTGBM_SETTINGS, LabelEncoding

_SHORTLIST = 5


def strongest_columns(data: pd.DataFrame, target: Any, count: int) -> list[str]:
    """The columns of which a small LightGBM makes most use."""
    if data.shape[1] <= count:
        return list(data)
    booster = LGBMRegressor(n_estimators=30, min_child_samples=5, max_bin=63)
    booster.set_params(**LIGHTGBM_SETTINGS)
    booster.fit(LabelEncoding().fit_transform(data), np.asarray(target, dtype=float))
    gains = pd.Series(booster.booster_.feature_importance("gain"), data.columns)
    return list(gains.nlargest(count).index)


class Verdict(NamedTuple):
    strength: float
    words: str  # what the columns give, or nothing if they fall short


class Thresholds:
    """How well a small tree gives one answer: numbers, or True for the rows of one class."""

    def __init__(self, data: pd.DataFrame, answers: np.ndarray, what: str) -> None:
        self.data, self.answers, self.what = data, answers.astype(float), what
        self.is_class = answers.dtype == bool
        self._encodings: dict[Any, np.ndarray] = {}

    def rule(self) -> Rule | None:
        """The pair or triple of the strongest columns that gives the answer most convincingly."""
        strongest = strongest_columns(self.data, self.answers, _SHORTLIST)
        tried = (*combinations(strongest, 2), *combinations(strongest, 3))
        verdicts = {names: verdict for names in tried if (verdict := self.verdict(names)).words}
        if not verdicts:
            return None
        best = max(verdicts, key=lambda names: verdicts[names].strength)
        columns = sorted(
            best, key=lambda name: -self._loss([each for each in best if each != name])
        )
        detail = f"A short rule on them {verdicts[best].words}."
        return Rule(columns, detail, lambda rest: bool(self.verdict(rest).words))

    def verdict(self, names: Sequence[str]) -> Verdict:
        losses, rows = self._losses(self._tree(names).tree_), len(self.answers)
        levels = sum(self.data[name].nunique() for name in names if not is_number(self.data[name]))
        splits = np.arange(len(losses))
        if self.is_class:
            sizes = np.bincount(self.answers.astype(int))
            weights = 2 * splits + len(names) - 2 + levels / 2
            spare = [spare_weights(sizes, mistakes) for mistakes in losses] - weights
            words = f"tells {self.what} from the rest {in_rows(losses[spare.argmax()], rows)}"
        else:
            shares, weights = losses / losses[0], 3 * splits + len(names) + levels
            spare = 1 - LEAST_R2 - np.array(list(map(unexplained, shares, repeat(rows), weights)))
            words = f"{explains(shares[spare.argmax()])} in {self.what}"
        return Verdict(spare.max(), words if spare.max() >= 0 else "")

    def _loss(self, names: Sequence[str]) -> float:
        return self._losses(self._tree(names).tree_)[-1]

    def _tree(self, names: Sequence[str]) -> DecisionTreeRegressor:
        matrix = np.column_stack([self.encoded(self.data[name]) for name in names])
        tree = DecisionTreeRegressor(max_leaf_nodes=12 if self.is_class else 64, random_state=0)
        with config_context(skip_parameter_validation=True):
            return tree.fit(matrix, self.answers, check_input=False)

    def encoded(self, column: pd.Series) -> np.ndarray:
        """Numbers as their ranks with gaps lowest, and each category as its mean answer."""
        if column.name not in self._encodings:
            codes = pd.factorize(column, sort=is_number(column))[0] + 1
            means = np.bincount(codes, self.answers) / np.maximum(np.bincount(codes), 1)
            encoded = codes if is_number(column) else means[codes]
            self._encodings[column.name] = encoded.astype(np.float32)
        return self._encodings[column.name]

    def _losses(self, tree: Any) -> np.ndarray:
        """Mistakes, or squared errors, with no split and then after each in the order made."""
        means = tree.value.ravel()
        each = np.minimum(means, 1 - means) if self.is_class else tree.impurity
        loss, left, right = each * tree.n_node_samples, tree.children_left, tree.children_right
        parents = np.argsort(left)[(left < 0).sum() :]
        gains = loss[parents] - loss[left[parents]] - loss[right[parents]]
        losses = loss[0] - np.cumsum([0, *gains])
        return losses.round() if self.is_class else losses
