"""Turn a table's cells into numbers, dates and categories, and say how each column was read."""

import re
from collections.abc import Callable, Collection
from dataclasses import dataclass
from functools import partial
from typing import Any

import pandas as pd
from pandas.api.types import is_datetime64_any_dtype, is_numeric_dtype

from edubook.errors import EdubookError

MISSING = {"?", "na", "n/a", "n.a.", "#n/a", "<na>", "nan", "nat", "null", "-", "--", "–", "—", "."}
# "None" is a category among words, and a gap among numbers or dates.
MISSING_NUMBER = r"none|missing|unknown|#div/0!|#value!|#ref!|#num!"
DATE = r"\d{1,4}[-/. ]+\w{1,9}[-/., ]+\d{2}.*|[a-z]{3,9}\.? \d{1,2}\w{0,2},? \d{4}.*"
CODE = r"0\d{2,}|\d{16,}"  # as a number it would lose its leading zeros or its last digits

Parser = Callable[[pd.Series], pd.Series]


@dataclass(frozen=True)
class Conventions:
    """What the user has said about the file; see `read_table`."""

    decimal: str | None
    usual_decimal: str | None  # for this kind of file, where neither user nor numbers decide
    day_first: bool | None
    missing: Collection[str]
    text: Collection[str]


def tidy(cells: pd.Series) -> pd.Series:
    """The cells as text without stray spaces, an empty one being missing."""
    cells = cells.astype("str")
    written = pd.Series(cells.dropna().unique(), dtype="str")
    clean = written.str.normalize("NFC").str.replace("[\u200b\ufeff]", "", regex=True)
    clean = clean.str.replace("[\\s\u00a0\u202f]+", " ", regex=True).str.strip()
    return cells.map(clean.mask(clean == "").set_axis(written)).astype("str")


def read_columns(cells: pd.DataFrame, given: Conventions) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The typed table, and a row for each column: `read as`, `missing`, `distinct`."""
    typed = [n for n, c in cells.items() if is_numeric_dtype(c) or is_datetime64_any_dtype(c)]
    words = {name: tidy(cells[name]) for name in cells.columns.drop([*typed, *given.text])}
    spellings = {name: _spellings(column, given.missing) for name, column in words.items()}
    values = {name: _values(found) for name, found in spellings.items()}
    numbers = _read_as(values, NUMBERS, given.decimal, "decimal", given.usual_decimal)
    others = {name: found for name, found in values.items() if name not in numbers}
    meanings = numbers | _read_as(others, DATES, given.day_first, "day_first")
    data, kinds = cells.copy(), dict.fromkeys(cells.columns, "as stored")
    for name, column in words.items():
        meaning, kinds[name] = meanings.get(name) or _categories(spellings[name])
        data[name] = column.map(meaning)
    report = {"read as": pd.Series(kinds), "missing": data.isna().sum(), "distinct": data.nunique()}
    return data, pd.DataFrame(report).rename_axis("column")


def _spellings(column: pd.Series, missing: Collection[str]) -> pd.Series:
    """The distinct cells that aren't gaps, commonest first, indexed by themselves."""
    found = column.value_counts().index.to_series()
    return found[~found.str.casefold().isin(MISSING | {word.casefold() for word in missing})]


def _values(spellings: pd.Series) -> pd.Series:
    return spellings[~spellings.str.fullmatch(MISSING_NUMBER, case=False)]


def _categories(spellings: pd.Series) -> tuple[pd.Series, str]:
    """Spellings that differ only in case, accents or a full stop take the commonest one's form."""
    key = spellings.str.normalize("NFKD").str.replace("[\u0300-\u036f]", "", regex=True)
    unified = spellings.groupby(key.str.casefold().str.rstrip(".")).transform("first")
    merged = (unified != spellings).sum()
    return unified, f"text, {merged} other spellings merged" if merged else "text"


def _numbers(values: pd.Series, decimal: str) -> pd.Series:
    mark, thousands = re.escape(decimal), f"[ '’{'.' if decimal == ',' else ','}]"
    whole = rf"(\d*|[1-9]\d{{0,2}}({thousands}\d{{3}})+)"
    bare = values.str.normalize("NFKC").str.replace("−", "-")
    bare = bare.str.replace(r"^[$€£] ?| ?[$€£%]$", "", regex=True)
    valid = bare.str.fullmatch(rf"[+-]?{whole}({mark}\d*)?([eE][+-]?\d+)?")
    plain = bare.str.replace(thousands, "", regex=True).str.replace(",", ".")
    numbers = pd.to_numeric(plain.where(valid), errors="coerce")
    if values.str.fullmatch(CODE).any():
        return numbers.where(values.isna())
    percent = values.str.endswith("%")
    return numbers / (1 + 99 * percent) if percent.any() else numbers


def _dates(values: pd.Series, day_first: bool) -> pd.Series:
    dated = values.where(values.str.fullmatch(DATE, case=False))
    parse = partial(pd.to_datetime, format="mixed", errors="coerce", utc=True)
    year_first = dated.str.match(r"\d{4}")
    dates = parse(dated.where(year_first)).fillna(parse(dated.mask(year_first), dayfirst=day_first))
    # pandas swaps day and month where it must, which would hide the evidence of their order.
    position = r"^\d{1,2}[-/.](\d{1,2})[-/.]" if day_first else r"^(\d{1,2})[-/.]\d{1,2}[-/.]"
    month = pd.to_numeric(dated.str.extract(position, expand=False))
    return dates.mask(month > 12).dt.tz_localize(None).dt.as_unit("us")


NUMBERS: dict[Any, tuple[str, Parser]] = {
    ".": ("number", partial(_numbers, decimal=".")),
    ",": ("number, decimal comma", partial(_numbers, decimal=",")),
}
DATES: dict[Any, tuple[str, Parser]] = {
    True: ("date", partial(_dates, day_first=True)),
    False: ("date, month first", partial(_dates, day_first=False)),
}


def _read_as(
    columns: dict[str, pd.Series],
    styles: dict[Any, tuple[str, Parser]],
    given: Any,
    option: str,
    usual: Any = None,
) -> dict[str, tuple[pd.Series, str]]:
    """The meaning of each spelling, for the columns that one of the two styles can read.

    A column that both styles read, but differently, follows `given` or else the other columns.
    """
    fits = {name: _fitting(name, values, styles) for name, values in columns.items()}
    shown = {style for readings in fits.values() if len(readings) == 1 for style in readings}
    preferred = {given} if given is not None else shown or {usual} - {None}
    chosen = {
        name: _choose(name, readings, preferred, option)
        for name, readings in fits.items()
        if readings
    }
    return {name: (fits[name][style], styles[style][0]) for name, style in chosen.items()}


def _fitting(
    name: str, values: pd.Series, styles: dict[Any, tuple[str, Parser]]
) -> dict[Any, pd.Series]:
    """The styles that read every value. A near miss is an error, not a column of categories."""
    if values.empty:
        return {}
    readings = {style: parse(values) for style, (_, parse) in styles.items()}
    unread = min((values[reading.isna()] for reading in readings.values()), key=len)
    if 0 < len(unread) <= len(values) / 5:
        kind = next(iter(styles.values()))[0]
        raise EdubookError(
            f"Column {name!r} holds {kind}s, but also {unread.iloc[0]!r}. Correct that cell, list "
            "it under `missing` if it marks a gap, or list the column under `text`."
        )
    return {style: reading for style, reading in readings.items() if reading.notna().all()}


def _choose(name: str, readings: dict[Any, pd.Series], preferred: set[Any], option: str) -> Any:
    first, last = next(iter(readings)), next(reversed(readings))
    one, other = readings[first], readings[last]
    disputed = one.index[one != other]
    if disputed.empty:
        return first
    if len(preferred) == 1:
        return next(iter(preferred))
    value = disputed[0]
    raise EdubookError(
        f"In column {name!r}, {value!r} could mean {one[value]} or {other[value]}. "
        f"Set `{option}` to {first!r} or {last!r}."
    )
