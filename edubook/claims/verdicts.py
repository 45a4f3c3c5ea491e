"""Set a ledger's claims against a run's scores."""

from math import isnan, nan
from typing import NamedTuple

import pandas as pd

from edubook.claims import rule
from edubook.claims.evidence import Evidence, MissingScore
from edubook.claims.ledger import Claim, Ledger, Margin, ScoreKey
from edubook.claims.rule import Reason, Verdict
from edubook.claims.standing import Standing
from edubook.errors import EdubookError
from edubook.evaluation.metrics import better_sign
from edubook.evaluation.statistics import Range, corrected_t_test, prediction_range

COLUMNS = ["claim", "source", "claimed", "reproduced", "low", "high", "verdict", "note", "reason"]
_NO_FIGURE = Range(nan, nan, nan)
_WORST_FIRST = [Verdict.NOT_REPRODUCED, Verdict.INCONCLUSIVE, Verdict.REPRODUCED]
_ON_STAND_IN = {
    Verdict.REPRODUCED: "it holds",
    Verdict.NOT_REPRODUCED: "it does not hold",
    Verdict.INCONCLUSIVE: "too close to call",
}


class Judgement(NamedTuple):
    ours: Range
    reason: Reason
    note: str


def judge(
    ledger: Ledger, evidence: Evidence, standing: Standing, *, skip_missing: bool = False
) -> pd.DataFrame:
    """The rows of `verdicts.csv`."""
    rows = []
    for claim in ledger.claims:
        try:
            ours, verdict, note, reason = _verdict(claim, ledger, evidence)
        except MissingScore as missing:
            if skip_missing:
                continue
            raise EdubookError(
                f"The ledger needs the score {missing}, which the run lacks."
            ) from None
        claimed = "" if claim.number is None else f"{claim.number:f}"
        outcome = (verdict.value, _sentences(standing.caveat, note, claim.note), reason)
        shown = outcome if standing.judged else ("", standing.caveat, "")
        rows.append((claim.says, claim.source, claimed, *ours, *shown))
    return pd.DataFrame(rows, columns=COLUMNS)


def _verdict(claim: Claim, ledger: Ledger, evidence: Evidence) -> tuple[Range, Verdict, str, str]:
    """Our figure, the verdict, the note and the reason."""
    key = claim.score or claim.holds
    if key is None:
        return _NO_FIGURE, Verdict.NOT_TESTABLE, str(claim.untestable), Reason.LACKING.label
    ours, reason, note = _judge(claim, key, ledger, evidence)
    reached = [] if reason.verdict == Verdict.REPRODUCED else _reaching(claim, ledger, evidence)
    margin = claim.margin
    why = f"Margin {margin.value:g}: {margin.why}" if isinstance(margin, Margin) else ""
    note = _sentences(note, *reached, why)
    if ledger.stand_in:
        note = f"{ledger.stand_in} On the stand-in: {_ON_STAND_IN[reason.verdict]}. {note}"
        return ours, Verdict.NOT_TESTABLE, note, Reason.STAND_IN.label
    return ours, reason.verdict, note, rule.ANOTHER_READING if reached else reason.label


def _reaching(claim: Claim, ledger: Ledger, evidence: Evidence) -> list[str]:
    """A sentence for each of the claim's other readings that reproduces it."""
    others = {name: _judge(claim, key, ledger, evidence) for name, key in claim.readings.items()}
    return [
        f"Another reading reaches it: {name} ({other.ours.mean:.4g})."
        for name, other in others.items()
        if other.reason.verdict == Verdict.REPRODUCED
    ]


def _judge(claim: Claim, key: ScoreKey, ledger: Ledger, evidence: Evidence) -> Judgement:
    if claim.kind == "comparison":
        # The claim stands only if it stands against every rival, so the worst case is shown.
        each = [
            _lead(key, rival, ledger.lead(claim, rival), _margin(claim, key, evidence), evidence)
            for rival in claim.beats
        ]
        found = min(each, key=lambda one: (_WORST_FIRST.index(one.reason.verdict), one.ours.mean))
    elif claim.kind == "outcome":
        found = _outcome(key, evidence)
    else:
        found = _number(claim, key, evidence)
    no_score = Judgement(_NO_FIGURE, Reason.NO_SCORE, Reason.NO_SCORE.sentence)
    return no_score if isnan(found.ours.mean) else found


def _number(claim: Claim, key: ScoreKey, evidence: Evidence) -> Judgement:
    assert claim.number is not None
    values = evidence.by_repeat(key, claim.minus)
    ours = prediction_range(values)
    if isnan(ours.low) and (claim.margin == "exact" or claim.counts_as == "data"):
        ours = Range(*[ours.mean] * 3)  # a fact about the rows has no spread
    margin = _margin(claim, key, evidence)
    reason = rule.judge_number(float(claim.number), ours, len(values), margin)
    note = reason.sentence
    if ours.low == ours.high:
        note = _WITHOUT_SPREAD.get(reason, note) if margin == 0 or reason != Reason.NEAR else note
    return Judgement(ours if claim.minus else ours.within_bounds_of(key.metric), reason, note)


_WITHOUT_SPREAD = {
    Reason.NEAR: "Ours is exactly the same.",
    Reason.HIGHER: "Ours is higher.",
    Reason.LOWER: "Ours is lower.",
}


def _margin(claim: Claim, key: ScoreKey, evidence: Evidence) -> float:
    if claim.margin:
        return 0 if claim.margin == "exact" else claim.margin.value
    # A gap between two errors is judged on the scale of the errors, not of the gap.
    size = evidence.range(key).mean if claim.minus or claim.beats else float(claim.number or 0)
    return rule.standard_margin(key.metric, size) * claim.out_of


def _lead(
    key: ScoreKey, rival: ScoreKey, claimed: float | None, margin: float, evidence: Evidence
) -> Judgement:
    sign = better_sign(key.metric)
    leads = sign * evidence.by_split(key, rival)
    ratios = [evidence.test_to_train.get(each.experiment) for each in (key, rival)]
    if None in ratios:
        raise EdubookError(f"{' / '.join(key)!r} can be compared only between fitted experiments.")
    interval = Range(*corrected_t_test(leads, max(ratio or 0 for ratio in ratios))[:3])
    singles = prediction_range(leads.groupby("repeat").mean(skipna=False))
    reason = rule.judge_lead(interval, singles, claimed, margin)
    name = f"{rival.model} ({rival.experiment})" if rival.model == key.model else rival.model
    notes = [f"Our figure is its lead over {name}.", reason.sentence]
    if reason == Reason.SHORT:
        reach = f"{singles.low:z.3f} to {singles.high:z.3f}".replace("-", "−")
        notes.append(f"The paper's lead is {claimed:.3f}, and a rerun's ranges from {reach}.")
    if reason != Reason.LEVEL and rule.are_level(interval, margin):
        notes.append("In practice the two are level: any lead is smaller than the margin.")
    return Judgement(interval, reason, _sentences(*notes))


def _outcome(key: ScoreKey, evidence: Evidence) -> Judgement:
    agrees = evidence.by_repeat(key)
    count, repeats = round(agrees.sum()), len(agrees)
    reason = rule.judge_agreement(count, repeats)
    share = Range(float(agrees.mean(skipna=False)), nan, nan)
    return Judgement(share, reason, f"Holds in {count} of {repeats} repeats. {reason.sentence}")


def _sentences(*parts: str) -> str:
    return " ".join(part.strip() for part in parts if part)
