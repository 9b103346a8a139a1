"""The task that `%dc` commands and the sidebar work on."""

import sys
from collections.abc import Callable
from threading import RLock
from typing import TYPE_CHECKING, Any, TypeGuard
from weakref import WeakSet

from datacollect.core.errors import InputError

if TYPE_CHECKING:
    from datacollect.notebook.following import FollowingTask
    from datacollect.task.task import Task


class Current:
    """The task most recently started, by `%dc task` or by assigning a `dc.Task` to a variable."""

    def __init__(self) -> None:
        self._lock = RLock()
        self.reset({})

    def reset(self, namespace: dict[str, Any]) -> None:
        self.namespace = namespace
        self.task: Task | None = None
        self.listeners: list[Callable[[], None]] = []
        self._seen: WeakSet[Task] = WeakSet()

    def use(self, task: "Task") -> None:
        with self._lock:
            self._seen.add(task)
            self.task = task

    def discover(self) -> "Task | None":
        """Adopt a task that is new among the notebook's variables, and return the current one."""
        with self._lock:
            for value in list(self.namespace.values()):
                if is_task(value) and value not in self._seen:
                    self.use(value)
        return self.task


current = Current()


def is_task(value: object) -> "TypeGuard[Task]":
    """Without importing `Task`, which brings scikit-learn along."""
    return issubclass(type(value), getattr(sys.modules.get("datacollect.task.task"), "Task", ()))


def follower(task: "Task") -> "FollowingTask | None":
    """The task, if it follows a variable."""
    from datacollect.notebook.following import FollowingTask

    return task if isinstance(task, FollowingTask) else None


def current_task() -> "Task":
    task = current.discover()
    if task is None:
        raise InputError("There is no task yet. Start one with: %dc task FRAME --target COLUMN")
    if following := follower(task):
        following.follow()
    return task


def task_changed() -> None:
    """Tell the views of advice that the task may have changed. Cheap, and safe on any thread."""
    for listener in list(current.listeners):
        listener()
