import numpy as np
import pytest
from sklearn.datasets import make_classification
from sklearn.ensemble import RandomForestClassifier

from edubook.models.forest import Forest


@pytest.mark.parametrize("settings", [{}, {"max_depth": 3}, {"max_features": None}])
@pytest.mark.parametrize("classes", [2, 3])
def test_grows_the_same_forest_as_scikit_learn(settings, classes):
    data, target = make_classification(150, 10, n_informative=4, n_classes=classes, random_state=0)
    ours = Forest(12, random_state=5, **settings).fit(data[:100], target[:100])
    theirs = RandomForestClassifier(12, random_state=5, **settings).fit(data[:100], target[:100])
    np.testing.assert_allclose(ours.predict_proba(data[100:]), theirs.predict_proba(data[100:]))
    np.testing.assert_allclose(ours.feature_importances_, theirs.feature_importances_)


@pytest.mark.parametrize(
    "setting", [{"max_features": "log2"}, {"max_depth": 0}, {"n_estimators": 2.5}]
)
def test_names_a_setting_that_it_does_not_support(setting):
    [(name, value)] = setting.items()
    with pytest.raises(ValueError, match=f"{name} .*{value}"):
        Forest(**setting).fit([[0], [1]], [0, 1])
