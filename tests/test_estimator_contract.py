"""scikit-learn's own checks, over every estimator in `edubook.models`."""

import inspect

import pytest
from estimators import public_classes
from sklearn.base import BaseEstimator
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import check_estimator
from torch import nn

from edubook.models.forest import Forest
from edubook.models.grid_search import NestedSearch
from edubook.models.networks.estimator import NetworkEstimator

# Some checks have too few rows to calibrate an SVM, so a line takes its place.
SEARCH = NestedSearch(
    make_pipeline(StandardScaler()),
    {"Random forest": (Forest(3), {}), "SVM": (LogisticRegression(), {})},
    cv=2,
    random_state=0,
)
# The checks fit each estimator dozens of times, so it gets whichever of these settings it has.
SMALL = {
    "epochs": 1,
    "batch_size": 512,
    "width": 4,
    "filters": 4,
    "units": 4,
    "n_estimators": 5,
    "n_components": 1,
    "trees": 12,
    "most_trees": 20,
    "candidates": ({"min_child_samples": 2},),
    "meta_strengths": (1,),
    "rows": 50,
    "search": SEARCH,
    **SEARCH.get_params(deep=False),
}
ESTIMATORS = [cls for cls in public_classes(BaseEstimator) if hasattr(cls, "fit")]

NAMED_TUPLE = {"check_parameters_default_constructible": "Its default layout is a named tuple."}
EXPECTED_FAILURES = {
    "HybridStackNet": NAMED_TUPLE,
    "WholeHybridStackNet": NAMED_TUPLE,
    "NestedSearch": dict.fromkeys(
        ["check_n_features_in", "check_n_features_in_after_fitting"],
        "It predicts nothing itself. HybridStackNet and the preprocessing count the columns.",
    ),
    "LabelEncoding": dict.fromkeys(
        [
            "check_complex_data",
            "check_dtype_object",
            "check_estimator_sparse_array",
            "check_estimator_sparse_matrix",
            "check_estimators_empty_data_messages",
            "check_estimators_nan_inf",
            "check_fit1d",
            "check_fit2d_predict1d",
            "check_transformer_data_not_an_array",
        ],
        "It takes a DataFrame of text and gaps as it is, and the next step checks the numbers.",
    ),
}
# These want nine digits, and a row's place in a batch can change the last of float32's seven. So a
# network passes or fails them by chance, and test_network_contract.py asks for four digits instead.
TOO_PRECISE = {"check_methods_sample_order_invariance", "check_methods_subset_invariance"}


def small(cls):
    own = inspect.signature(cls).parameters
    given = {name: value for name, value in SMALL.items() if name in own}
    if issubclass(cls, NetworkEstimator) and cls.build_network is NetworkEstimator.build_network:
        given["network"] = nn.Linear
    return cls(**given)


def excuse_a_poor_score(cls, monkeypatch):
    """One step teaches a network little. test_network_contract.py checks that each one learns."""
    declared = cls.__sklearn_tags__

    def tags(estimator):
        own = declared(estimator)
        (own.classifier_tags or own.regressor_tags).poor_score = True
        return own

    monkeypatch.setattr(cls, "__sklearn_tags__", tags)


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("cls", ESTIMATORS)
def test_passes_scikit_learns_checks(cls, monkeypatch):
    if is_network := issubclass(cls, NetworkEstimator):
        excuse_a_poor_score(cls, monkeypatch)
    failed = {
        check["check_name"]: check["exception"]
        for check in check_estimator(small(cls), on_fail=None, on_skip=None)
        if check["status"] == "failed" and not (is_network and check["check_name"] in TOO_PRECISE)
    }
    assert failed.keys() == EXPECTED_FAILURES.get(cls.__name__, {}).keys(), failed
