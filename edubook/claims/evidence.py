"""A run's scores, looked up as a ledger names them."""

from collections.abc import Mapping

import pandas as pd

from edubook.claims.ledger import ScoreKey
from edubook.evaluation.statistics import Range, prediction_range


class MissingScore(LookupError):
    """The ledger names a score that the run lacks."""


class Evidence:
    """A run's scores, and each experiment's ratio of test rows to training rows."""

    def __init__(self, scores: pd.DataFrame, test_to_train: Mapping[str, float]) -> None:
        self.test_to_train = test_to_train
        values = scores.set_index(["repeat", "fold"]).groupby(list(ScoreKey._fields))["value"]
        self._values = dict(iter(values))

    def by_split(self, key: ScoreKey, minus: ScoreKey | None = None) -> pd.Series:
        """With `minus`, the differences on the splits that both scores have."""
        if key not in self._values:
            raise MissingScore(repr(" / ".join(key)))
        return _difference(self._values[key], self.by_split(minus)) if minus else self._values[key]

    def by_repeat(self, key: ScoreKey, minus: ScoreKey | None = None) -> pd.Series:
        means = self.by_split(key).groupby("repeat").mean(skipna=False)
        return _difference(means, self.by_repeat(minus)) if minus else means

    def range(self, key: ScoreKey, minus: ScoreKey | None = None) -> Range:
        return prediction_range(self.by_repeat(key, minus))


def _difference(one: pd.Series, other: pd.Series) -> pd.Series:
    one, other = one.align(other, join="inner")
    return one - other
