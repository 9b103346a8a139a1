"""A column as its distinct values and a code per cell, so that work is done once per value."""

import re
from collections.abc import Hashable, Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from datacollect.core.frames import is_blank

BLANK = -1
_SAMPLE = 500
_CODE_NAME = re.compile(r"(?i:(^|[\W_])(id|no|number|code|key)$|zip|postal|phone|fips)|[a-z]I[dD]$")


@dataclass(frozen=True, eq=False)
class Column:
    name: Hashable
    codes: np.ndarray  # places in `values`, or BLANK
    values: pd.Index

    @staticmethod
    def of(series: pd.Series) -> "Column | None":
        """None for a column of lists, images or other objects, which is left alone."""
        if isinstance(series.dtype, pd.SparseDtype):
            return None
        try:
            codes, distinct = pd.factorize(series)
        except (TypeError, NotImplementedError):
            return None
        if isinstance(distinct, pd.CategoricalIndex):
            distinct = distinct.astype(distinct.categories.dtype)
        if distinct.dtype.kind not in "biufM":
            distinct = distinct.astype(object)
            if not all(isinstance(value, str | int | float | np.number) for value in distinct):
                return None
        kept = ~is_blank(pd.Series(distinct))
        places = np.append(np.where(kept, np.cumsum(kept) - 1, BLANK), BLANK).astype(np.int32)
        return Column(series.name, places[codes], distinct[kept])

    @cached_property
    def counts(self) -> np.ndarray:
        return np.bincount(self.codes + 1, minlength=len(self.values) + 1)[1:]

    @cached_property
    def filled(self) -> int:
        return int(self.counts.sum())

    @property
    def is_text(self) -> bool:
        return self.values.dtype == object

    @cached_property
    def texts(self) -> list[str]:
        return [text_of(value) for value in self.values]

    @cached_property
    def sample(self) -> list[str]:
        """The text of some filled cells, to judge cheaply what the column holds."""
        codes = self.codes[self.codes != BLANK]
        if len(codes) > _SAMPLE:
            codes = np.random.default_rng(0).choice(codes, _SAMPLE)
        return [text_of(value) for value in self.values[codes]]

    def strings(self) -> dict[str, int]:
        """How often each value that is text occurs."""
        pairs = zip(self.values.tolist(), self.counts.tolist(), strict=True)
        return {value: count for value, count in pairs if count and isinstance(value, str)}

    def at(self, codes: np.ndarray) -> np.ndarray:
        """The values behind codes, with None for a blank."""
        found = np.full(len(codes), None, object)
        found[codes != BLANK] = self.values[codes[codes != BLANK]].astype(object)
        return found

    def where(self, codes: Iterable[int]) -> np.ndarray:
        """The positions of the cells that have one of these codes."""
        wanted = np.zeros(len(self.values) + 1, bool)
        wanted[list(codes)] = True
        return np.flatnonzero(wanted[self.codes])

    def coded(self, values: np.ndarray) -> "tuple[Column, np.ndarray]":
        """The column with room for these values, and their codes."""
        places, distinct = pd.factorize(values)
        known = self.values
        wanted = pd.Index(distinct, dtype=object if self.is_text else None)
        if (absent := known.get_indexer(wanted) < 0).any():
            known = known.append(wanted[absent])
            known = known.astype(object) if self.is_text else known
        codes = np.append(known.get_indexer(wanted), BLANK)[places]
        return (self if known is self.values else replace(self, values=known)), codes

    def with_cells(self, positions: np.ndarray, new: np.ndarray) -> "Column":
        if not len(positions):
            return self
        column, places = self.coded(new)
        codes = self.codes.copy()
        codes[positions] = places
        return replace(column, codes=codes)


Table = dict[Hashable, Column]


def columns_of(frame: pd.DataFrame, names: Iterable[Hashable]) -> Table:
    return {name: column for name in names if (column := Column.of(frame[name])) is not None}


def names_things(column: Column | pd.Series) -> bool:
    """Whether the column's name says that its numbers are codes, not amounts."""
    return _CODE_NAME.search(str(column.name)) is not None


def text_of(value: Any) -> str:
    """A value as text, the same for 5 and 5.0, since a blank turns whole numbers into floats.

    >>> text_of(5.0), text_of(2.5), text_of("5.0"), text_of(None)
    ('5', '2.5', '5.0', '')
    """
    if isinstance(value, float | np.floating) and value.is_integer():
        return str(int(value))
    return "" if value is None else str(value)
