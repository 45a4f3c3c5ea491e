"""The RBE paper's method: preparation, two stages of selection, and a vote of six models."""

from edubook.models.rbe_ensemble.estimator import (
    CLASSICAL,
    MEMBERS,
    NETWORKS,
    PAPER_WEIGHTS,
    RBEEnsemble,
)
from edubook.models.rbe_ensemble.members import AlexNetClassifier, GRUClassifier
from edubook.models.rbe_ensemble.pipeline import choices, rbe_pipeline

__all__ = [
    "CLASSICAL",
    "MEMBERS",
    "NETWORKS",
    "PAPER_WEIGHTS",
    "AlexNetClassifier",
    "GRUClassifier",
    "RBEEnsemble",
    "choices",
    "rbe_pipeline",
]
