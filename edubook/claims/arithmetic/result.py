"""What every check returns."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from functools import wraps
from typing import TYPE_CHECKING, Any, Final, Literal, ParamSpec

from edubook.claims.arithmetic.printed import Span, unpadded

if TYPE_CHECKING:
    import pandas as pd

P = ParamSpec("P")
Answer = Literal["possible", "impossible", "can't tell"]
POSSIBLE: Final = "possible"
IMPOSSIBLE: Final = "impossible"
CANT_TELL: Final = "can't tell"


@dataclass(frozen=True, repr=False)
class Check:
    """One question about printed numbers, and its answer under a named assumption.

    `implied` is the quantity that the numbers pin down, for checks that solve for one.
    """

    question: str
    answer: Answer
    assumption: str
    detail: str
    implied: Span | None = None

    @property
    def verdict(self) -> str:
        """The answer as a page should give it: never "impossible" without its assumption."""
        return f"impossible if {self.assumption}" if self.answer == IMPOSSIBLE else self.answer

    def __repr__(self) -> str:
        return f"{self.question}\n{self._sentence()}\n{self.detail}"

    def _repr_html_(self) -> str:
        from html import escape

        question, answer, detail = map(escape, (self.question, self._sentence(), self.detail))
        return f"<p><em>{question}</em><br><strong>{answer}</strong><br>{detail}</p>"

    def _sentence(self) -> str:
        return f"{self.verdict[0].upper()}{self.verdict[1:]}."


def possible_if(holds: bool) -> Answer:
    return POSSIBLE if holds else IMPOSSIBLE


def minds_padding(check: Callable[P, Check]) -> Callable[P, Check]:
    """Say so when "impossible" rests on final zeros, which tables add to fill their columns."""

    def shorten(value: Any) -> Any:
        return unpadded(value) if isinstance(value, str) else value

    @wraps(check)
    def careful(*args: P.args, **kwargs: P.kwargs) -> Check:
        result = check(*args, **kwargs)
        shorter: Any = tuple(map(shorten, args)), {key: shorten(v) for key, v in kwargs.items()}
        if result.answer != IMPOSSIBLE or shorter == (args, kwargs):
            return result
        if check(*shorter[0], **shorter[1]).answer == IMPOSSIBLE:
            return result
        return replace(
            result, assumption=f"{result.assumption}, and the final zeros aren't padding"
        )

    return careful


def as_table(checks: Iterable[Check] | Mapping[str, Check | Iterable[Check]]) -> "pd.DataFrame":
    """A row for each check. A mapping's keys, such as model names, become the index."""
    import pandas as pd

    if isinstance(checks, Mapping):
        groups = {key: [c] if isinstance(c, Check) else list(c) for key, c in checks.items()}
        table = as_table(check for group in groups.values() for check in group)
        return table.set_axis([key for key, group in groups.items() for _ in group])
    rows = [(check.question, check.verdict, check.detail) for check in checks]
    return pd.DataFrame(rows, columns=["Question", "Answer", "Why"])
