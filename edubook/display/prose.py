"""The numbers that a chapter's prose quotes by name, such as `experiment / model / metric`."""

from collections.abc import Callable

from edubook.claims.evidence import Evidence, MissingScore
from edubook.claims.ledger import Ledger, ScoreKey
from edubook.claims.readings import Readings
from edubook.display.numbers import figure, span


def look_up(name: str, evidence: Evidence, ledger: Ledger | None, readings: Readings | None) -> str:
    """The text for a name with slashes. Raises `MissingScore` if it names nothing."""
    first, *rest = parts = name.split(" / ")
    try:
        if first == "readings" and readings and len(rest) == 1:
            return _rounded(readings.facts[rest[0]])
        if first == "claimed" and ledger and len(rest) == 1:
            # A colon would start a format in the role, so the name leaves it out.
            return str({c.says.replace(":", ""): c.claimed for c in ledger.claims}[rest[0]])
        if parts[3:] == ["claimed"] and ledger:
            return ledger.printed(*parts[:3])
        return _FORMS[" / ".join(parts[3:])](ScoreKey(*parts[:3]), evidence)
    except (KeyError, TypeError):
        raise MissingScore(repr(name)) from None


def _digits(value: float) -> int:
    return 2 if abs(value) >= 10 else 3


def _rounded(value: float) -> str:
    return figure(value, _digits(value))


def _mean(key: ScoreKey, evidence: Evidence) -> str:
    values = evidence.by_repeat(key)
    is_count = evidence.by_split(key).index.get_level_values("fold").hasnans and len(values) == 1
    mean = values.mean(skipna=False)
    return _rounded(int(mean) if is_count and mean % 1 == 0 else mean)


def _range(key: ScoreKey, evidence: Evidence) -> str:
    mean, low, high = evidence.range(key).within_bounds_of(key.metric)
    return span(low, high, _digits(mean)) or "(too few repeats for a range)"


def _counted(count: int, one: str, many: str) -> str:
    return one if count == 1 else f"{count:,} {many}"


_FORMS: dict[str, Callable[[ScoreKey, Evidence], str]] = {
    "": _mean,
    "range": _range,
    "percent": lambda key, evidence: figure(100 * evidence.range(key).mean, 0) + "%",
    "repeats": lambda key, evidence: figure(len(evidence.by_repeat(key))),
    "times": lambda key, evidence: _counted(len(evidence.by_repeat(key)), "once", "times"),
    "splits": lambda key, evidence: _counted(len(evidence.by_split(key)), "1 split", "splits"),
    "count": lambda key, evidence: figure(round(evidence.by_repeat(key).sum())),
}
