"""A table as chunks of rows: one in memory, or many from Dask or a Parquet folder.

Work is a function of a chunk and of the position of its first row. Its results are merged.
"""

from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from os import PathLike
from typing import Any, TypeVar

import numpy as np
import pandas as pd

from datacollect.core.cluster import opaque, promises, require_dask, results
from datacollect.core.errors import InputError
from datacollect.core.frames import as_frame, is_spread, require_columns
from datacollect.core.lots import hashed
from datacollect.core.parquet_folder import opened, renumbered

T = TypeVar("T")
Work = Callable[[Any, int], T]
_MERGES = 16  # that reach the caller's machine; each stands for a run of chunks
_ROWS_REGROUPED = 1_000_000


@dataclass(frozen=True, eq=False)
class Chunks:
    head: pd.DataFrame  # the columns, with no rows
    parts: list[Any]  # a frame, or Dask's promises of frames
    spread: bool = False
    divisions: tuple[Any, ...] | None = None  # of the index, if Dask knows them

    def __len__(self) -> int:
        return int(self.starts[-1])

    @cached_property
    def starts(self) -> list[int]:
        """The position of each chunk's first row, and then the number of rows."""
        if not self.spread:
            return [0, len(self.parts[0])]
        sizes = results(promises(len, [(part,) for part in self.parts]), "Counting rows")
        return np.cumsum([0, *sizes]).tolist()

    def fold(self, work: Work[T], merge: Callable[[list[T]], T], what: str) -> T:
        """`merge` gets results in the order of their rows, and may get some that it merged."""
        if not self.spread:
            return work(self.parts[0], 0)
        tasks = self._filled(work)
        size = -(-len(tasks) // _MERGES)
        runs = [(tasks[at : at + size],) for at in range(0, len(tasks), size)]
        return merge(results(promises(merge, runs), what))

    def take(self, positions: np.ndarray) -> pd.DataFrame:
        """The rows at rising positions, in memory."""

        def some(chunk: pd.DataFrame, start: int) -> pd.DataFrame:
            first, last = np.searchsorted(positions, [start, start + len(chunk)])
            return chunk.take(positions[first:last] - start)

        return self.fold(some, stacked, "Drawing rows")

    def mapped(self, work: Work[Any]) -> "Chunks":
        """What `work` makes of each chunk, row for row. It runs when the result is read."""
        if not self.spread:
            return self._with([work(self.parts[0], 0)])
        parts = promises(work, list(zip(self.parts, self.starts, strict=False)))
        return self._with(parts)

    def table(self, work: Callable[[Any], Any], like: Any) -> Any:
        """The same as a Dask DataFrame or Series, with the columns and dtypes of `like`."""
        dask, empty = require_dask(), like.iloc[:0].set_axis(self.head.index)
        parts = promises(lambda chunk: work(chunk) if len(chunk) else empty, self._alone)
        with dask.config.set({"dataframe.convert-string": False}):
            return dask.dataframe.from_delayed(parts, empty, self.divisions, verify_meta=False)

    def split(self, most: int) -> "Chunks":
        """In chunks of at most so many rows, for work that makes much of each."""
        pieces = [
            (part, at - start, at)
            for part, start, stop in zip(self.parts, self.starts, self.starts[1:], strict=False)
            for at in range(start, stop, most)
        ] or [(self.parts[0], 0, 0)]
        parts = promises(lambda chunk, at, _: chunk.iloc[at : at + most], pieces)
        return replace(self, divisions=None)._with(parts, [*(at for *_, at in pieces), len(self)])

    def array(self, like: np.ndarray) -> Any:
        """Chunks that are matrices, as one Dask array."""
        from dask.array import concatenate, from_delayed

        shapes = ((rows, like.shape[1]) for rows in np.diff(self.starts).tolist())
        blocks = zip(self.parts, shapes, strict=True)
        return concatenate([from_delayed(part, shape, like.dtype) for part, shape in blocks])

    def row_by_row(self, work: Callable[[pd.DataFrame], Any]) -> Any:
        """`table`, for work that is tried on a few rows first, so that its errors show at once."""
        tries = (
            results(promises(lambda chunk: chunk[:5], [one]), "Reading")[0] for one in self._alone
        )
        return self.table(work, work(next(filter(len, tries), self.head)))

    def kept(self) -> "Chunks":
        """Worked out now, and held by the workers."""
        return self._with(list(require_dask().persist(*self.parts))) if self.spread else self

    def regrouped(
        self, columns: Sequence[Hashable], by: Sequence[Hashable], work: Callable[..., T], what: str
    ) -> list[T]:
        """`work` on pieces of `columns`, indexed by position. Rows alike in `by` share a piece."""

        def numbered(chunk: pd.DataFrame, start: int) -> pd.DataFrame:
            return chunk[list(columns)].set_axis(pd.RangeIndex(start, start + len(chunk)))

        if not self.spread:
            return [work(numbered(self.parts[0], 0))]
        count = len(self) // _ROWS_REGROUPED + 2

        def cut(chunk: pd.DataFrame, start: int) -> list[pd.DataFrame]:
            rows = numbered(chunk, start)
            places = (hashed(rows[list(by)]) % np.uint64(count)).astype(np.uint16)
            ends = np.cumsum(np.bincount(places, minlength=count))[:-1]
            return [rows.take(some) for some in np.split(np.argsort(places, kind="stable"), ends)]

        cuts = self._filled(cut)
        pieces = [([each[at] for each in cuts],) for at in range(count)]
        return results(promises(lambda frames: work(stacked(frames)), pieces), what)

    def followed_by(self, other: "Chunks") -> "Chunks":
        parts = [p if one.spread else opaque(p) for one in (self, other) for p in one.parts]
        starts = [*self.starts, *(len(self) + start for start in other.starts[1:])]
        return Chunks(self.head, parts, True)._with(parts, starts)

    def beside(self, other: "Chunks", name: str) -> "Chunks":
        """With the columns of a table of the same rows."""
        head = pd.concat([self.head, other.head.set_axis(self.head.index)], axis=1)
        both = self.along(other, name, lambda chunk, more: pd.concat([chunk, more], axis=1))
        return replace(self, head=head)._with(both.parts, self.starts)

    def along(self, other: "Chunks", name: str, join: Callable[..., Any]) -> "Chunks":
        """`join` of each chunk and the same rows of another table, however that one is cut."""
        if len(other) != len(self):
            raise InputError(
                f"There are {len(self):,} rows but {len(other):,} values in {name}. "
                "Pass one for each row."
            )
        arguments = []
        for part, start, stop in zip(self.parts, self.starts, self.starts[1:], strict=False):
            first = min(int(np.searchsorted(other.starts, start, "right")), len(other.parts)) - 1
            last = max(int(np.searchsorted(other.starts, stop)), first + 1)
            arguments.append((part, other.parts[first:last], start - other.starts[first]))
        return self._with(promises(partial(_along, name, join), arguments))

    @property
    def _alone(self) -> list[tuple[Any]]:
        return [(part,) for part in self.parts]

    def _filled(self, work: Work[Any]) -> list[Any]:
        """A task for each chunk that has rows, or for the first if none has."""
        places = np.flatnonzero(np.diff(self.starts)).tolist() or [0]
        return promises(work, [(self.parts[at], self.starts[at]) for at in places])

    def _with(self, parts: list[Any], starts: list[int] | None = None) -> "Chunks":
        changed = replace(self, parts=parts)
        vars(changed)["starts"] = starts or self.starts
        return changed


def chunks_of(
    data: Any, name: str = "df", columns: Sequence[Hashable] | None = None, any_order: bool = False
) -> Chunks:
    """Any table. Of one that is not in memory, only `columns` are read.

    `any_order` is for work that only counts, so that rows may move between two readings.
    """
    if not is_spread(data):
        frame = as_frame(data, name)
        return Chunks(frame.iloc[:0], [frame])
    stored = isinstance(data, str | PathLike)
    table = opened(data, name) if stored else data
    table = table if table.ndim == 2 else table.to_frame()
    require_columns(as_frame(table._meta, name), columns or ())
    table = (table if columns is None else table[list(dict.fromkeys(columns))]).optimize()
    if not any_order and any(type(step).__name__ == "DiskShuffle" for step in table.expr.walk()):
        raise InputError(
            f"{name} comes from a merge, sort or shuffle, after which Dask gives its rows in "
            "another order each time. Call persist() on that table first, or write it to Parquet."
        )
    divisions = table.divisions if table.known_divisions else None
    found = Chunks(table._meta, table.to_delayed(), True, divisions)
    return found.mapped(renumbered) if stored else found


def columns_of(given: Mapping[str, Any], data: Any = None) -> Chunks:
    """Arguments side by side under their own names. Each is a Dask Series or a column of `data`."""
    named = {role: name for role, name in given.items() if isinstance(name, str | int)}
    tables = []
    if named:
        if not is_spread(data):
            role = next(iter(named))
            raise InputError(f"{role} is {named[role]!r}. Pass a Dask Series, like the others.")
        table = chunks_of(data, "data", list(named.values()), any_order=len(named) == len(given))
        tables.append(_renamed(table, named))
    for role in [role for role in given if role not in named]:
        if not is_spread(given[role]) or getattr(given[role], "ndim", 0) != 1:
            raise InputError(
                f"{role} is a {type(given[role]).__name__}, beside rows that are not in memory. "
                "Pass a Dask Series, or the name of a column."
            )
        column = chunks_of(given[role], role)
        column = _renamed(column, {role: column.head.columns[0]})
        tables.append(tables.pop().beside(column, role) if tables else column)
    return tables[0]


def stacked(frames: list[Any]) -> Any:
    """Frames or columns end to end. Empty ones have no say in the dtypes."""
    return pd.concat([one for one in frames if len(one)] or frames[:1])


def _renamed(table: Chunks, names: Mapping[str, Hashable]) -> Chunks:
    def renamed(chunk: pd.DataFrame, _: int = 0) -> pd.DataFrame:
        return chunk[list(names.values())].set_axis(list(names), axis=1)

    return replace(table, head=renamed(table.head))._with(table.mapped(renamed).parts, table.starts)


def _along(name: str, join: Callable[..., T], chunk: Any, others: list[Any], skip: int) -> T:
    more = stacked(others).iloc[skip : skip + len(chunk)]
    if len(chunk) and not more.index.equals(chunk.index):
        raise InputError(
            f"{name} has another index than the rows beside it, so they may not pair up. "
            "Take them all from one table."
        )
    return join(chunk, more.set_axis(chunk.index))
