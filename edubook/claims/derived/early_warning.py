"""The early-warning chapter's bootstrap results, as figures for `scores.csv`."""

from collections.abc import Mapping

import pandas as pd

Figures = dict[tuple[str, str, str], float]


def derived_figures(
    scores: Mapping[int, pd.DataFrame],
    leads: Mapping[int, pd.DataFrame],
    calls: pd.DataFrame,
    errors: pd.DataFrame,
    row_caps: Mapping[str, int],
) -> Figures:
    """`scores` and `leads` are by week, and `calls` and `errors` of week 4."""
    figures = _with_ends("week 4, October 2014", calls)
    figures |= _with_ends("week 4, mistakes", _errors_by_name(errors))
    for week, table in leads.items():
        experiment = f"week {week}, October 2014"
        figures |= _ends(experiment, scores[week].reset_index())
        figures |= _with_ends(experiment, _gaps(table))
        figures |= {(experiment, model, "row cap"): rows for model, rows in row_caps.items()}
    return figures


def list_figures(lists: Mapping[int, pd.DataFrame]) -> Figures:
    """For each week and each length of the blend's list, the share of those at risk on it."""
    return {
        (f"week {week}, October 2014", "Our blend", f"at risk found by calling {called}%"): share
        for week, table in lists.items()
        for called, share in (table["found"] / table["at risk"]).items()
    }


def _errors_by_name(errors: pd.DataFrame) -> pd.DataFrame:
    table = errors.reset_index()
    return table.assign(metric=table["rate"] + ", " + table["group"])


def _gaps(leads: pd.DataFrame) -> pd.DataFrame:
    aucs = leads.query("metric == 'auc'")
    return aucs.assign(model=aucs["rival"], metric="AUC behind our blend", mean=aucs["lead"])


def _with_ends(experiment: str, table: pd.DataFrame) -> Figures:
    means = {(experiment, row.model, row.metric): row.mean for row in table.itertuples()}
    return means | _ends(experiment, table)


def _ends(experiment: str, table: pd.DataFrame) -> Figures:
    return {
        (experiment, row.model, f"{row.metric}, {end} end"): getattr(row, end)
        for row in table.itertuples()
        for end in ("low", "high")
    }
