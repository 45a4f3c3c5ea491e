"""Try the members on rows held out from their training, to learn how far to trust each."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.optimize import minimize
from scipy.special import softmax
from sklearn.model_selection import GroupKFold

from edubook.models.blend.members import Members, Recipe

FOLDS = 3
ENOUGH_ROWS = 3000  # held out, after which no further fold is tried
USUAL_WEIGHTS = np.array(Members(smooth=2, sharp=1, linear=2, extra=1)) / 6


class Lesson(NamedTuple):
    weights: np.ndarray
    sharp_trees: int


def learn_from_trials(
    recipe: Recipe, rows: np.ndarray, target: np.ndarray, groups: ArrayLike | None
) -> Lesson:
    most_trees, answers, truths, trees = 2 * recipe.trees, [], [], []
    for train, test in _folds(recipe, target, groups):
        members = recipe.fit(rows[train], target[train], most_trees, (rows[test], target[test]))
        answers.append(answers_of(members, rows[test], recipe.has_classes))
        truths.append(target[test])
        trees.append(members.sharp.best_iteration_ * np.sqrt(len(rows) / len(train)))
        if sum(map(len, truths)) >= ENOUGH_ROWS:
            break
    if not answers:
        return Lesson(USUAL_WEIGHTS, max(1, recipe.trees // 4))
    weights = best_weights(np.concatenate(answers, axis=1), np.concatenate(truths))
    return Lesson(weights, int(np.clip(np.mean(trees), 1, most_trees)))


def answers_of(members: Members, rows: np.ndarray, has_classes: bool) -> np.ndarray:
    """(members, rows), or (members, rows, classes) of probabilities."""
    return np.array([m.predict_proba(rows) if has_classes else m.predict(rows) for m in members])


def best_weights(answers: np.ndarray, truth: np.ndarray) -> np.ndarray:
    """The weights under which the `truth` is likeliest, drawn towards the usual ones.

    The pull grows with the rows, since even a sure gain may not last into next year if it is small.
    """
    count, pull = len(truth), 3 + len(truth) / 300

    def surprise(log_weights: np.ndarray) -> float:
        weights = softmax(log_weights)
        blended = np.tensordot(weights, answers, axes=1)
        if blended.ndim == 2:
            misfit = -np.log(blended[np.arange(count), truth] + 1e-12).sum()
        else:
            misfit = count / 2 * np.log(np.mean((blended - truth) ** 2) + np.finfo(float).tiny)
        return misfit - pull * USUAL_WEIGHTS @ np.log(weights)

    bounds = [(-10, 10)] * len(USUAL_WEIGHTS)
    return softmax(minimize(surprise, np.log(USUAL_WEIGHTS), bounds=bounds).x)


def _folds(
    recipe: Recipe, target: np.ndarray, groups: ArrayLike | None
) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """A student on both sides would reward memory, so a group's rows stay together."""
    groups = np.arange(len(target)) if groups is None else groups
    folds = min(FOLDS, len(np.unique(groups)))
    if folds < 2:
        return
    splitter = GroupKFold(folds, shuffle=True, random_state=recipe.seed)
    for train, test in splitter.split(target, target, groups):
        has_every_class = not recipe.has_classes or np.isin(target[test], target[train]).all()
        if has_every_class and len(train) > FOLDS:
            yield train, test
