"""One column that gives the target by itself: as its copy, as its band, or by being empty."""

import numpy as np
import pandas as pd
from scipy.stats import hypergeom
from sklearn.tree import DecisionTreeClassifier

from edubook.evaluation.checks.columns import is_number
from edubook.evaluation.checks.evidence import (
    LEAST_R2,
    explains,
    in_rows,
    spare_weights,
    unexplained,
)
from edubook.evaluation.checks.findings import FOLDS
from edubook.evaluation.checks.trees import Thresholds

_MOST_BANDS = 30
_FEWEST_ROWS = 20


def gives(column: pd.Series, question: Thresholds, is_only_question: bool) -> str:
    """What the column gives, in words, or nothing."""
    ranks, answers = question.encoded(column), question.answers
    if not _is_smooth(ranks, answers):
        return ""
    if question.is_class:
        # However small the table, a perfect cut is a finding, but not for one rare class of many.
        is_telling = is_only_question or answers.sum() >= 2 * FOLDS or column.nunique() <= 2
        is_repeated = is_number(column) or 3 * column.nunique() <= len(column)
        if is_telling and is_repeated and _is_perfect_cut(ranks, answers == 1):
            return f"tells {question.what} from the rest {in_rows(0, len(column))}"
    elif is_number(column):
        target = pd.Series(answers, column.index)
        share = 1 - max(column.fillna(0).corr(target) ** 2, _rank_agreement(column, target))
        if unexplained(share, len(column), 1) <= 1 - LEAST_R2:
            return f"{explains(share)} in {question.what}"
    return question.verdict([column.name]).words


def _rank_agreement(column: pd.Series, target: pd.Series) -> float:
    return column.rank(na_option="top").corr(target.rank()) ** 2


def _is_perfect_cut(ranks: np.ndarray, is_in_class: np.ndarray) -> bool:
    inside, outside = ranks[is_in_class], ranks[~is_in_class]
    return bool(inside.min() > outside.max() or inside.max() < outside.min())


def _is_smooth(keys: np.ndarray, answers: np.ndarray) -> bool:
    """Whether rows that are neighbours by their keys have like answers. It spares most fits."""
    steps = np.diff(answers[np.argsort(keys, kind="stable")])
    return bool(np.mean(steps**2) < 0.7 * answers.var())


def band_of(column: pd.Series, source: pd.Series) -> str:
    """In how many rows the column follows from `source`, as a letter from a mark, or nothing."""
    is_known = column.notna() & source.notna()
    bands, levels = pd.factorize(column[is_known])
    rows = len(bands)
    if rows < _FEWEST_ROWS or not 2 <= len(levels) <= min(_MOST_BANDS, rows / 3):
        return ""
    if is_number(source):
        keys = source[is_known].rank().to_numpy()
    else:
        keys = pd.factorize(source[is_known])[0]
    order = pd.Series(keys).groupby(bands).median().rank(method="first").to_numpy(int) - 1
    bands = order[bands]
    sizes = np.bincount(bands)
    if rows - sizes.max() < FOLDS or not _is_smooth(keys, bands):
        return ""
    leaves = len(levels) if is_number(source) else None
    tree = DecisionTreeClassifier(max_leaf_nodes=leaves, random_state=0).fit(keys[:, None], bands)
    mistakes = (tree.predict(keys[:, None]) != bands).sum()
    is_band = mistakes == 0 or spare_weights(sizes, mistakes) >= len(levels) - 1
    return in_rows(mistakes, rows) if is_band else ""


def emptiness(column: pd.Series, question: Thresholds) -> str:
    """What the column's being filled, or empty, gives, in words, or nothing."""
    empty, answers = column.isna().to_numpy(), question.answers
    for state, rows in (("filled", ~empty), ("empty", empty)):
        if rows.sum() < FOLDS or rows.all():
            continue
        where = f"In the {rows.sum():,} rows where it is {state}"
        if question.is_class and _marks_out_class(rows, answers):
            here, there = answers[rows].mean(), answers[~rows].mean()
            return f"{where}, {here:.1%} are {question.what}, against {there:.1%} elsewhere."
        if not question.is_class and _marks_out_number(rows, answers):
            return f"{where}, {question.what} barely varies."
    return ""


def _marks_out_number(rows: np.ndarray, target: np.ndarray) -> bool:
    explained = np.corrcoef(rows, target)[0, 1] ** 2
    return bool(explained >= 0.5 and target[rows].var() <= 0.05 * target.var())


def _marks_out_class(rows: np.ndarray, target: np.ndarray) -> bool:
    """Whether these rows are all but all of the class, and are too many for that to be luck.

    A leaving date is filled only for some of those who fail, and so would miss a tree's bar.
    """
    if spare_weights(np.bincount(target.astype(int)), (rows != target).sum()) >= 1:
        return True
    hits, share = target[rows].sum(), target.mean()
    is_pure = 1 - hits / rows.sum() <= 0.05 * (1 - share)
    # To pick out some of a class that holds most rows anyway is no feat.
    is_much = hits / target.sum() >= (0.2 if share <= 0.6 else 0.9)
    return (
        is_pure and is_much and hypergeom.sf(hits - 1, len(rows), target.sum(), rows.sum()) < 1e-6
    )
