"""Results that users stored must open in every later release. Never edit these samples."""

import pytest
import yaml

from edubook.claims.ledger import Ledger
from edubook.errors import EdubookError
from edubook.results import Results

FORMAT_1 = {
    "scores.csv": (
        "experiment,model,repeat,fold,metric,value\n"
        "as described,NA,0,4,accuracy,0.975\n"
        "cohort,CNN–LSTM,0,,rows,24153\n"
    ),
    "verdicts.csv": (
        "claim,source,claimed,reproduced,low,high,verdict,note\n"
        'The accuracy,Table 4,0.9900,0.975,0.96,0.98,inconclusive,"Ours is lower, a little."\n'
        "The time,Table 6,0.10,,,,not testable,\n"
    ),
    "run.json": '{"format": 1, "chapter": "toy", "parameters": {"seed": 0}, "caveat": ""}',
}
FORMAT_2 = {
    "verdicts.csv": (
        "claim,source,claimed,reproduced,low,high,verdict,note,reason\n"
        "The accuracy,Table 4,0.9900,0.975,0.96,0.98,inconclusive,Outside our range.,just outside\n"
    ),
    "readings.csv": "smote,rate,value,primary\nNone,0.010,0.97,True\nNA,1,0.99,False\n",
    "run.json": '{"format": 2, "chapter": "toy", "parameters": {"seed": 0}, "caveat": ""}',
}
LEDGER_1 = """
paper: {name: A, title: T, authors: Someone, venue: V, year: 2025, doi: 10.1/x}
stand_in: Other data.
headline: A's AUC
corrected: {says: later, score: f / A / auc, baseline: f / B / auc}
claims:
  - says: "A's {metric}"
    source: Table 1
    each: {metric: [auc]}
    claimed: ["90.0%"]
    score: e / A / {metric}
    margin: {value: 0.1, why: Rough.}
    out_of: 1
    readings: {hard labels: e / A / auc_labels}
    note: A note.
  - {says: A beats B, source: S, score: e / A / auc, beats: e / B / auc}
  - {says: The order, source: S, holds: e / A / order}
  - {says: The time, source: S, untestable: Their computer.}
assumptions:
  - {open: The split, ours: Five folds., why: Usual.}
"""


@pytest.fixture
def stored(tmp_path):
    for name, text in FORMAT_1.items():
        (tmp_path / name).write_text(text, "utf-8")
    return tmp_path


def test_format_1_opens_whole(stored):
    results = Results.read(stored)
    assert results.scores["model"].tolist() == ["NA", "CNN–LSTM"]
    assert results.scores["fold"].isna().tolist() == [False, True]
    assert results.scores["value"].tolist() == [0.975, 24153]
    assert results.verdicts["claimed"].tolist() == ["0.9900", "0.10"]
    assert results.verdicts["note"].tolist() == ["Ours is lower, a little.", ""]
    assert results.run["parameters"] == {"seed": 0}
    assert (results.verdicts["reason"].tolist(), results.readings) == (["", ""], None)


def test_format_2_opens_whole(stored):
    for name, text in FORMAT_2.items():
        (stored / name).write_text(text, "utf-8")
    results = Results.read(stored)
    assert results.verdicts["reason"].tolist() == ["just outside"]
    assert results.readings.to_dict("list") == {
        "smote": ["None", "NA"],
        "rate": ["0.010", "1"],
        "value": [0.97, 0.99],
        "primary": [True, False],
    }


def test_a_ledger_of_format_1_opens_whole():
    ledger = Ledger.model_validate(yaml.safe_load(LEDGER_1))
    kinds = [claim.kind for claim in ledger.claims]
    assert kinds == [
        "number",
        "comparison",
        "outcome",
        "untestable",
    ]
    assert ledger.claims[0].readings == {"hard labels": ("e", "A", "auc_labels")}
    assert {claim.counts_as for claim in ledger.claims} == {"result"}
    assert (ledger.assumptions[0].ours, ledger.choices) == ("Five folds.", [])


def test_a_newer_format_is_refused(stored):
    (stored / "run.json").write_text('{"format": 99}')
    with pytest.raises(EdubookError, match="newer edubook"):
        Results.read(stored)
