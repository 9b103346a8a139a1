"""What `%dc extract` returns."""

from hashlib import blake2b
from pathlib import Path
from threading import RLock

import pandas as pd

from datacollect.acquisition.lake.portal import fetched_folder
from datacollect.core.errors import InputError
from datacollect.core.writing import write_whole
from datacollect.notebook.current import current, task_changed
from datacollect.notebook.extract.material import Material, Sheet
from datacollect.notebook.extract.verdicts import Verdicts
from datacollect.store.workspace import file_name


class Extraction:
    """The tables of a source, given every answer so far. They are read on first use."""

    def __init__(self, material: Material, workspace: Path, user: str) -> None:
        self.workspace, self._material = workspace, material
        self._verdicts = Verdicts(workspace, user, material.concerns)
        self._lock = RLock()
        self._sheets: list[Sheet] = []
        self._used: dict[str, bool] | None = None  # the answers that the sheets reflect

    def __repr__(self) -> str:
        return f"Extraction of {self._material.source.name}: see .data and .tables"

    @property
    def tables(self) -> list[pd.DataFrame]:
        return [sheet.frame.copy() for sheet in self._read()]

    @property
    def data(self) -> pd.DataFrame:
        """The first table."""
        return self._sheet(0).frame.copy()

    def to_lake(self, table: int = 0) -> Path:
        """Keep one of `tables` as a file that every lake of this workspace includes."""
        sheet = self._sheet(table)
        content = sheet.frame.drop(columns=spans_in(sheet.frame)).to_parquet()
        # Named by its content too, so that it never replaces another table.
        readable = file_name(f"{self._material.source.name} {sheet.name}").rpartition("-")[0]
        name = f"{readable}-{blake2b(content, digest_size=4).hexdigest()}.parquet"
        write_whole(path := fetched_folder(self.workspace) / "extracted" / name, content)
        if current.task and current.task.lake:
            current.task.lake.refresh()
            task_changed()
        return path

    def _sheet(self, at: int) -> Sheet:
        if not (sheets := self._read()):
            raise InputError(self._material.nothing)
        if at not in range(len(sheets)):
            raise InputError(f"There is no table {at!r}. Pass 0 to {len(sheets) - 1}.")
        return sheets[at]

    def _read(self, further: bool = False) -> list[Sheet]:
        with self._lock:
            material = self._material
            if material.next_step() and (further or self._used is None):
                material.steps = self._verdicts.steps(material.identity(), further)
                self._used = None
            if (answers := self._verdicts.standing()) != self._used:
                self._sheets, self._used = material.read(answers), answers
            return self._sheets


def spans_in(frame: pd.DataFrame) -> list[str]:
    """The columns of facts that hold places in a text."""
    return [name for name in frame if name.endswith("_span") and frame[name].dtype == object]
