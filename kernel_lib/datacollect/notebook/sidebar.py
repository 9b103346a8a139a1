"""The sidebar's service: the advice view, on whichever task is current."""

from functools import partial

from datacollect.core.words import quote
from datacollect.notebook import link
from datacollect.notebook.advice import AdviceService, Version, look_at_table
from datacollect.notebook.current import current
from datacollect.notebook.history.timeline import TimelineService
from datacollect.notebook.service import Message, serve
from datacollect.notebook.tables import columns_of, table_named, tables

VIEW, TIMELINE = "sidebar", "timeline"
_MOST_COLUMNS = 2000


class SidebarService(AdviceService):
    """Looks at nothing unless a sidebar is open, and measures only when that asks."""

    def __init__(self) -> None:
        super().__init__(None)
        self._watching = False
        self._frames: list[Message] = []

    def op_state(self) -> Message:
        return super().op_state() | {"watching": self._watching, "frames": self._frames}

    def op_watch(self) -> None:
        """Push the state now, and whenever it changes."""
        self._watching = True
        self._reported = ()
        self._check_soon(now=True)

    def op_unwatch(self) -> None:
        self._watching = False
        self._check_soon.cancel()
        self._cancel()
        self.push(self.op_state())  # a sidebar still open in another page will ask to watch

    def op_start_code(self, frame: str, target: str, classes: list[str]) -> str:
        """The cell that starts a task."""
        table_named(current.namespace, frame)
        if all(word.isprintable() for word in [target, *classes]):
            listed = " ".join(["", "--classes", *map(quote, classes)]) if classes else ""
            return f"task = %dc task {quote(frame)} --target {quote(target)}{listed}"
        # A magic is one line, so it cannot hold a name with a line break.
        listed = f", classes={classes!r}" if classes else ""
        return f"import datacollect as dc\n\ntask = dc.Task({frame}, {target!r}{listed})"

    def _changed(self) -> None:
        if self._watching:
            self._check_soon()

    def _look(self) -> tuple[object, ...]:
        task = current.discover()
        with self._lock:
            if task is not self._task:
                self._cancel()
                self._task, self._measured, self._version = task, None, Version()
                self._stopped = False
        if task:
            look_at_table(task)
        self._frames = [] if task else _frames()
        return (id(task), self._frames, *super()._look())


def _frames() -> list[Message]:
    return [
        {
            "name": name,
            "rows": len(table),
            "columns": [*map(str, columns_of(table)[:_MOST_COLUMNS])],
        }
        for name, table in tables(current.namespace).items()
    ]


def attach() -> None:
    service = SidebarService()
    service.outlet = lambda message: link.broadcast({"view": VIEW, **message})
    link.routes[VIEW] = partial(serve, service)
    link.farewells[VIEW] = service.op_unwatch
    link.routes[TIMELINE] = partial(serve, TimelineService())
