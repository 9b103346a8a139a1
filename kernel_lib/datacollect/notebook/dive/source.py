"""The table behind a view, and the cells that get at some of its rows."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

import pandas as pd

from datacollect.core.errors import InputError
from datacollect.core.frames import as_frame
from datacollect.notebook.current import current, current_task
from datacollect.notebook.tables import table_named, variable_holding

if TYPE_CHECKING:
    from datacollect.task.task import Task

_CHECKED = 200
_IMPORTS = {
    r"dc\.(dive|find_topics)\(": "import datacollect as dc",
    r"pd\.to_": "import pandas as pd",
}


@dataclass(frozen=True, eq=False)
class Source:
    frame: pd.DataFrame
    title: str
    variable: str  # what code calls the frame, once `setup` has run
    setup: tuple[str, ...] = ()
    in_task: bool = False  # whether these are rows of the current task
    task: tuple[str, tuple[str, ...]] = ("", ())  # its variable, and the lines that bind it
    classes: tuple[Any, ...] = ()  # that a rule may vote

    @staticmethod
    def of_variable(namespace: Mapping[str, Any], name: str) -> "Source":
        table = table_named(namespace, name)
        frame, task = as_frame(table, name), current.discover()
        source = Source(frame, name, name)
        if frame is not table:
            source = Source(frame, name, f"{name}_frame", (f"{name}_frame = {name}.to_pandas()",))
        return (
            source._within(namespace, task)
            if task is not None and _belongs(frame, task)
            else source
        )

    @staticmethod
    def of_task(namespace: Mapping[str, Any]) -> "Source":
        """The task's table, with the labels given so far in its target column."""
        from datacollect.task.table import labeled_table

        task = current_task()
        name, binding = _named(namespace, task)
        setup = [
            *binding,
            f"task_rows = {name}.export()[{name}.data.columns.union([{name}.target], sort=False)]",
        ]
        frame = labeled_table(task._state)
        return Source(frame, str(task.target), "task_rows", tuple(setup))._within(namespace, task)

    def _within(self, namespace: Mapping[str, Any], task: "Task") -> "Source":
        classes = tuple(task.classes) if task.kind == "class" else ()
        return replace(self, in_task=True, task=_named(namespace, task), classes=classes)

    def cells(self, condition: str) -> dict[str, str]:
        """Cells for the rows that `condition` marks, by what they do with them."""
        code = "\n".join([*self.setup, condition])
        imports = [line for sign, line in _IMPORTS.items() if re.search(sign, code)]
        start = [*imports, *[""] * bool(imports), *self.setup]
        rows = [*start, f"selection = {self.variable}[{condition}]"]
        cells = {
            "rows": [*rows, "selection"],
            "dive": [*rows, "%dc dive selection"],
            "explore": [*start, f"chosen = {condition}", f"%dc explore {self.variable} chosen"],
        }
        if self.in_task:
            cells["label"] = [*rows, "%dc label --rows selection"]
        return {purpose: "\n".join(lines) for purpose, lines in cells.items()}


def _named(namespace: Mapping[str, Any], task: "Task") -> tuple[str, tuple[str, ...]]:
    held = variable_holding(namespace, task)
    return (held, ()) if held else ("dc_task", ("dc_task = %dc task",))


def _belongs(frame: pd.DataFrame, task: "Task") -> bool:
    """Whether rows of the frame, spread over its length, are the task's rows of those names."""
    rows, name = task._state.rows, task._state.settings.id
    shared = [column for column in task.features if column in frame and column in rows.frame]
    if not shared or (name is not None and name not in frame):
        return False
    some = frame.iloc[:: max(len(frame) // _CHECKED, 1)]
    try:
        theirs = rows.frame.iloc[rows.find(some.index if name is None else some[name])]
    except InputError:
        return False
    return name is not None or theirs[shared].equals(some[shared])
