"""How many of a hundred students a tutor finds, by the week and the length of the list."""

from collections.abc import Mapping

import pandas as pd

from edubook.display import theme
from edubook.display.explorers.calls import tutors_list
from edubook.display.page import Picture, picture


def plot_calls(outcomes: Mapping[int, pd.DataFrame], title: str) -> Picture:
    """A line for each week's `call_outcomes`. The site's controls start at the first week given."""
    drawing, axes = theme.canvas(4)
    alt = []
    for number, (week, own) in enumerate(sorted(outcomes.items())):
        found = 100 * own["found"] / own["at risk"]
        style = theme.series_style(number) | theme.line_style(number)
        axes.plot(found, label=f"Week {week}", markersize=5, **style)
        alt.append(f"week {week}, from {found.iloc[0]:.0f}% to {found.iloc[-1]:.0f}%")
    axes.plot(own.index, own.index, color=theme.GREY, linewidth=1, label="Calling at random")
    axes.set(xlabel="Students called, in a hundred", ylabel="Those at risk who are found (%)")
    axes.set_ylim(bottom=0)
    axes.grid(axis="y")
    drawing.legend(loc="outside lower center", ncols=3)
    found_by_week = (
        f"The share of those at risk who are found, as the list grows: {'; '.join(alt)}."
    )
    return picture(drawing, title, found_by_week, tutors_list(outcomes))
