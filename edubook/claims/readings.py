"""A paper's headline under every reasonable reading of what it leaves open."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import product
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator

from edubook.claims.ledger import Assumption, Ledger, Option, option_name
from edubook.claims.rule import standard_margin
from edubook.evaluation.metrics import better_sign, score
from edubook.evaluation.splits import Repeated, Split
from edubook.evaluation.workers import Workers

Chosen = dict[str, Option]


@dataclass(frozen=True)
class Reading:
    """One way to run a paper's model. `metric` is the headline's, unless another is named.

    The score is the mean over the splits or, if `pooled`, over each repeat's folds taken together.
    """

    model: BaseEstimator
    data: Any
    target: Any
    splits: Repeated | Sequence[Split]
    groups: Any = None
    metric: str | None = None
    pooled: bool = False

    def value(self, headline_metric: str, workers: Workers) -> float:
        rows = (self.data, self.target, self.splits, self.groups)
        fits = workers.fit({"reading": self.model}, *rows)
        own = fits.predictions[fits.predictions["model"] == "reading"]  # and not its parts
        by = ["repeat"] if self.pooled else ["repeat", "fold"]
        return float(score(own, [self.metric or headline_metric], by)["value"].mean(skipna=False))


def choose_readings(
    choices: Sequence[Assumption], most: int, possible: Callable[..., bool] | None = None
) -> list[Chosen]:
    """Every combination of options, or a balanced sample of `most`. The primary comes first.

    Each next reading is the one least like those already chosen, so options, and pairs of
    options, come up about equally often. No score and no seed has a say.
    """
    names = [str(choice.choice) for choice in choices]
    grid = [dict(zip(names, each, strict=True)) for each in product(*(c.options for c in choices))]
    grid = [chosen for chosen in grid if possible is None or possible(**chosen)]
    codes = np.array([[c.options.index(each[str(c.choice)]) for c in choices] for each in grid])
    sizes = np.array([len(choice.options) for choice in choices])
    likeness, order = np.zeros(len(grid)), []
    for _ in range(min(most, len(grid))):
        order.append(int(likeness.argmin()))
        likeness += ((codes == codes[order[-1]]) @ sizes) ** 2
        likeness[order[-1]] = np.inf
    return [grid[position] for position in order]


@dataclass(frozen=True, repr=False)
class Readings:
    """`table` is `readings.csv`: a column for each open choice, then `value` and `primary`."""

    table: pd.DataFrame
    ledger: Ledger

    def __repr__(self) -> str:
        return f"<{len(self.table)} readings>"

    @property
    def choices(self) -> list[Assumption]:
        return [each for each in self.ledger.choices if each.choice in self.table]

    @property
    def metric(self) -> str:
        return _headline_metric(self.ledger)

    @property
    def claimed(self) -> float:
        return float(self.ledger.claim(self.ledger.headline).number or "nan")

    @property
    def reaching(self) -> pd.Series:
        """Whether each reading scores within the margin of the claim, or better than it."""
        shortfall = better_sign(self.metric) * (self.claimed - self.table["value"])
        return shortfall <= standard_margin(self.metric, self.claimed) + 1e-9

    @property
    def leaking(self) -> pd.Series:
        """Whether each reading takes an option that the ledger marks as a leak."""
        taken = [self.table[c.choice].isin(map(option_name, c.leaks)) for c in self.choices]
        return pd.concat(taken, axis=1).any(axis=1)

    @property
    def effects(self) -> pd.DataFrame:
        """`choice, option, change, leak`: what each other option does to the score, on average.

        The changes are from one least-squares fit, so an uneven sample doesn't bias them. They are
        NaN if there are too few readings to tell the choices apart.
        """
        others = [(choice, option) for choice in self.choices for option in choice.options[1:]]
        taken = [self.table[choice.choice] == option_name(option) for choice, option in others]
        scored = self.table["value"].notna()
        design = np.column_stack([*taken, np.ones(len(self.table))])[scored]
        changes, _, rank, _ = np.linalg.lstsq(design, self.table["value"][scored])
        changes = changes if rank == design.shape[1] else changes * np.nan
        rows = [
            (choice.choice, option_name(option), change, option in choice.leaks)
            for (choice, option), change in zip(others, changes[:-1], strict=True)
        ]
        return pd.DataFrame(rows, columns=["choice", "option", "change", "leak"])

    def change(self, choice: str, option: Option) -> float:
        """What taking this option in place of the primary one does to the score, on average."""
        return self.effects.set_index(["choice", "option"])["change"][choice, option_name(option)]

    @property
    def facts(self) -> dict[str, float]:
        """What the prose can quote as `readings / NAME`."""
        worst, best = sorted(self.table["value"].agg(["min", "max"]))[:: better_sign(self.metric)]
        return {
            "count": len(self.table),
            "reaching": int(self.reaching.sum()),
            "reaching without a leak": int((self.reaching & ~self.leaking).sum()),
            "without a leak": int((~self.leaking).sum()),
            "primary": self.table["value"][self.table["primary"]].mean(),
            "worst": worst,
            "best": best,
        }


def score_readings(
    ledger: Ledger, reading: Callable[..., Reading], sample: Iterable[Chosen], workers: Workers
) -> Readings:
    """Fit `reading(**options)` for each of the sample, whose first is the primary reading."""
    rows: list[dict[str, Any]] = []
    for chosen in sample:
        value = reading(**chosen).value(_headline_metric(ledger), workers)
        options = {choice: option_name(option) for choice, option in chosen.items()}
        rows.append(options | {"value": value, "primary": not rows})
    return Readings(pd.DataFrame(rows), ledger)


def _headline_metric(ledger: Ledger) -> str:
    headline = ledger.claim(ledger.headline).score
    assert headline
    return headline.metric
