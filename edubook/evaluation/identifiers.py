"""Find the columns that name people, from what they are called and from how they behave."""

import re
from collections.abc import Iterable

import pandas as pd
from pandas.api.types import is_datetime64_any_dtype

from edubook.evaluation.columns import is_number

FEWEST_VALUES = 10  # with fewer, `school_id` is a category like any other
_PERSON = "student|pupil|learner|candidate|participant|user|person|child|alumno|aluno|estudiante"
_NAMED = re.compile(
    rf"\b(id|identifier|uu?id|guid|e ?mail|phone|upn|dni|ssn|matric\w*)\b|^(student|pupil)$"
    rf"|^({_PERSON}|roll|row|reg|registration) ?(id|no|nr|num|number|code|key|name)$"
    r"|^(first|last|full|given|family|sur|fore)? ?name$"
)
_STUDENT = re.compile(rf"{_PERSON}|matric|\b(roll|upn|dni|ssn|e ?mail)\b")
_PERHAPS_STUDENT = re.compile(r"^id$|^(full )?name$")
_ROWS_TO_INSPECT = 20_000


def find_identifiers(table: pd.DataFrame) -> dict[str, str]:
    """Each identifier with the reason for thinking so, the likeliest student number first."""
    found = {name: why for name, column in table.items() if (why := _why_identifier(column))}
    order = sorted(found, key=lambda name: (not is_personal(name), -table[name].nunique()))
    return {name: found[name] for name in order}


def is_personal(name: str) -> bool:
    return any(pattern.search(_words(name)) for pattern in (_STUDENT, _PERHAPS_STUDENT))


def named_student(table: pd.DataFrame, identifiers: Iterable[str]) -> str | None:
    """The identifier whose name says that it stands for a student.

    A bare `id` may number the rows and a `name` has namesakes, so these count only if they recur.
    """
    personal = list(filter(is_personal, identifiers))
    plain = [name for name in personal if _STUDENT.search(_words(name))]
    recurring = [name for name in personal if table[name].dropna().duplicated().mean() > 0.05]
    return next(iter(plain + recurring), None)


def _words(name: object) -> str:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", str(name))
    return re.sub(r"[\W_]+", " ", spaced).strip().casefold()


def _why_identifier(column: pd.Series) -> str:
    values = column.dropna()
    distinct = values.nunique()
    if distinct < FEWEST_VALUES or not could_be_code(values):
        return ""
    if _NAMED.search(_words(column.name)):
        return f"It is named like an identifier, and has {distinct:,} different values."
    if not is_number(values):
        is_varied = distinct > len(values) / 2
        return f"It has {distinct:,} different texts in {len(values):,} rows." if is_varied else ""
    is_serial = values.max() - values.min() < 1.5 * distinct
    is_long = values.min() >= 10**5 and len(str(int(values.min()))) == len(str(int(values.max())))
    if distinct >= max(20, 0.95 * len(values)) and (is_serial or is_long):
        return "It gives nearly every row a whole number of its own, as a serial number does."
    return ""


def could_be_code(values: pd.Series) -> bool:
    if is_number(values):
        return bool((values.dropna() % 1 == 0).all())
    return not is_datetime64_any_dtype(values)


def find_key(table: pd.DataFrame) -> tuple[str, list[str]] | None:
    """The column that behaves most like a student's number, and the columns that it fixes.

    Rows that share a student's number share that student's sex, region and so on. Unlike the
    grade that follows from a mark, these have nothing to do with how large the number is.
    """
    codes = table.apply(lambda column: pd.factorize(column, sort=True)[0])
    counts = codes.max() + 1
    candidates = counts[counts.between(max(2 * FEWEST_VALUES, len(table) / 200), 0.95 * len(table))]
    for name in candidates.nlargest(50).index:
        known = codes[name][codes[name] >= 0].sort_values(kind="stable")
        fixed = _fixed_by(codes.loc[known.index[:_ROWS_TO_INSPECT]], name)
        if len(fixed) >= 2:
            return name, fixed
    return None


def _fixed_by(codes: pd.DataFrame, key: str) -> list[str]:
    """`codes` is sorted by `key`, so each row need only be compared with the next."""
    as_before = codes.diff().iloc[1:] == 0
    same_key = as_before.pop(key)
    if same_key.sum() < 2 * FEWEST_VALUES:
        return []
    is_fixed = (as_before[same_key].mean() >= 0.97) & (as_before[~same_key].mean() <= 0.7)
    return [name for name in as_before.columns[is_fixed] if abs(codes[name].corr(codes[key])) < 0.7]
