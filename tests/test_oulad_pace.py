"""The pace features have the right values, and none of them sees past its cutoff."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pandas.testing import assert_frame_equal

from edubook.datasets import oulad
from edubook.datasets.events import click_dataset
from edubook.datasets.oulad.activity import pace_features
from edubook.datasets.oulad.tables import COURSE
from edubook.errors import EdubookError
from tests.test_oulad_features import click_log, with_another_future, with_later_enrolments


@pytest.fixture(scope="module")
def data():
    return oulad.simulate(students=300)


def test_a_small_log_gives_the_values_worked_out_by_hand(data):
    course = data.enrolments[data.enrolments["course"] == data.enrolments["course"][0]]
    keen, casual, absent = course.index[:3]
    old, new = data.vle.merge(course[COURSE].head(1))["id_site"][:2]
    visits = [(keen, old, 0, 5), (keen, old, 0, 1), (keen, old, 9, 1), (keen, new, 18, 2)]
    visits += [(casual, old, 4, 3), (casual, new, 21, 9)]
    log = pd.DataFrame(visits, columns=["enrolment", "id_site", "date", "sum_click"])
    log = log.join(course, on="enrolment")[click_log(data).columns]
    pace = pace_features(replace(data, clicks=click_dataset(log)), day=20)
    assert pace.loc[keen].to_dict() == {
        "days_per_site": 1.5,
        "site_popularity": 0.75,
        "site_clicks_rank": 1,
        "first_visit_rank": 0.75,
        "new_site_share": 1,
        "just_opened_sites": 1,
    }
    assert pace.loc[casual].tolist() == [1, 1, 0.5, 1, 0, 0]
    assert pace.loc[absent].isna().all()


@settings(max_examples=4, deadline=None, derandomize=True, database=None)
@given(
    presentation=st.sampled_from(["2013B", "2013J", "2014B", "2014J"]),
    day=st.integers(0, 120),
    seed=st.integers(0, 99),
)
def test_nothing_after_the_cutoff_moves_a_feature(data, presentation, day, seed):
    rows = data.enrolments.index[data.enrolments["code_presentation"] == presentation]
    changed = with_another_future(data, presentation, day, 0, np.random.default_rng(seed))
    changed = with_later_enrolments(changed, presentation)
    before, after = (pace_features(each, day).loc[rows] for each in (data, changed))
    assert_frame_equal(after, before, check_exact=True)
    assert not pace_features(changed, day + 1).loc[rows].equals(before)


def test_a_day_that_is_not_whole_is_named(data):
    with pytest.raises(EdubookError, match=r"2\.5"):
        pace_features(data, 2.5)
