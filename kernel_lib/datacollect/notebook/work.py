"""A view's work beside the notebook, which reports its progress and can be stopped."""

import atexit
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from threading import Event, Lock
from time import monotonic

from datacollect.core.errors import InputError
from datacollect.core.progress import Cancelled, Listener, listening
from datacollect.notebook.service import Service

_REPORT_SECONDS = 0.2  # work that ends sooner shows no progress
Stopped = Callable[[], bool]


class Work:
    """A piece that is stopped raises `InputError` with `message`, which begins "Stopped"."""

    def __init__(self, message: str = "Stopped.") -> None:
        self._message, self._stops, self._busy = message, 0, Lock()

    def stop(self) -> None:
        """End every piece that has begun."""
        self._stops += 1

    @contextmanager
    def running(self, tell: Listener = lambda *_: None) -> Iterator[Stopped]:
        """Run beside any other pieces. Gives a function that says whether it has been stopped."""
        stops, told, ended = self._stops, monotonic(), Event()

        def report(what: str, done: int, total: int) -> None:
            nonlocal told
            if stops != self._stops:
                raise Cancelled
            if monotonic() - told > _REPORT_SECONDS:
                told = monotonic()
                tell(what, done, total)

        def end() -> None:  # Python must not shut down under a thread that is inside an encoder
            self.stop()
            ended.wait()

        atexit.register(end)
        try:
            with listening(report):
                yield lambda: stops != self._stops
        except Cancelled:
            raise InputError(self._message) from None
        finally:
            ended.set()
            atexit.unregister(end)

    @contextmanager
    def alone(self, tell: Listener) -> Iterator[Stopped]:
        """Stop the pieces before, and wait until they have ended."""
        self.stop()
        with self.running(tell) as stopped, self._busy:
            yield stopped


class Stoppable(Service):
    """A service with one `Work`, which its Stop button ends, and so does closing it."""

    _work: Work

    def op_stop(self) -> None:
        self._work.stop()

    def close(self) -> None:
        self._work.stop()
