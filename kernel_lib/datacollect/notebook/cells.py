"""What the notebook is running, and the views that each cell has shown."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any


@dataclass
class Cells:
    running: bool = True  # the extension is loaded by a running cell
    shown: int = 0  # views so far
    cell: str | None = None  # the id of the one that runs, or ran last
    _closers: dict[str | None, list[Callable[[], None]]] = field(
        default_factory=lambda: defaultdict(list)
    )

    def enter(self, request: dict[str, Any]) -> None:
        """Begin a cell, closing the views of its last run and of cells deleted since."""
        metadata = request.get("metadata", {})
        self.running = True
        self.cell = metadata.get("cellId")
        for cell in filter(None, [self.cell, *metadata.get("deletedCells", [])]):
            for close in self._closers.pop(cell, []):
                close()

    def leave(self) -> None:
        self.running = False

    def own(self, close: Callable[[], None]) -> None:
        """Have `close` called when the running cell is rerun or deleted."""
        self.shown += 1
        self._closers[self.cell].append(close)

    def close_all(self) -> None:
        while self._closers:
            for close in self._closers.popitem()[1]:
                close()


cells = Cells()
