import pickle

import numpy as np
import pandas as pd
import pytest
from imblearn.pipeline import make_pipeline
from sklearn.base import clone
from sklearn.calibration import CalibratedClassifierCV
from sklearn.datasets import make_classification
from sklearn.ensemble import RandomForestClassifier, StackingClassifier
from sklearn.inspection import partial_dependence as reference_dependence
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV, StratifiedKFold
from sklearn.neighbors import KNeighborsClassifier
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from edubook.claims.derived import hybridstacknet as derived
from edubook.datasets import pe
from edubook.evaluation.block import HeldOut
from edubook.evaluation.explanations import dependence_by_fit, lime_weights, partial_dependence
from edubook.models.baselines import LabelEncoding
from edubook.models.forest import Forest
from edubook.models.grid_search import NestedSearch, ThinSMOTE
from edubook.models.hybridstacknet import HybridStackNet, Layout, with_own_smote
from edubook.tasks import hybridstacknet

ROWS, CODES = make_classification(
    120, 6, n_informative=4, n_classes=3, weights=[0.45, 0.45], random_state=0
)
DATA, TARGET = pd.DataFrame(ROWS).add_prefix("x"), np.array(["a", "b", "c"])[CODES]
FOLDS = StratifiedKFold(5, shuffle=True, random_state=0)
PREPROCESSING = make_pipeline(StandardScaler(), ThinSMOTE(random_state=0))
BASES = {"Random forest": (Forest(5), {}), "SVM": (SVC(), {})}


def search(learners):
    return NestedSearch(PREPROCESSING, learners, random_state=0)


@pytest.mark.parametrize("counts", [[1, 3, 9, 25], [25, 9, 3, 1]])
def test_the_search_picks_what_scikit_learns_grid_search_picks(counts):
    ours = search({"KNN": (KNeighborsClassifier(), {"n_neighbors": counts})}).fit(DATA, TARGET)
    pipeline = make_pipeline(*PREPROCESSING, KNeighborsClassifier())
    grid = {"kneighborsclassifier__n_neighbors": counts}
    theirs = GridSearchCV(pipeline, grid, scoring="f1_weighted", cv=FOLDS).fit(DATA, TARGET)
    assert list(ours.settings_["KNN"].values()) == list(theirs.best_params_.values())
    np.testing.assert_allclose(ours.parts_["KNN"].predict_proba(DATA), theirs.predict_proba(DATA))


@pytest.fixture(scope="module")
def fitted():
    variants = {"hard": Layout(on="labels")}
    return HybridStackNet(search(BASES), meta_strengths=[1], variants=variants).fit(DATA, TARGET)


@pytest.mark.parametrize(("part", "method"), [(None, "predict_proba"), ("hard", "predict")])
def test_the_stack_is_scikit_learns_stack(fitted, part, method):
    bases = [
        ("forest", RandomForestClassifier(5, random_state=0)),
        ("svm", CalibratedClassifierCV(SVC(), ensemble=False)),
    ]
    stack = StackingClassifier(
        bases, LogisticRegression(max_iter=1000), cv=FOLDS, stack_method=method
    )
    theirs = make_pipeline(*clone(PREPROCESSING), stack).fit(DATA, TARGET)
    ours = pickle.loads(pickle.dumps(fitted.parts_[part] if part else fitted))
    np.testing.assert_allclose(ours.predict_proba(DATA), theirs.predict_proba(DATA), atol=1e-6)
    np.testing.assert_array_equal(ours.predict(DATA), theirs.predict(DATA))


def test_a_class_of_three_rows_still_fits():
    keep = (TARGET != "c") | (np.cumsum(TARGET == "c") <= 3)
    model = HybridStackNet(search(BASES), meta_strengths=[1]).fit(DATA[keep], TARGET[keep])
    assert len(set(np.bincount(model.search_.codes_))) == 1
    assert model.predict_proba(DATA).shape == (120, 3)


def test_smote_in_each_base_learner_leaves_the_meta_learner_real_rows():
    learners = with_own_smote(BASES | {"SVM": (SVC(), {"C": [1e-6, 10]})})
    scaled_only = NestedSearch(PREPROCESSING[:-1], learners, random_state=0)
    model = HybridStackNet(scaled_only, meta_strengths=[1]).fit(DATA, TARGET)
    assert len(model.search_.rows_) == len(DATA)
    assert model.search_.settings_["SVM"] == {"learner__C": 10}
    balanced = make_pipeline(*clone(PREPROCESSING), Forest(5, random_state=0)).fit(DATA, TARGET)
    forest = model.parts_["Random forest"]
    np.testing.assert_allclose(forest.predict_proba(DATA), balanced.predict_proba(DATA))


def test_labels_are_numbered_alphabetically_from_the_training_rows():
    train = pd.DataFrame({"level": ["Medium", "Low", "High"], "age": [14, 15, 16]})
    test = pd.DataFrame({"level": ["Low", "Other", None], "age": [1, 2, 3]})
    assert LabelEncoding().fit(train).transform(test).tolist() == [[1, 1], [-1, 2], [-1, 3]]


def test_partial_dependence_is_scikit_learns(fitted):
    grid = [-1.0, 0.0, 2.0]
    theirs = reference_dependence(fitted, DATA, ["x1"], custom_values={"x1": grid})["average"]
    np.testing.assert_allclose(partial_dependence(fitted, DATA, "x1", grid), theirs.T)


def test_lime_finds_the_one_feature_that_matters_and_follows_its_seed():
    model = LogisticRegression().fit(ROWS, ROWS[:, 2] > 0)
    weights = lime_weights(model, DATA, ROWS[ROWS[:, 2].argmax()], True, [0, 0, 1])
    assert weights.columns[0].startswith("x2 >")
    assert weights.iloc[0, 0] == weights.iloc[1, 0] != weights.iloc[2, 0] > 0


def test_lime_gives_a_categorys_lowest_code_the_right_sign():
    table = DATA.assign(x0=np.resize([-0.9, -0.9, 0.2, 1.4], len(DATA)))
    model = Forest(5, max_features=None).fit(table.to_numpy(), table["x0"] == -0.9)
    weights = lime_weights(model, table, table.to_numpy()[0], True, [0])
    assert weights.iloc[0].to_dict()["x0 <= -0.90"] > 0.9


class TheRule:
    """Answers as the simulated file's label does."""

    classes_ = np.array(["Average", "High", "Low"])

    def predict_proba(self, pupils):
        return (pe._label(pupils)[:, None] == self.classes_ + " Performer").astype(float)


def test_the_dependence_findings_recover_a_known_rule():
    data = hybridstacknet.task(simulated=True).data
    fits = [(TheRule(), HeldOut(data, None, None, None))] * 2
    curves = {name: dependence_by_fit(fits, data[name]) for name in derived.LEADING + derived.FLAT}
    found = derived.dependence_findings(curves, data)
    attendance = data["Attendance_Rate"]
    for label, threshold in {"Low": 80, "High": 90}.items():
        steps = found["dependence", label, "Attendance Rate"] * attendance.std() + attendance.mean()
        assert steps == pytest.approx([threshold] * 2, abs=0.6)
    assert all(found["dependence", "HybridStackNet", "others are flatter"])
    assert all(found["dependence", "Low", "peaks at the middle code"])
    assert all(found["dependence", "Average", "dips at the middle code"])


def test_a_ranking_holds_only_in_the_repeats_that_show_it():
    names = [*derived.LEADING, *derived.REST_OF_TOP_TEN, "Age"]
    shares = pd.DataFrame([np.linspace(0.3, 0.01, len(names))] * 3, columns=names)
    shares.loc[1, derived.SCORE], shares.loc[2, "Age"] = 0.4, 0.5
    found = {key[2]: list(values) for key, values in derived.ranking("forest", shares).items()}
    assert found["top three"] == found["rest of the top ten"] == [True, True, False]
    assert found["top three in order"] == [True, False, False]
