"""The record of a run's purchases. docs/workspace.md describes the stored form."""

import getpass
import json
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from os import PathLike
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from datacollect.core.errors import InputError, StorageError
from datacollect.store.events import Event
from datacollect.store.log import Log
from datacollect.store.workspace import data_folder, digest, file_name, is_noted, leave_note, locate


class Receipts:
    """Anyone may have written the log, so an open order is also noted in the user's data folder."""

    def __init__(self, folder: Path) -> None:
        self._log = Log(folder, getpass.getuser())
        self.earlier = self._log.read_new()

    def write(self, action: str, value: Any, key: str | None = None) -> Event:
        event = Event(action, value, key)
        if action == "order" and value["sent_id"]:
            leave_note(self._note(event))
        self._log.append([event])
        return event

    def end(self, order: Event, action: str, value: Any = None) -> Event:
        """Record the seller's answer. No copy of the log can then have the order placed again."""
        event = self.write(action, value, order.id)
        with suppress(OSError):
            self._note(order).unlink()
        return event

    def mark(self, order: Event) -> str:
        """It differs for another run, another id and other terms."""
        return digest(self._log.folder.name, order.id, json.dumps(order.value, sort_keys=True))

    def is_own(self, order: Event) -> bool:
        return is_noted(self._note(order))

    def _note(self, order: Event) -> Path:
        return data_folder() / "orders" / self.mark(order)


@contextmanager
def receipts_of(name: str, workspace: str | PathLike[str] | None) -> Iterator[Receipts]:
    """A run's record, for one caller at a time. The system frees the lock if a kernel dies."""
    folder = locate(workspace) / "purchases" / file_name(name)
    lock = FileLock(folder / ".lock", timeout=0, mode=0o666)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        lock.acquire()
    except Timeout:
        raise InputError(
            "This purchase is under way elsewhere, so nothing was bought here. Run it again when "
            "that has ended, to get its rows."
        ) from None
    except OSError as error:
        raise StorageError(
            f"Nothing was bought: cannot write to {str(folder)!r} ({error}). Check the folder's "
            "permissions, or pass another workspace=."
        ) from error
    try:
        yield Receipts(folder)
    finally:
        lock.release()
