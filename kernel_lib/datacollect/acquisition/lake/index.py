"""Every key of every column in one sorted array, so that overlaps are counted, not estimated."""

from collections.abc import Iterable
from functools import cached_property, lru_cache
from itertools import chain
from typing import Any

import numpy as np
import pandas as pd

from datacollect.acquisition.lake.files import read_part
from datacollect.acquisition.lake.keys import HASH_MASK, OWNER_BITS, OWNER_MASK, words_of
from datacollect.acquisition.lake.profile import Entry, profiled
from datacollect.core.errors import InputError, unknown
from datacollect.core.frames import private_copy

_AT_ONCE = 2**22  # matches that are held in memory together


class Index:
    """The lake at one moment. It never changes, so any thread may search it.

    Columns are numbered through all tables. The arrays here have an item for each.
    """

    def __init__(self, entries: list[Entry], keys: list[np.ndarray]) -> None:
        self.entries = entries
        self.places = {entry.name: place for place, entry in enumerate(entries)}
        widths = [len(entry.profile.names) for entry in entries]
        if sum(widths) > 2**OWNER_BITS:
            raise InputError(
                f"These tables have {sum(widths):,} columns, and a lake holds {2**OWNER_BITS:,}. "
                "Name fewer folders."
            )
        self._widths = np.array(widths, dtype=int)
        self.starts = np.cumsum([0, *widths])
        self.table = np.repeat(np.arange(len(entries)), widths)
        self.rows = np.array([entry.profile.rows for entry in entries], dtype=int)
        self.names: list[str] = list(self._each("names"))
        self.distinct = np.fromiter(self._each("distinct"), int)
        self.common = np.fromiter(self._each("common"), bool)
        filled = self.rows[self.table] - np.fromiter(self._each("blanks"), int)
        self.unique = self.distinct / filled.clip(1)
        self._postings = np.empty(sum(map(len, keys)), np.uint64)
        end = len(self._postings)
        while keys:  # emptied as it is copied, to hold each key once
            own = keys.pop()
            self._postings[end - len(own) : end] = own + np.uint64(self.starts[len(keys)])
            end -= len(own)
        self._postings.sort()

    def _each(self, field: str) -> Iterable[Any]:
        return chain.from_iterable(getattr(entry.profile, field) for entry in self.entries)

    def place(self, table: str) -> int:
        if not isinstance(table, str) or table not in self.places:
            raise unknown("table", table, self.places, "lake.tables lists them.")
        return self.places[table]

    def entry(self, table: str) -> Entry:
        return self.entries[self.place(table)]

    def load(self, place: int) -> pd.DataFrame:
        entry = self.entries[place]
        if entry.path is None:
            if entry.frame is None:
                raise InputError(entry.profile.problem)
            return private_copy(entry.frame)
        return read_part(entry.path, entry.part)

    def overlaps(self, hashes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The columns that hold any of these distinct keys, and how many each holds."""
        first = self._postings.searchsorted(hashes)
        lengths = self._postings.searchsorted(hashes | OWNER_MASK, "right") - first
        ends = lengths.cumsum()
        if len(hashes) > 1 and ends[-1] > _AT_ONCE:
            counts = np.zeros(len(self.table), int)
            for half in np.array_split(hashes, 2):
                columns, found = self.overlaps(half)
                counts[columns] += found
        else:
            places = np.repeat(first - ends + lengths, lengths) + np.arange(lengths.sum())
            counts = np.bincount((self._postings[places] & OWNER_MASK).view(np.int64))
        columns = counts.nonzero()[0]
        return columns, counts[columns]

    def keys_of(self, column: int) -> np.ndarray:
        by_column, ends = self._by_column
        return (by_column[ends[column] : ends[column + 1]] << np.uint64(OWNER_BITS)) & HASH_MASK

    @cached_property
    def _by_column(self) -> tuple[np.ndarray, np.ndarray]:
        turned = self._postings << np.uint64(64 - OWNER_BITS)
        turned |= self._postings >> np.uint64(OWNER_BITS)
        turned.sort()
        return turned, np.append(0, self.distinct.cumsum())

    def same_as(self, frame: pd.DataFrame) -> list[int]:
        """The tables that hold just what the frame does."""
        shaped = (
            ((self.rows == len(frame)) & (self._widths == frame.shape[1])).nonzero()[0].tolist()
        )
        names = [str(name) for name in frame.columns] if shaped else []
        alike = [place for place in shaped if self.entries[place].profile.names == names]
        digest = profiled(frame)[0].digest if alike else ""
        return [place for place in alike if self.entries[place].profile.digest == digest]

    def named(self, name: str, table: str, columns: np.ndarray) -> np.ndarray:
        """Which columns share this one's name. `id` in customers.csv is also `customer_id`."""
        numbers, plain, qualified = self._spellings
        own, full = (numbers.get(text, -1) for text in spellings(name, table))
        return (plain[columns] == own) | (qualified[columns] == own) | (plain[columns] == full)

    @cached_property
    def _spellings(self) -> tuple[dict[str, int], np.ndarray, np.ndarray]:
        numbers: dict[str, int] = {}
        folded = {name: _folded(name) for name in set(self.names)}
        stems = [_stem(entry.name) for entry in self.entries]
        plain, qualified = [], []
        for name, table in zip(self.names, self.table.tolist(), strict=True):
            text = folded[name]
            plain.append(-2 if text in _GENERIC else numbers.setdefault(text, len(numbers)))
            qualified.append(numbers.setdefault(stems[table] + text, len(numbers)))
        return numbers, np.array(plain, dtype=int), np.array(qualified, dtype=int)


# Any table may have one of these, so sharing it shows nothing.
_GENERIC = {"", "id", "row", "rowid", "index", "idx", "n", "no", "nr", "number", "rank", "level0"}


@lru_cache(maxsize=4096)
def _folded(name: str) -> str:
    return "" if name.startswith(("Unnamed: ", "column_")) else "".join(words_of(name))


def _stem(table: str) -> str:
    file, _, part = table.partition("::")
    return _folded(part or file.rpartition("/")[2].partition(".")[0])


def spellings(name: str, table: str) -> tuple[str, str]:
    """A column's name, by itself and after its table's."""
    return _folded(name), _stem(table) + _folded(name) if table else "\0"
