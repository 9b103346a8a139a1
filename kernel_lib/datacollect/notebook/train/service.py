"""The kernel half of the training view. The contest runs in the cell, so later cells wait."""

from threading import Lock
from typing import TYPE_CHECKING, Any

import pandas as pd

from datacollect.core.errors import InputError, unknown
from datacollect.notebook.current import task_changed
from datacollect.notebook.service import Message, explain, slow
from datacollect.notebook.work import Stoppable, Work
from datacollect.task.training.result import Training
from datacollect.task.training.train import check, train

if TYPE_CHECKING:
    from datacollect.task.task import Task

_CHECKS = ("fragility", "stress")


class Arena(Stoppable):
    bundle = "train"

    def __init__(self, task: "Task", seconds: float, methods: Any) -> None:
        check(task._state.study, seconds, methods)
        self._task, self._seconds, self._methods = task, seconds, methods
        self._found, self._running, self._failure = Training(task.metric), True, ""
        self._version, self._lock, self._work = 0, Lock(), Work()
        self._checked: dict[str, str] = {}

    def run(self) -> Training:
        try:
            with self._work.running(self.push_progress) as stopped:
                found = train(self._task._state, self._seconds, self._methods, self._show, stopped)
        except BaseException as error:
            self._show(self._found, False, explain(error) if isinstance(error, Exception) else "")
            raise
        self._show(found, False)
        task_changed()
        return found

    def _show(self, found: Training, running: bool = True, failure: str = "") -> None:
        with self._lock:
            self._found, self._running, self._failure = found, running, failure
            self._version += 1
        self.push(self.op_open())

    def summary(self) -> tuple[str, pd.DataFrame | None]:
        if self._running or self._failure:
            return self._failure or "Training", None
        return self._found._headline(), self._found._table()

    def drawing(self) -> str | None:
        if self._running or self._failure:
            return None
        return "".join([self._found._repr_html_(), *self._checked.values()])

    def op_open(self) -> Message:
        with self._lock:
            found = self._found.to_dict()
            return {
                "trials": found.pop("_trials"),
                **found,
                "version": self._version,
                "running": self._running,
                "failure": self._failure,
                "checks": self._task.kind == "class",
            }

    @slow
    def op_check(self, name: str) -> str:
        """The task's model under attack, as HTML in which all text is escaped."""
        if name not in _CHECKS:
            raise unknown("check", name, _CHECKS)
        if self._running:
            raise InputError("The model is still being chosen. Wait, or press Stop.")
        with self._work.alone(self.push_progress):
            task = self._task
            found = task.check_fragility() if name == "fragility" else task.stress_test()
            self._checked[name] = html = found._repr_html_()
        return html
