from math import nan

import pandas as pd
import pytest
from pydantic import ValidationError

from edubook.claims.evidence import Evidence
from edubook.claims.ledger import Ledger
from edubook.claims.standing import Standing, with_the_books_verdicts
from edubook.claims.tally import tally
from edubook.claims.verdicts import judge
from edubook.display.tables import verdict_table
from edubook.errors import EdubookError
from edubook.publishing.drift import match_scores
from edubook.results import SCORE_TYPES

YES, NO, UNSURE, UNTESTABLE = "reproduced", "not reproduced", "inconclusive", "not testable"


def scores(values):
    rows = [
        (*key.split(" / ")[:2], repeat, 0, key.split(" / ")[2], value)
        for key, repeats in values.items()
        for repeat, value in enumerate(repeats)
    ]
    return pd.DataFrame(rows, columns=list(SCORE_TYPES)).astype(SCORE_TYPES)


SCORES = scores(
    {
        "e / A / accuracy": [0.900, 0.901, 0.902],
        "e / B / accuracy": [0.800, 0.802, 0.801],
        "e / C / accuracy": [0.990, 0.992, 0.991],
        "e / D / accuracy": [0.890, 0.881, 0.887],
        "e / A / mae": [10.0, 10.01, 10.02],
        "e / B / mae": [11.0, 11.02, 11.01],
        "e / A / count": [48.0, 48.0, 48.0],
        "e / A / agrees": [1, 1, 1, 1, 0] * 4,
        "e / A / rows": [1234],
        "e / A / auc": [0.9, nan, 0.9],
    }
)
A, B, C, D = (f"e / {model} / accuracy" for model in "ABCD")


def ledger(*claims, **fields):
    return Ledger.model_validate(
        {
            "paper": {"name": "n", "title": "t", "venue": "v"},
            "headline": "it",
            "corrected": {"says": "s", "score": A, "baseline": B},
            "claims": [{"says": "it", "source": "Table 1"} | claim for claim in claims],
            "assumptions": [],
        }
        | fields
    )


def judged(claim, standing=None, overlap=0.25, **fields):
    evidence = Evidence(SCORES, {"e": overlap})
    return judge(ledger(claim, **fields), evidence, standing or Standing()).iloc[0]


@pytest.mark.parametrize(
    ("claim", "verdict", "note"),
    [
        ({"score": A, "claimed": "90.5%"}, YES, ""),
        ({"score": A, "claimed": "0.99"}, NO, "Ours is lower"),
        ({"score": A, "claimed": "0.80"}, NO, "Ours is higher"),
        (
            {"score": A, "claimed": "0.99", "readings": {"b": B, "c": C}},
            NO,
            "reaches it: c (0.991)",
        ),
        ({"score": A, "minus": B, "claimed": "0.10"}, YES, ""),
        ({"score": A, "minus": B, "claimed": "2%"}, NO, "higher"),
        ({"score": "e / A / mae", "claimed": "10.2"}, YES, ""),
        ({"score": "e / A / mae", "claimed": "10.3"}, NO, "lower"),
        ({"score": "e / B / mae", "minus": "e / A / mae", "claimed": "1.2"}, YES, ""),
        ({"score": "e / A / count", "claimed": "48.8", "out_of": 100}, YES, ""),
        ({"score": "e / A / count", "claimed": "49.2", "out_of": 100}, NO, "lower"),
        ({"score": "e / A / rows", "claimed": "1,234", "margin": "exact"}, YES, ""),
        ({"score": "e / A / rows", "claimed": "1,235", "margin": "exact"}, NO, "lower"),
        ({"score": A, "claimed": "0.8", "margin": {"value": 0.2, "why": "Rough."}}, YES, "Rough."),
        ({"score": "e / A / auc", "claimed": "0.9"}, UNSURE, "no score"),
        ({"score": A, "beats": B}, YES, "over B"),
        ({"score": A, "beats": [B, C]}, NO, "over C"),
        ({"score": "e / A / mae", "beats": "e / B / mae"}, YES, ""),
        ({"holds": "e / A / agrees"}, YES, "16 of 20"),
        ({"untestable": "Their hardware."}, UNTESTABLE, "Their hardware."),
    ],
)
def test_each_kind_of_claim(claim, verdict, note):
    row = judged(claim)
    assert row["verdict"] == verdict
    assert note in row["note"]


def test_overlapping_splits_weaken_a_comparison():
    claim = {"score": A, "beats": D}
    assert [judged(claim, overlap=ratio)["verdict"] for ratio in (0, 1)] == [YES, UNSURE]


@pytest.mark.parametrize(
    ("printed", "reason"),
    [
        ([], "lead uncertain"),
        (["0.90", "0.89"], "lead uncertain"),
        (["0.99", "0.89"], "lead not found"),
    ],
)
def test_a_comparison_takes_the_papers_lead_from_its_printed_scores(printed, reason):
    numbers = [{"says": k, "score": k, "claimed": v} for k, v in zip([A, D], printed, strict=False)]
    rows = judge(ledger({"score": A, "beats": D}, *numbers), Evidence(SCORES, {"e": 1}), Standing())
    assert rows["reason"][0] == reason


def test_each_result_is_counted_once():
    missed = {"score": A, "claimed": "0.99"}
    paper = ledger(
        missed,
        missed | {"says": "again", "counts_as": "restatement"},
        missed | {"says": "otherwise", "readings": {"c": C}},
        {"says": "rows", "score": "e / A / rows", "claimed": "1,234", "counts_as": "data"},
    )
    results, apart = tally(judge(paper, Evidence(SCORES, {}), Standing()), paper)
    assert results == {NO: 1}
    assert list(apart.values()) == [{NO: 1}, {NO: 1}, {YES: 1}]


def test_a_share_of_repeats_reads_as_a_count():
    markup = verdict_table(judged({"holds": "e / A / agrees"}).to_frame().T).markup
    assert '"number">16 of 20<' in markup
    assert "0.800" not in markup


def test_a_stand_in_never_counts_as_reproduced():
    row = judged({"score": A, "beats": B}, stand_in="We lack the data.")
    assert row["verdict"] == UNTESTABLE
    assert "it holds" in row["note"]


def test_a_changed_protocol_keeps_the_figures_and_gives_no_verdict():
    row = judged({"score": A, "claimed": "90.10%"}, Standing("Changed.", judged=False))
    assert row[["claimed", "verdict", "note"]].tolist() == ["0.9010", "", "Changed."]
    assert row["reproduced"] == pytest.approx(0.901)


def test_a_short_run_says_where_the_book_found_otherwise():
    short = pd.DataFrame({"claim": ["a", "b", "new"], "verdict": [YES, UNSURE, NO], "note": "Few."})
    book = pd.DataFrame({"claim": ["b", "a"], "verdict": [NO, YES]})
    notes = with_the_books_verdicts(short, book)["note"].tolist()
    assert notes == ["Few.", "Few. The book, with all its repeats, finds: not reproduced.", "Few."]


def test_a_score_that_the_run_lacks_is_named():
    with pytest.raises(EdubookError, match="e / Z / accuracy"):
        judged({"score": "e / Z / accuracy", "claimed": "0.9"})


def test_a_table_expands_to_its_printed_cells():
    table = {
        "says": "{model}: {metric}",
        "each": {"model": ["A", "B"], "metric": ["accuracy", "mae"]},
        "claimed": [["0.90", None], ["0.80", "11.0"]],
        "score": "e / {model} / {metric}",
    }
    expanded = ledger(table, headline="A: accuracy")
    assert [claim.says for claim in expanded.claims] == ["A: accuracy", "B: accuracy", "B: MAE"]
    assert expanded.printed("e", "B", "mae") == "11.0"


@pytest.mark.parametrize(
    "claims",
    [
        [{"score": A, "claimed": 0.990}],
        [{"score": A}],
        [{"score": A, "claimed": "1", "untestable": "Both."}],
        [{"score": A, "claimed": "1", "margins": "exact"}],
        [{"untestable": "Twice."}, {"untestable": "Twice."}],
        [{"says": "not the headline", "untestable": "."}],
    ],
)
def test_an_unclear_ledger_is_refused(claims):
    with pytest.raises(ValidationError):
        ledger(*claims)


@pytest.mark.parametrize(
    ("rerun", "drifted"),
    [
        ({A: [0.909], "e / A / mae": [10.19]}, [False, False]),
        ({A: [0.911], "e / A / mae": [10.21]}, [True, True]),
        ({A: [nan], "e / A / mae": [10.0]}, [True, False]),
        ({A: [0.9]}, [False, True]),  # a score has gone missing
        ({"renamed / A / accuracy": [0.9]}, [True, True, True]),
    ],
)
def test_drift_is_judged_split_by_split(rerun, drifted):
    published = scores({A: [0.9, 0.5], "e / A / mae": [10.0, 5.0]})
    assert match_scores(published, scores(rerun))["drifted"].tolist() == drifted


def test_a_published_experiment_that_the_rerun_lacks_has_drifted():
    published = scores({A: [0.9, 0.8], "other / A / accuracy": [0.7, 0.6]})
    matched = match_scores(published, scores({A: [0.9]}))
    assert matched[["experiment", "drifted"]].to_numpy().tolist() == [["e", False], ["other", True]]


@pytest.mark.parametrize(("value", "drifted"), [(0.86, False), (0.88, True)])
def test_a_processor_that_rounds_differently_gets_three_more_sds(value, drifted):
    published, rerun = scores({A: [0.80, 0.82, 0.84]}), scores({A: [value]})
    assert match_scores(published, rerun)["drifted"].tolist() == [True]
    assert match_scores(published, rerun, rounds_alike=False)["drifted"].tolist() == [drifted]
