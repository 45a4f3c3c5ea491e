"""Classes that are a weighted sum of columns, cut at a pass mark or at grade boundaries."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import pandas as pd
from scipy.optimize import Bounds, LinearConstraint, milp
from sklearn.linear_model import LogisticRegression

from edubook.evaluation.checks.evidence import Rule, choice_cost, in_rows, spare_weights
from edubook.evaluation.checks.sums import forward_path, standardised

_MOST_PARTS = 100
_MOST_FOR_PLAIN_SUMS = 500, 40  # rows and columns
_TRIES_TO_DROP = 3
_LEAST_GAP = 0.002  # marks have two decimals at most


@dataclass(frozen=True)
class _Fit:
    weights: pd.Series  # of standardised columns
    mistakes: int
    spare: float  # the evidence that is left over: the rule convinces if there is any


def in_order(numbers: pd.DataFrame, classes: pd.Series) -> np.ndarray:
    """Each row's class as 0, 1, 2 and so on, along the line on which the classes differ most."""
    codes = pd.factorize(classes)[0]
    means = pd.DataFrame(standardised(numbers)).groupby(codes).mean().to_numpy()
    direction = np.linalg.svd(means * np.sqrt(np.bincount(codes))[:, None], full_matrices=False)[2][
        0
    ]
    return np.argsort(np.argsort(means @ direction))[codes]


def _best_line(matrix: np.ndarray, is_above: np.ndarray) -> np.ndarray:
    model = LogisticRegression(C=1e5, fit_intercept=False, solver="newton-cholesky", tol=1e-7)
    with warnings.catch_warnings(action="ignore"):  # where a rule is exact, no weights are best
        return model.fit(matrix, is_above).coef_[0]


class Cuts:
    """`codes` number the classes in their order. Gaps count as zero."""

    def __init__(self, numbers: pd.DataFrame, codes: np.ndarray, what: str) -> None:
        self.numbers, self.codes, self.what = numbers, codes, what
        self.sizes = np.bincount(codes)
        # Each cut is learnt from the class below it and the class above it.
        pairs = [np.flatnonzero(np.isin(codes, (cut, cut + 1))) for cut in range(codes.max())]
        self.rows, cuts = np.concatenate(pairs), np.repeat(range(len(pairs)), list(map(len, pairs)))
        self.is_above, self.at_cut = codes[self.rows] > cuts, np.eye(len(pairs))[cuts]

    def rule(self) -> Rule | None:
        path = forward_path(self.numbers, self.codes, min(_MOST_PARTS, len(self.codes) // 2))
        if path.empty or path.iloc[-1] > 0.85:
            return None
        fit = self._fit(list(path.index))
        if fit.mistakes and spare_weights(self.sizes, fit.mistakes) < 0:
            return None
        if not fit.mistakes and (parts := self._plain_sum(fit.weights)):
            return self._rule(parts, "Their total", 0)
        fit = self._pruned(fit)
        parts = list(fit.weights.abs().sort_values(ascending=False).index)
        return self._rule(parts, "A weighted sum of them", fit.mistakes) if fit.spare >= 0 else None

    def _rule(self, parts: list[str], sum_: str, mistakes: int) -> Rule:
        detail = (
            f"{sum_}, cut at a fixed mark, gives {self.what} {in_rows(mistakes, len(self.codes))}."
        )
        return Rule(parts, detail, lambda rest: self._fit(rest).spare >= 0)

    def _fit(self, names: Sequence[str]) -> _Fit:
        marks = standardised(self.numbers[list(names)])
        matrix = np.hstack([marks[self.rows], self.at_cut])
        line = _best_line(matrix, self.is_above)
        is_right = (matrix @ line > 0) == self.is_above
        if not is_right.all() and len(set(self.is_above[is_right])) == 2:
            # A few results that a teacher overruled would bend the rule for the others.
            line = _best_line(matrix[is_right], self.is_above[is_right])
        cuts_passed = (np.add.outer(marks @ line[: len(names)], line[len(names) :]) > 0).sum(axis=1)
        mistakes = (cuts_passed != self.codes).sum()
        used = matrix.shape[1] - 1 + choice_cost(self.numbers.shape[1], len(names))
        weights = pd.Series(line[: len(names)], names)
        return _Fit(weights, mistakes, spare_weights(self.sizes, mistakes) - used)

    def _pruned(self, fit: _Fit) -> _Fit:
        """Drop the lightest columns for as long as the rule is no worse without them."""
        while len(fit.weights) > 1:
            sizes = fit.weights.abs().sort_values()
            idle = sizes.index[sizes < sizes.max() / 30]
            tries = [idle] * (len(idle) > 1) + [[name] for name in sizes.index[:_TRIES_TO_DROP]]
            smaller = (self._fit(list(sizes.index.drop(names))) for names in tries)
            better = next((each for each in smaller if each.spare >= fit.spare > -np.inf), None)
            if better is None:
                break
            fit = better
        return fit

    def _plain_sum(self, weights: pd.Series) -> list[str]:
        """Columns that need no weights at all, which even a small table can bear out."""
        most_rows, most_columns = _MOST_FOR_PLAIN_SUMS
        spare = spare_weights(self.sizes)
        if len(self.codes) > most_rows or len(weights) > most_columns or spare < 1:
            return []
        marks = self.numbers.fillna(0) * np.sign(weights.sum())
        parts = self._neighbours(marks)
        if not parts and spare >= 1 + len(weights) / 3:
            parts = self._any_subset(marks[weights.index])
        return list(marks[parts].std().sort_values(ascending=False).index)

    def _neighbours(self, marks: pd.DataFrame) -> list[str]:
        """A total's parts usually stand side by side, which leaves few sums to try."""
        running = np.pad(marks.to_numpy().cumsum(axis=1), ((0, 0), (1, 0)))
        classes = [running[self.codes == code] for code in range(len(self.sizes))]
        for count in range(2, marks.shape[1] + 1):
            totals = [each[:, count:] - each[:, :-count] for each in classes]
            gaps = [above.min(axis=0) - below.max(axis=0) for below, above in pairwise(totals)]
            if (margins := np.min(gaps, axis=0)).max() > _LEAST_GAP:
                return list(marks.columns[margins.argmax() :][:count])
        return []

    def _any_subset(self, marks: pd.DataFrame) -> list[str]:
        sides = np.where(self.is_above, 1, -1)[:, None]
        margins = sides * np.hstack([marks.to_numpy()[self.rows], self.at_cut])
        is_part = np.arange(margins.shape[1]) < marks.shape[1]
        found = milp(
            is_part.astype(float),
            constraints=LinearConstraint(margins, lb=_LEAST_GAP),
            integrality=is_part,
            bounds=Bounds(np.where(is_part, 0, -np.inf), np.where(is_part, 1, np.inf)),
            options={"node_limit": 200},
        )
        return [] if found.x is None else list(marks.columns[found.x[is_part] > 0.5])
