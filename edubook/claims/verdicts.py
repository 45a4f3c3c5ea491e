"""Set a ledger's claims against a run's scores."""

from collections.abc import Mapping
from dataclasses import dataclass
from math import isnan, nan
from typing import NamedTuple

import pandas as pd

from edubook.claims import rule
from edubook.claims.ledger import Claim, Ledger, Margin, ScoreKey
from edubook.claims.rule import Verdict
from edubook.errors import EdubookError
from edubook.evaluation.metrics import METRICS
from edubook.evaluation.statistics import Range, corrected_t_test, prediction_range

COLUMNS = ["claim", "source", "claimed", "reproduced", "low", "high", "verdict", "note"]
_NO_FIGURE = Range(nan, nan, nan)
_WORST_FIRST = [Verdict.NOT_REPRODUCED, Verdict.INCONCLUSIVE, Verdict.REPRODUCED]


class Finding(NamedTuple):
    ours: Range
    verdict: Verdict
    note: str = ""


@dataclass(frozen=True)
class Standing:
    """What a run's verdicts are worth. `caveat` opens every note."""

    caveat: str = ""
    judged: bool = True


class MissingScore(LookupError):
    """The ledger names a score that the run lacks."""


class Evidence:
    """A run's scores, and each experiment's ratio of test rows to training rows."""

    def __init__(self, scores: pd.DataFrame, test_to_train: Mapping[str, float]) -> None:
        self.test_to_train = test_to_train
        values = scores.set_index(["repeat", "fold"]).groupby(list(ScoreKey._fields))["value"]
        self._values = dict(iter(values))

    def by_split(self, key: ScoreKey) -> pd.Series:
        if key not in self._values:
            raise MissingScore(repr(" / ".join(key)))
        return self._values[key]

    def by_repeat(self, key: ScoreKey) -> pd.Series:
        return self.by_split(key).groupby("repeat").mean(skipna=False)

    def range(self, key: ScoreKey, minus: ScoreKey | None = None) -> Range:
        values = self.by_repeat(key)
        if minus:
            return prediction_range(_paired_difference(values, self.by_repeat(minus)))
        return prediction_range(values)


def judge(
    ledger: Ledger, evidence: Evidence, standing: Standing, *, skip_missing: bool = False
) -> pd.DataFrame:
    """The rows of `verdicts.csv`."""
    rows = []
    for claim in ledger.claims:
        try:
            ours, verdict, note = _find(claim, evidence)
        except MissingScore as missing:
            if skip_missing:
                continue
            raise EdubookError(
                f"The ledger needs the score {missing}, which the run lacks."
            ) from None
        if ledger.stand_in and claim.kind != "untestable":
            note = f"{ledger.stand_in} On the stand-in: {_ON_STAND_IN[verdict]}. {note}"
            verdict = Verdict.NOT_TESTABLE
        notes = [standing.caveat, note, claim.note] if standing.judged else [standing.caveat]
        claimed = "" if claim.number is None else f"{claim.number:f}"
        shown = verdict.value if standing.judged else ""
        rows.append((claim.says, claim.source, claimed, *ours, shown, _sentences(notes)))
    return pd.DataFrame(rows, columns=COLUMNS)


_ON_STAND_IN = {
    Verdict.REPRODUCED: "it holds",
    Verdict.NOT_REPRODUCED: "it does not hold",
    Verdict.INCONCLUSIVE: "too close to call",
}


def _find(claim: Claim, evidence: Evidence) -> Finding:
    if claim.untestable:
        return Finding(_NO_FIGURE, Verdict.NOT_TESTABLE, claim.untestable)
    find = {"number": _number, "comparison": _comparison, "outcome": _outcome}[claim.kind]
    key = claim.score or claim.holds
    assert key
    finding = find(claim, key, evidence)
    if isnan(finding.ours.mean):
        return Finding(_NO_FIGURE, Verdict.INCONCLUSIVE, "Some fits gave no score.")
    notes = [finding.note]
    for name, other in claim.readings.items():
        reading = find(claim, other, evidence)
        if finding.verdict != reading.verdict == Verdict.REPRODUCED:
            notes.append(f"Another reading reaches it: {name} ({reading.ours.mean:.4g}).")
    if isinstance(claim.margin, Margin):
        notes.append(f"Margin {claim.margin.value:g}: {claim.margin.why}")
    return finding._replace(note=_sentences(notes))


def _number(claim: Claim, key: ScoreKey, evidence: Evidence) -> Finding:
    assert claim.number is not None
    claimed, ours = float(claim.number), evidence.range(key, claim.minus)
    if claim.margin == "exact" and isnan(ours.low):  # a cohort's size has no spread
        ours = Range(*[ours.mean] * 3)
    verdict = rule.judge_number(claimed, ours, _margin(claim, key, evidence))
    note = f"Ours is {'higher' if ours.mean > claimed else 'lower'}."
    shown = ours if claim.minus else ours.within_bounds_of(key.metric)
    return Finding(shown, verdict, "" if verdict == Verdict.REPRODUCED else note)


def _margin(claim: Claim, key: ScoreKey, evidence: Evidence) -> float:
    if claim.margin:
        return 0 if claim.margin == "exact" else claim.margin.value
    # A gap between two errors is judged on the scale of the errors, not of the gap.
    size = evidence.range(key).mean if claim.minus else float(claim.number or 0)
    return rule.standard_margin(key.metric, size) * claim.out_of


def _comparison(claim: Claim, key: ScoreKey, evidence: Evidence) -> Finding:
    """The claim stands only if it stands against every rival, so the worst case is shown."""
    findings = [_against(key, rival, evidence) for rival in claim.beats]
    return min(findings, key=lambda each: (_WORST_FIRST.index(each.verdict), each.ours.mean))


def _against(key: ScoreKey, rival: ScoreKey, evidence: Evidence) -> Finding:
    sign = -1 if key.metric in METRICS and METRICS[key.metric].lower_is_better else 1
    advantage = sign * _paired_difference(evidence.by_split(key), evidence.by_split(rival))
    ratios = [evidence.test_to_train.get(each.experiment) for each in (key, rival)]
    if None in ratios:
        raise EdubookError(f"{' / '.join(key)!r} can be compared only between fitted experiments.")
    test = corrected_t_test(advantage, max(ratio or 0 for ratio in ratios))
    name = rival.model if rival.experiment == key.experiment else " / ".join(rival[:2])
    verdict = rule.judge_advantage(test.low, test.high)
    return Finding(Range(test.mean, test.low, test.high), verdict, f"Its lead over {name}.")


def _outcome(claim: Claim, key: ScoreKey, evidence: Evidence) -> Finding:
    agrees = evidence.by_repeat(key)
    share = float(agrees.mean(skipna=False))
    note = f"Holds in {agrees.sum():g} of {len(agrees)} repeats."
    return Finding(Range(share, nan, nan), rule.judge_agreement(share), note)


def _paired_difference(one: pd.Series, other: pd.Series) -> pd.Series:
    one, other = one.align(other, join="inner")
    return one - other


def _sentences(parts: list[str]) -> str:
    return " ".join(part.strip() for part in parts if part)
