"""Columns of text that could be numbers or dates. None is converted unasked."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa

from datacollect.core.errors import InputError, listing
from datacollect.core.reading import dates
from datacollect.core.reading.numbers import Numbers, as_pandas, looks_like_number
from datacollect.improvement.clean.columns import BLANK, Column
from datacollect.improvement.clean.findings import Rule


@dataclass(frozen=True)
class Conversion:
    rule: Rule | None  # None when the column can be read in two ways
    to: str
    reason: str


def conversion_of(column: Column, dayfirst: bool | None) -> Conversion | None:
    if not column.is_text or not column.filled:
        return None
    if all(map(dates.looks_like_date, column.sample)):
        found = dates.readings(_present(column))
        if len(found) == 2 and dayfirst is None:
            doubt = (
                f"Column {column.name!r} is ambiguous: its dates may start with the day or the "
                "month. Pass dayfirst=True or dayfirst=False."
            )
            return Conversion(None, "dates", doubt)
        if found:
            stated = {None: "", True: dates.DAY_FIRST, False: dates.MONTH_FIRST}[dayfirst]
            order = stated if len(found) == 2 else next(iter(found)) or stated
            first = {"": "", dates.DAY_FIRST: ", day first", dates.MONTH_FIRST: ", month first"}
            rule = {"op": "convert", "to": "dates", "order": order}
            return Conversion(rule, "dates", f"Every cell is a date{first[order]}.")
    elif all(map(looks_like_number, column.sample)):
        numbers = Numbers(_present(column))
        if numbers.marks and numbers.read(numbers.marks[0]) is not None:
            rule = {"op": "convert", "to": "numbers", "decimal": numbers.marks[0]}
            return Conversion(rule, "numbers", "Every cell is a number.")
    return None


def converted(series: pd.Series, rule: Rule) -> pd.Series:
    """A cell that cannot be read is refused, so that none is lost."""
    column = Column.of(series)
    if column is None or (column.filled and not column.is_text):
        return series
    if not column.filled:
        return pd.Series(None, series.index, "M8[us]" if rule["to"] == "dates" else float)
    values = _read(_present(column), rule)
    if values is None:
        odd = (text for text in column.texts if _read(pa.array([text.strip()]), rule) is None)
        raise InputError(
            f"Column {series.name!r} cannot become {rule['to']}, because of "
            f"{listing([next(odd, column.texts[0])])}. Correct it, or reject the conversion."
        )
    return as_pandas(values.take(pa.array(column.codes, mask=column.codes == BLANK))).set_axis(
        series.index
    )


def _present(column: Column) -> pa.Array:
    texts = [column.texts[code].strip() for code in np.flatnonzero(column.counts)]
    return pa.array(texts, pa.large_string())


def _read(cells: pa.Array, rule: Rule) -> pa.Array | None:
    if rule["to"] == "numbers":
        numbers = Numbers(cells)
        return numbers.read(rule["decimal"]) if rule["decimal"] in numbers.marks else None
    found = dates.readings(cells)
    if not rule["order"] and len(found) == 1:
        return next(iter(found.values()))
    return found.get(rule["order"], found.get(""))
