"""HybridStackNet's nested search beside scikit-learn's own forest, grid search and stacking.

    python -m benchmarks.hybridstacknet

Both sides tune the chapter's forest and SVM on the same grids and inner folds, and then stack them.
They take turns on each of the task's first five folds, on one thread, by processor time. The peer
has its pipeline cache on, so it too fits the preprocessing only once an inner fold.
"""

import tempfile
from dataclasses import replace
from statistics import mean

from imblearn.pipeline import Pipeline
from sklearn.base import clone
from sklearn.calibration import CalibratedClassifierCV
from sklearn.ensemble import RandomForestClassifier, StackingClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV, ParameterGrid, StratifiedKFold
from threadpoolctl import threadpool_limits

from benchmarks.timing import alternate, report
from edubook.models.grid_search import NestedSearch
from edubook.models.hybridstacknet import HybridStackNet, base_learners, preprocessing
from edubook.tasks import hybridstacknet

SEARCH = {"scoring": "f1_weighted", "cv": StratifiedKFold(5, shuffle=True, random_state=0)}
FOREST = RandomForestClassifier(random_state=0)


def fit_ours(data, target):
    search = NestedSearch(preprocessing(), base_learners(), random_state=0)
    return HybridStackNet(search).fit(data, target)


def after_preprocessing(learner, cache=None):
    steps = preprocessing().set_params(selectfrommodel__estimator=FOREST, thinsmote__random_state=0)
    return Pipeline([*steps.steps, ("learner", learner)], memory=cache)


def tuned(learner, grid, data, target, cache):
    candidates = [clone(learner).set_params(**settings) for settings in ParameterGrid(grid)]
    pipeline = after_preprocessing(learner, cache)
    search = GridSearchCV(pipeline, {"learner": candidates}, refit=False, **SEARCH)
    return search.fit(data, target).best_params_["learner"]


def fit_peer(data, target):
    (_, depths), (svm, kernels) = base_learners().values()
    with tempfile.TemporaryDirectory() as cache:
        forest = tuned(FOREST, depths, data, target, cache)
        svm = CalibratedClassifierCV(tuned(svm, kernels, data, target, cache), ensemble=False)
    meta = GridSearchCV(LogisticRegression(max_iter=1000), {"C": [0.1, 1, 10]}, **SEARCH)
    stack = StackingClassifier([("forest", forest), ("svm", svm)], meta, cv=SEARCH["cv"])
    return after_preprocessing(stack).fit(data, target)


def main():
    task = hybridstacknet.task()
    data, target = task.data, task.target.to_numpy()
    splits = replace(task.splits, repeats=1).split(data, target)
    ours, peers = [], []

    def fit_next_fold(fit, fitted):
        train = splits[len(fitted)].train
        fitted.append(fit(data.iloc[train], target[train]))

    sides = {
        "ours": lambda: fit_next_fold(fit_ours, ours),
        "peer": lambda: fit_next_fold(fit_peer, peers),
    }
    seconds = alternate(sides, rounds=len(splits))
    report("HybridStackNet", seconds["ours"], seconds["peer"], "scikit-learn")
    for name, fitted in {"ours": ours, "scikit-learn's": peers}.items():
        tests = zip(fitted, (split.test for split in splits), strict=True)
        accuracy = mean(model.score(data.iloc[test], target[test]) for model, test in tests)
        print(f"  accuracy, {name}: {accuracy:.3f}")


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
