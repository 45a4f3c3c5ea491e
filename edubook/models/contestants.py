"""The five papers' models, three plain rivals and our blend, each ready for any DataFrame.

Each paper's model keeps its own feature selection, balancing and settings. None is tuned beyond
what its method does by itself inside the training rows.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from imblearn.pipeline import Pipeline, make_pipeline
from lightgbm import LGBMClassifier, LGBMRegressor
from sklearn.base import BaseEstimator
from sklearn.feature_selection import RFE, SelectFromModel
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.preprocessing import FunctionTransformer, MinMaxScaler

from edubook.models.baselines import LIGHTGBM_SETTINGS, LabelEncoding, yardsticks
from edubook.models.blend import BlendClassifier, BlendRegressor
from edubook.models.cnn_lstm import CNNLSTMClassifier
from edubook.models.contestant_steps import RowCap
from edubook.models.dkbne_alexnet import DKBNEAlexNetClassifier, DKBNEAlexNetRegressor
from edubook.models.fdpn import FDPN
from edubook.models.forest import Forest
from edubook.models.grid_search import NestedSearch, ThinSMOTE
from edubook.models.hybridstacknet import HybridStackNet, base_learners
from edubook.models.rbe_ensemble import RBEEnsemble
from edubook.models.rbe_ensemble.selection import CorrelationFilter, RecursiveElimination
from edubook.models.scaling import scaled_table

PAPERS = ("HybridStackNet", "RBE ensemble", "CNN–LSTM", "FDPN", "DKBNE-AlexNet")
MOST_COLUMNS = 200  # FDPN's product layer grows with the square of this


class WholeHybridStackNet(HybridStackNet):
    """Its learners are not offered for scoring."""

    def fit(self, X: Any, y: Any) -> "WholeHybridStackNet":
        del super().fit(X, y).parts_
        return self


class _WithoutAnchor:
    """The anchor is not offered for scoring."""

    def _adopt(self, run: Any) -> None:
        super()._adopt(run)  # type: ignore[misc]
        del self.parts_  # type: ignore[attr-defined]


class _WholeDKBNEClassifier(_WithoutAnchor, DKBNEAlexNetClassifier):
    pass


class _WholeDKBNERegressor(_WithoutAnchor, DKBNEAlexNetRegressor):
    pass


def contestants(
    columns: int,
    *,
    regression: bool = False,
    most_rows: Mapping[str, int] | None = None,
    tiny: bool = False,
    device: str = "cpu",
) -> dict[str, BaseEstimator]:
    """Unfitted models by name, for a table of that many columns of numbers, text and gaps.

    Of the papers' models only DKBNE-AlexNet predicts a number. `most_rows` names the models that
    train on a sample, and its size. `tiny` shrinks everything to test the plumbing.
    """
    build = _Builder(columns, regression, tiny, device)
    models = build.regressors() if regression else build.classifiers()
    plain = yardsticks(regression=regression)
    models |= {name: plain[name] for name in ("LightGBM", "Do nothing")}
    blend = BlendRegressor() if regression else BlendClassifier()
    models["Blend"] = blend.set_params(trees=12) if tiny else blend
    caps = {name: rows for name, rows in (most_rows or {}).items() if name in models}
    return models | {name: capped(models[name], caps[name], regression) for name in caps}


def capped(model: BaseEstimator, rows: int, regression: bool = False) -> Pipeline:
    """The model, trained on at most `rows` rows. On one split, equal caps keep the same rows."""
    steps = getattr(model, "steps", [("model", model)])
    return Pipeline([("cap", RowCap(rows, keep_classes=not regression)), *steps])


def to_quarters(z_scores: np.ndarray) -> np.ndarray:
    """DKBNE-AlexNet's cost grows with the distinct values in a column, so it gets rounded ones."""
    return np.round(z_scores * 4) / 4


@dataclass(frozen=True)
class _Builder:
    columns: int
    regression: bool
    tiny: bool
    device: str

    def classifiers(self) -> dict[str, BaseEstimator]:
        fdpn = FDPN(**self._training(), width=8 if self.tiny else FDPN.width)
        papers = (
            make_pipeline(*self._scaled(), self._hybridstacknet()),
            make_pipeline(*self._scaled(), *self._rbe_ensemble()),
            make_pipeline(*self._scaled(), *self._cnn_lstm()),
            make_pipeline(LabelEncoding(), *self._narrowed(), fdpn),
            self._dkbne_alexnet(_WholeDKBNEClassifier),
        )
        simple = make_pipeline(scaled_table(), _logistic())
        return dict(zip(PAPERS, papers, strict=True)) | {"Logistic regression": simple}

    def regressors(self) -> dict[str, BaseEstimator]:
        return {
            "DKBNE-AlexNet": self._dkbne_alexnet(_WholeDKBNERegressor),
            "Linear regression": make_pipeline(scaled_table(), Ridge()),
        }

    def _training(self) -> dict[str, Any]:
        # A stack of one makes each split a task, so that few splits still fill every core.
        return {"device": self.device, "stack_size": 1} | ({"epochs": 1} if self.tiny else {})

    def _scaled(self) -> list[BaseEstimator]:
        return [scaled_table(), *self._narrowed()]

    def _narrowed(self) -> list[BaseEstimator]:
        """Of a very wide table, the columns from which a short LightGBM gains most."""
        if self.columns <= MOST_COLUMNS:
            return []
        kind = LGBMRegressor if self.regression else LGBMClassifier
        judge = kind(n_estimators=30, importance_type="gain").set_params(**LIGHTGBM_SETTINGS)
        return [SelectFromModel(judge, max_features=MOST_COLUMNS, threshold=-np.inf)]

    def _hybridstacknet(self) -> HybridStackNet:
        forest = Forest(4 if self.tiny else 100)
        top = SelectFromModel(forest, max_features=min(15, self.columns), threshold=-np.inf)
        bases = base_learners(forest.n_estimators)
        if self.tiny:
            bases = {name: (learner, {}) for name, (learner, _) in bases.items()}
        search = NestedSearch(make_pipeline(top, ThinSMOTE()), bases, cv=2 if self.tiny else 5)
        return WholeHybridStackNet(search)

    def _rbe_ensemble(self) -> list[BaseEstimator]:
        elimination = RecursiveElimination(folds=2 if self.tiny else 5)
        ensemble = RBEEnsemble(**self._training(), trees=4 if self.tiny else 100, batch_size=128)
        return [CorrelationFilter(), elimination, ensemble]

    def _cnn_lstm(self) -> list[BaseEstimator]:
        kept = min(16, self.columns)
        select = RFE(_logistic(), n_features_to_select=kept, step=0.5 if self.tiny else 0.05)
        selection = [select] if self.columns > 1 else []
        return [MinMaxScaler(), ThinSMOTE(), *selection, CNNLSTMClassifier(**self._training())]

    def _dkbne_alexnet(self, kind: Any) -> Pipeline:
        rounding = FunctionTransformer(to_quarters)
        return make_pipeline(*self._scaled(), rounding, kind(**self._training()))


def _logistic() -> LogisticRegression:
    return LogisticRegression(solver="newton-cholesky")
