"""Turn what callers pass into pandas, once, on entry."""

from collections.abc import Hashable, Iterable
from math import isfinite
from numbers import Real
from os import PathLike
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from datacollect.core.errors import InputError, listing, unknown


def as_frame(data: Any, name: str = "df") -> pd.DataFrame:
    """A pandas, Polars or Arrow table, a Series, a list or a 2-D array as a DataFrame."""
    if isinstance(data, pd.DataFrame):
        frame = data
    elif isinstance(data, pd.Series):
        frame = data.to_frame()
    elif isinstance(data, list | tuple) or (isinstance(data, np.ndarray) and data.ndim in (1, 2)):
        frame = pd.DataFrame(data)
    elif hasattr(data, "__dask_graph__"):
        raise InputError(
            f"{name} is a Dask collection, and this needs its rows in memory. "
            f"Pass {name}.compute(), or {name}.sample(frac=0.01).compute()."
        )
    elif hasattr(data, "__arrow_c_stream__") and hasattr(data, "columns"):
        frame = pa.table(data).to_pandas()
    else:
        raise InputError(
            f"{name} is a {type(data).__name__}, not a table. "
            "Pass a pandas or Polars DataFrame or an Arrow table."
        )
    if frame.columns.has_duplicates:
        repeated = listing(frame.columns[frame.columns.duplicated()].unique())
        raise InputError(f"{name} has several columns named {repeated}. Rename or drop the copies.")
    return frame


def is_spread(data: Any) -> bool:
    """Whether these are rows that are not in memory: a Dask DataFrame or Series, or a path."""
    return isinstance(data, str | PathLike) or hasattr(type(data), "map_partitions")


def as_list(value: Any) -> list[Any]:
    """None, one name or several names as a list."""
    if value is None:
        return []
    return [value] if isinstance(value, str) or not isinstance(value, Iterable) else list(value)


def require_columns(frame: pd.DataFrame, columns: Iterable[Hashable]) -> None:
    names = frame.columns.to_flat_index()  # in which a first level alone is no name
    for column in columns:
        if not isinstance(column, Hashable) or column not in names:
            whole = next((name for name in names.tolist() if isinstance(name, tuple)), None)
            remedy = f"Give every level. Where several columns may be named, use a list: [{whole}]."
            raise unknown("column", column, names, remedy if whole else "")


def is_name(value: Any, frame: Any) -> bool:
    """Whether an argument that is a column's name or a value for each row is the former."""
    if isinstance(value, tuple):
        named = isinstance(frame, pd.DataFrame) and pd.api.types.is_hashable(value)
        return named and value in frame.columns.to_flat_index()
    return isinstance(value, str | Real)


def picked(frame: pd.DataFrame, names: Iterable[Hashable]) -> pd.DataFrame:
    """`frame[names]`, which takes the names True and False for a choice of rows."""
    return frame.iloc[:, [frame.columns.get_loc(name) for name in names]]


def is_blank(values: pd.Series) -> np.ndarray:
    """Where a value is missing, or is text with nothing but white space.

    >>> is_blank(pd.Series(["a", " ", None, 0])).tolist()
    [False, True, True, False]
    """
    blank = values.isna().to_numpy()
    if values.dtype.kind in "biufmM":
        return blank
    if isinstance(values.dtype, pd.StringDtype):
        return blank | values.str.strip().eq("").to_numpy(bool, na_value=False)
    empty = (isinstance(value, str) and not value.strip() for value in values.tolist())
    return blank | np.fromiter(empty, dtype=bool, count=len(values))


def plain(value: Any) -> Any:
    """A NumPy scalar as its Python twin."""
    return value.item() if isinstance(value, np.generic) else value


def without_nan(value: Any) -> Any:
    """Figures ready for JSON, which has None for what is undefined or infinite.

    >>> without_nan({"gain": np.float32(0.5), "ends": (np.nan, np.inf)})
    {'gain': 0.5, 'ends': [None, None]}
    """
    if isinstance(value, dict):
        return {name: without_nan(item) for name, item in value.items()}
    if isinstance(value, list | tuple):
        return [without_nan(item) for item in value]
    value = plain(value)
    return None if isinstance(value, float) and not isfinite(value) else value


def private_copy(frame: pd.DataFrame) -> pd.DataFrame:
    """A copy that no later edit of `frame` reaches. From pandas 3 on it costs no memory."""
    return frame.copy(deep=int(pd.__version__.partition(".")[0]) < 3)
