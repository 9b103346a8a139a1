"""A task's second log: what is noted about its versions, and changes no label or model."""

from contextlib import suppress
from itertools import islice, takewhile
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from datacollect.core.errors import StorageError
from datacollect.store.chunks import Chunks, OwnChunks
from datacollect.store.events import Event
from datacollect.store.log import Journal
from datacollect.task.custody import Custody
from datacollect.task.history.tables import Tables
from datacollect.task.record import Record

_COMPARED, _COMPARED_ROWS = 3, 200_000
_WRITERS = f"pandas {pd.__version__}, pyarrow {pa.__version__}"


class Notes:
    """Its owner does the locking. Labeling never reads or writes it."""

    def __init__(self, record: Record) -> None:
        self._record, folder = record, record.log.folder
        self.log = Journal(folder.parents[1] / "history" / folder.name, record.log.author)
        self.custody = Custody(record)
        self._events: list[Event] = []

    def all(self) -> list[Event]:
        """Oldest first."""
        if new := self.log.read_new():
            self._events = sorted([*self._events, *new], key=lambda event: (event.time, event.id))
        return self._events

    def values(self, action: str) -> list[Any]:
        return [event.value for event in self.all() if event.action == action]

    def write(self, action: str, value: Any) -> None:
        """Both logs keep one order of time, whatever the clock says."""
        self.all()
        self.log.latest = max(self.log.latest, self._record.log.latest)
        self.log.append([Event(action, value)])
        self.all()
        self._record.log.latest = self.log.latest

    def jot(self, action: str, value: Any) -> None:
        """Write what a measurement brought. A workspace that is only readable can be measured."""
        with suppress(StorageError):
            self.write(action, value)

    @property
    def own(self) -> Chunks:
        """Where this task's tables are written, in the user's data folder."""
        return self.private.stores[0]

    @property
    def private(self) -> Tables:
        return Tables(*map(OwnChunks, self.custody.folders("versions")))

    @property
    def shared(self) -> Chunks:
        return Chunks(self.log.folder / "tables")

    @property
    def tables(self) -> Tables:
        return Tables(*self.private.stores, self.shared)

    def recognize(self, frame: pd.DataFrame, *, lasting: bool = True) -> None:
        """Adopt the tables that were stored from another place, if `frame` goes on with one.

        Only the user has such a table to pass, whereas a forger can copy all that is in a log.
        """
        for folder in self.custody.others():
            there = Tables(OwnChunks(folder))
            sizes = {v["table"]: v["rows"] for v in self.values("table") if v["table"] in there}
            if any(there.is_mostly_in(table, frame) for table in _likeliest(sizes, len(frame))):
                self.custody.adopt([folder], lasting=lasting)

    def kept_back(self, table: str | None) -> str:
        """Why a table that is on this machine cannot be used, if that is so."""
        if table not in Tables(*map(Chunks, self.custody.others())) or table in self.tables:
            return ""
        return (
            "Some versions' tables were stored by a task with this id and other rows, in another "
            "place or by release 0.2, so they are not read, shared or deleted. If this workspace "
            "is your own, run task.trust(tables=True)."
        )

    def notes(self) -> list[str]:
        tables = [v["table"] for v in self.values("table")] if self.custody.others() else []
        return list(islice(filter(None, map(self.kept_back, tables)), 1))

    def keep_table(self, frame: pd.DataFrame, lots: np.ndarray, **about: Any) -> str:
        """Store the table, and then the event that names it."""
        size = {"rows": len(frame), "columns": frame.shape[1]}
        table = self._as_written_before(frame, size) or self.tables.save(frame, lots)
        if self._last_table() != table:
            self.write("table", {"table": table, **size, "by": _WRITERS, **about})
        return table

    def _as_written_before(self, frame: pd.DataFrame, size: dict[str, int]) -> str | None:
        """Other releases of pandas and pyarrow write the same cells as other bytes."""
        first = {e.value["table"]: e.value for e in reversed(self.all()) if e.action == "table"}
        alike = [name for name, kept in first.items() if size.items() <= kept.items()]
        foreign = (name for name in alike[:_COMPARED] if first[name].get("by") != _WRITERS)
        return next((name for name in foreign if self.tables.holds(name, frame)), None)

    def _last_table(self) -> str | None:
        """None if a merge or a restore since then leaves it in doubt."""
        last = next((e for e in reversed(self.all()) if e.action in ("table", "merged")), None)
        if last is None or last.action == "merged":
            return None
        later = takewhile(lambda e: e.time > last.time, reversed(self._record.events.values()))
        return None if any(e.action == "restore" for e in later) else last.value["table"]


def _likeliest(sizes: dict[str, int], rows: int) -> list[str]:
    """The first table, as a rerun passes it, the last, and as many others as are quick to read."""
    tables, most = list(sizes), max(_COMPARED, _COMPARED_ROWS // max([1, *sizes.values()]))
    nearest = sorted(reversed(tables), key=lambda table: abs(sizes[table] - rows))
    return list(dict.fromkeys([*tables[:1], *tables[-1:], *nearest[:most]]))
