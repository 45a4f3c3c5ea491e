"""A benchmark as a table for a paper, in Markdown and in LaTeX."""

import re
from math import isnan
from typing import Any

import pandas as pd

from edubook.display.numbers import capitalised, figure, span, words
from edubook.evaluation.metrics import better_sign, metric_label

_LATEX = {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
_LATEX |= {"<": "$<$", ">": "$>$", "|": "$|$", "−": "$-$", "–": "--", "²": "$^2$"}
_LATEX |= {sign: "\\" + sign for sign in "&%$#_{}"}


def as_markdown(standings: pd.DataFrame, comparison: pd.DataFrame, run: dict[str, Any]) -> str:
    tables = []
    for model in run["models"]:
        rows = [list(map(_as_text, row)) for row in _rows(model, standings, comparison)]
        widths = [max(3, *map(len, column)) for column in zip(*rows, strict=True)]
        rows.insert(1, ["-" * width for width in widths])
        lines = [f"| {' | '.join(map(str.ljust, row, widths))} |" for row in rows]
        tables.append("\n".join([_as_text(_caption(model, standings, run)), "", *lines, ""]))
    return "\n".join(tables)


def as_latex(standings: pd.DataFrame, comparison: pd.DataFrame, run: dict[str, Any]) -> str:
    """Needs the booktabs package."""
    tables = []
    for model in run["models"]:
        rows = _rows(model, standings, comparison)
        head, *body = (" & ".join(map(_escaped, row)) + r" \\" for row in rows)
        tables += [
            r"\begin{table}\centering\small",
            rf"\caption{{{_escaped(_caption(model, standings, run))}}}",
            rf"\begin{{tabular}}{{rl{'r' * (len(rows[0]) - 2)}}}",
            *[r"\toprule", head, r"\midrule", *body, r"\bottomrule"],
            r"\end{tabular}",
            r"\end{table}",
        ]
    return "\n".join(tables) + "\n"


def _rows(model: str, standings: pd.DataFrame, comparison: pd.DataFrame) -> list[list[str]]:
    """The headings, then a row for each model in order of place."""
    metrics = list(standings["metric"][standings["model"] == model])
    means = standings.pivot(index="model", columns="metric", values="mean")[metrics]
    own = comparison[(comparison["model"] == model) & (comparison["metric"] == metrics[0])]
    leads = {row.rival: _lead(row) for row in own.itertuples()}
    labels = [capitalised(words(metric_label(metric))) for metric in metrics]
    return [["Place", "Model", *labels, "Lead (95% interval)", "p"]] + [
        [str(place), name, *map(figure, means.loc[name]), *leads.get(name, ["", ""])]
        for place, name in standings[["place", "model"]].drop_duplicates().to_numpy()
    ]


def _lead(row: Any) -> list[str]:
    interval = "" if isnan(row.low) else f" ({span(row.low, row.high)})"
    return [figure(row.lead) + interval, "<0.001" if row.p < 0.001 else figure(row.p)]


def _caption(model: str, standings: pd.DataFrame, run: dict[str, Any]) -> str:
    own = standings[standings["model"] == model].iloc[0]
    better = "higher" if better_sign(own["metric"]) > 0 else "lower"
    label = metric_label(own["metric"])
    scaled = model in run["scaled_table"]
    sentences = [
        run["caveat"],
        f"On edubook's task {run['task']}, {model} takes place {own['place']} of "
        f"{standings['model'].nunique()} by mean {label} ({better} is better).",
        "It was given scaled numbers, as it takes no categories or gaps." * scaled,
        f"A lead is {model}'s over that row, by a {run['test']}, with Holm's correction of p.",
    ]
    return " ".join(filter(None, sentences))


def _as_text(text: str) -> str:
    return re.sub(r"([\\|*`\[]|<(?=[A-Za-z/!])|\b_|_\b)", r"\\\1", text)


def _escaped(text: str) -> str:
    return text.translate(str.maketrans(_LATEX))
