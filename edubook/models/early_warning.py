"""The early-warning contest's entrants, and the four settings that each of them may try."""

from typing import Any

from sklearn.base import BaseEstimator, clone

from edubook.models.blend import BlendClassifier
from edubook.models.contestants import contestants

RiskBlend = BlendClassifier

_STACK = "wholehybridstacknet__search__"
_STACK_COLUMNS = f"{_STACK}preprocessing__selectfrommodel__max_features"
_NO_ELIMINATION = {"recursiveelimination": "passthrough"}


def _of(step: str, /, **settings: Any) -> dict[str, Any]:
    return {f"{step}__{name}": value for name, value in settings.items()}


def _small_trees(**settings: Any) -> dict[str, Any]:
    return _of("lgbmclassifier", num_leaves=8, learning_rate=0.05, n_estimators=200, **settings)


# The first of each model's tries is what `contestants` gives.
SETTINGS: dict[str, dict[str, dict[str, Any]]] = {
    "HybridStackNet": {f"{kept} columns": {_STACK_COLUMNS: kept} for kept in (15, 30, 60, 170)},
    "RBE ensemble": {
        "both stages of selection": {},
        "no elimination": _NO_ELIMINATION,
        "no elimination, a looser filter": _NO_ELIMINATION | _of("correlationfilter", weak=0.05),
        "no elimination, a stricter filter": _NO_ELIMINATION | _of("correlationfilter", weak=0.15),
    },
    "CNN–LSTM": {
        f"{kept} columns": _of("rfe", n_features_to_select=kept) for kept in (16, 32, 48, 64)
    },
    "FDPN": {
        "256 units": {},
        "64 units": _of("fdpn", width=64),
        "64 units, more weight decay": _of("fdpn", width=64, weight_decay=0.01),
        "64 units, 6 levels a column": _of("fdpn", width=64, levels=6),
    },
    "DKBNE-AlexNet": {
        "dropout 0.1": {},
        "dropout 0.4": _of("_wholedkbneclassifier", dropout=0.4),
        "dropout 0.4, weight decay": _of("_wholedkbneclassifier", dropout=0.4, weight_decay=0.01),
        "dropout 0.1, weight decay": _of("_wholedkbneclassifier", weight_decay=0.01),
    },
    "Logistic regression": {
        f"C = {C}": _of("logisticregression", C=C) for C in (1, 0.1, 0.01, 0.001)
    },
    "LightGBM": {
        "its defaults": {},
        "small trees": _small_trees(),
        "small trees, few columns each": _small_trees(colsample_bytree=0.3),
        "the same, random thresholds": _small_trees(colsample_bytree=0.3, extra_trees=True),
    },
}
# The best of each four on the students set aside. A test holds these to the published run.
CHOSEN = {
    "HybridStackNet": "170 columns",
    "RBE ensemble": "no elimination",
    "CNN–LSTM": "32 columns",
    "FDPN": "64 units, 6 levels a column",
    "DKBNE-AlexNet": "dropout 0.1, weight decay",
    "Logistic regression": "C = 0.001",
    "LightGBM": "the same, random thresholds",
}
ROW_CAPS = {"HybridStackNet": 3000, "RBE ensemble": 5000}  # for a fit of some ten seconds
_SHORTCUTS = {"HybridStackNet": {f"{_STACK}cv": 3}, "CNN–LSTM": _of("rfe", step=0.2)}
# The contest has four times the rows of a try, so this keeps the steps in an epoch about the same.
_LARGER_BATCHES = {"CNN–LSTM": _of("cnnlstmclassifier", batch_size=128)}


def candidates(name: str, columns: int, **options: Any) -> dict[str, BaseEstimator]:
    """One model under each of its `SETTINGS`. The `options` are those of `contestants`."""
    model = contestants(columns, most_rows=ROW_CAPS, **options)[name]
    model.set_params(**_SHORTCUTS.get(name, {}))
    return {label: clone(model).set_params(**own) for label, own in SETTINGS[name].items()}


def entrants(columns: int, **options: Any) -> dict[str, BaseEstimator]:
    """The five papers' models and two plain rivals, each with its `CHOSEN` settings."""
    chosen = {name: candidates(name, columns, **options)[label] for name, label in CHOSEN.items()}
    return {name: own.set_params(**_LARGER_BATCHES.get(name, {})) for name, own in chosen.items()}
