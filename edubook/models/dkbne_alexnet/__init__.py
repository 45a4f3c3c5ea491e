"""DKBNE-AlexNet and its two branches. All expect standardised columns with no missing values."""

from edubook.models.dkbne_alexnet.estimator import (
    BNeLUAlexNetRegressor,
    DKBNEAlexNetClassifier,
    DKBNEAlexNetRegressor,
    DKNRegressor,
)
from edubook.models.dkbne_alexnet.preparation import standardised_table

__all__ = [
    "BNeLUAlexNetRegressor",
    "DKBNEAlexNetClassifier",
    "DKBNEAlexNetRegressor",
    "DKNRegressor",
    "standardised_table",
]
