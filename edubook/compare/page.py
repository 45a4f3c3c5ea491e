"""The sections of the report. It has no `glue`, so its sentences about a table are outputs."""

from collections.abc import Mapping
from html import escape
from typing import Any

import numpy as np
import pandas as pd

from edubook.compare import advice, counts, opening, risk
from edubook.compare.comparison import CONTEST, REFIT_ROWS, WITH, WITHOUT, Comparison
from edubook.compare.markup import bar, box, bullets, command, heading, led_by, together
from edubook.compare.problem import Problem
from edubook.compare.question import with_flags
from edubook.compare.study import Study
from edubook.display import tables
from edubook.display.numbers import capitalised
from edubook.display.page import Html
from edubook.evaluation.metrics import metric_label

MEANINGS = {
    "auc": "The chance that a student with the bad outcome is given a higher risk than one "
    "without. Guessing gets 0.5, and a perfect model 1.",
    "accuracy": "The share of students put in the right class.",
    "recall": "Of the students with the bad outcome, the share put in that class.",
    "f1_macro": "How well each class is found without false alarms, from 0 to 1, on average.",
    "rmse": "A typical error in the target's own units, in which large errors count for more.",
    "mae": "The average size of an error.",
    "r2": "The share of the differences between students that is explained. Guessing gets 0.",
}


def show_opening(comparison: Comparison) -> Html:
    problem, is_useful = comparison.problem, comparison.outcome.beats_nothing
    step, asked = advice.next_step(problem.question, problem.classes, is_useful)
    answers = [led_by(*each) for each in opening.answers(comparison).items()]
    parts = [*answers, led_by("What next?", f"{step} this in the folder that holds your files:")]
    return box(
        "In short", *parts, command(asked.command()), warning=opening.is_alarming(comparison)
    )


def show_findings(problem: Problem) -> Html:
    if not problem.findings:
        return together("The checks found nothing.")
    rows = [
        [
            tables.stacked(capitalised(each.check), each.listed),
            f"{escape(with_flags(each.detail))} <b>{escape(advice.action(each, problem))}</b>",
        ]
        for each in problem.findings
    ]
    headings = ["Check, and columns", "What was found, and done"]
    return together(tables.grid(headings, rows, "Findings"))


def show_alternatives(problem: Problem) -> Html:
    steps = advice.alternatives(problem)
    return together(*(part for words, line in steps for part in (words, command(line))))


def show_reading(study: Study) -> Html:
    problem, (rows, columns) = study.problem, study.source.data.shape
    sentence = (
        f"The models get {len(problem.data):,} of the {rows:,} rows that were read, and "
        f"{problem.data.shape[1]:,} of the {columns:,} columns."
    )
    if problem.classes:
        sizes = dict(zip(problem.classes.names, np.bincount(problem.target), strict=True))
        bad_first = dict.fromkeys([*problem.classes.bad, *sizes])
        listed = ", ".join(f"{name!r} ({sizes[name]:,})" for name in bad_first)
        sentence += f" The classes, with their rows, are {listed}."
    read = study.source.columns.assign(use=problem.uses).rename(columns={"missing": "empty"})
    how = tables.table(read, "How each column was read", fold=True)
    return together(sentence, bullets(study.notes), how)


def show_scores(comparison: Comparison) -> Html:
    caption = "Each model's mean score, with its 95% range below it"
    terms = [
        led_by(f"{capitalised(metric_label(name))}.", MEANINGS[name])
        for name in comparison.problem.metrics
    ]
    return together(_protocol(comparison), tables.score_table(comparison.scores, caption), *terms)


def _protocol(comparison: Comparison) -> str:
    question, splits = comparison.problem.question, comparison.splits
    largest, models = max(len(split.train) for split in splits), set(comparison.scores["model"])
    sentences = [f"Each model was trained {len(splits)} times, on up to {largest:,} rows."]
    if question.time:
        sentences.append(f"Training rows are earlier than test rows by {question.time!r}.")
    if question.group:
        sentences.append(f"No value of {question.group!r} is on both sides of a split.")
    caps = comparison.most_rows.items()
    if sampled := [
        f"{name} on {rows:,}" for name, rows in caps if rows < largest and name in models
    ]:
        sentences.append(
            f"To save time, these trained on a random sample of those rows, which may cost them "
            f"some accuracy: {', '.join(sampled)}. All were tested on the same rows."
        )
    return " ".join(sentences)


def show_leads(comparison: Comparison) -> Html:
    rows = [
        [escape(name), tables.with_range(mean, low, high), comparison.outcome.standings[name]]
        for name, mean, low, high, _ in comparison.outcome.leads.itertuples()
    ]
    headings = ["Model", f"Lead in {metric_label(comparison.metric)}, 95% range", "Verdict"]
    caption = f"Each model against {comparison.best}, which is recommended. Below zero is worse"
    return together(tables.grid(headings, rows, caption))


def show_ladder(comparison: Comparison) -> Html | None:
    problem = comparison.problem
    if not problem.giveaways:
        return None
    used = [name for name in problem.involved if name in problem.data]
    rungs = {WITH: "With them", CONTEST: "Without them", WITHOUT: "Without them"}
    if used:
        rungs[CONTEST] = (
            f"Without {advice.quoted(problem.left_out)}" if problem.left_out else rungs[WITH]
        )
    rungs[CONTEST] += ", as in the contest"
    scores = comparison.ladder.assign(columns=comparison.ladder["experiment"].map(rungs))
    caption = f"{metric_label(comparison.metric)}, with its 95% range"
    return together(
        heading("With and without the giveaways"),
        f"The answer can be worked out from {advice.quoted(problem.involved, most=20)}. A score "
        "with such columns says how well a model can copy the answer, and not how well it would do "
        "before the answer is known.",
        tables.score_table(scores, caption, rows="columns", columns="model"),
    )


def show_importances(comparison: Comparison, shown: int = 10) -> Html:
    losses, columns = comparison.importances, comparison.problem.data.shape[1]
    largest = max(losses["mean"].max(), 1e-9)
    rows = [
        [escape(name), bar(mean / largest), tables.with_range(mean, low, high)]
        for name, mean, low, high, _ in losses.itertuples()
    ]
    change = "lost" if comparison.problem.classes else "added"
    headings = ["Column", "Reliance", f"{metric_label(comparison.metric)} {change}, 95% range"]
    parts = [tables.grid(headings, rows[:shown], f"What {comparison.best} leans on most")]
    if rows[shown:]:
        rest = "The other columns" if len(rows) == columns else f"The next, of {columns:,} columns"
        parts.append(tables.grid(headings, rows[shown:], rest, fold=True))
    return together(*parts)


def show_errors_by(comparison: Comparison) -> Html | None:
    problem = comparison.problem
    if not problem.question.by:
        return None
    words = "A mean of predicted minus true that is above zero flatters the group."
    if problem.classes:
        words = (
            f"Suppose that you flag as many students as really get {problem.classes.quoted}. "
            "Missed is the share of those who are not flagged, and false alarms the share of the "
            "others who are."
        )
    small = "Small groups differ by chance, and a figure for fewer than five rows is left blank."
    found = [
        tables.table(_errors_by(comparison, name), name, digits=2) for name in problem.question.by
    ]
    return together(heading("Does it serve every group alike?"), f"{words} {small}", *found)


def _errors_by(comparison: Comparison, column: str) -> pd.DataFrame:
    problem = comparison.problem
    groups = counts.broad_groups(problem.rows[column], problem.students)
    if problem.classes:
        return counts.misses_by(risk.as_risks(comparison.out_of_fold, problem.classes), groups)
    return counts.errors_by(comparison.out_of_fold, groups)


def show_predictions(comparison: Comparison, study: Study) -> Html | None:
    if study.new is None:
        return None
    rows, count = len(comparison.problem.data), len(study.new.data)
    rows = min(rows, REFIT_ROWS.get(comparison.best, rows))
    return together(
        heading("New students"),
        f"{comparison.best} was trained again, on {rows:,} rows, and made {count:,} predictions. "
        "They are in predictions.csv, which names students and so is no part of this page.",
    )


def show_origin(run: Mapping[str, Any]) -> Html:
    version, asked = run["packages"]["edubook"], run["parameters"]
    return together(
        f"Made by edubook {version}, at {asked['scale']} scale with seed {asked['seed']}."
    )
