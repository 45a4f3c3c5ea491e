"""The contestants take an untidy table, and a cap gives them all the same rows."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal

from edubook.evaluation.fitting import fit_splits
from edubook.evaluation.metrics import score
from edubook.evaluation.splits import Split
from edubook.models.contestant_steps import RowCap
from edubook.models.contestants import MOST_COLUMNS, PAPERS, capped, contestants
from edubook.models.scaling import ShortenTails, scaled_table

ROWS = 240
OTHERS = ["LightGBM", "Do nothing", "Blend"]
SPLITS = [Split(0, 0, np.arange(180), np.arange(180, ROWS), seed=1)]


def untidy():
    """Gaps, text, an empty and a constant column, and a category that only the test rows have."""
    generator = np.random.default_rng(0)
    ability = generator.normal(size=ROWS)
    clicks = np.exp(ability + generator.normal(size=ROWS))
    town = np.where(np.arange(ROWS) < 230, generator.choice(["Ayr", "Ely", None], ROWS), "Rye")
    columns = {
        "mark": 60 + 10 * ability,
        "clicks": np.where(generator.random(ROWS) < 0.2, np.nan, clicks),
        "town": pd.Series(town, dtype="str"),
        "repeating": ability < -1,
    }
    return pd.DataFrame(columns).assign(empty=np.nan, constant=1.0), ability


@pytest.mark.parametrize("labels", [[False, True], ["low", "middle", "high"]])
def test_every_classifier_gives_probabilities_under_its_own_name_alone(labels):
    data, ability = untidy()
    target = np.asarray(pd.qcut(ability, len(labels), labels=labels))
    models = contestants(data.shape[1], most_rows={"FDPN": 100}, tiny=True)
    fits = fit_splits(models, data, target, SPLITS, groups=np.arange(ROWS) // 2, jobs=1)
    auc = score(fits.predictions, ["auc"]).set_index("model")["value"]
    assert list(auc.index) == [*PAPERS, "Logistic regression", *OTHERS]
    assert fits.predictions.filter(like="p_").sum(axis=1).to_numpy() == pytest.approx(1)
    assert auc[["HybridStackNet", "RBE ensemble", "Logistic regression", "LightGBM"]].min() > 0.9


def test_a_number_is_predicted_by_the_models_that_can():
    data, ability = untidy()
    caps = {"HybridStackNet": 50, "Linear regression": 50}
    models = contestants(data.shape[1], regression=True, most_rows=caps, tiny=True)
    fits = fit_splits(models, data, ability, SPLITS, jobs=1)
    r2 = score(fits.predictions, ["r2"]).set_index("model")["value"]
    assert list(r2.index) == ["DKBNE-AlexNet", "Linear regression", *OTHERS]
    assert r2["Linear regression"] > 0.9


def test_a_very_wide_table_is_narrowed_to_columns_that_matter():
    data = pd.DataFrame(np.random.default_rng(0).normal(size=(80, 320))).add_prefix("x")
    model = contestants(320, tiny=True)["FDPN"].fit(data, data["x319"] > 0)
    assert model[-1].n_features_in_ == MOST_COLUMNS
    assert model[-2].get_support()[319]


def test_equal_caps_keep_the_same_rows_and_every_class():
    data, _ = untidy()
    target = np.arange(ROWS) < 3
    kept = []
    for name, seed in [("LightGBM", 0), ("Do nothing", 0), ("Do nothing", 1)]:
        model = capped(contestants(data.shape[1])[name], 40).set_params(cap__random_state=seed)
        kept.append(model.fit(data, target)["cap"].sample_indices_)
    assert_array_equal(kept[0], kept[1])
    assert set(kept[1]) != set(kept[2])
    assert [(len(rows), target[rows].sum()) for rows in kept] == [(40, 3)] * 3
    assert len(model.predict(data)) == ROWS


def test_a_cap_above_the_row_count_changes_nothing_and_one_below_one_is_refused():
    data, ability = untidy()
    rows, target = RowCap(ROWS + 1, keep_classes=False).fit_resample(data, ability)
    assert rows.equals(data)
    assert_array_equal(target, ability)
    with pytest.raises(ValueError, match="not 0"):
        RowCap(0).fit_resample(data, ability)


def test_only_a_long_tail_is_shortened():
    data = untidy()[0][["mark", "clicks", "constant"]].dropna()
    expected = data.assign(clicks=np.arcsinh(data["clicks"]))
    assert_array_equal(ShortenTails().fit_transform(data), expected)


def test_free_text_does_not_become_a_column_a_row():
    names = pd.DataFrame({"note": [f"note {row}" for row in range(100)], "mark": 1.0})
    assert scaled_table().fit_transform(names).shape == (100, 21)


def test_a_value_far_beyond_the_training_rows_is_clipped():
    scaling = scaled_table().fit(pd.DataFrame({"mark": [-1.0, 1.0]}))
    assert scaling.transform(pd.DataFrame({"mark": [-99.0, 2.0]})).tolist() == [[-4], [2]]
