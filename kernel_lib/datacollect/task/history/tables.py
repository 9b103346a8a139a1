"""A task's tables, each kept as a list of column chunks. docs/workspace.md describes the form."""

import json
from collections.abc import Collection, Iterator
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd

from datacollect.core.canon import row_marks, spell_all
from datacollect.core.errors import InputError, StorageError
from datacollect.core.frames import plain
from datacollect.store.chunks import Chunks, OwnChunks
from datacollect.task.history.columns import as_bytes, as_cells

_USUAL_ROWS, _FEWEST_ROWS = 2**15, 2**12  # in a chunk
Manifest = dict[str, Any]


class Tables:
    """Writes to the first of its stores, and reads from any."""

    def __init__(self, *stores: Chunks) -> None:
        self.stores = stores

    def __contains__(self, chunk: str | None) -> bool:
        return chunk is not None and any(chunk in store for store in self.stores)

    def save(self, frame: pd.DataFrame, lots: np.ndarray) -> str:
        """The table's name. Its manifest is written last, so it names only what is there."""
        put, runs, index = self.stores[0].put, _runs(lots), frame.index

        def column(name: Any, cells: pd.Series) -> Manifest:
            about = {"name": plain(name) if isinstance(plain(name), str | int) else None}
            if isinstance(cells.dtype, pd.CategoricalDtype):
                known = cells.cat.categories.to_series()
                about["categories"] = [put(as_bytes(known)), str(known.dtype), cells.cat.ordered]
                cells = cells.cat.codes
            chunks = [put(as_bytes(cells.iloc[run])) for run in runs]
            return about | {"dtype": str(cells.dtype), "chunks": chunks}

        counted = isinstance(index, pd.RangeIndex) and (index.start, index.step) == (0, 1)
        levels = [] if counted and index.name is None else range(index.nlevels)
        manifest = {
            "rows": len(frame),
            "index": [
                column(index.names[n], index.get_level_values(n).to_series()) for n in levels
            ],
            "columns": [column(name, cells) for name, cells in frame.items()],
        }
        return put(json.dumps(manifest).encode())

    def read(self, table: str | None) -> pd.DataFrame:
        """The table, less any columns that were withheld when it was shared."""
        manifest = self._manifest(table)
        own = [one for one in self.stores if isinstance(one, OwnChunks) and str(table) in one]
        if own and not all(map(self._has, _columns_of(manifest))):
            raise InputError(
                f"Files of this version's table are gone from {str(own[0].folder)!r}. "
                "Restore them from a copy, or pass that table to task.update."
            )
        columns = {c["name"]: self._column(c) for c in manifest["columns"] if self._has(c)}
        frame = pd.DataFrame(columns, index=pd.RangeIndex(manifest["rows"]))
        if (levels := manifest["index"]) and all(map(self._has, levels)):
            indexes = [pd.Index(self._column(level), tupleize_cols=False) for level in levels]
            index = indexes[0] if len(levels) == 1 else pd.MultiIndex.from_arrays(indexes)
            frame.index = index.set_names([level["name"] for level in levels])
        return frame

    def holds(self, table: str, frame: pd.DataFrame) -> bool:
        """Whether the table is here and has the frame's cells, whatever their dtypes."""
        try:
            kept = self.read(table)
        except (InputError, StorageError):
            return False
        if list(kept.columns) != list(frame.columns) or not kept.index.equals(frame.index):
            return False
        return all(
            kept[name].equals(cells) or (spell_all(kept[name]) == spell_all(cells)).all()
            for name, cells in frame.items()
        )

    def is_mostly_in(self, table: str, frame: pd.DataFrame) -> bool:
        """Whether the frame has all the table's columns, and over half of its distinct rows."""
        try:
            kept = self.read(table)
        except (InputError, StorageError):
            return False
        if kept.empty or not all(name in frame for name in kept):
            return False
        ours, theirs = (row_marks(one, kept.columns) for one in (kept, frame))
        return bool(pd.Series(ours).drop_duplicates().isin(theirs).mean() > 1 / 2)

    def withheld(self, table: str | None) -> list[Any]:
        return [c["name"] for c in self._manifest(table)["columns"] if not self._has(c)]

    def copy(self, table: str, to: Chunks, without: Collection[Any] = ()) -> None:
        manifest = self._manifest(table)
        for column in _columns_of(manifest):
            if column["name"] not in without and self._has(column):
                for chunk in _chunks_of(column):
                    to.put(self._get(chunk))
        to.put(self._get(table))

    def _manifest(self, table: str | None) -> Manifest:
        if table is None or table not in self:
            raise InputError(
                "This version's table is not on this machine, since a workspace holds no tables. "
                "Whoever made it can put them in with task.share_tables()."
            )
        return json.loads(self._get(table))

    def _get(self, chunk: str) -> bytes:
        return next(store for store in self.stores if chunk in store).get(chunk)

    def _has(self, column: Manifest) -> bool:
        return all(chunk in self for chunk in _chunks_of(column))

    def _column(self, column: Manifest) -> pd.Series:
        runs = [as_cells(self._get(chunk), column["dtype"]) for chunk in column["chunks"]]
        cells = pd.concat(runs, ignore_index=True)
        if "categories" in column:
            chunk, dtype, ordered = column["categories"]
            known = pd.Index(as_cells(self._get(chunk), dtype), tupleize_cols=False)
            cells = pd.Series(pd.Categorical.from_codes(cells, known, ordered))
        return cells


def _columns_of(manifest: Manifest) -> list[Manifest]:
    return [*manifest["index"], *manifest["columns"]]


def _chunks_of(column: Manifest) -> Iterator[str]:
    yield from column.get("categories", [])[:1]
    yield from column["chunks"]


def _runs(lots: np.ndarray) -> list[slice]:
    """Cut where a row's hash says so: a row that comes or goes then moves no other cut."""
    cuts = [0]
    for row in np.flatnonzero((lots >> np.uint64(32)) % _USUAL_ROWS == 0).tolist():
        if row - cuts[-1] >= _FEWEST_ROWS:
            cuts.append(row)
    return [slice(*ends) for ends in pairwise([*cuts, len(lots)])]
