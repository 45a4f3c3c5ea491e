"""Whether a rerun's scores are still the published ones."""

import pandas as pd

from edubook.claims.rule import is_within, standard_margin

SPLIT = ["experiment", "model", "repeat", "fold", "metric"]


def match_scores(published: pd.DataFrame, rerun: pd.DataFrame) -> pd.DataFrame:
    """Each of the rerun's splits, with `published`, `rerun` and whether it has `drifted`.

    A score that only one side has, on a split that the rerun covers, has drifted too. Derived
    figures have no fold and depend on how many splits were run, so they are left out.
    """
    published, rerun = (side.dropna(subset="fold") for side in (published, rerun))
    covered = rerun[["experiment", "repeat", "fold"]].drop_duplicates()
    matched = pd.merge(
        published.merge(covered).rename(columns={"value": "published"}),
        rerun.rename(columns={"value": "rerun"}),
        on=SPLIT,
        how="outer",
        indicator="side",
    )
    drifted = [
        side != "both" or not _is_same(metric, old, new)
        for metric, old, new, side in matched[["metric", "published", "rerun", "side"]].to_numpy()
    ]
    return matched.drop(columns="side").assign(drifted=pd.array(drifted, dtype=bool))


def _is_same(metric: str, published: float, rerun: float) -> bool:
    if pd.isna(published) or pd.isna(rerun):
        return pd.isna(published) and pd.isna(rerun)
    return is_within(standard_margin(metric, published), published, rerun)
