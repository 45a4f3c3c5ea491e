"""The tutor's list: what comes of calling some of a hundred students, in a chosen week."""

from collections.abc import Mapping

import pandas as pd

from edubook.display.explorers import controls

_FATES = {
    "found": "found: at risk, and called",
    "needless": "called for nothing: they pass",
    "missed": "missed: at risk, and not called",
    "spared": "rightly left alone",
}


def tutors_list(outcomes: Mapping[int, pd.DataFrame]) -> str:
    """`outcomes` has a table from `call_outcomes` for each week."""
    states = [
        _state(week, int(called), own["found"], own["at risk"])
        for week, table in outcomes.items()
        for called, own in table.iterrows()
    ]
    weeks = {str(week): f"Week {week}" for week in sorted(outcomes)}
    first, second, *_, last = next(iter(outcomes.values())).index
    shares = range(first, last + 1, second - first)
    form = controls.form(
        controls.one_of("week", "When do you call?", weeks, start=str(next(iter(outcomes)))),
        controls.slider("called", "How many in a hundred do you call?", shares, second),
    )
    body = f'{form}<div role="status">{"".join(states)}</div>'
    return controls.explorer("tutors-list", "the tutor's list", body)


def _state(week: int, called: int, found: float, at_risk: float) -> str:
    hits, missed = round(found), round(at_risk) - round(found)
    counts = dict(zip(_FATES, [hits, called - hits, missed, 100 - called - missed], strict=True))
    crowd = "".join(f'<span class="{fate}">{"<i></i>" * n}</span>' for fate, n in counts.items())
    key = "".join(
        f'<li class="{fate}"><i></i> <b>{n}</b> {_FATES[fate]}</li>' for fate, n in counts.items()
    )
    return (
        f"<div{controls.when({'week': week, 'called': called})}>"
        f"<p>Of every hundred students still on a course after week {week}, you call the "
        f"<strong>{called}</strong> with the highest risks. Calling {called} at random would find "
        f"{round(called * at_risk / 100)}.</p>"
        f'<div class="hundred"><div class="crowd" aria-hidden="true">{crowd}</div><ul>{key}</ul>'
        "</div></div>"
    )
