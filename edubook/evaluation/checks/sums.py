"""A numeric target that is a weighted sum of other columns, or is one part of such a total."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from edubook.evaluation.checks.evidence import LEAST_R2, Rule, choice_cost, explains, unexplained

# Many honest marks together can come near the bar that holds for two or three.
_LEAST_R2_OF_MANY, _LEAST_R2_OF_SOME_ROWS = 0.98, 0.998
_EXACT = 1e-10
_LEAST_T = 4
_FEWEST_ROWS = 25


def find_sum(numbers: pd.DataFrame, target: pd.Series) -> Rule | None:
    """Gaps count as zero. A sum that fails in some rows must be all but exact in the others."""
    first = _Sum(numbers, target)
    bar = LEAST_R2 if len(first.parts) <= 3 else _LEAST_R2_OF_MANY
    for fit in (first, *first.on_fewer_rows()):
        if fit.parts and fit.unexplained(fit.parts) <= 1 - _LEAST_R2_OF_SOME_ROWS:
            return fit.rule(len(target))
    is_sum = first.parts and first.unexplained(first.parts) <= 1 - bar
    return first.rule(len(target)) if is_sum else None


def forward_path(numbers: pd.DataFrame, target: np.ndarray, most: int) -> pd.Series:
    """The columns in the order that least squares takes them, with the share then unexplained."""
    matrix = np.hstack([standardised(numbers), standardised(pd.DataFrame(target))])
    left = matrix.T @ matrix / len(matrix)  # the covariances that the chosen columns leave
    path: dict[str, float] = {}
    while (
        len(path) < most and left[-1, -1] > _EXACT and (free := left.diagonal()[:-1] > 1e-8).any()
    ):
        best = np.where(
            free, left[-1, :-1] ** 2 / np.where(free, left.diagonal()[:-1], 1), -1
        ).argmax()
        left = left - np.outer(left[best], left[best]) / left[best, best]
        path[numbers.columns[best]] = left[-1, -1]
    return pd.Series(path, dtype=float)


def standardised(numbers: pd.DataFrame) -> np.ndarray:
    matrix = np.nan_to_num(numbers.to_numpy(dtype=float))
    spread = matrix.std(axis=0)
    return (matrix - matrix.mean(axis=0)) / np.where(spread > 0, spread, 1)


class _Sum:
    """The best weighted sum on these rows, of only those columns that it needs."""

    def __init__(self, numbers: pd.DataFrame, target: pd.Series) -> None:
        self.numbers, self.target = numbers, target
        self.answers = standardised(target.to_frame())[:, 0]
        steps = np.diff(np.unique(self.answers))
        self.rounding = steps.min() ** 2 / 12 if len(steps) >= 5 else 0
        path = forward_path(numbers, self.answers, int(len(target) / 1.5))
        scores = [self._cautious(share, size) for size, share in enumerate(path, 1)]
        self.parts = self._needed(list(path.index[: np.argmin(scores) + 1])) if scores else []

    def unexplained(self, parts: Sequence[str]) -> float:
        """Less what comes of rounding the target."""
        return self._cautious(self._fit(parts)[1].var(), len(parts)) - self.rounding

    def on_fewer_rows(self) -> list["_Sum"]:
        """Without the rows that a teacher may have changed, and without those that have gaps."""
        if not self.parts or self.unexplained(self.parts) > 0.5:
            return []
        rows = [self._best_fitted(), self.numbers[self.parts].notna().all(axis="columns")]
        enough = [each for each in rows if _FEWEST_ROWS <= each.sum() < len(each)]
        return [_Sum(self.numbers[each], self.target[each]) for each in enough]

    def rule(self, rows: int) -> Rule:
        weights, misses = self._fit(self.parts)
        parts = [self.parts[i] for i in np.argsort(-abs(weights))]
        where = f", in {len(misses):,} of {rows:,} rows" if len(misses) < rows else ""
        detail = f"A weighted sum of them {explains(misses.var())} in the target{where}."
        if weights.max() > -weights.min() > 0 and (weights > 0).sum() == 1:
            detail += f" So {parts[0]!r} may be a total that includes the target."
        return Rule(parts, detail, lambda rest: self.unexplained(rest) <= 1 - LEAST_R2)

    def _cautious(self, share: float, size: int) -> float:
        weights = size + 2 * choice_cost(self.numbers.shape[1], size)
        return unexplained(max(share, _EXACT), len(self.answers), weights)

    def _fit(self, parts: Sequence[str]) -> tuple[np.ndarray, np.ndarray]:
        matrix = standardised(self.numbers[list(parts)])
        weights = np.linalg.lstsq(matrix.T @ matrix, matrix.T @ self.answers)[0]
        return weights, self.answers - matrix @ weights

    def _needed(self, parts: list[str]) -> list[str]:
        """Drop the weakest part until every weight is well clear of zero."""
        matrix = standardised(self.numbers[parts])
        products, with_target = matrix.T @ matrix, matrix.T @ self.answers
        kept, rows = list(range(len(parts))), len(matrix)
        while kept:
            inverse = np.linalg.inv(products[np.ix_(kept, kept)])
            weights = inverse @ with_target[kept]
            noise = max((rows - weights @ with_target[kept]) / (rows - len(kept)), _EXACT)
            t_squared = weights**2 / (noise * inverse.diagonal())
            if t_squared.min() >= _LEAST_T**2:
                break
            del kept[t_squared.argmin()]
        return [parts[i] for i in kept]

    def _best_fitted(self) -> np.ndarray:
        """The nine rows in ten that a sum fits best."""
        names = forward_path(self.numbers, self.answers, len(self.answers) // 3).index
        matrix = np.column_stack([standardised(self.numbers[names]), np.ones(len(self.answers))])
        rows = np.ones(len(matrix), dtype=bool)
        for _ in range(4):
            some = matrix[rows]
            weights = np.linalg.lstsq(some.T @ some, some.T @ self.answers[rows])[0]
            misses = abs(self.answers - matrix @ weights)
            rows = misses <= np.quantile(misses, 0.9)
        return rows
