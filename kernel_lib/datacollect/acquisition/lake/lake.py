"""`dc.Lake`: the tables within reach, searchable by words, keys and rows."""

import copy
import os
from collections.abc import Hashable, Mapping
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import Any

import pandas as pd

from datacollect.acquisition.lake import graph, joins, metadata, shared
from datacollect.acquisition.lake.catalog import schema
from datacollect.acquisition.lake.contents import Contents, as_source
from datacollect.acquisition.lake.portal import Portal, fetched_folder
from datacollect.acquisition.lake.provenance import Provenance
from datacollect.acquisition.lake.raw import reading_code
from datacollect.core.cluster import checked_cluster
from datacollect.core.errors import InputError, counted, require_count, unknown
from datacollect.core.frames import as_frame
from datacollect.core.reading.read_table import read_table
from datacollect.store.workspace import locate

Source = str | os.PathLike[str] | Mapping[str, Any]


class _Enriching:
    """A method that is the function of its name in `acquisition.enrich`, imported on first use."""

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    def __get__(self, lake: object, owner: type) -> Any:
        module = import_module(f"datacollect.acquisition.enrich.{self._name}")
        return getattr(module, self._name).__get__(lake, owner)


class Lake:
    """An index of the tables in folders, files and dicts of named frames.

    It is kept in the workspace, and only files that have changed are read again. Searches return
    a DataFrame of hits, best first, with `table`, `score` and `why`. `load(table)` reads one.
    With a `cluster`, a `distributed.Client`, its workers read the files.
    """

    enrich = _Enriching()
    join = _Enriching()
    attributes = _Enriching()
    fill = _Enriching()
    union = _Enriching()

    def __init__(
        self, *sources: Source, workspace: str | os.PathLike[str] | None = None, cluster: Any = None
    ) -> None:
        self.sources, self._cluster = tuple(map(as_source, sources)), checked_cluster(cluster)
        self.workspace = locate(workspace)
        self._own: set[str] = set()  # the copies that this lake has shared
        self._used = Provenance(self.workspace)
        self._now = Contents(self.sources, self.workspace, self._own, None, cluster)

    def __repr__(self) -> str:
        entries = self._now.index.entries
        failed = sum(bool(entry.profile.problem) for entry in entries)
        unread = f"; {failed:,} more cannot be read (see lake.tables)" if failed else ""
        return f"Lake of {counted(len(entries) - failed, 'table')}{unread}"

    def refresh(self) -> "Lake":
        """Take in what has been added, changed or removed since."""
        self._now = Contents(self.sources, self.workspace, self._own, self._now, self._cluster)
        return self

    def plus(self, *sources: Source) -> "Lake":
        """A new, refreshed lake with these sources too."""
        other = copy.copy(self)
        other.sources += tuple(map(as_source, sources))
        return other.refresh()

    # The catalog

    @property
    def tables(self) -> pd.DataFrame:
        """The catalog, a row per table. `problem` is blank unless the table cannot be read."""
        return self._now.catalog.copy()

    def schema(self, table: str) -> pd.DataFrame:
        """A row per column: what it `holds`, its `distinct` values, `blanks` and `description`."""
        now = self._now
        return schema(now.index.entries[place := now.index.place(table)], now.abouts[place])

    def describe(self, table: str, description: str | None = None, *, tags: Any = None) -> None:
        """Keep a description or tags in the workspace. Keyword search reads them."""
        metadata.describe(self._now.index.entry(table), self.workspace, description, tags)
        self._now.forget_notes()

    def load(self, table: str) -> pd.DataFrame:
        """A table, as its file is now."""
        index = self._now.index
        return index.load(index.place(table))

    def origin(self, table: str) -> tuple[Path, str | None] | None:
        """A table's file and its part of it, as `dc.read_table` takes them; None for a frame."""
        entry = self._now.index.entry(table)
        return None if entry.path is None else (entry.path, entry.part or None)

    def code(self, table: str) -> str:
        """A Python expression for a table. That of a frame is the name it was given."""
        entry = self._now.index.entry(table)
        if entry.path is None:
            variable = entry.part.removesuffix(".reset_index()")
            return entry.part if variable.isidentifier() else f"lake.load({table!r})"
        near = entry.path.is_relative_to(here := Path.cwd().resolve())
        path = (entry.path.relative_to(here) if near else entry.path).as_posix()
        return reading_code(path, entry.part)

    def share(self, task: str, df: Any) -> None:
        """Let your other notebooks' lakes find a task's table. None withdraws it.

        The copy is kept in your own cache folder, not in the workspace.
        """
        if not isinstance(task, str):
            raise InputError(f"task is a {type(task).__name__}. Pass its name, as in task.name.")
        shared.share(self.workspace, task, None if df is None else as_frame(df))
        self._own.add(own := str(shared.path_for(self.workspace, task)))
        if any(str(entry.path) == own for entry in self._now.index.entries):
            self.refresh()

    # Searches

    def search(self, words: str, k: int = 10, *, portal: str | None = None) -> pd.DataFrame:
        """Tables that have the words in their names, descriptions or values, or are about them.

        With the address of a CKAN `portal`, up to `k` of its files follow, each with the
        `resource` that `fetch` takes.
        """
        require_count("k", k)
        now = self._now
        hits = self._used.ranked(now.index, lambda n: _hits(now, now.words.search(words, n)), k, ())
        if portal is None:
            return hits
        rows = [*hits.to_dict("records"), *Portal(portal).search(words, k)]
        return pd.DataFrame(rows, columns=[*hits.columns, "resource"]).astype({"score": float})

    def fetch(self, portal: str, resource: str) -> pd.DataFrame:
        """Download a file from a CKAN portal into the workspace's lakes, and return its table."""
        path = Portal(portal).fetch(resource, fetched_folder(self.workspace))
        self.refresh()
        try:
            return read_table(path)
        except InputError as error:
            raise InputError(f"{error} The download is at {str(path)!r}.") from None

    def joinable(self, df: Any, on: Any = None, k: int = 10) -> pd.DataFrame:
        """Tables with a column that holds the values of one of `df`'s, or of `on`.

        Hits add the pair of columns, `on` and `column`, and the exact `containment`: the share
        of the distinct values that the table has. `weak` marks a match that may be chance.
        """
        require_count("k", k)
        index, frame = self._now.index, as_frame(df)
        return self._used.ranked(index, partial(joins.joinable, index, frame, on), k, frame)

    def key_pairs(self, df: Any, on: Any = None, least: float = joins.LEAST) -> pd.DataFrame:
        """Like `joinable`, but every pair of columns with a containment of at least `least`."""
        return joins.key_pairs(self._now.index, as_frame(df), on, least)

    def unionable(self, df: Any, k: int = 10) -> pd.DataFrame:
        """Tables with rows of the same kind. `matches` maps `df`'s columns to each one's."""
        from datacollect.acquisition.lake.unions import unionable

        require_count("k", k)
        now, frame = self._now, _query(df)

        def search(n: int) -> pd.DataFrame:
            found = unionable(now.gists, frame, n)
            hits = _hits(now, [(union.place, union.score, union.why) for union in found])
            return hits.assign(matches=[union.columns for union in found])

        return self._used.ranked(now.index, search, k, frame)

    def related(self, df: Any, purpose: str, *, on: Hashable = None, k: int = 10) -> pd.DataFrame:
        """Tables with more "rows" or "columns", values for "blanks", or a "cleaner" version."""
        from datacollect.acquisition.lake.purposes import PURPOSES, related

        require_count("k", k)
        if purpose not in PURPOSES:
            raise unknown("purpose", purpose, PURPOSES)
        now, frame = self._now, _query(df)
        search = partial(related, now.index, lambda: now.gists, frame, purpose, on)
        return self._used.ranked(now.index, lambda n: _hits(now, search(n)), k, frame)

    # The graph

    def links(self, table: str | None = None) -> pd.DataFrame:
        """Links between columns, strongest first: all, or those with `table` on the left."""
        now = self._now
        if table is None:
            return graph.as_table(now.graph.all_links())
        return graph.as_table(now.graph.links(now.index.place(table)))

    def paths(self, start: str, end: str, hops: int = 3, k: int = 5) -> list[pd.DataFrame]:
        """Chains of key links from one table to another, best first. Each has a row per hop."""
        require_count("hops", hops)
        require_count("k", k)
        now = self._now
        chains = now.graph.paths(now.index.place(start), now.index.place(end), hops, k)
        return [graph.as_table(chain) for chain in chains]


def _query(df: Any) -> pd.DataFrame:
    frame = as_frame(df)
    if frame.empty:
        raise InputError("df has no cells to compare. Pass a table with some rows and columns.")
    return frame


def _hits(now: Contents, found: list[tuple[int, float, str]]) -> pd.DataFrame:
    rows = [(now.index.entries[place].name, score, why) for place, score, why in found]
    return pd.DataFrame(rows, columns=["table", "score", "why"]).astype({"score": float})
