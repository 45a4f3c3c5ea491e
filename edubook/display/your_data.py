"""What the `your_data` report says. It has no `glue`, so its sentences are outputs."""

from collections.abc import Mapping, Sequence
from html import escape

import numpy as np
import pandas as pd

from edubook.compare.contest import LEVEL, Outcome
from edubook.compare.problem import Problem
from edubook.datasets.table import Table
from edubook.display import tables, theme
from edubook.display.figures.regression import p_text
from edubook.display.numbers import capitalised, figure, span
from edubook.display.page import Html
from edubook.evaluation.checks import Check, Finding
from edubook.evaluation.metrics import metric_label
from edubook.evaluation.splits import Split


def together(*parts: Html | str) -> Html:
    """Tables and sentences as one output, in which MathJax leaves a name like $x$ alone."""
    markup = (each.markup if isinstance(each, Html) else f"<p>{escape(each)}</p>" for each in parts)
    return Html(f'<div class="tex2jax_ignore mathjax_ignore">{"".join(markup)}</div>', "text")


def box(title: str, *sentences: str, warning: bool = False) -> Html:
    stamp = f"[{theme.stamp()}] " if theme.stamp() else ""
    heading = f'<p class="admonition-title">{escape(stamp + title)}</p>'
    kind = "warning" if warning else "note"
    return Html(f'<div class="admonition {kind}">{heading}{together(*sentences).markup}</div>')


def show_findings(findings: Sequence[Finding]) -> Html:
    if not findings:
        return box("The checks found nothing", "They cannot know when each column was recorded.")
    rows = [
        [tables.stacked(capitalised(each.check), each.listed), escape(each.detail)]
        for each in findings
    ]
    found = tables.grid(["Check, and columns", "What was found"], rows, "Findings")
    found = Html(found.markup.replace("<details ", "<details open "))
    if not any(each.gives_away or each.check == Check.REPEATED for each in findings):
        return together(found)
    advice = "Until these findings are dealt with, a score may be better than it would be in use."
    return together(box("This table may leak", advice, warning=True), found)


def show_reading(source: Table, problem: Problem) -> Html:
    rows, predictors = problem.data.shape
    answer = "a number."
    if problem.classes:
        sizes = zip(problem.classes, np.bincount(problem.target), strict=True)
        classes = ", ".join(f"{name!r} ({size:,})" for name, size in sizes)
        answer = f"one of {classes}. The class of interest is {problem.classes[-1]!r}."
    sentence = (
        f"The models get {rows:,} of its {len(source.data):,} rows and {predictors:,} of its "
        f"{source.data.shape[1]:,} columns. They predict {problem.question.target!r}, which is"
    )
    dropped = ", ".join(map(repr, problem.question.drop))
    notes = [*source.notes, *problem.notes, *([f"Dropped: {dropped}."] if dropped else [])]
    columns = source.columns.assign(use=problem.uses)
    reading = tables.table(columns, "How each column was read", fold=True)
    return together(f"{sentence} {answer}", *([" ".join(notes)] if notes else []), reading)


def show_protocol(problem: Problem, splits: Sequence[Split], caps: Mapping[str, int]) -> Html:
    question, largest = problem.question, max(len(split.train) for split in splits)
    sentences = [f"Each model was trained {len(splits)} times, on up to {largest:,} rows."]
    if question.time:
        sentences.append(f"Training rows are earlier than test rows by {question.time!r}.")
    if question.group:
        sentences.append(f"No value of {question.group!r} is on both sides of a split.")
    sampled = [f"{name} on {rows:,}" for name, rows in caps.items() if rows < largest]
    if sampled:
        sentences.append(
            f"To save time, these trained on a random sample of those rows, which may cost them "
            f"some accuracy: {', '.join(sampled)}. All were tested on the same rows."
        )
    return together(" ".join(sentences))


def show_outcome(outcome: Outcome) -> Html:
    metric, simple = metric_label(outcome.metric), outcome.simple.lower()
    sentences = [f"No model has a better mean {metric} than {simple}."]
    if outcome.winner != outcome.simple:
        lead = outcome.leads.loc[outcome.winner]
        verdict = "is more than chance explains" if lead["p_value"] < LEVEL else "could be chance"
        sentences = [
            f"{outcome.winner} has the best mean {metric}. Its lead over {simple} is "
            f"{figure(lead['mean'])} ({span(lead['low'], lead['high'])}). Allowing for the "
            f"{len(outcome.leads)} rivals that were tried, that {verdict}."
        ]
    if outcome.recommended not in (outcome.simple, outcome.winner):
        sentences.append(f"The lead of {outcome.recommended} is smaller, but clear of chance.")
    is_useful = outcome.over_nothing.low > 0
    sentences.append(
        f"The recommended model {'beats' if is_useful else 'is not shown to beat'} doing nothing: "
        f"its lead is {figure(outcome.over_nothing.mean)} ({span(*outcome.over_nothing[1:3])})."
    )
    rows = [
        [escape(name), tables.with_range(*lead[:3]), escape(p_text(lead[3]))]
        for name, lead in zip(outcome.leads.index, outcome.leads.to_numpy(), strict=True)
    ]
    headings = ["Model", f"Lead in {metric}, 95% range", "Corrected p"]
    return together(
        box(f"Recommended: {outcome.recommended}", *sentences, warning=not is_useful),
        tables.grid(headings, rows, f"Each rival against {simple}; above zero is better"),
    )


def show_importances(importances: pd.DataFrame, columns: int) -> Html:
    rows = [[escape(row[0]), tables.with_range(*row[1:4])] for row in importances.itertuples()]
    caption = "Every column"
    if len(rows) < columns:
        caption = f"Of {columns:,} columns, those that a small LightGBM used most"
    return together(tables.grid(["Column", "Loss, 95% range"], rows, caption, fold=True))


def show_predictions(count: int, model: str, rows: int, notes: Sequence[str]) -> Html:
    return together(
        Html("<h3>New students</h3>"),
        f"{model} was fitted again, on {rows:,} rows, and made {count:,} predictions. They are in "
        "predictions.csv, which names students and so is no part of this page.",
        *notes,
    )
