"""The distinct values of a column, without hashing more Python objects than need be."""

from contextlib import suppress

import numpy as np
import pandas as pd
import pyarrow as pa

from datacollect.core.canon import spell_all
from datacollect.core.packed import Packed

_GLANCE = 1000  # cells


def objects_of(column: pd.Series) -> tuple[np.ndarray | slice, pd.Series]:
    """Each cell's place among fewer that stand for all.

    Readers of files put one object in all the cells that have its value, and addresses are quick
    to compare.
    """
    if column.dtype != object or len(column) < 2 * _GLANCE:
        return slice(None), column
    objects = column.to_numpy()
    if len(set(map(id, objects[:_GLANCE]))) > 0.8 * _GLANCE:
        return slice(None), column
    places, addresses = pd.factorize(np.frombuffer(objects.tobytes(), np.intp), size_hint=_GLANCE)
    rows = np.empty(len(addresses), np.intp)
    rows[places] = np.arange(len(places))
    return places, column.take(rows)


def texts_of(column: pd.Series, stored: str) -> tuple[np.ndarray, pa.Array]:
    """Each cell's place among the distinct texts, or -1 for a missing one."""
    if stored == "any":
        column = pd.Series(spell_all(column.astype(object)), dtype=object)
    elif stored == "text" and len(column) > _GLANCE and column.iloc[:_GLANCE].is_unique:
        with suppress(UnicodeError, pa.ArrowTypeError):
            return _of_keys(_in_arrow(column))
    codes, distinct = pd.factorize(column)
    texts = distinct if stored == "text" else spell_all(pd.Series(distinct))
    try:
        return codes, _in_arrow(texts)
    except UnicodeError:  # half of a surrogate pair
        return codes, _in_arrow([text.encode(errors="backslashreplace") for text in texts])


def _of_keys(texts: pa.Array) -> tuple[np.ndarray, pa.Array]:
    if not texts.null_count and Packed(texts).ends_differ():
        return np.arange(len(texts)), texts
    coded = texts.dictionary_encode()
    return coded.indices.fill_null(-1).to_numpy().astype(np.intp), coded.dictionary


def _in_arrow(texts: pd.Series | pd.Index | np.ndarray | list[bytes]) -> pa.Array:
    if getattr(getattr(texts, "dtype", None), "storage", "") != "pyarrow":
        texts = np.asarray(texts, object)
    array = pa.array(texts, pa.large_string(), from_pandas=True).cast(pa.large_string())
    return array.combine_chunks() if isinstance(array, pa.ChunkedArray) else array
