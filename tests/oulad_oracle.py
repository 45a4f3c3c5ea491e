"""OULAD's features in plain pandas, sharing no code with the builder.

The tests compare values with it, and the benchmark times `click_features` on the real CSV.
"""

from datetime import date

import numpy as np
import pandas as pd

COURSE = ["code_module", "code_presentation"]


def click_features(log, vle, enrolments, today):
    """Every click feature, one row an enrolment. `today` gives each enrolment's cutoff day."""
    rows = enrolments.assign(today=today, course=enrolments.groupby(COURSE).ngroup())
    rows = rows.reset_index(names="enrolment")
    sites = vle.merge(rows.drop_duplicates("course")[[*COURSE, "course", "today"]])
    sites = sites.set_index("id_site").astype({"activity_type": "category"})
    log = log[log["date"] <= log["id_site"].map(sites["today"])]
    log = log.assign(course=log["id_site"].map(sites["course"]))
    log = log.merge(rows[["course", "id_student", "enrolment"]])
    found = pd.concat([_from_days(log, rows), _from_sites(log, sites, rows)], axis=1)
    for name in ["clicks", "active_days", "sites_visited", "clicks_last_7", "clicks_last_28"]:
        ranks = found[name].groupby(rows["course"][found.index]).rank(pct=True)
        found[f"{name}_percentile"] = ranks
    return _fill_silent(found.reindex(rows.index))


def _fill_silent(features):
    undefined = ["first_day", "last_day", "clicks_per_active_day", "days_ahead_of_peers"]
    undefined += ["longest_gap", "mean_gap", "gap_spread", "days_since_last_click"]
    undefined += ["mean_click_age", "week_concentration"]
    return features.fillna(dict.fromkeys(features.columns.difference(undefined), 0)).astype(float)


def _from_days(log, rows):
    days = log.groupby(["enrolment", "date"], as_index=False)["sum_click"].sum()
    who, clicks = days["enrolment"], days["sum_click"]
    age = who.map(rows["today"]) - days["date"]
    gaps = days.groupby("enrolment")["date"].diff().groupby(who)
    weeks = clicks.groupby([who, age // 7]).sum()
    total = clicks.groupby(who).sum()

    def clicks_aged(low, high):
        return clicks.where(age.between(low, high), 0).groupby(who).sum()

    return pd.DataFrame(
        {
            "clicks": total,
            "active_days": who.value_counts(),
            "first_day": days["date"].groupby(who).min(),
            "last_day": days["date"].groupby(who).max(),
            "clicks_before_course": clicks.where(days["date"] < 0, 0).groupby(who).sum(),
            "clicks_per_active_day": clicks.groupby(who).mean(),
            "busiest_day_clicks": clicks.groupby(who).max(),
            **{f"clicks_last_{n}": clicks_aged(0, n - 1) for n in (7, 14, 28)},
            **{f"active_days_last_{n}": (age < n).groupby(who).sum() for n in (7, 14, 28)},
            "active_weeks": weeks.groupby(level=0).size(),
            "longest_gap": gaps.max(),
            "mean_gap": gaps.mean(),
            "gap_spread": gaps.std(ddof=0),
            "week_on_week": np.log1p(clicks_aged(0, 6)) - np.log1p(clicks_aged(7, 13)),
            "fortnight_on_fortnight": np.log1p(clicks_aged(0, 13)) - np.log1p(clicks_aged(14, 27)),
            "days_since_last_click": age.groupby(who).min(),
            "mean_click_age": (age * clicks).groupby(who).sum() / total,
            "week_concentration": (weeks.div(total, level=0) ** 2).groupby(level=0).sum(),
        }
    )


def _from_sites(log, sites, rows):
    log = log.assign(early=log["sum_click"].where(log["date"] < 0, 0))
    visits = log.groupby(["enrolment", "id_site"], as_index=False).agg(
        first=("date", "min"), clicks=("sum_click", "sum"), before=("early", "sum")
    )
    visits = visits.join(sites[["activity_type", "course"]], on="id_site").assign(visited=1)
    by_type = visits.groupby(["enrolment", "activity_type"], observed=False)
    by_type = by_type[["clicks", "before", "visited"]].sum().unstack()
    by_type.columns = by_type.columns.map("_".join)
    return by_type.join(_coverage(visits, rows))


def _coverage(visits, rows):
    by_site = visits.groupby("id_site")["first"]
    students = visits.groupby("course")["enrolment"].transform("nunique")
    visitors = by_site.transform("size")
    visits = visits.assign(
        visitors=visitors,
        core=visitors >= students / 2,
        rare=visitors < students / 10,
        ahead=np.floor(by_site.transform("mean")) - visits["first"],
    )
    counted = ["visited", "core", "visitors"]
    own = visits.groupby("enrolment")[[*counted, "rare", "ahead"]].sum()
    available = visits.drop_duplicates("id_site").groupby("course")[counted].sum()
    shares = own[counted] / available.loc[rows["course"][own.index]].set_axis(own.index)
    return shares.set_axis(["site_share", "core_site_share", "popularity_share"], axis=1).assign(
        sites_visited=own["visited"],
        rare_sites_visited=own["rare"],
        days_ahead_of_peers=own["ahead"] / own["visited"],
    )


def course_features(tables, row, day):
    """The design of one enrolment's course."""
    plan, sites = _of_course(tables.assessments, row), _of_course(tables.vle, row)
    work = plan[plan["assessment_type"] != "Exam"]
    tutor, computer = (work[work["assessment_type"] == kind] for kind in ("TMA", "CMA"))
    gaps = np.diff(sorted(work["date"]))
    return {
        "course_length": _of_course(tables.courses, row)["module_presentation_length"].item(),
        "tutor_assessments": len(tutor),
        "computer_assessments": len(computer),
        "exams": len(plan) - len(work),
        "tutor_weight": tutor["weight"].sum(),
        "computer_weight": computer["weight"].sum(),
        "assessments_due": (work["date"] <= day).sum(),
        "weight_due": work["weight"][work["date"] <= day].sum(),
        "first_deadline": work["date"].min(),
        "last_deadline": work["date"].max(),
        "mean_deadline_gap": gaps.mean(),
        "deadline_gap_spread": gaps.std(ddof=1),
        "mean_weight": work["weight"].mean(),
        "largest_weight": work["weight"].max(),
        "sites": len(sites),
        **{
            f"sites_{kind}": (sites["activity_type"] == kind).sum()
            for kind in tables.vle["activity_type"].unique()
        },
    }


def coursework_features(tables, row, day, delay):
    """One enrolment's submissions and marks."""
    plan = _of_course(tables.assessments, row)
    plan = plan[plan["assessment_type"] != "Exam"]
    plan = plan if plan["weight"].any() else plan.assign(weight=1.0)
    peers = tables.student_assessment.merge(plan)
    peers = peers[peers["date_submitted"] <= day].sort_values(["date_submitted", "id_assessment"])
    own = peers[peers["id_student"] == row.id_student]
    registered = ~(_of_course(tables.student_registration, row)["date_registration"] > day)
    recorded = _days_on_record(peers[peers["is_banked"] == 0], registered.sum())
    return _submissions(plan, peers, own, day, recorded) | _marks(peers, own, day - delay)


def _days_on_record(work, students):
    """By assessment, the first day by which a tenth of the students had it in."""
    days = {}
    for task, dates in work.groupby("id_assessment")["date_submitted"]:
        if enough := [day for day in dates if 10 * (dates <= day).sum() >= students]:
            days[task] = min(enough)
    return days


def _submissions(plan, peers, own, day, recorded):
    fresh = own[own["is_banked"] == 0]
    early = [
        work.date - work.date_submitted
        for work in fresh.itertuples()
        if not work.date < work.date_submitted <= recorded.get(work.id_assessment, np.inf)
    ]
    early = pd.Series(early, dtype=float)
    to_do = plan[~plan["id_assessment"].isin(own["id_assessment"])]
    due = plan[(plan["date"] <= day) & plan["id_assessment"].isin(list(recorded))]
    missed, due_weight = due[due.index.isin(to_do.index)], due["weight"].sum()
    sent_by_peers = peers["id_assessment"].isin(to_do["id_assessment"]).sum()
    return {
        "submitted": len(fresh),
        "submitted_late": (early < 0).sum(),
        "mean_days_early": early.mean(),
        "least_days_early": early.min(),
        "last_days_early": early.tail(1).mean(),
        "missed": len(missed),
        "missed_weight_share": missed["weight"].sum() / due_weight if due_weight else 0,
        "behind_peers": sent_by_peers / max(1, peers["id_student"].nunique()),
        "banked": own["is_banked"].sum(),
    }


def _marks(peers, own, marked_until):
    out = peers[(peers["date_submitted"] <= marked_until) & (peers["is_banked"] == 0)]
    out = out[out["score"].notna()]
    marked = out[out.index.isin(own.index)]
    score, weight = marked["score"], marked["weight"]
    ranks = pd.Series([_rank(mark, out) for mark in marked.itertuples()], dtype=float)
    return {
        "marks_received": len(marked),
        "mean_mark": score.mean(),
        "lowest_mark": score.min(),
        "highest_mark": score.max(),
        "first_mark": score.head(1).mean(),
        "last_mark": score.tail(1).mean(),
        "mean_mark_rank": ranks.mean(),
        "lowest_mark_rank": ranks.min(),
        "last_mark_rank": ranks.tail(1).mean(),
        "weighted_mark": np.average(score, weights=weight) if weight.any() else np.nan,
        "mean_tutor_mark": score[marked["assessment_type"] == "TMA"].mean(),
        "mean_computer_mark": score[marked["assessment_type"] == "CMA"].mean(),
        "mean_banked_mark": own["score"][own["is_banked"] == 1].mean(),
    }


def _rank(mark, marks):
    rivals = marks["score"][marks["id_assessment"] == mark.id_assessment]
    return ((rivals < mark.score).sum() + (rivals <= mark.score).sum() + 1) / 2 / len(rivals)


def history_features(tables, row, day, delay):
    """What one enrolment's student had done on their other courses."""
    kinds = ["enrolments", "passes", "distinctions", "fails", "withdrawals", "undecided"]
    found = {f"earlier_{kind}": 0 for kind in kinds}
    found |= {"parallel_enrolments": 0, "parallel_withdrawals": 0, "days_as_student": 0}
    own = tables.student_info[tables.student_info["id_student"] == row.id_student]
    scores = []
    for other in own.merge(tables.student_registration).merge(tables.courses).itertuples():
        lead = start_day(row.code_presentation) - start_day(other.code_presentation)
        itself = lead == 0 and other.code_module == row.code_module
        if itself or lead < 0 or other.date_registration > day + lead:
            continue
        for name in _counted_as(other, lead, day + lead, delay):
            found[name] += 1
        found["days_as_student"] = max(found["days_as_student"], lead)
        work = tables.student_assessment.merge(_of_course(tables.assessments, other))
        work = work[(work["id_student"] == row.id_student) & (work["assessment_type"] != "Exam")]
        seen = (work["is_banked"] == 0) & (work["date_submitted"] + delay <= day + lead)
        scores += list(work["score"][seen])
    scores = pd.Series(scores, dtype=float)
    return found | {"mean_other_mark": scores.mean(), "lowest_other_mark": scores.min()}


def _counted_as(other, lead, day, delay):
    left = other.date_unregistration <= day
    if lead == 0:
        return ["parallel_enrolments"] + ["parallel_withdrawals"] * int(left)
    if left:
        kinds = ["withdrawals"]
    elif day <= other.module_presentation_length + delay:
        kinds = ["undecided"]
    else:
        kinds = {
            "Pass": ["passes"],
            "Distinction": ["passes", "distinctions"],
            "Fail": ["fails"],
            "Withdrawn": ["withdrawals"],
        }[other.final_result]
    return [f"earlier_{kind}" for kind in ["enrolments", *kinds]]


def start_day(presentation):
    return date(int(presentation[:4]), {"B": 2, "J": 10}[presentation[4]], 1).toordinal()


def _of_course(table, row):
    same_module = table["code_module"] == row.code_module
    return table[same_module & (table["code_presentation"] == row.code_presentation)]
