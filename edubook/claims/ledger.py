"""A paper's ledger: what it says, as printed, and what we had to assume.

`book/guide/adding-a-paper.md` describes the format.
"""

from collections import Counter
from collections.abc import Iterator
from decimal import Decimal
from typing import Annotated, Any, Literal, NamedTuple, Self

import yaml
from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError, model_validator

from edubook.errors import EdubookError
from edubook.evaluation.metrics import better_sign, metric_label
from edubook.folders import book_root


class ScoreKey(NamedTuple):
    experiment: str
    model: str
    metric: str


def _split_key(text: Any) -> Any:
    return tuple(text.split(" / ")) if isinstance(text, str) else text


def _listed(value: Any) -> Any:
    return [value] if isinstance(value, str) else value


Score = Annotated[ScoreKey, BeforeValidator(_split_key)]
Scores = Annotated[list[Score], BeforeValidator(_listed)]
# A string, since YAML would read 0.990 as 0.99 and lose its precision.
Printed = Annotated[str, Field(pattern=r"^[+-]?\d+(,\d{3})*(\.\d+)?%?$")]


class _Entry(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class Paper(_Entry):
    name: str
    title: str
    authors: str | None = None
    venue: str
    year: int | None = None
    doi: str | None = None


class Margin(_Entry):
    value: float = Field(ge=0)
    why: str


class Claim(_Entry):
    """One result. Which fields are set decides its `kind`."""

    says: str
    source: str
    claimed: Printed | None = None
    score: Score | None = None
    minus: Score | None = None
    beats: Scores = []
    holds: Score | None = None
    untestable: str | None = None
    margin: Margin | Literal["exact"] | None = None
    out_of: int = Field(1, gt=0)
    readings: dict[str, Score] = {}
    note: str = ""
    counts_as: Literal["result", "data", "restatement", "our comparison"] = "result"

    @property
    def kind(self) -> Literal["number", "comparison", "outcome", "untestable"]:
        if self.untestable:
            return "untestable"
        return "outcome" if self.holds else "comparison" if self.beats else "number"

    @property
    def number(self) -> Decimal | None:
        """The claimed figure on the scale of our scores, with its printed digits."""
        if self.claimed is None:
            return None
        digits = Decimal(self.claimed.replace(",", "").removesuffix("%"))
        return digits.scaleb(-2) if self.claimed.endswith("%") else digits

    @model_validator(mode="after")
    def _is_one_kind(self) -> Self:
        if sum(map(bool, (self.score, self.holds, self.untestable))) != 1:
            raise ValueError(f"{self.says!r} needs exactly one of score, holds and untestable")
        if self.kind == "number" and self.claimed is None:
            raise ValueError(f"{self.says!r} needs claimed or beats")
        return self


Option = bool | int | float | str


def option_name(option: Option) -> str:
    """As `readings.csv` has it. YAML reads yes and no as truth values."""
    return ("no", "yes")[option] if isinstance(option, bool) else str(option)


class Assumption(_Entry):
    """Something that the paper leaves open. With `options`, the first is the primary reading's."""

    open: str
    ours: str
    why: str
    choice: str | None = None
    options: list[Option] = []
    leaks: list[Option] = []

    @model_validator(mode="after")
    def _options_are_clear(self) -> Self:
        if (self.choice or self.options) and not (self.choice and len(set(self.options)) > 1):
            raise ValueError(f"{self.open!r} needs both a choice and two or more options")
        if unknown := [leak for leak in self.leaks if leak not in self.options]:
            raise ValueError(f"{self.open!r} has leaks that are not among its options: {unknown}")
        return self


class Corrected(_Entry):
    """The headline's counterpart on the last rung of the ladder, and what doing nothing scores."""

    says: str
    score: Score
    baseline: Score


class Ledger(_Entry):
    paper: Paper
    stand_in: str | None = None
    caution: str = ""
    primary: str = "as described"
    headline: str
    corrected: Corrected
    claims: list[Claim]
    assumptions: list[Assumption]

    def claim(self, says: str) -> Claim:
        return {claim.says: claim for claim in self.claims}[says]

    @property
    def choices(self) -> list[Assumption]:
        """The assumptions whose other options are run."""
        return [assumption for assumption in self.assumptions if assumption.choice]

    def printed(self, experiment: str, model: str, metric: str) -> str:
        """The figure that the paper prints for one of our scores."""
        return str(self._numbers[ScoreKey(experiment, model, metric), None].claimed)

    def lead(self, claim: Claim, rival: ScoreKey) -> float | None:
        """The paper's own lead in a comparison, if it prints that or both scores."""
        assert claim.score
        keys = [(claim.score, None), (rival, None), (claim.score, rival)]
        own, other, gap = (getattr(self._numbers.get(key), "number", None) for key in keys)
        if own is not None and other is not None:
            return better_sign(rival.metric) * float(own - other)
        stated = gap if claim.number is None else claim.number
        return None if stated is None else abs(float(stated))

    @property
    def _numbers(self) -> dict[tuple[ScoreKey | None, ScoreKey | None], Claim]:
        """The first claim that prints each score, or each gap between two."""
        return {(c.score, c.minus): c for c in reversed(self.claims) if c.kind == "number"}

    @model_validator(mode="before")
    @classmethod
    def _expand_tables(cls, fields: Any) -> Any:
        if isinstance(fields, dict) and isinstance(fields.get("claims"), list):
            claims = [claim for entry in fields["claims"] for claim in _expand(entry)]
            return fields | {"claims": claims}
        return fields

    @model_validator(mode="after")
    def _names_are_clear(self) -> Self:
        counts = Counter(claim.says for claim in self.claims)
        if repeated := [says for says, count in counts.items() if count > 1]:
            raise ValueError(f"claims share the wording {repeated}")
        if self.headline not in counts:
            raise ValueError(f"the headline {self.headline!r} is not among the claims")
        return self


def load_ledger(chapter: str) -> Ledger | None:
    """The chapter's ledger, or None for a chapter that replicates no paper."""
    file = book_root() / "data" / "claims" / f"{chapter}.yml"
    if not file.exists():
        return None
    try:
        return Ledger.model_validate(yaml.safe_load(file.read_bytes()))
    except (ValidationError, yaml.YAMLError) as error:
        raise EdubookError(f"The ledger {file.name} is not valid: {error}") from error


def _expand(entry: Any) -> Iterator[Any]:
    """One claim for each combination of `each`, where `claimed` nests in the same order."""
    if not isinstance(entry, dict) or not entry.get("each"):
        yield {k: v for k, v in entry.items() if k != "each"} if isinstance(entry, dict) else entry
        return
    (name, values), *rest = entry["each"].items()
    table = entry.get("claimed")
    cells = table if isinstance(table, list) else [table] * len(values)
    for value, cell in zip(values, cells, strict=True):
        if cell is None and isinstance(table, list):  # a cell that the paper doesn't print
            continue
        filled = _fill(entry, name, str(value))
        words = metric_label(value) if name == "metric" else str(value)
        says = _fill(entry.get("says"), name, words)
        yield from _expand(filled | {"says": says, "claimed": cell, "each": dict(rest)})


def _fill(template: Any, name: str, value: str) -> Any:
    if isinstance(template, dict):
        return {key: _fill(item, name, value) for key, item in template.items()}
    if isinstance(template, list):
        return [_fill(item, name, value) for item in template]
    return template.replace(f"{{{name}}}", value) if isinstance(template, str) else template
