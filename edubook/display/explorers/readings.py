"""Can you reach the claim? The reader picks options, and sees the readings that took them."""

from html import escape

import numpy as np
import pandas as pd
from matplotlib.ticker import MaxNLocator

from edubook.claims.ledger import Assumption, option_name
from edubook.claims.readings import Readings
from edubook.claims.rule import standard_margin
from edubook.display.explorers import controls
from edubook.display.numbers import capitalised, figure
from edubook.evaluation.metrics import better_sign, metric_label

ANCHOR = "reach-the-claim"
_HELP = (
    "<p>Each mark is a reading that we ran, and ✚ means that one of its options is a leak. Choose "
    "options, and the readings that took them stay lit. A dashed border marks an option that we "
    "did not run together with your other choices.</p>"
)
_NOT_RUN = "<p><strong>We did not run this combination.</strong> Set a choice back to “any”.</p>"


def reach_the_claim(readings: Readings) -> str:
    table = readings.table.assign(leaking=readings.leaking, reaching=readings.reaching)
    best_first = better_sign(readings.metric) < 0
    table = table.dropna(subset="value").sort_values("value", ascending=best_first, kind="stable")
    rows = [row for _, row in table.iterrows()]
    tally = (
        f"<p>Readings lit: {controls.count('.dot')} of {len(rows)}. Reaching the claim: "
        f"{controls.count('.dot.reaching')}. Of those, with no ✚: "
        f"{controls.count('.dot.reaching:not(.leaking)')}.</p>"
    )
    scores = "".join(_score(row, readings) for row in rows)
    options = "".join(_options(row, readings) for row in rows)
    parts = [
        _HELP,
        f'<div class="pinned">{_chart(rows, readings)}<div role="status">',
        f'<div class="first">{scores}{_NOT_RUN}</div>{tally}</div></div>',
        controls.form(*map(_buttons, readings.choices), controls.RESET),
        f'<div class="first">{options}</div>',
    ]
    return controls.explorer(ANCHOR, "can you reach the claim?", "".join(parts))


def _buttons(choice: Assumption) -> str:
    labels = {"": "any"}
    for option in choice.options:
        marks = ["our primary"] * (option == choice.options[0]) + ["✚ leak"] * (
            option in choice.leaks
        )
        labels[option_name(option)] = option_name(option) + f" ({', '.join(marks)})" * bool(marks)
    return controls.one_of(str(choice.choice), choice.open, labels)


def _taken(row: pd.Series, readings: Readings) -> dict[str, str]:
    return {str(each.choice): row[each.choice] for each in readings.choices}


def _score(row: pd.Series, readings: Readings) -> str:
    gap = figure(abs(row["value"] - readings.claimed))
    outcome = "reaches the claim" if row["reaching"] else f"misses the claim by {gap}"
    return (
        f"<p{controls.when(_taken(row, readings))}>The best one lit scores "
        f"<strong>{figure(row['value'])}</strong>, and {outcome}. "
        f"It takes {'a' if row['leaking'] else 'no'} leaking option.</p>"
    )


def _options(row: pd.Series, readings: Readings) -> str:
    taken = _taken(row, readings)
    listed = escape(" · ".join(taken.values())) + " (our primary reading)" * bool(row["primary"])
    return f"<p{controls.when(taken)}><small>The best one lit took: {listed}</small></p>"


def _chart(rows: list[pd.Series], readings: Readings) -> str:
    """Placed in per cent, so that its text keeps its size on any screen."""
    claimed, margin = readings.claimed, standard_margin(readings.metric, readings.claimed)
    values = [claimed - margin, claimed + margin, *(row["value"] for row in rows)]
    ends = (min(values), max(values))

    def x(value: float) -> str:
        return f"{np.interp(value, ends, (3, 97)):.1f}%"

    band = f"left:{x(claimed - margin)};right:calc(100% - {x(claimed + margin)})"
    parts = [f'<span class="band" style="{band}"></span>']
    for number, row in enumerate(rows):
        kinds = " ".join(["dot", *(kind for kind in ("leaking", "reaching") if row[kind])])
        place = f"left:{x(row['value'])};top:{14 + 18 * (number % 5)}%"
        when = controls.when(_taken(row, readings))
        parts.append(f'<span class="{kinds}" style="{place}"{when}></span>')
    ticks = MaxNLocator(6, steps=[1, 2, 5, 10]).tick_values(*ends)
    ticks = [tick for tick in ticks if ends[0] <= tick <= ends[1]]
    parts += [f'<span class="tick" style="left:{x(tick)}">{tick:g}</span>' for tick in ticks]
    better = "higher" if better_sign(readings.metric) > 0 else "lower"
    axis = (
        f"{escape(capitalised(metric_label(readings.metric)))}: {better} is better. "
        f'<span class="claim">Claimed: {claimed:g}</span>'
    )
    return f'<p>{axis}</p><div class="strip" aria-hidden="true">{"".join(parts)}</div>'
