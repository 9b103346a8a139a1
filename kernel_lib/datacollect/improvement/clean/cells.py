"""Write values into a copy of a table, in each column's own dtype."""

from collections.abc import Hashable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from datacollect.core.errors import InputError
from datacollect.core.frames import plain, private_copy
from datacollect.improvement.clean.columns import text_of
from datacollect.models.prediction import objects

Edits = Mapping[Hashable, tuple[np.ndarray, np.ndarray]]  # positions, and values or None
_TRUTHS = {"true": True, "false": False, "1": True, "0": False}


def blank_of(frame: pd.DataFrame) -> str | None:
    """How the table writes a blank among text: "" if it has those and no missing values."""
    texts = [column for _, column in frame.items() if _is_textual(column.dtype)]
    if any(column.hasnans for column in texts):
        return None
    return "" if any(column.isin([""]).any() for column in texts) else None


def cast(column: pd.Series, value: Any) -> Any:
    """A value that a person gave, in the type of the column's cells; None for a blank.

    >>> cast(pd.Series([1, 2]), "7"), cast(pd.Series(["a"], dtype="string"), 7.0)
    (7, '7')
    """
    if not pd.api.types.is_scalar(value):
        raise InputError(f"{value!r} is not one value for {column.name!r}. Pass text or a number.")
    if pd.isna(value) or (isinstance(value, str) and not value.strip()):
        return None
    dtype = _inner(column.dtype)
    try:
        if dtype.kind == "b":
            return _TRUTHS[text_of(value).lower()]
        if dtype.kind in "iuf":
            number = plain(pd.to_numeric(value))
            if dtype.kind == "f":
                return float(np.dtype(getattr(dtype, "numpy_dtype", dtype)).type(number))
            return int(number) if float(number).is_integer() else number
        if dtype.kind == "M":
            moment, zone = pd.Timestamp(value), getattr(dtype, "tz", None)
            return moment.tz_convert(zone) if moment.tz else moment.tz_localize(zone)
    except (KeyError, TypeError, ValueError):
        raise InputError(
            f"Column {column.name!r} holds {column.dtype}, and {value!r} is not one. "
            "Give a value of that type, or a blank."
        ) from None
    mixed = pd.api.types.is_object_dtype(dtype) and not isinstance(column.iloc[0], str)
    return plain(value) if mixed else text_of(value)


def holds(dtype: Any, new: np.ndarray) -> np.ndarray:
    """Which of the values a column can take without changing its dtype."""
    blank = pd.isna(new)
    if isinstance(dtype, pd.CategoricalDtype):
        return blank | pd.Series(new, dtype=object).isin(dtype.categories).to_numpy()
    if dtype.kind in "iu":
        limits = np.iinfo(getattr(dtype, "numpy_dtype", dtype))
        fits = [v is not None and v % 1 == 0 and limits.min <= v <= limits.max for v in new]
        return np.array(fits, bool) | (blank & (not isinstance(dtype, np.dtype)))
    return ~blank if dtype == np.dtype(bool) else np.ones(len(new), bool)


def edited(frame: pd.DataFrame, edits: Edits, blank: str | None) -> pd.DataFrame:
    """A copy with the edits made. A dtype widens only for a value that it cannot hold."""
    result = private_copy(frame)
    for name, (positions, new) in edits.items():
        if not len(positions):
            continue
        column = _widened(frame[name], new).copy()
        if _is_textual(column.dtype):
            new = objects(blank if value is None else value for value in new)
        column.iloc[positions] = pd.Series(new, dtype=object).astype(column.dtype).array
        result.isetitem(frame.columns.get_loc(name), column)
    return result


def _widened(column: pd.Series, new: np.ndarray) -> pd.Series:
    odd = new[~holds(column.dtype, new)]
    if not len(odd):
        return column
    if isinstance(column.dtype, pd.CategoricalDtype):
        return column.cat.add_categories(list(dict.fromkeys(odd)))
    if column.dtype.kind == "b":
        return column.astype("boolean")
    return column.astype("Int64" if holds(pd.Int64Dtype(), new).all() else "float64")


def _inner(dtype: Any) -> Any:
    return dtype.categories.dtype if isinstance(dtype, pd.CategoricalDtype) else dtype


def _is_textual(dtype: Any) -> bool:
    return dtype.kind in "OU" and not isinstance(dtype, pd.CategoricalDtype)
