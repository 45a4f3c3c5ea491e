"""HybridStackNet's nested search beside scikit-learn's own grid search and stacking.

    python benchmarks/hybridstacknet.py

Both sides tune the chapter's forest and SVM on the same grids and inner folds, and then stack them.
They take turns on each of five folds of the real data, on one thread, by processor time. The peer
has its pipeline cache on, so it too fits the preprocessing only once an inner fold.
"""

import tempfile
from time import process_time

import numpy as np
from imblearn.pipeline import make_pipeline
from sklearn.base import clone
from sklearn.calibration import CalibratedClassifierCV
from sklearn.ensemble import RandomForestClassifier, StackingClassifier
from sklearn.feature_selection import SelectFromModel
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV, StratifiedKFold
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC
from threadpoolctl import threadpool_limits

from edubook.datasets import pe
from edubook.models.baselines import LabelEncoding
from edubook.models.forest import Forest
from edubook.models.grid_search import NestedSearch, ThinSMOTE
from edubook.models.hybridstacknet import HybridStackNet

FOLDS = StratifiedKFold(5, shuffle=True, random_state=0)
DEPTHS = [{"max_depth": [None, 5, 10]}]
KERNELS = [{"kernel": ["rbf"], "C": [1, 10]}, {"kernel": ["linear"], "C": [0.1, 1]}]


def steps(forest):
    selection = SelectFromModel(forest, max_features=15, threshold=-np.inf)
    return [LabelEncoding(), StandardScaler(), selection, ThinSMOTE(random_state=0)]


def fit_ours(data, target):
    learners = {"Random forest": (Forest(), DEPTHS), "SVM": (SVC(), KERNELS)}
    search = NestedSearch(make_pipeline(*steps(Forest())), learners, random_state=0)
    return HybridStackNet(search).fit(data, target)


def fit_peer(data, target):
    forest, options = (
        RandomForestClassifier(random_state=0),
        {"scoring": "f1_weighted", "cv": FOLDS},
    )

    def tuned(learner, grids, cache):
        pipeline = make_pipeline(*steps(forest), learner, memory=cache)
        name = pipeline.steps[-1][0]
        grids = [{f"{name}__{key}": values for key, values in grid.items()} for grid in grids]
        search = GridSearchCV(pipeline, grids, refit=False, **options).fit(data, target)
        return clone(pipeline).set_params(**search.best_params_)[-1]

    with tempfile.TemporaryDirectory() as cache:
        svm = CalibratedClassifierCV(tuned(SVC(), KERNELS, cache), ensemble=False)
        bases = [("forest", tuned(forest, DEPTHS, cache)), ("svm", svm)]
    meta = GridSearchCV(LogisticRegression(max_iter=1000), {"C": [0.1, 1, 10]}, **options)
    return make_pipeline(*steps(forest), StackingClassifier(bases, meta, cv=FOLDS)).fit(
        data, target
    )


def main():
    pupils = pe.load()
    data, target = pupils.drop(columns=["ID", pe.TARGET]), pupils[pe.TARGET].to_numpy()
    sides = {"edubook": fit_ours, "scikit-learn": fit_peer}
    seconds, right = dict.fromkeys(sides, 0.0), dict.fromkeys(sides, 0)
    for train, test in FOLDS.split(data, target):
        for name, fit in sides.items():
            started = process_time()
            model = fit(data.iloc[train], target[train])
            seconds[name] += process_time() - started
            right[name] += (model.predict(data.iloc[test]) == target[test]).sum()
    for name in sides:
        print(f"{name:13} {seconds[name]:5.1f} s, accuracy {right[name] / len(target):.3f}")
    print(f"edubook is {seconds['scikit-learn'] / seconds['edubook']:.1f} times as fast")


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
