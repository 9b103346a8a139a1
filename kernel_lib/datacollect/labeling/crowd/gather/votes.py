"""People's values for cells, with their votes for and against, kept in the workspace."""

import getpass
from collections.abc import Iterable
from dataclasses import dataclass, field
from os import PathLike
from threading import RLock
from typing import Any

from datacollect.store.events import Event
from datacollect.store.log import Log
from datacollect.store.workspace import file_name, locate

Cell = tuple[str, str]  # a row's key and a column's name
BARRED = ""  # the text of a withdrawal that also bars a worker's answers not yet read


@dataclass
class Proposal:
    text: str  # as first typed
    up: set[str] = field(default_factory=set)
    down: set[str] = field(default_factory=set)

    @property
    def score(self) -> int:
        return len(self.up) - len(self.down)


def folded(text: str) -> str:
    return " ".join(text.casefold().split())


def vote(cell: Cell, text: str, worker: str, by: int = 1) -> Event:
    """`by` is 1 for, -1 against, or 0 to withdraw."""
    return Event("vote", {"column": cell[1], "text": text, "worker": worker, "by": by}, cell[0])


class Votes:
    """A worker is for one value of a cell at most, and may be against any others."""

    def __init__(self, name: str, user: str | None, workspace: str | PathLike[str] | None) -> None:
        self.user = str(user or getpass.getuser())
        self._log = Log(locate(workspace) / "people" / file_name(name), self.user)
        self._lock = RLock()
        self._events: list[Event] = []
        self._cells: dict[Cell, dict[str, Proposal]] = {}

    def events(self, action: str) -> list[Event]:
        with self._lock:
            self._sync()
            return [event for event in self._events if event.action == action]

    def cells(self) -> dict[Cell, list[Proposal]]:
        """Each cell's proposals that someone is for, best first."""
        with self._lock:
            self._sync()
            standing = {
                cell: [Proposal(p.text, set(p.up), set(p.down)) for p in found.values() if p.up]
                for cell, found in self._cells.items()
            }
        return {cell: sorted(p, key=lambda one: -one.score) for cell, p in standing.items() if p}

    def write(self, events: Iterable[Event]) -> int:
        """Store those that change anything, all or none, and count them."""
        with self._lock:
            self._sync()
            if new := [event for event in events if not self._stands(event)]:
                self._log.append(new)
            return len(new)

    def _stands(self, event: Event) -> bool:
        if event.action != "vote" or event.value["text"] == BARRED:
            return False
        said: dict[str, Any] = event.value
        found = self._cells.get((event.key or "", said["column"]), {})
        proposal = found.get(folded(said["text"]), Proposal(""))
        return said["by"] == (said["worker"] in proposal.up) - (said["worker"] in proposal.down)

    def _sync(self) -> None:
        new = self._log.read_new()
        late = bool(new and self._events) and new[0].time <= self._events[-1].time
        self._events += new
        if late:
            new, self._cells = sorted(self._events, key=lambda e: (e.time, e.id)), {}
            self._events = new
        for event in new:
            if event.action == "vote":
                self._fold(event.key or "", **event.value)

    def _fold(self, key: str, column: str, text: str, worker: str, by: int) -> None:
        found = self._cells.setdefault((key, column), {})
        proposal = found.setdefault(folded(text), Proposal(text))
        for other in found.values() if by > 0 else [proposal]:
            other.up.discard(worker)
        proposal.down.discard(worker)
        if by:
            (proposal.up if by > 0 else proposal.down).add(worker)


def winner(proposals: list[Proposal], agree: int) -> str | None:
    """The value that leads alone, with a score of `agree` or more."""
    scores = [proposal.score for proposal in proposals[:2]]
    leads = bool(scores) and scores[0] >= agree and scores[1:] != scores[:1]
    return proposals[0].text if leads else None
