"""The paper's whole method, from a raw table to the ensemble's vote."""

from typing import Any

import numpy as np
from sklearn.pipeline import Pipeline, make_pipeline

from edubook.models.rbe_ensemble.estimator import NETWORKS, RBEEnsemble
from edubook.models.rbe_ensemble.preparation import Preparation
from edubook.models.rbe_ensemble.selection import CorrelationFilter, RecursiveElimination


def rbe_pipeline(keep: int | None = None, **ensemble_settings: Any) -> Pipeline:
    """The paper's method. Cross-validation chooses how many columns stay, unless `keep` does."""
    return make_pipeline(
        Preparation(),  # fill gaps, encode categories and standardise
        CorrelationFilter(),  # drop weak and repeated columns
        RecursiveElimination(keep=keep),  # then drop the least useful, one at a time
        RBEEnsemble(**ensemble_settings),
    )


def choices(fitted: Pipeline, test: object = None) -> dict[str, Any]:
    """What a fitted `rbe_pipeline(report_parts=True)` chose. Rankings put the best column first."""
    preparation, correlation, elimination, ensemble = fitted.named_steps.values()
    names = preparation.get_feature_names_out()
    filtered = names[correlation.support_]
    return {
        "by correlation": names[np.argsort(-correlation.strength_)].tolist(),
        "by elimination": filtered[elimination.order_].tolist(),
        "kept": filtered[elimination.support_].tolist(),
        "weights": ensemble.learnt_weights_,
        "epochs": [len(ensemble.members_[name].history_) for name in NETWORKS],
    }
