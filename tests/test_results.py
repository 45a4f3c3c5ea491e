"""Results that users stored must open in every later release. Never edit `FORMAT_1`."""

import pytest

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


def test_a_newer_format_is_refused(stored):
    (stored / "run.json").write_text('{"format": 99}')
    with pytest.raises(EdubookError, match="newer edubook"):
        Results.read(stored)
