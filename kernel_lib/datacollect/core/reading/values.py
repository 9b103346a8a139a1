"""Give columns of text their types. A column changes only if every cell of it agrees."""

import re

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import ArrayLike

from datacollect.core.packed import Packed
from datacollect.core.reading import dates
from datacollect.core.reading.numbers import Numbers, as_pandas, looks_like_number

# These are blanks among numbers and dates. Among words they are words: NA is Namibia.
_MISSING = r"(?i)^(#?n/?a|n\.a\.|nan|nat|null|none|<na>|\\N|#[a-z/0]+[!?]|[-–—.…?*]+)$"  # noqa: RUF001
# In such a column, 1.10 is not 1.1, and 10.11.12 is no date.
_CODE_NAME = re.compile(r"(?i)(.*[\W_])?(version|code|icd[-_ ]?\d*|section)")
_DOTTED = r"^\d+\.(\d+0|\d+\.\d+)$"
_TRUTHS = pa.array(["true", "false"], pa.large_string())
_GLANCE = 1000  # cells


def is_missing(cell: str) -> bool:
    return not cell or re.match(_MISSING, cell) is not None


def as_text(cells: pa.Array) -> pa.Array:
    """Empty cells become blanks, and Excel's guard for leading zeros, ="007", is taken off."""
    if Packed(cells).has("=") and pc.starts_with(cells, '="').true_count:
        cells = pc.replace_substring_regex(cells, r'^="([^"]*)"$', r"\1")
    packed = Packed(cells)
    if (filled := packed.starts < packed.ends).all():
        return cells
    filled &= np.asarray(cells.is_valid())
    valid = np.packbits(np.append(np.zeros(cells.offset, bool), filled), bitorder="little")
    buffers = [pa.py_buffer(valid), *cells.buffers()[1:]]
    return pa.Array.from_buffers(cells.type, len(cells), buffers, offset=cells.offset)


def blanked(cells: pa.Array, where: pa.Array) -> pa.Array:
    if not where.true_count:
        return cells
    # Arrow 22's if_else cuts the last text of a sliced array short.
    return cells.take(pa.array(np.arange(len(cells)), mask=np.asarray(where.fill_null(True))))


def typed(
    columns: dict[str, pa.Array], separator: str, decimal: str | None, dayfirst: bool | None
) -> tuple[pd.DataFrame, list[str]]:
    """The frame, and a doubt about each column that stays text because it can be read two ways.

    What one column leaves open, the file's other columns may settle.
    """
    result = {name: as_text(cells) for name, cells in columns.items()}
    numbers: dict[str, Numbers] = {}
    times: dict[str, dict[str, pa.Array]] = {}
    places: dict[str, pa.Array] = {}  # of cells among the distinct ones that stand for them
    for name, cells in result.items():
        first = _first(cells)
        dated = dates.looks_like_date(first) or dates.is_packed(name, first)
        if not (dated or looks_like_number(first) or first.lower() in ("true", "false")):
            continue
        if len(cells) > 2 * _GLANCE and len(cells[:_GLANCE].unique()) < 0.8 * _GLANCE:
            coded = cells.dictionary_encode()
            cells = result[name] = coded.dictionary
            places[name] = coded.indices
        known = _known(cells)
        if _CODE_NAME.fullmatch(name) and pc.any(pc.match_substring_regex(known, _DOTTED)).as_py():
            continue
        if dated and (found := dates.readings(known)):
            times[name] = found
        elif first.isalpha() and first.lower() != "inf":
            truths = pc.index_in(pc.utf8_lower(known), _TRUTHS)
            if truths.null_count == known.null_count:
                result[name] = pc.equal(truths, 0)
        elif (column := Numbers(known)).marks:
            numbers[name] = column
    doubts = _settle_numbers(result, numbers, separator, decimal)
    doubts += _settle_dates(result, times, dayfirst)
    result |= {name: result[name].take(indices) for name, indices in places.items()}
    arrays = {name: _array(values) for name, values in result.items()}
    return pd.DataFrame(arrays), doubts  # a copy, since what Arrow lends cannot be edited


def _array(values: pa.Array) -> ArrayLike:
    """A Series would cost more than all else that is done to a short column of numbers."""
    bare = values.type in (pa.int64(), pa.float64()) and not values.null_count
    return values.to_numpy() if bare else as_pandas(values).array


def _known(cells: pa.Array) -> pa.Array:
    """With blanks for the words for missing, none of which ends in a digit."""
    packed = Packed(cells)
    missing = ~packed.digit_at(packed.ends - 1)
    if not missing.any():
        return cells
    words = pc.match_substring_regex(cells.filter(missing), _MISSING)
    missing[missing] = np.asarray(words.fill_null(False))
    return blanked(cells, pa.array(missing))


def _first(cells: pa.Array) -> str:
    """The first cell that is not missing."""
    known = next((c for c in cells[:3].to_pylist() if c and not is_missing(c)), None)
    distinct = [known] if known else pc.unique(cells)[:20].to_pylist()
    return next((cell for cell in distinct if cell and not is_missing(cell)), "")


def _settle_numbers(
    result: dict[str, pa.Array], numbers: dict[str, Numbers], separator: str, decimal: str | None
) -> list[str]:
    doubts = []
    proven = {column.marks for column in numbers.values() if len(column.marks) == 1}
    for name, column in numbers.items():
        if separator == column.marks == "," and "." in proven:
            continue  # beside 0.5, "3,10" is a list
        mark = column.marks[0] if column.whole or len(column.marks) == 1 else decimal
        if mark is None and len(proven) == 1 and (separator or proven == {"."}):
            mark = min(proven)
        if mark is None:
            example = column.example
            if separator in ("", ",") or (separator != ";" and "," not in example):
                mark = "."
            else:
                doubts.append(
                    f"Column {name!r} stays text: {example!r} may have a decimal mark or grouped "
                    'thousands. Pass decimal="." or decimal=",".'
                )
        if mark and (values := column.read(mark)) is not None:
            result[name] = values
    return doubts


def _settle_dates(
    result: dict[str, pa.Array], times: dict[str, dict[str, pa.Array]], dayfirst: bool | None
) -> list[str]:
    doubts = []
    proven = {order for found in times.values() if len(found) == 1 for order in found} - {""}
    if dayfirst is not None:
        proven = {dates.DAY_FIRST if dayfirst else dates.MONTH_FIRST}
    for name, found in times.items():
        if len(found) == 1 or len(proven) == 1:
            result[name] = found[min(found if len(found) == 1 else proven)]
        else:
            differing = result[name].filter(pc.not_equal(*found.values()))
            doubts.append(
                f"Column {name!r} stays text: {differing[0].as_py()!r} may start with the day or "
                "the month. Pass dayfirst=True or dayfirst=False."
            )
    return doubts
