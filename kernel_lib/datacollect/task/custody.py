"""Which folders in the user's data folder belong to a task.

Any workspace can carry a task's id, so the id alone opens none of them.
"""

from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from datacollect.store.workspace import data_folder, digest, leave_note
from datacollect.task.record import Record


class Custody:
    """A task has a folder for its id in its place, and those of its id that it has adopted."""

    def __init__(self, record: Record) -> None:
        self._record = record
        self._adopted: set[str] = set()

    def folders(self, kind: str) -> list[Path]:
        """Under "versions" or "trusted". The first is the one to write to."""
        return [data_folder() / kind / name for name in self._names()]

    def others(self) -> list[Path]:
        """The stored tables of its id that came from another place, or from release 0.2."""
        ours, mark = self._names(), self._record.mark
        found = _listed(data_folder() / "versions")
        return [one for one in found if one.name.startswith(mark) and one.name not in ours]

    def adopt(self, folders: Iterable[Path], *, lasting: bool = True) -> None:
        """Take these, and what they had adopted in their turn."""
        for name in [one for folder in folders for one in (folder.name, *_adopted_by(folder.name))]:
            self._adopted.add(name)
            if lasting:
                leave_note(data_folder() / "adopted" / self._name / name)

    def _names(self) -> list[str]:
        own = self._name
        return [own, *sorted({*self._adopted, *_adopted_by(own)} - {own})]

    @property
    def _name(self) -> str:
        return f"{self._record.mark}-{digest(str(self._record.log.folder))}"


def _adopted_by(name: str) -> list[str]:
    notes = _listed(data_folder() / "adopted" / name)
    return [note.name for note in notes if not note.name.startswith(".")]


def _listed(folder: Path) -> list[Path]:
    with suppress(OSError):
        return list(folder.iterdir())
    return []
