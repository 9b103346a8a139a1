"""Counting equal rows: each gets a mark that its twins share, and equal marks are brought together.

A mark is a number given out in memory, or else a hash, on which all chunks agree.
"""

from collections.abc import Callable, Hashable, Mapping
from functools import partial, reduce

import numpy as np
import pandas as pd

from datacollect.core.canon import spell
from datacollect.core.chunked import Chunks, chunks_of
from datacollect.core.frames import is_blank
from datacollect.core.lots import hashed
from datacollect.improvement.validate.overview.sources import Source
from datacollect.improvement.validate.overview.tables import Sources, Tables

Read = Callable[[Source, np.ndarray | None], pd.Series]
_FIRST, _OWN, _NEITHER = np.arange(3, dtype=np.int8)


def twins(tables: Tables, sides: Mapping[str, Sources], read: Read) -> tuple[int, int]:
    """How many rows of the last side repeat an earlier one, and how many the side before has too.

    Columns with many values should come first.
    """
    if tables.exact:
        marked = chunks_of(_numbered(sides, [tables.sizes[table] for table in sides], read))
    else:
        marked = _hashed(tables, sides, read, blanks=True)
    return _totals(marked)


def id_twins(tables: Tables, sides: Mapping[str, Sources]) -> tuple[int, int]:
    """The same for one column's values, of which a sketch has too few. Blanks are no twins."""
    return _totals(_hashed(tables, sides, Source.read, blanks=False))


def _totals(marked: Chunks) -> tuple[int, int]:
    counts = marked.regrouped(["mark", "role"], ["mark"], _counted, "Finding copies")
    repeats, shared = np.sum(counts, axis=0).tolist()
    return repeats, shared


def _counted(piece: pd.DataFrame) -> tuple[int, int]:
    marks, roles = piece["mark"].to_numpy(), piece["role"].to_numpy()
    own, first = marks[roles == _OWN], marks[roles == _FIRST]
    shared = pd.Series(own, copy=False).isin(first).sum() if len(first) else 0
    return len(own) - len(pd.unique(own)), int(shared)


def _hashed(tables: Tables, sides: Mapping[str, Sources], read: Read, blanks: bool) -> Chunks:
    def marked(role: np.int8, sources: Sources, _: int) -> pd.DataFrame:
        cells = [read(source, None) for source in sources.values()]
        marks = hashed(pd.concat(cells, axis=1, ignore_index=True))
        roles = role if blanks else np.where(is_blank(cells[0]), _NEITHER, role)
        return pd.DataFrame({"mark": marks, "role": roles})

    roles = zip(sides.items(), [_FIRST, _OWN][-len(sides) :], strict=True)
    each = (tables.read_like(*side).mapped(partial(marked, role)) for side, role in roles)
    return reduce(Chunks.followed_by, each)


def _numbered(sides: Mapping[str, Sources], sizes: list[int], read: Read) -> pd.DataFrame:
    """Only the rows that have a twin.

    Each column splits the groups further, and a row that stands alone is not read again.
    """
    own, size, start = [*sides.values()][-1], sum(sizes), sum(sizes[:-1])

    def cells_of(name: Hashable, rows: np.ndarray) -> pd.Series:
        if len(sides) == 1:
            return read(own[name], rows)
        halves = rows[rows < start], rows[rows >= start] - start
        parts = [read(side[name], half) for side, half in zip(sides.values(), halves, strict=True)]
        if parts[0].dtype != parts[1].dtype:
            parts = [part.astype(object).where(part.notna(), None) for part in parts]
        return pd.concat(parts, ignore_index=True)

    rows, groups, span = np.arange(size), np.zeros(size, dtype=np.int64), 1
    for place, name in enumerate(own, 1):
        cells = cells_of(name, rows)
        try:
            codes, distinct = pd.factorize(cells)
        except (TypeError, NotImplementedError):  # lists, arrays and images have no hash
            codes, distinct = pd.factorize(cells.astype(object).map(spell))
        groups *= len(distinct) + 1
        groups += codes + 1
        span *= len(distinct) + 1
        if span > len(rows) / 2 or place == len(own):
            if span > 2 * len(rows):
                groups, kept = pd.factorize(groups)
                span = len(kept)
            twinned = np.bincount(groups)[groups] > 1
            rows, groups = rows[twinned], groups[twinned]
            if not len(rows):
                break
    return pd.DataFrame({"mark": groups, "role": np.where(rows < start, _FIRST, _OWN)}, copy=False)
