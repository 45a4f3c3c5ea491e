"""Find the columns that tell rows or students apart, and so can teach a model nothing."""

import pandas as pd

from edubook.evaluation.checks import headings
from edubook.evaluation.checks.columns import is_number
from edubook.evaluation.checks.findings import Check, Finding
from edubook.evaluation.checks.students import (
    FEWEST_VALUES,
    Key,
    could_be_code,
    is_free_text,
    is_text,
    name_pairs,
)


def find_identifiers(table: pd.DataFrame, key: Key | None) -> list[Finding]:
    """With a `key`, a column that goes with the student is judged on one row a student."""
    own = [*key.columns, *key.fixed] if key else []
    students = table.drop_duplicates(list(key.columns)) if key else table
    reasons = {name: _why((students if name in own else table)[name]) for name in table}
    for name in _headed_pair(students):
        reasons[name] = "With another column it gives the student's name."
    for name in key.columns if key else ():
        reasons[name] = "It says which student a row belongs to."
    return [
        Finding(
            Check.FREE_TEXT if is_free_text(table[name]) else Check.IDENTIFIER,
            (name,),
            why,
            (name,),
        )
        for name, why in reasons.items()
        if why
    ]


def student_columns(table: pd.DataFrame) -> tuple[str, ...]:
    """The column, or the two names, that best say which student each row is. There may be none."""
    filled = table.loc[:, table.notna().mean() > 0.5]
    usable = [name for name, column in filled.items() if could_be_code(column) and _varies(column)]
    usable.sort(key=lambda name: -filled[name].count())
    unheaded = [
        name for name in usable if _why(filled[name]) and not headings.names_other_thing(name)
    ]
    choices = [
        *((name,) for name in usable if headings.names_student_code(name)),
        _headed_pair(filled),
        *((name,) for name in usable if headings.names_student(name)),
        *(pair for pair in name_pairs(filled) if set(pair) & set(unheaded)),
        *((name,) for name in unheaded if headings.names_code(name)),
        *((name,) for name in unheaded if _is_spelt_like_label(filled[name])),
    ]
    # Of those that tell the most rows apart, give or take a few namesakes, the likeliest.
    counts = {each: len(filled[list(each)].drop_duplicates()) for each in choices if each}
    first = next(iter(counts), ())
    return max(
        (each for each in counts if counts[each] <= 1.2 * counts[first]),
        key=counts.__getitem__,
        default=(),
    )


def _varies(values: pd.Series | pd.DataFrame) -> bool:
    distinct = len(values.drop_duplicates())
    return distinct >= FEWEST_VALUES or distinct > len(values) / 2


def _headed_pair(table: pd.DataFrame) -> tuple[str, ...]:
    pairs = [pair for pair in name_pairs(table) if any(map(headings.names_part_of_name, pair))]
    return pairs[0] if pairs and _varies(table[list(pairs[0])]) else ()


def _is_spelt_like_label(column: pd.Series) -> bool:
    """A code in one word, or a name with a capital to every word."""
    texts = column.dropna().astype("str")
    is_code = ~texts.str.contains(" ") & texts.str.contains(r"[\d@]")
    is_name = texts.str.contains(" ") & ~texts.str.contains(" [a-z]")
    return bool((is_code | is_name).mean() > 0.8)


def _why(column: pd.Series) -> str:
    """Why the column tells its rows apart, or nothing if it doesn't."""
    values = column.dropna()
    distinct = values.nunique()
    if is_text(values):
        fewest = 2 if is_free_text(values) else FEWEST_VALUES
        is_varied = distinct >= fewest and distinct > len(values) / 2
        return f"It has {distinct:,} different texts in {len(values):,} rows." if is_varied else ""
    if (
        is_number(values)
        and distinct >= max(FEWEST_VALUES, 0.95 * len(values))
        and _is_code(values)
    ):
        return "It gives nearly every row a whole number of its own, as a serial number does."
    return "It numbers the rows of each list." if _counts_rows(values) else ""


def _counts_rows(values: pd.Series) -> bool:
    """A roll number starts again in each class. So does a week, so the heading must agree."""
    is_headed = headings.names_code(values.name) and not headings.names_other_thing(values.name)
    is_long = is_number(values) and values.nunique() >= FEWEST_VALUES
    return is_headed and is_long and (values.diff() == 1).mean() > 0.8


def _is_code(numbers: pd.Series) -> bool:
    """Marks and incomes can be all different too, but don't count up or have a fixed length."""
    if not could_be_code(numbers):
        return False
    steps = numbers.sort_values().diff().iloc[1:]
    is_serial = steps.mean() < 1.5 or (steps == steps.median()).mean() > 0.9
    is_long = numbers.min() >= 10**5 and len(str(int(numbers.min()))) == len(
        str(int(numbers.max()))
    )
    is_headed = headings.names_code(numbers.name)
    is_plain = len(numbers) >= 2 * FEWEST_VALUES and (is_serial or is_long)
    return bool(is_headed or is_plain)
