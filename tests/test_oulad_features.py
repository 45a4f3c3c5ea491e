"""OULAD's features have the right values, and none of them sees past its cutoff."""

import math
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from pandas.testing import assert_frame_equal

from edubook.datasets import oulad
from edubook.datasets.events import click_dataset
from edubook.datasets.oulad.tables import COURSE, ENROLMENT
from edubook.errors import EdubookError
from tests import oulad_oracle as oracle

CLICK_GROUPS = ["engagement", "activity", "before_course", "coverage", "trend", "peers"]
OTHER_GROUPS = ["course", "submissions", "marks", "history", "other_marks"]
# The day after BBB 2013B's first computer-marked deadline, when its work is not yet on record.
BEFORE_BATCH = int(oulad.simulate().assessments["date"][0]) + 1


@pytest.fixture(scope="module")
def data():
    return oulad.simulate()


def click_log(data):
    return data.clicks.to_table().to_pandas().merge(data.vle[["id_site", *COURSE]])


def everything(snapshot):
    return snapshot.select(*snapshot.groups)


@pytest.mark.parametrize(
    "cutoff", [{"day": -1}, {"day": BEFORE_BATCH}, {"share": 0.25, "mark_delay": 14}, {}]
)
def test_values_match_plain_pandas(data, cutoff):
    seen = data.at(**cutoff)
    length = data.enrolments.merge(data.courses)["module_presentation_length"]
    today = np.round(length * cutoff.get("share", 1)).clip(upper=cutoff.get("day")).astype(int)
    assert seen.cutoff_day.tolist() == today.tolist()

    ours = seen.select(*CLICK_GROUPS)
    plain = oracle.click_features(click_log(data), data.vle, data.enrolments, today)
    assert_frame_equal(ours, plain[ours.columns], check_names=False)

    sample, delay = varied_enrolments(data, seen), cutoff.get("mark_delay", 0)
    plain = [
        oracle.course_features(data, row, day := today[row.Index] if cutoff else math.inf)
        | oracle.coursework_features(data, row, day, delay)
        | oracle.history_features(data, row, today[row.Index], delay)
        for row in sample.itertuples()
    ]
    ours = seen.select(*OTHER_GROUPS).loc[sample.index]
    assert_frame_equal(ours, pd.DataFrame(plain, sample.index, dtype=float), check_like=True)


def varied_enrolments(data, seen):
    """The extremes of every column, so that a short sample meets the rare cases."""
    columns = seen.select("submissions", "marks", "history").dropna(axis=1, how="all")
    return data.enrolments.loc[sorted({*columns.idxmax(), *columns.idxmin()})]


def test_work_dated_in_a_batch_is_neither_late_nor_missed_until_the_batch_is_in(data):
    task = data.assessments.query("code_module == 'BBB' and assessment_type == 'CMA'").head(1)
    students, due = (
        data.enrolments.reset_index().merge(task).set_index("index"),
        task["date"].item(),
    )
    keen, tardy, absent, usual = students.index[:4]
    dates = pd.Series(due + 2, students.index).drop(absent)
    dates[[keen, tardy]] = due - 5, due + 3
    work = students.loc[dates.index, ["id_assessment", "id_student"]]
    work = work.assign(date_submitted=dates.astype(int), is_banked=0, score=50.0)
    batched = replace(data, assessments=task, student_assessment=work)

    waiting = batched.at(day=due + 1).select("submissions").loc[students.index]
    assert not waiting[["missed", "missed_weight_share", "submitted_late"]].any(axis=None)
    later = batched.at(day=due + 3).select("submissions").loc[students.index]
    assert later.query("missed > 0").index.tolist() == [absent]
    assert later.query("submitted_late > 0").index.tolist() == [tardy]
    np.testing.assert_equal(later["mean_days_early"][[keen, tardy, usual]].values, [5, -3, np.nan])


def with_another_future(data, presentation, today, delay, rng):
    """Change, drop and add records dated after `today` of `presentation`, on every course."""

    def last_day(table):
        starts = table["code_presentation"].map(oracle.start_day).astype(int)
        return today + oracle.start_day(presentation) - starts

    def postponed(table):
        return last_day(table) + rng.choice([1, 1, 2, 30], len(table))

    log = click_log(data)
    added = log.sample(5000, random_state=rng).assign(date=postponed, sum_click=99)
    log = pd.concat([log[log["date"] <= last_day(log)], added])

    work = data.student_assessment.merge(data.assessments)
    work = work[work["date_submitted"] <= last_day(work)]
    unreleased = (work["date_submitted"] + delay > last_day(work)) & (work["is_banked"] == 0)
    work = work.assign(score=work["score"].mask(unreleased, 1.0))
    added = data.student_info.merge(data.assessments).sample(frac=0.5, random_state=rng)
    added = added.assign(date_submitted=postponed, is_banked=0, score=3.0)
    work = pd.concat([work, added]).drop_duplicates(["id_assessment", "id_student"])

    dates = data.student_registration.copy()
    stayed = ~(dates["date_unregistration"] <= last_day(dates))
    dates.loc[stayed, "date_unregistration"] = postponed(dates).where(rng.random(len(dates)) < 0.5)
    dates.loc[dates["date_registration"] > last_day(dates), "date_registration"] = postponed(dates)

    info = data.student_info.merge(data.courses)
    undecided = info["module_presentation_length"] + delay >= last_day(info)
    info.loc[undecided, "final_result"] = rng.choice(["Pass", "Fail"], undecided.sum())

    return replace(
        data,
        clicks=click_dataset(log),
        student_assessment=work[data.student_assessment.columns],
        student_registration=dates,
        student_info=info[data.student_info.columns],
    )


def with_later_enrolments(data, presentation):
    """Everyone on `presentation` also takes CCC each time that it starts later, and withdraws."""
    students = data.student_info[data.student_info["code_presentation"] == presentation]
    later = data.courses[COURSE].query("code_module == 'CCC' and code_presentation > @presentation")
    added = later.merge(students.drop(columns=COURSE), how="cross")
    dates = added[ENROLMENT].assign(date_registration=-400.0, date_unregistration=-390.0)
    return replace(
        data,
        student_info=pd.concat([data.student_info, added]).drop_duplicates(ENROLMENT),
        student_registration=pd.concat([data.student_registration, dates]).drop_duplicates(
            ENROLMENT
        ),
    )


@settings(max_examples=3, deadline=None, derandomize=True, database=None)
@given(
    presentation=st.sampled_from(["2013B", "2013J", "2014B", "2014J"]),
    cutoff=st.fixed_dictionaries({"day": st.integers(-40, 230)})
    | st.fixed_dictionaries({"share": st.floats(0, 1)}),
    delay=st.sampled_from([0, 14]),
    seed=st.integers(0, 99),
)
@example(presentation="2014B", cutoff={"day": 20}, delay=0, seed=0)  # 2013J is still running
@example(presentation="2013B", cutoff={"day": BEFORE_BATCH}, delay=0, seed=0)
@example(presentation="2013J", cutoff={"share": 0.75}, delay=14, seed=0)  # 2014B has begun
def test_nothing_after_the_cutoff_moves_a_feature(data, presentation, cutoff, delay, seed):
    before = data.at(**cutoff, mark_delay=delay)
    course = data.enrolments["course"][data.enrolments["code_presentation"] == presentation].iloc[0]
    rows = data.enrolments.index[data.enrolments["course"] == course]
    today, rng = before.cutoff_day[rows[0]], np.random.default_rng(seed)

    changed = with_another_future(data, presentation, today, delay, rng)
    after = with_later_enrolments(changed, presentation).at(**cutoff, mark_delay=delay)

    assert_frame_equal(everything(after).loc[rows], everything(before).loc[rows], check_exact=True)
    assert after.enrolled[rows].equals(before.enrolled[rows])
    assert not changed.outcomes.loc[rows].equals(data.outcomes.loc[rows])


def test_the_order_of_the_records_changes_no_digit(data):
    shuffled = replace(
        data,
        clicks=click_dataset(click_log(data).sample(frac=1, random_state=0)),
        student_assessment=data.student_assessment.sample(frac=1, random_state=0),
        student_registration=data.student_registration.sample(frac=1, random_state=0),
    )
    assert_frame_equal(everything(shuffled.at()), everything(data.at()), check_exact=True)


def test_an_unknown_type_of_site_counts_in_the_totals_and_under_no_other_type(data):
    renamed = replace(data, vle=data.vle.replace({"quiz": "podcast", "page": "lab"}))
    before, after = (everything(each.at(day=27)) for each in (data, renamed))
    gone = before.filter(regex="_(quiz|page)$").columns
    assert before[gone].any().all() and not after[gone].any(axis=None)
    assert_frame_equal(after.drop(columns=gone), before.drop(columns=gone))


def test_a_snapshot_keeps_outcomes_and_late_registrations_out(data):
    seen, dates = data.at(day=-30), data.student_registration
    features = everything(seen)
    assert features.columns.is_unique
    assert not {*features} & {*data.outcomes, "id_student"}
    assert not np.isinf(features.select_dtypes("number")).any(axis=None)
    assert features["date_registration"].max() == -30
    gone = (dates["date_registration"] > -30) | (dates["date_unregistration"] <= -30)
    assert seen.enrolled.equals(~gone)
    assert "10-20%" in features["imd_band"].cat.categories
    for groups in [(), ("learner", "final_result")]:
        with pytest.raises(EdubookError, match="Choose groups from identifiers, learner"):
            seen.select(*groups)


def test_the_coursework_score_skips_exams_banked_work_and_gaps(data):
    work = data.student_assessment.merge(data.assessments).dropna(subset="score")
    work = work.query("assessment_type != 'Exam' and is_banked == 0")
    work = work.assign(weight=work["weight"].mask(work["code_module"] == "GGG", 1))
    scores = {
        key: np.average(own["score"], weights=own["weight"])
        for key, own in work[work["weight"] > 0].groupby(ENROLMENT)
    }
    keys = data.enrolments[ENROLMENT].itertuples(index=False)
    expected = [scores.get(key, np.nan) for key in keys]
    np.testing.assert_allclose(data.outcomes["coursework_score"], expected)


def test_the_cohort_drops_those_gone_on_the_cutoff_day_then_those_without_a_score(data):
    left = data.student_registration["date_unregistration"]
    day = int(left[left.between(0, 10)].iloc[0])
    stayed = left.isna() | (left > day)
    rows = stayed & data.outcomes["coursework_score"].notna()
    cohort = data.cohort(day=day)
    assert cohort.rows.equals(rows)
    assert cohort.flow["enrolments"].tolist() == [len(rows), stayed.sum(), rows.sum()]
    assert cohort.flow["learners"].iloc[-1] == data.student_info["id_student"][rows].nunique()


@pytest.mark.parametrize(
    ("cutoff", "message"),
    [
        ({"day": 7, "share": 0.5}, "not both"),
        ({"day": 0.25}, "whole number, not 0.25"),
        ({"day": "7"}, "whole number, not '7'"),
        ({"share": 25}, "from 0 to 1, not 25"),
        ({"share": math.nan}, "from 0 to 1, not nan"),
        ({"share": True}, "from 0 to 1, not True"),
        ({"mark_delay": -1}, "0 or more days, not -1"),
    ],
)
def test_a_wrong_cutoff_is_named(data, cutoff, message):
    with pytest.raises(EdubookError, match=message):
        data.at(**cutoff)
