"""Features of the learner, of the course's design, and of the learner's other enrolments."""

import pandas as pd

from edubook.datasets.oulad.cutoff import Cutoff
from edubook.datasets.oulad.tables import ACTIVITY_TYPES, COURSE

DEMOGRAPHICS = ["gender", "region", "highest_education", "imd_band", "age_band", "disability"]
EDUCATION = [
    "No Formal quals",
    "Lower Than A Level",
    "A Level or Equivalent",
    "HE Qualification",
    "Post Graduate Qualification",
]
# A presentation's letter is its month. No table gives the day, so we take the first.
START_MONTHS = {"B": "-02-01", "J": "-10-01"}


def learner_features(cutoff: Cutoff) -> pd.DataFrame:
    """Demographics as categories, those with an order from low to high, and the registration."""
    records = cutoff.tables.records
    learner = records[DEMOGRAPHICS].replace({"imd_band": {"10-20": "10-20%"}}).astype("category")
    return learner.assign(
        highest_education=learner["highest_education"].cat.set_categories(EDUCATION),
        num_of_prev_attempts=records["num_of_prev_attempts"].astype(float),
        studied_credits=records["studied_credits"].astype(float),
        date_registration=records["date_registration"].where(cutoff.registered),
    )


def course_features(cutoff: Cutoff) -> pd.DataFrame:
    """The course as planned: its length, its assessments, and its sites of each type."""
    records, vle = cutoff.tables.records, cutoff.tables.vle
    sites = vle.groupby([*COURSE, "activity_type"]).size().unstack(fill_value=0)
    by_type = sites.reindex(columns=ACTIVITY_TYPES, fill_value=0).add_prefix("sites_")
    design = _assessment_plan(cutoff).assign(sites=sites.sum(axis=1)).join(by_type)
    courses = records[COURSE].assign(course_length=records["module_presentation_length"])
    return courses.join(design, on=COURSE).drop(columns=COURSE)


def _assessment_plan(cutoff: Cutoff) -> pd.DataFrame:
    horizons = cutoff.tables.enrolments[COURSE].assign(horizon=cutoff.horizon).drop_duplicates()
    plan = (
        cutoff.tables.assessments.merge(horizons, on=COURSE).set_index(COURSE).sort_values("date")
    )
    kind, weight = plan["assessment_type"], plan["weight"]
    due = (kind != "Exam") & (plan["date"] <= plan["horizon"])
    parts = {
        "tutor_assessments": kind == "TMA",
        "computer_assessments": kind == "CMA",
        "exams": kind == "Exam",
        "tutor_weight": weight * (kind == "TMA"),
        "computer_weight": weight * (kind == "CMA"),
        "assessments_due": due,
        "weight_due": weight * due,
    }
    return pd.DataFrame(parts).groupby(COURSE).sum().join(_spacing(plan[kind != "Exam"]))


def _spacing(coursework: pd.DataFrame) -> pd.DataFrame:
    gaps = coursework.groupby(COURSE)["date"].diff()
    return (
        coursework.assign(gap=gaps)
        .groupby(COURSE)
        .agg(
            first_deadline=("date", "min"),
            last_deadline=("date", "max"),
            mean_deadline_gap=("gap", "mean"),
            deadline_gap_spread=("gap", "std"),
            mean_weight=("weight", "mean"),
            largest_weight=("weight", "max"),
        )
    )


def history_features(cutoff: Cutoff) -> dict[str, pd.DataFrame]:
    """The groups history and other_marks: what the student's other enrolments showed by then."""
    others, rows = _other_enrolments(cutoff), cutoff.today.index
    history = _standing(others, cutoff.mark_delay).groupby(others["enrolment"]).sum()
    days_since_first = others.groupby("enrolment")["head_start"].max().reindex(rows, fill_value=0)
    return {
        "history": history.reindex(rows, fill_value=0).assign(days_as_student=days_since_first),
        "other_marks": _other_marks(others, cutoff).reindex(rows),
    }


def _other_enrolments(cutoff: Cutoff) -> pd.DataFrame:
    """Each enrolment with the student's others that began no later, and were on file by then.

    `other_today` is the cutoff on the other's own calendar: an earlier one may still be running.
    """
    records = cutoff.tables.records
    records = records.assign(start=_start_days(records["code_presentation"]))
    own = records[["id_student", "start"]].assign(today=cutoff.today).reset_index(names="enrolment")
    pairs = own.merge(records.reset_index(names="other"), on="id_student", suffixes=("", "_other"))
    pairs["head_start"] = pairs["start"] - pairs["start_other"]
    pairs["other_today"] = pairs["today"] + pairs["head_start"]
    on_file = ~(pairs["date_registration"] > pairs["other_today"])
    return pairs[on_file & (pairs["head_start"] >= 0) & (pairs["enrolment"] != pairs["other"])]


def _start_days(presentations: pd.Series) -> pd.Series:
    epoch = pd.Timestamp(0)
    days = {
        code: (pd.Timestamp(code[:4] + START_MONTHS[code[4]]) - epoch).days
        for code in presentations.unique()
    }
    return presentations.map(days)


def _standing(others: pd.DataFrame, mark_delay: float) -> pd.DataFrame:
    """A result is known once its course has ended and marks are out; a withdrawal, on its day."""
    earlier, result = others["head_start"] > 0, others["final_result"]
    days_since_end = others["other_today"] - others["module_presentation_length"]
    left = others["date_unregistration"] <= others["other_today"]
    decided = earlier & ~left & (days_since_end > mark_delay)
    return pd.DataFrame(
        {
            "earlier_enrolments": earlier,
            "earlier_passes": decided & result.isin(["Pass", "Distinction"]),
            "earlier_distinctions": decided & (result == "Distinction"),
            "earlier_fails": decided & (result == "Fail"),
            "earlier_withdrawals": earlier & left | decided & (result == "Withdrawn"),
            "earlier_undecided": earlier & ~left & ~decided,
            "parallel_enrolments": ~earlier,
            "parallel_withdrawals": ~earlier & left,
        }
    )


def _other_marks(others: pd.DataFrame, cutoff: Cutoff) -> pd.DataFrame:
    work = cutoff.tables.submissions.query("assessment_type != 'Exam' and is_banked == 0")
    work = work[["enrolment", "date_submitted", "score"]].rename(columns={"enrolment": "other"})
    marks = others[["enrolment", "other", "other_today"]].merge(work, on="other")
    marks = marks[marks["date_submitted"] + cutoff.mark_delay <= marks["other_today"]]
    by_enrolment = marks.groupby("enrolment")["score"]
    return by_enrolment.agg(mean_other_mark="mean", lowest_other_mark="min")
