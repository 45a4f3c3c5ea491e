"""The early-warning task keeps the future and the students set aside out of its test."""

import joblib
import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

from edubook.chapters import Chapter
from edubook.datasets import oulad
from edubook.datasets.events import relative_to_course
from edubook.evaluation.group_splits import OneSplit
from edubook.evaluation.splits import Split
from edubook.evaluation.untested import never_testing
from edubook.models.early_warning import CHOSEN, SETTINGS, candidates, entrants
from edubook.results import Results
from edubook.tasks import early_warning
from tests.test_oulad_features import with_another_future


@pytest.fixture(scope="module")
def university():
    return oulad.simulate()


def test_the_task_is_one_forward_split_under_five_seeds(university):
    task = early_warning.task(4, simulated=True)
    splits = task.splits.split(task.data, task.target, task.groups)
    assert task.name == "early_warning_week4"
    assert len({split.seed for split in splits}) == 5
    assert len({(tuple(split.train), tuple(split.test)) for split in splits}) == 1
    records = university.records.loc[task.data.index]
    train, test = records.iloc[splits[0].train], records.iloc[splits[0].test]
    assert set(train["code_presentation"]) == {"2013B", "2013J", "2014B"}
    assert set(test["code_presentation"]) == {"2014J"}
    assert set(test["id_student"] % 5) == {2, 3, 4}
    assert not (records["date_unregistration"] <= 27).any()
    assert set(records["final_result"][task.target]) == {"Fail", "Withdrawn"}


def test_nothing_after_the_week_moves_the_tasks_columns(university):
    changed = with_another_future(university, "2014B", 27, 0, np.random.default_rng(0))
    before, after = (early_warning.known_by(each, 4) for each in (university, changed))
    rows = before.index[university.enrolments["code_presentation"][before.index] == "2014B"]
    assert_frame_equal(after.loc[rows], before.loc[rows], check_exact=True)


def test_a_number_is_measured_against_its_own_course_alone():
    columns = pd.DataFrame({"clicks": np.sinh([1, 2, 3, 7, 9, np.nan, 5]), "same": 0.1})
    relative = relative_to_course(columns, pd.Series([*"aaabbbc"]))
    np.testing.assert_allclose(relative["clicks"], [-1, 0, 1, -(0.5**0.5), 0.5**0.5, np.nan, 0])
    assert relative["same"].tolist() == [0] * 7


def test_barred_rows_are_trained_on_and_never_tested():
    split = Split(0, 0, np.array([0, 1]), np.array([2, 3, 4]), seed=5)
    (kept,) = never_testing([split], [True, False, False, True, False])
    assert (kept.train.tolist(), kept.test.tolist(), kept.seed) == ([0, 1, 3], [2, 4], 5)


def test_one_split_refuses_a_row_on_both_sides():
    with pytest.raises(ValueError, match="both"):
        next(OneSplit([True, True], [False, True]).split())


def test_every_model_has_four_different_tries_and_enters_with_its_chosen_one():
    for name, model in entrants(143).items():
        tries = candidates(name, 143)
        assert len({joblib.hash(each) for each in tries.values()}) == 4
        assert SETTINGS[name][CHOSEN[name]].items() <= model.get_params().items()


def test_the_chosen_settings_did_best_in_the_published_tuning():
    scores = Results.read(Chapter("early_warning").results).scores
    for name, chosen in CHOSEN.items():
        aucs = scores[scores["experiment"] == f"tuning {name}"].set_index("model")["value"]
        assert list(aucs.index) == list(SETTINGS[name])
        assert aucs.idxmax() == chosen
