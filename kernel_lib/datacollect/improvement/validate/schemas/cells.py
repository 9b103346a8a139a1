"""A column read as the type that a schema expects. Text is judged once per distinct value."""

from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from pandas.api.types import infer_dtype

from datacollect.core.lots import lots
from datacollect.improvement.validate.schemas.distinct import objects_of, texts_of

TYPES = ("number", "text", "boolean", "date", "any")
ORDERED = ("number", "date")
SAMPLE = 20_000  # gives any share to within a point
_EPOCH = pd.Timestamp(0, unit="s", tz="UTC")
_TRUTHS = {"true": 1.0, "false": 0.0}
_KINDS = {"b": "boolean", "i": "number", "u": "number", "f": "number", "M": "date"}
_INFERRED = {
    **dict.fromkeys(["integer", "floating", "mixed-integer-float", "decimal"], "number"),
    **dict.fromkeys(["date", "datetime", "datetime64"], "date"),
    "string": "text",
    "boolean": "boolean",
}


def type_of(column: pd.Series | pd.Index) -> str:
    if isinstance(column.dtype, pd.CategoricalDtype):
        return type_of(column.dtype.categories)
    return _KINDS.get(column.dtype.kind) or _INFERRED.get(infer_dtype(column), "any")


def seconds(moments: Any) -> Any:
    """Since 1970. A time without a zone is taken as UTC, and text that is no ISO date as NaN."""
    read = pd.to_datetime(moments, errors="coerce", format="ISO8601", utc=True, cache=False)
    return (read - _EPOCH) / np.timedelta64(1, "s")


class Draw:
    """The lots of a chunk's rows, which all its columns share."""

    def __init__(self, start: int, count: int) -> None:
        self.start, self.lots = start, lots(start, count)
        self._rows: dict[int, np.ndarray] = {}

    def rows(self, known: int) -> np.ndarray:
        """Those that would give about 20,000 of `known` cells."""
        if known not in self._rows:
            self._rows[known] = np.flatnonzero(self.lots < SAMPLE / max(known, 1))
        return self._rows[known]


class Cells:
    def __init__(self, column: pd.Series, expected: str | None = None) -> None:
        self._places, self._objects = objects_of(column)
        self.column, self.stored = column, type_of(self._objects)
        self.type = expected or self.stored
        self._native = self.type == self.stored and self.type in ORDERED

    def __len__(self) -> int:
        return len(self.column)

    @cached_property
    def encoded(self) -> tuple[np.ndarray, pa.Array]:
        """Each cell's place among the distinct texts. Missing cells point to an empty one."""
        codes, texts = texts_of(self._objects, self.stored)
        codes = codes.astype(np.min_scalar_type(-len(texts) - 2))
        return codes[self._places], pa.concat_arrays([texts, pa.array([""], pa.large_string())])

    def where(self, distinct: Any) -> np.ndarray:
        """From a truth per distinct text to one per cell. Blank cells are false."""
        marked = np.asarray(distinct) & ~self._blank_texts
        return marked[self.encoded[0]] if marked.any() else np.zeros(len(self), bool)

    @cached_property
    def _blank_texts(self) -> np.ndarray:
        texts = self.encoded[1]
        return np.asarray(pc.or_(pc.utf8_is_space(texts), pc.equal(pc.binary_length(texts), 0)))

    @cached_property
    def blank(self) -> np.ndarray:
        if self.stored in ORDERED:
            return np.asarray(self.column.array.isna())
        codes = self.encoded[0]
        return self._blank_texts[codes] if self._blank_texts[:-1].any() else codes < 0

    @cached_property
    def numbers(self) -> np.ndarray:
        """Numbers, or a date's seconds, and NaN for what is blank or cannot be read."""
        column = self.column
        if self._native and pd.api.types.is_datetime64_dtype(column.dtype):
            return (column.to_numpy() - np.datetime64(0, "s")) / np.timedelta64(1, "s")
        if self._native and self.type == "date":
            return seconds(
                column.astype(object) if column.dtype == "category" else column
            ).to_numpy(float, na_value=np.nan)
        if self._native:
            if isinstance(column.dtype, np.dtype) and column.dtype != object:
                return column.to_numpy()
            return column.astype("Float64").to_numpy(float, na_value=np.nan)
        codes, distinct = self.encoded
        texts = distinct.to_pandas().astype(object).str.strip()
        if self.type == "date":
            return seconds(texts).to_numpy(float, na_value=np.nan)[codes]
        read = pd.to_numeric(texts, errors="coerce").fillna(texts.str.lower().map(_TRUTHS))
        return read.where(read.isin([0, 1]) | (self.type != "boolean")).to_numpy(float)[codes]

    @cached_property
    def unreadable(self) -> np.ndarray:
        if self.type in (self.stored, "text", "any"):
            return np.zeros(len(self), bool)
        return np.isnan(self.numbers) & ~self.blank

    @cached_property
    def usable(self) -> np.ndarray:
        return ~(self.blank | self.unreadable)

    @cached_property
    def known(self) -> int:
        return int(np.count_nonzero(self.usable))

    @cached_property
    def extremes(self) -> tuple[float, float]:
        return np.fmin.reduce(self.numbers).item(), np.fmax.reduce(self.numbers).item()

    @cached_property
    def sample(self) -> pd.Series:
        return self.tally(self.drawn(Draw(0, len(self))))

    def drawn(self, draw: Draw) -> np.ndarray:
        """About 20,000 usable cells at random. A chunk's include all its part of the table's."""
        rows = draw.rows(self.known)
        return rows if self.known == len(self) else rows[self.usable[rows]]

    def tally(self, rows: np.ndarray | None = None) -> pd.Series:
        """How often each value occurs among `rows`, by default all usable ones."""
        rows = self.usable if rows is None else rows
        if self.type in ORDERED:
            values, counts = np.unique(self.numbers[rows], return_counts=True)
            short = values.dtype.kind == "f" and values.itemsize < 8  # 0.1 stays 0.1
            tally = pd.Series(counts, (values.astype(str) if short else values).astype(float))
            merged = values.dtype.kind != "f" and not tally.index.is_unique  # integers over 2**53
            return tally.groupby(level=0).sum() if merged else tally
        if self.type == "boolean" and self.stored != "boolean":
            return pd.Series(self.numbers[rows] == 1).astype(str).value_counts()
        places, counts = np.unique(self.encoded[0][rows], return_counts=True)
        return pd.Series(counts, pd.Index(self.encoded[1].take(places).to_pandas()))
