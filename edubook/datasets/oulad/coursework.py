"""Features of the coursework handed in by a cutoff. Exams are outcomes, and never count."""

import math

import pandas as pd

from edubook.datasets.oulad.cutoff import Cutoff
from edubook.datasets.oulad.tables import COURSE, Tables

ONE_IN = 10  # a task is on record once one in this many of the course has it


def coursework_features(cutoff: Cutoff) -> dict[str, pd.DataFrame]:
    """The groups submissions and marks."""
    # Banked work is dated -1 and was done on an earlier attempt, so it is neither early nor fresh.
    fresh, banked = (cutoff.coursework.query(f"is_banked == {flag}") for flag in (0, 1))
    rows, recorded = cutoff.today.index, _recorded_days(cutoff, fresh)
    submissions = [
        _timing(fresh, recorded, rows),
        _deadlines(cutoff, recorded),
        _count(banked, rows).rename("banked"),
    ]
    marks = _marks(fresh.dropna(subset="score"), rows).assign(
        weighted_mark=weighted_score(cutoff.tables, fresh),
        mean_tutor_mark=_mean_score(fresh.query("assessment_type == 'TMA'"), rows),
        mean_computer_mark=_mean_score(fresh.query("assessment_type == 'CMA'"), rows),
        mean_banked_mark=_mean_score(banked, rows),
    )
    return {"submissions": pd.concat(submissions, axis=1), "marks": marks}


def weighted_score(tables: Tables, work: pd.DataFrame) -> pd.Series:
    """Each enrolment's weighted mean mark over `work`; NaN where none of it carries weight."""
    weight = work["id_assessment"].map(counted_weights(tables)).where(work["score"].notna())
    sums = pd.DataFrame({"points": weight * work["score"], "weight": weight})
    sums = sums.groupby(work["enrolment"]).sum().reindex(tables.enrolments.index)
    return sums["points"] / sums["weight"]


def counted_weights(tables: Tables) -> pd.Series:
    """Coursework weights by assessment. Where a course has only zeros, as GGG does, all are 1."""
    plan = tables.assessments.query("assessment_type != 'Exam'").set_index("id_assessment")
    return plan["weight"].where(plan.groupby(COURSE)["weight"].transform("sum") > 0, 1.0)


def _count(work: pd.DataFrame, rows: pd.Index) -> pd.Series:
    return work.groupby("enrolment").size().reindex(rows, fill_value=0)


def _mean_score(work: pd.DataFrame, rows: pd.Index) -> pd.Series:
    return work.groupby("enrolment")["score"].mean().reindex(rows)


def _recorded_days(cutoff: Cutoff, work: pd.DataFrame) -> pd.Series:
    """The day on which each assessment came on record, or infinity if it hasn't by the cutoff.

    Some modules date a whole class's computer-marked work days after its deadline, seemingly when
    it was processed. Until then, nobody can tell who was late or missed it.
    """
    registered = cutoff.registered.groupby(cutoff.tables.enrolments["course"]).sum()
    place = work.groupby("id_assessment")["date_submitted"].rank(method="first")
    enough = work[ONE_IN * place >= registered[work["course"]].to_numpy()]
    days = enough.groupby("id_assessment")["date_submitted"].min().astype(float)
    return days.reindex(cutoff.tables.assessments["id_assessment"], fill_value=math.inf)


def _timing(work: pd.DataFrame, recorded: pd.Series, rows: pd.Index) -> pd.DataFrame:
    """Work dated between its deadline and the day that it came on record has no known timing."""
    early = work["date"] - work["date_submitted"]
    in_batch = (early < 0) & (work["date_submitted"] <= work["id_assessment"].map(recorded))
    early = early.mask(in_batch)
    by_enrolment = early.groupby(work["enrolment"])
    columns = {
        "submitted": _count(work, rows),
        "submitted_late": _count(work[early < 0], rows),
        "mean_days_early": by_enrolment.mean(),
        "least_days_early": by_enrolment.min(),
        "last_days_early": by_enrolment.last(),
    }
    return pd.DataFrame(columns, rows)


def _deadlines(cutoff: Cutoff, recorded: pd.Series) -> pd.DataFrame:
    """What is overdue. `behind_peers` adds up, over work not in, the share of peers who sent it."""
    tasks = _tasks(cutoff)
    due = (tasks["date"] <= tasks["horizon"]) & (tasks["id_assessment"].map(recorded) < math.inf)
    missed = due & ~tasks["done"]
    weight = tasks["id_assessment"].map(counted_weights(cutoff.tables))
    parts = {
        "missed": missed,
        "missed_weight": weight * missed,
        "due_weight": weight * due,
        "behind_peers": tasks["peers_done"] * ~tasks["done"],
    }
    sums = pd.DataFrame(parts).groupby(tasks["enrolment"]).sum()
    sums = sums.reindex(cutoff.today.index, fill_value=0)
    share = (sums.pop("missed_weight") / sums.pop("due_weight")).fillna(0)
    return sums.assign(missed_weight_share=share)


def _tasks(cutoff: Cutoff) -> pd.DataFrame:
    """One row for each piece of coursework set to each enrolment."""
    work = cutoff.coursework
    plan = cutoff.tables.assessments.query("assessment_type != 'Exam'").set_index(COURSE)
    submitters = work.groupby(COURSE)["enrolment"].nunique().reindex(plan.index)
    peers_done = plan["id_assessment"].map(work["id_assessment"].value_counts())
    plan = plan[["id_assessment", "date"]].assign(peers_done=peers_done / submitters).fillna(0)
    rows = cutoff.tables.enrolments[COURSE].assign(horizon=cutoff.horizon)
    tasks = rows.reset_index(names="enrolment").merge(plan, on=COURSE)
    tasks = tasks.merge(work[["enrolment", "id_assessment", "date_submitted"]], how="left")
    return tasks.assign(done=tasks["date_submitted"].notna())


def _marks(marked: pd.DataFrame, rows: pd.Index) -> pd.DataFrame:
    """Ranks are taken among the marks out by the cutoff, so late work cannot move them."""
    marked = marked.assign(rank=marked.groupby("id_assessment")["score"].rank(pct=True))
    summary = marked.groupby("enrolment").agg(
        mean_mark=("score", "mean"),
        lowest_mark=("score", "min"),
        highest_mark=("score", "max"),
        first_mark=("score", "first"),
        last_mark=("score", "last"),
        mean_mark_rank=("rank", "mean"),
        lowest_mark_rank=("rank", "min"),
        last_mark_rank=("rank", "last"),
    )
    return summary.reindex(rows).assign(marks_received=_count(marked, rows))
