"""A labeler's background thread: it retrains, reorders the queue, and embeds the other rows."""

import atexit
from collections.abc import Callable
from dataclasses import replace
from threading import Condition, Thread
from time import monotonic
from typing import Any

import numpy as np

from datacollect.core.frames import without_nan
from datacollect.core.progress import Cancelled, listening
from datacollect.core.registry import Method
from datacollect.models.study import Study
from datacollect.models.targets import relabel
from datacollect.task import queue
from datacollect.task.ledger import Ledger
from datacollect.task.snapshot import snapshot_of
from datacollect.task.state import State
from datacollect.task.warm_up import WarmUp

Suggestion = tuple[Any, float | None]  # a label in its stored form, and the confidence in it

_QUEUED = 30
_BETWEEN_CURVES = 3.0  # seconds, while labels keep coming
_TOO_SHORT_TO_PAUSE = 32


def suggestions(ledger: Ledger, study: Study, rows: np.ndarray) -> dict[str, Suggestion]:
    """The model's suggestion for each row, by key, once it has something to go on."""
    keys = ledger.rows.keys[rows]
    if not study.informed or not len(rows):
        return dict.fromkeys(keys, (None, None))
    predicted = study.guess(rows)
    labels = (relabel(study.recipe.kind, value, ledger.class_ids) for value in predicted.values)
    sure = without_nan(predicted.confidence.tolist())
    return dict(zip(keys, zip(labels, sure, strict=True), strict=True))


class Worker:
    """Its thread runs while there is work, and ends when there is none."""

    def __init__(self, state: State, method: str | Method, on_change: Callable[[], None]) -> None:
        self.method, self.paused = method, False
        self.ranking: dict[str, Suggestion] = {}  # best first
        self.notes: tuple[str, ...] = ()
        self._state, self._on_change = state, on_change
        self._shown: dict[str, Any] = {"activity": None, "error": None, "revision": 0}
        self._measured: tuple[str, dict[str, Any]] = "", {}
        self._ranked_at = self._measured_at = None  # type: Any
        self._warm_up, self._measure_from = WarmUp(state.study), 0.0
        self._turn = Condition()
        self._running = self._woken = self._closed = False
        self.wake()

    def report(self, metric: str) -> dict[str, Any]:
        if self._ranked_at != self._moment() and not self.paused and not self._shown["error"]:
            self.wake()
        measured = self._measured[1] if self._measured[0] == metric else {}
        nothing: dict[str, Any] = {"curve": [], "baseline": None, "plateau": None}
        return nothing | measured | self._shown | {"paused": self.paused}

    def now(self) -> tuple[Ledger, Study]:
        """As `State.now`, but with a model that need not wait for more rows to be embedded."""
        ledger, study = self._state.now()
        return ledger, self._warm_up.narrowed(study)

    def wake(self) -> None:
        with self._turn:
            self._woken = True
            if not self._running and not self._closed:
                self._running = True
                atexit.register(self._end)
                Thread(target=self._run, name="datacollect-labeler", daemon=True).start()

    def wait(self) -> None:
        with self._turn:
            self._turn.wait_for(lambda: not self._running)

    def close(self) -> None:
        self._closed = True

    def _end(self) -> None:
        """Python must not shut down under a thread that is inside the encoder."""
        self.close()
        self.wait()

    def _moment(self) -> Any:
        return self._state.version, self.method, self._warm_up.ready

    def _run(self) -> None:
        while True:
            self._woken = False
            try:
                with listening(self._progress):
                    while not self._closed and (self._rank() or self._measure() or self._embed()):
                        pass
                self._show(activity=None, error=None)
            except Cancelled:
                self._show(activity=None)
            except Exception as error:  # nobody would see a thread's traceback
                self._show(activity=None, error=str(error) or type(error).__name__)
            with self._turn:
                if self._closed or not self._woken:
                    self._running = False
                    atexit.unregister(self._end)
                    self._turn.notify_all()
                    return

    def _show(self, **changes: Any) -> None:
        if not self._closed and self._shown | changes != self._shown:
            self._shown = self._shown | changes
            self._on_change()

    def _progress(self, what: str, done: int, total: int) -> None:
        long = what.startswith("Reading") and total > _TOO_SHORT_TO_PAUSE
        if self._closed or (long and self.paused):
            raise Cancelled
        if long:
            self._show(activity={"what": what, "done": done, "total": total})

    def _rank(self) -> bool:
        ready, moment = self._warming().ready, self._moment()
        if moment == self._ranked_at or ready is None:
            return False
        ledger, study = self.now()
        rows, self.notes = queue.rank(ledger, study, _QUEUED, moment[1])
        self.ranking, self._ranked_at = suggestions(ledger, study, rows), moment
        self._show(revision=self._shown["revision"] + 1, error=None)
        # A quick labeler must keep neither the curve nor the embedding waiting for good.
        if monotonic() > self._measure_from:
            self._measure()
        self._embed()
        return True

    def _measure(self) -> bool:
        version = self._state.version, self._warm_up.ready
        if version == self._measured_at or self._warm_up.ready is None:
            return False
        snapshot = snapshot_of(self._state)
        snapshot = replace(snapshot, study=self._warm_up.narrowed(snapshot.study))
        curve = snapshot.study.curve
        baseline = snapshot.score.baseline if curve else np.nan
        measured = {
            "curve": curve.points() if curve else [],
            "baseline": without_nan(baseline),
            "plateau": snapshot.plateau,
        }
        self._measured, self._measured_at = (snapshot.study.metric.name, measured), version
        self._measure_from = monotonic() + _BETWEEN_CURVES
        self._on_change()
        return True

    def _embed(self) -> bool:
        """Fill the cache with the next rows, so that searching and predicting need not wait."""
        warm_up = self._warming()
        if self.paused or warm_up.activity is None:
            return False
        with listening(lambda *_: self._show(activity=warm_up.activity)):  # cached rows are silent
            warm_up.advance()
        return True

    def _warming(self) -> WarmUp:
        study, known = self._state.study, self._warm_up
        if known.bench is not study.bench or known.inputs != study.recipe.inputs:
            self._warm_up = WarmUp(study)
        return self._warm_up
