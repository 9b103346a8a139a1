"""Handing on a task's tables, taking in a colleague's versions, and deleting stored tables."""

import shutil
import warnings
from contextlib import suppress

from datacollect.core.errors import StorageError
from datacollect.core.writing import write_whole
from datacollect.store.chunks import Chunks
from datacollect.store.events import Event
from datacollect.task.history.journal import Notes
from datacollect.task.history.tables import Tables
from datacollect.task.history.timeline import batches
from datacollect.task.record import Record
from datacollect.task.state import State


def share_tables(state: State, sensitive: bool) -> int:
    with state.locked() as record:
        journal, names = state.journal, _tables_in(state.journal)
        private = [] if sensitive else record.ever_sensitive
    _warn_of_others(state)
    # Only the user's own: someone else's list of chunks could give a sensitive column a new name.
    return _copy(journal.private, names, ignored_by_git(journal.shared), private)


def forget_tables(state: State) -> None:
    for store in state.journal.tables.stores:
        try:
            with suppress(FileNotFoundError):
                shutil.rmtree(store.folder)
        except OSError as error:
            raise StorageError(f"Cannot delete {str(store.folder)!r} ({error}).") from error
    _warn_of_others(state)


def _warn_of_others(state: State) -> None:
    """A script shows no notes, and would take the job for done."""
    with state.locked():
        notes = state.journal.notes()
    for note in notes:
        warnings.warn(note, stacklevel=4)


def merge_versions(state: State, theirs: Record, new: list[Event]) -> None:
    """Call it under the state's lock, before `new` is copied: chunks come before events."""
    journal, other = state.journal, Notes(theirs)
    known = {event.id for event in journal.all()}
    noted = [event for event in other.all() if event.id not in known]
    # What was private stays so, and what they had put in their workspace goes into this one.
    other.recognize(state.rows.frame, lasting=False)
    _copy(other.private, _tables_in(other), journal.own)
    if other.shared.folder.is_dir():
        _copy(Tables(other.shared), _tables_in(other), ignored_by_git(journal.shared))
    if new or any(event.action == "table" for event in noted):
        line = [e for e in theirs.events.values() if e.id in state.record.events] + new
        value = {"line": _batches([*line, *other.all()]), "new": _batches([*new, *noted])}
        journal.log.latest = max(journal.log.latest, theirs.log.latest, other.log.latest)
        journal.write("merged", value)
    journal.log.copy(noted)


def ignored_by_git(store: Chunks) -> Chunks:
    write_whole(store.folder / ".gitignore", "*\n")
    return store


def _tables_in(journal: Notes) -> set[str]:
    return {value["table"] for value in journal.values("table")}


def _batches(events: list[Event]) -> list[str]:
    return [batch[0].batch for batch in batches(events)]


def _copy(tables: Tables, names: set[str], to: Chunks, without: list[str] | None = None) -> int:
    there = [name for name in names if name in tables]
    for name in there:
        tables.copy(name, to, without or ())
    return len(there)
