"""Other weightings of the ensemble's members, each of which can be scored as a model."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.optimize import nnls

Votes = Callable[[ArrayLike], NDArray]  # rows -> probabilities, (members, rows, classes)


def least_squares_weights(votes: NDArray, truth: NDArray) -> NDArray:
    """The weights, none negative and summing to one, whose mean of `votes` is nearest `truth`."""
    errors = (votes - truth).reshape(len(votes), -1).T
    # The error scales with the weights, so asking only that their sum be near one gives the
    # constrained optimum times a constant.
    system = np.vstack([errors, np.ones(len(votes))])
    weights, _ = nnls(system, np.append(np.zeros(len(errors)), 1))
    return weights / weights.sum()


@dataclass
class Weighting:
    """A weighted mean of the members' probabilities."""

    votes: Votes
    weights: NDArray
    classes_: NDArray

    def predict_proba(self, X: ArrayLike) -> NDArray:
        return np.average(self.votes(X), axis=0, weights=self.weights)

    def predict(self, X: ArrayLike) -> NDArray:
        return self.classes_[self.predict_proba(X).argmax(axis=1)]


class RememberedVotes:
    """The weightings are all asked about the same rows, so the members need answer only once."""

    def __init__(self, votes: Votes) -> None:
        self.votes = votes
        self.rows = self.answer = np.empty(0)

    def __call__(self, X: ArrayLike) -> NDArray:
        if not np.array_equal(self.rows, X):
            self.rows, self.answer = np.array(X), self.votes(X)
        return self.answer
