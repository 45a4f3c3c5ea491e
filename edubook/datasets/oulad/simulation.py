"""A small made-up OULAD, with the real one's columns and quirks.

Each student has a hidden diligence, which drives clicks, marks, leaving and the result.
"""

from typing import Any

import numpy as np
import pandas as pd
from numpy.random import Generator

from edubook.datasets.events import click_dataset
from edubook.datasets.oulad.context import EDUCATION
from edubook.datasets.oulad.tables import ACTIVITY_TYPES, COURSE, ENROLMENT

PRESENTATIONS = {
    "BBB": ["2013B", "2013J", "2014B", "2014J"],
    "CCC": ["2014B", "2014J"],
    "FFF": ["2013B", "2013J", "2014J"],
    "GGG": ["2013J", "2014B", "2014J"],
}
PLAN = pd.DataFrame(
    {
        "assessment_type": ["CMA", "TMA", "TMA", "CMA", "TMA", "TMA", "Exam"],
        "date": [12.0, 19, 47, 96, 130, 200, np.nan],
        "weight": [5.0, 10, 20, 5, 30, 30, 100],
    }
)
COMMON_SITES = ["homepage", *["forumng", "oucontent", "quiz", "resource", "subpage", "url"] * 3]
IMD_BANDS = ["0-10%", "10-20", *(f"{low}-{low + 10}%" for low in range(20, 100, 10)), None]
REGIONS = ["Ireland", "London Region", "North Region", "Scotland", "South Region", "Wales"]
STUDENT_INFO = [
    *(*ENROLMENT, "gender", "region", "highest_education", "imd_band", "age_band"),
    *("num_of_prev_attempts", "studied_credits", "disability", "final_result"),
]


def simulate_tables(students: int, seed: int) -> dict[str, Any]:
    """The seven tables, under the names of `Tables`."""
    rng = np.random.default_rng(seed)
    courses = _courses(rng)
    assessments, vle = _assessments(rng, courses), _sites(rng, courses)
    enrolments = _with_outcomes(rng, _enrol(rng, _students(rng, students), courses))
    return {
        "courses": courses,
        "assessments": assessments,
        "vle": vle,
        "student_info": enrolments[STUDENT_INFO],
        "student_registration": enrolments[
            [*ENROLMENT, "date_registration", "date_unregistration"]
        ],
        "student_assessment": _submissions(rng, enrolments, assessments),
        "clicks": click_dataset(_clicks(rng, enrolments, vle)),
    }


def _courses(rng: Generator) -> pd.DataFrame:
    pairs = [(module, code) for module, codes in PRESENTATIONS.items() for code in codes]
    courses = pd.DataFrame(pairs, columns=COURSE)
    usual = np.where(courses["code_presentation"].str.endswith("B"), 241, 269)
    return courses.assign(module_presentation_length=usual - rng.integers(0, 8, len(courses)))


def _assessments(rng: Generator, courses: pd.DataFrame) -> pd.DataFrame:
    plan = courses[COURSE].merge(PLAN, how="cross")
    second_exams = plan.query("code_module == 'CCC' and assessment_type == 'Exam'")
    plan = pd.concat([plan, second_exams], ignore_index=True)
    plan.insert(2, "id_assessment", 1000 + plan.index)
    plan["date"] += rng.integers(0, 7, len(plan))
    module, kind = plan["code_module"], plan["assessment_type"]
    weightless = (module == "GGG") & (kind != "Exam") | (module == "FFF") & (kind == "CMA")
    return plan.assign(weight=plan["weight"].mask(weightless, 0))


def _sites(rng: Generator, courses: pd.DataFrame) -> pd.DataFrame:
    kinds = pd.DataFrame({"activity_type": COMMON_SITES + ACTIVITY_TYPES})
    sites = courses[COURSE].merge(kinds, how="cross")
    sites = sites[(sites["activity_type"] == "homepage") | (rng.random(len(sites)) < 0.8)]
    sites.insert(0, "id_site", 500_000 + sites.index)
    return sites.assign(week_from=np.nan, week_to=np.nan).reset_index(drop=True)


def _students(rng: Generator, count: int) -> pd.DataFrame:
    education = rng.choice(len(EDUCATION), count, p=[0.04, 0.37, 0.4, 0.15, 0.04])
    return pd.DataFrame(
        {
            "id_student": 10_000 + np.arange(count),
            "gender": rng.choice(["F", "M"], count),
            "region": rng.choice(REGIONS, count),
            "highest_education": np.take(EDUCATION, education),
            "imd_band": [IMD_BANDS[band] for band in rng.integers(0, len(IMD_BANDS), count)],
            "age_band": rng.choice(["0-35", "35-55", "55<="], count, p=[0.68, 0.28, 0.04]),
            "disability": rng.choice(["N", "Y"], count, p=[0.9, 0.1]),
            "diligence": rng.normal(0.35 * (education - 1.8), 0.9),
        }
    )


def _enrol(rng: Generator, students: pd.DataFrame, courses: pd.DataFrame) -> pd.DataFrame:
    """Every student takes a course, and some come back for another, or for the same again."""
    takers = pd.concat([students, students.sample(frac=0.18, random_state=rng)], ignore_index=True)
    chosen = courses.sample(len(takers), replace=True, random_state=rng, ignore_index=True)
    rows = chosen.join(takers).drop_duplicates(ENROLMENT).sort_values(ENROLMENT, ignore_index=True)
    registered = pd.Series(rng.normal(-65, 35, len(rows)).round())
    return rows.assign(
        num_of_prev_attempts=rows.groupby(["code_module", "id_student"]).cumcount(),
        studied_credits=rng.choice([30, 60, 60, 90, 120], len(rows)),
        date_registration=registered.mask(rng.random(len(rows)) < 0.01),
        diligence=rows["diligence"] + rng.normal(0, 0.3, len(rows)),
    )


def _with_outcomes(rng: Generator, rows: pd.DataFrame) -> pd.DataFrame:
    """Unregistration all but equals Withdrawn: a few lack the date, and a few Fails have one."""
    leaves = rng.normal(rows["diligence"], 1.0) < -0.75
    merit, chance = rng.normal(rows["diligence"], 0.4), rng.random(len(rows))
    result = np.select(
        [leaves & (chance > 0.01), leaves | (merit < -0.3), merit < 1.2],
        ["Withdrawn", "Fail", "Pass"],
        "Distinction",
    )
    left = pd.Series(rng.triangular(-30, 0, 230, len(rows)).round()).where(leaves)
    return rows.assign(
        final_result=result,
        date_unregistration=left.mask(chance > 0.98),
        last_day=left.fillna(rows["module_presentation_length"]),
    )


def _submissions(rng: Generator, enrolments: pd.DataFrame, plan: pd.DataFrame) -> pd.DataFrame:
    tasks = enrolments.merge(plan, on=COURSE)
    diligence, due = tasks["diligence"], tasks["date"].fillna(tasks["module_presentation_length"])
    banked = (tasks["num_of_prev_attempts"] > 0) & (due < 30)
    score = pd.Series(rng.normal(72 + 10 * diligence, 11)).clip(0, 100).round()
    in_batch = tasks["code_module"].isin(["BBB", "CCC"]) & (tasks["assessment_type"] == "CMA")
    dated = (due + rng.normal(-diligence, 3)).round().mask(in_batch, due + 2)
    work = tasks[["id_assessment", "id_student"]].assign(
        date_submitted=dated.mask(banked, -1).astype(int),
        is_banked=banked.astype(int),
        score=score.mask(rng.random(len(tasks)) < 0.005),
    )
    handed_in = (due <= tasks["last_day"]) & (rng.normal(diligence, 1.0) > -1.6)
    return work[handed_in | banked].reset_index(drop=True)


def _clicks(rng: Generator, enrolments: pd.DataFrame, vle: pd.DataFrame) -> pd.DataFrame:
    """Some enrolments have no click, and some rows are exact repeats."""
    days = (enrolments["last_day"] + 26).clip(lower=0)
    rate = 0.25 * np.exp(0.7 * enrolments["diligence"]) * (rng.random(len(days)) > 0.04)
    rows = enrolments.index.repeat(rng.poisson(rate * days))
    log = enrolments.loc[rows, ENROLMENT].reset_index(drop=True)
    log["id_site"] = _visited_sites(rng, log, vle)
    log["date"] = rng.integers(0, days[rows].to_numpy(int)) - 25
    log["sum_click"] = rng.geometric(0.3, len(log))
    return pd.concat([log, log.sample(frac=0.07, random_state=rng)], ignore_index=True)


def _visited_sites(rng: Generator, log: pd.DataFrame, vle: pd.DataFrame) -> np.ndarray:
    """A site of each row's own course; those listed first are the popular ones."""
    listed = vle.reset_index().groupby(COURSE)["index"].agg(["min", "size"])
    span = log[COURSE].join(listed, on=COURSE)
    position = span["min"] + span["size"] * rng.beta(1, 3, len(log))
    return vle["id_site"].to_numpy()[position.astype(int)]
