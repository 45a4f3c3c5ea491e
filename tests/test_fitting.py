import os
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from imblearn.combine import SMOTEENN, SMOTETomek
from imblearn.over_sampling import SMOTE
from imblearn.pipeline import make_pipeline
from imblearn.under_sampling import TomekLinks
from sklearn.base import BaseEstimator
from sklearn.datasets import make_classification
from sklearn.dummy import DummyClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold, cross_val_predict
from sklearn.preprocessing import StandardScaler

from edubook.evaluation import fitting
from edubook.evaluation.fingerprint import data_digest
from edubook.evaluation.fitting import fit_splits
from edubook.evaluation.splits import Repeated
from edubook.evaluation.workers import Workers
from edubook.models.forest import Forest

DATA, TARGET = make_classification(60, 5, weights=[0.7], random_state=0)
FOLDS = StratifiedKFold(3, shuffle=True)
SPLITS = Repeated(FOLDS, 2).split(DATA, TARGET)


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("EDUBOOK_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache" / "fits"


@pytest.fixture
def fitted_blocks(monkeypatch):
    calls, work = [], fitting._numbered
    monkeypatch.setattr(fitting, "_numbered", lambda *task: calls.append(task) or work(*task))
    return calls


def fit(model, data=DATA, target=TARGET, splits=SPLITS, jobs=1, **options):
    return fit_splits({"model": model}, data, target, splits, jobs=jobs, **options)


class Witness(BaseEstimator):
    """Remembers what it was given."""

    def fit(self, X, y, groups=None):
        self.seen_ = (X, groups)
        self.parts_ = {"part": DummyClassifier().fit(X, y)}
        return self


class StackedWitness(Witness):
    stack_size = 4

    @classmethod
    def fit_stack(cls, estimators, datas, targets, groups):
        for estimator, *rows in zip(estimators, datas, targets, groups, strict=True):
            estimator.fit(*rows).neighbours_ = len(estimators)


def test_predictions_are_scikit_learns_out_of_fold_predictions():
    model = make_pipeline(StandardScaler(), LogisticRegression())
    folds = [(split.train, split.test) for split in SPLITS[:3]]
    expected = cross_val_predict(model, DATA, TARGET, cv=folds, method="predict_proba")
    ours = fit(model).predictions.query("repeat == 0").sort_values("row")
    np.testing.assert_allclose(ours[["p_0", "p_1"]], expected)
    np.testing.assert_array_equal(ours["truth"], TARGET)


def test_a_splits_rows_and_seed_do_not_depend_on_how_many_are_run():
    few = Repeated(FOLDS, 9, first=4).split(DATA, TARGET)
    other = Repeated(FOLDS, 2, seed=1).split(DATA, TARGET)
    for short, full in zip(few, SPLITS[:4], strict=True):
        assert (short.seed, list(short.test)) == (full.seed, list(full.test))
    assert len({split.seed for split in SPLITS + other}) == 12
    assert len({tuple(split.test) for split in SPLITS + other}) == 12


def test_one_worker_and_two_agree(monkeypatch, tmp_path):
    alone = fit(make_pipeline(SMOTE(), Forest(5))).predictions
    monkeypatch.setenv("EDUBOOK_CACHE", str(tmp_path / "other"))
    pd.testing.assert_frame_equal(fit(make_pipeline(SMOTE(), Forest(5)), jobs=2).predictions, alone)


def test_preprocessing_sees_training_rows_alone_and_invented_rows_get_new_groups():
    model, groups = make_pipeline(StandardScaler(), SMOTE(), Witness()), np.arange(60) // 2
    fits = fit(model, groups=groups, inspect=lambda fitted, test: (fitted, test.split))
    for fitted, split in fits.inspections["model"]:
        np.testing.assert_allclose(fitted[0].mean_, DATA[split.train].mean(axis=0))
        rows, given = fitted[-1].seen_
        real, invented = np.split(given, [len(split.train)])
        assert len(given) == len(rows) > len(real)
        assert len(set(real)) == len(set(groups[split.train]))
        assert len(set(invented) - set(real)) == len(invented)
    assert set(fits.predictions["model"]) == {"part"}


@pytest.mark.parametrize("sampler", [SMOTEENN(), SMOTETomek(), TomekLinks()])
def test_rows_that_a_sampler_keeps_stay_in_their_groups(sampler):
    data, groups = np.random.default_rng(0).normal(size=(60, 2)), np.arange(60) // 2
    model = make_pipeline(sampler, Witness())
    fits = fit(model, data, groups=groups, inspect=lambda fitted, _: fitted[-1].seen_)
    for rows, given in fits.inspections["model"]:
        kept, original = np.nonzero((rows[:, None] == data).all(axis=2))
        assert 0 < len(kept) < 40
        together = groups[original][:, None] == groups[original]
        np.testing.assert_array_equal(given[kept][:, None] == given[kept], together)
        invented = np.delete(given, kept)
        assert len(set(invented) - set(given[kept])) == len(invented)


def test_a_splitter_that_would_repeat_itself_is_refused():
    with pytest.raises(ValueError, match="shuffle=True"):
        Repeated(StratifiedKFold(5), 5).split(DATA, TARGET)
    assert len(Repeated(StratifiedKFold(5), 1).split(DATA, TARGET)) == 5
    reseeded = Repeated(StratifiedKFold(5), 2, same_rows=True).split(DATA, TARGET)
    assert len({split.seed for split in reseeded}) == 10


def test_a_cached_fit_with_one_changed_number_is_redone(cache):
    first = fit(LogisticRegression(), splits=SPLITS[:1]).predictions
    (file,) = cache.glob("*.pickle")
    number = first["p_1"].to_numpy()[:1].tobytes()
    assert number in file.read_bytes()
    file.write_bytes(file.read_bytes().replace(number, bytes(8)))
    pd.testing.assert_frame_equal(fit(LogisticRegression(), splits=SPLITS[:1]).predictions, first)


def test_stacks_are_fixed_blocks_of_splits():
    fits = fit(StackedWitness(), inspect=lambda fitted, test: fitted.neighbours_)
    assert fits.inspections["model"] == [4, 4, 4, 4, 2, 2]


def test_only_missing_or_damaged_fits_are_redone(fitted_blocks, cache):
    first = fit(Forest(3), splits=SPLITS[:4]).predictions
    damaged = next(cache.glob("*.pickle"))
    damaged.write_bytes(damaged.read_bytes()[:50])
    again = fit(Forest(3)).predictions
    assert len(fitted_blocks) == 4 + 1 + 2
    pd.testing.assert_frame_equal(again[: len(first)], first)


@pytest.mark.parametrize(
    "change",
    [
        {"model": Forest(4)},
        {"data": DATA + np.eye(60, 5)},
        {"target": 1 - TARGET},
        {"groups": np.arange(60)},
        {"splits": Repeated(FOLDS, 2, seed=1).split(DATA, TARGET)},
    ],
)
def test_a_change_is_never_answered_from_the_cache(fitted_blocks, change):
    fit(Forest(3))
    fit(**{"model": Forest(3)} | change)
    assert len(fitted_blocks) == 12


def test_a_tables_digest_follows_its_contents_names_and_types():
    table = pd.DataFrame({"a": ["x", "y"], "b": [1, 2]})
    others = [table[::-1], table.rename(columns={"a": "c"}), table.astype({"a": "category"})]
    assert data_digest(table.copy()) == data_digest(table)
    assert len({data_digest(each) for each in [table, *others]}) == 4


def test_an_estimator_from_a_notebook_works_and_is_not_cached(cache, monkeypatch):
    mine = type("Mine", (DummyClassifier,), {"__module__": "__main__"})
    monkeypatch.setattr(sys.modules["__main__"], "Mine", mine, raising=False)
    assert len(fit(mine()).predictions) == 120
    assert not cache.exists()


SCRIPT = """
import sys, numpy as np, pathlib
from edubook.evaluation.fitting import fit_splits
from edubook.evaluation.splits import Split
from mine import Mine
if len(sys.argv) > 1:
    pathlib.Path("helper.py").write_text(sys.argv[1])
splits = [Split(0, 0, np.array([0]), np.array([1]), 0)]
print(fit_splits({"m": Mine()}, np.eye(2), [0, 0], splits, jobs=1).predictions["predicted"][0])
"""
MODULE = """
from sklearn.dummy import DummyRegressor
from helper import ANSWER
class Mine(DummyRegressor):
    def predict(self, X):
        return [ANSWER]
"""


def test_an_edit_to_imported_code_is_never_answered_from_the_cache(tmp_path, cache):
    (tmp_path / "mine.py").write_text(MODULE)
    (tmp_path / "helper.py").write_text("ANSWER = 1")

    def answer(*edit):
        command = [sys.executable, "-B", "-c", SCRIPT, *edit]
        return subprocess.check_output(command, cwd=tmp_path, env=os.environ, text=True).strip()

    assert answer() == "1"
    assert len(list(cache.iterdir())) == 1
    assert answer("ANSWER = 2") == "1"  # edited in mid-run, so the old code still answers
    assert answer() == "2"


def test_mismatched_rows_are_named():
    with pytest.raises(ValueError, match="60 rows, but target has 59"):
        fit(Forest(3), target=TARGET[1:])


def test_a_worker_that_grows_is_replaced_without_a_warning_or_a_lost_fit(recwarn):
    def grow(fitted, test):
        import time

        sys.hoard = [*getattr(sys, "hoard", []), np.ones(45_000_000)]
        time.sleep(1.1)  # joblib looks at most once a second
        return os.getpid()

    fits = Workers(2).fit({"m": DummyClassifier()}, DATA, TARGET, SPLITS, None, inspect=grow)
    assert len(set(fits.inspections["m"])) > 2
    assert len(fits.predictions) == 120
    assert not [warning for warning in recwarn if "worker stopped" in str(warning.message)]
