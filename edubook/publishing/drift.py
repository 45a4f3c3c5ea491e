"""Whether a rerun's scores are still the published ones."""

import pandas as pd

from edubook.claims.ledger import load_ledger
from edubook.claims.readings import Readings
from edubook.claims.rule import is_within, standard_margin
from edubook.results import SCORE_TYPES, Results

SPLIT = ["experiment", "model", "repeat", "fold", "metric"]


def all_scores(results: Results) -> pd.DataFrame:
    """The scores, and each reading's as if it were one more split."""
    ledger, table = load_ledger(results.run["chapter"]), results.readings
    if table is None or ledger is None:
        return results.scores
    names = {"experiment": "readings", "model": "", "metric": Readings(table, ledger).metric}
    readings = table[["value"]].assign(repeat=table.index, fold=0, **names)
    return pd.concat([results.scores, readings], ignore_index=True).astype(SCORE_TYPES)


def match_scores(
    published: pd.DataFrame, rerun: pd.DataFrame, *, rounds_alike: bool = True
) -> pd.DataFrame:
    """Each of the rerun's splits, with `published`, `rerun` and whether it has `drifted`.

    A score that only one side has, on a split that the rerun covers, has drifted too, and so has
    the first split of an experiment that the rerun lacks. Derived figures have no fold and depend
    on how many splits were run, so they are left out.

    Training magnifies a processor's rounding as it would another seed. So unless the two runs'
    processors round alike, the margin grows by three SDs of the score over the published splits.
    """
    published, rerun = (side.dropna(subset="fold") for side in (published, rerun))
    spread = published.groupby(["experiment", "model", "metric"])["value"].transform("std")
    published = published.assign(slack=0 if rounds_alike else 3 * spread.fillna(0))
    first_splits = published.drop_duplicates("experiment")
    covered = pd.concat([rerun, first_splits])[["experiment", "repeat", "fold"]].drop_duplicates()
    matched = pd.merge(
        published.merge(covered).rename(columns={"value": "published"}),
        rerun.rename(columns={"value": "rerun"}),
        on=SPLIT,
        how="outer",
        indicator="side",
    )
    drifted = [
        row.side != "both" or not _is_same(row.metric, row.published, row.rerun, row.slack)
        for row in matched.itertuples()
    ]
    return matched.drop(columns=["side", "slack"]).assign(drifted=pd.array(drifted, dtype=bool))


def _is_same(metric: str, published: float, rerun: float, slack: float) -> bool:
    if pd.isna(published) or pd.isna(rerun):
        return pd.isna(published) and pd.isna(rerun)
    return is_within(standard_margin(metric, published) + slack, published, rerun)
