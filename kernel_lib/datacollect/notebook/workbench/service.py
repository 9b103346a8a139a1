"""The operations that the workbench's view calls."""

from collections.abc import Hashable, Iterator
from contextlib import contextmanager, suppress
from threading import Event, Lock
from typing import Any

import numpy as np
import pandas as pd

from datacollect.core.errors import InputError, StorageError
from datacollect.core.frames import without_nan
from datacollect.labeling.weak.rules.templates.template import Template
from datacollect.notebook.current import current, task_changed
from datacollect.notebook.service import Message, explain, slow
from datacollect.notebook.timing import Soon
from datacollect.notebook.work import Stoppable, Work
from datacollect.notebook.workbench.overview import Moment, votes_of
from datacollect.notebook.workbench.rows import Painter
from datacollect.task.ruling import add_rules
from datacollect.task.task import Task
from datacollect.task.trust import named_by
from datacollect.task.workbench.benefit import benefit_of
from datacollect.task.workbench.board import Board
from datacollect.task.workbench.changes import undo_change
from datacollect.task.workbench.forms import Form, rule_of
from datacollect.task.workbench.offers import gist, offers

_PAGE = 20
_NOTICE_SECONDS = 0.3
_SCORE_SECONDS = 1.0
_STATIC = ["coverage", "overlap", "conflict", "estimated_accuracy", "right", "checked"]


class Workbench(Stoppable):
    """The rules of one task. `variable` is the task's name in the notebook, if any."""

    bundle = "lf"

    def __init__(self, task: Task, variable: str | None = None) -> None:
        if task.kind == "set":
            raise InputError(
                'A rule votes one class, a number or spans, so it cannot label the kind "set". '
                "Start a task for each class, with yes and no as its classes."
            )
        self._task, self._state, self._variable = task, task._state, variable
        self._lock, self._adding = Lock(), Lock()
        self._moment = Moment(self._state, variable or "task")
        self._told: Hashable = None  # the version that a page has
        self._score: Message = {"benefit": None, "stale": True}
        self._work = Work("Stopped. Nothing was changed.")
        self._notice_soon = Soon(self._notice, _NOTICE_SECONDS)
        self._score_soon = Soon(self._measure, _SCORE_SECONDS)
        current.listeners.append(self._notice_soon)

    def summary(self) -> tuple[str, pd.DataFrame | None]:
        overview = self._now().overview
        rules, total = overview["rules"], overview["total"]
        covered = f"rules cover {total - overview['uncovered']:,} of {total:,} training rows"
        table = pd.DataFrame([r["figures"] for r in rules], [r["name"] for r in rules])
        return f"{self._task.name}: {covered}", table.filter(_STATIC) if rules else None

    def close(self) -> None:
        current.listeners.remove(self._notice_soon)
        self._notice_soon.cancel()
        self._score_soon.cancel()
        self.op_stop()

    def op_open(self) -> Message:
        lead = "import datacollect as dc\n" + ("" if self._variable else "task = %dc task\n")
        setup = {"target": str(self._task.target), "kind": self._task.kind, "lead": lead}
        return {"setup": setup, "overview": self._overview(), "score": self._score}

    @slow
    def op_rows(
        self,
        figure: str,
        rule: str | None = None,
        form: Form | None = None,
        finding: str | None = None,
        page: int = 0,
    ) -> Message:
        """The rows behind a figure of a stored `rule` or of a `form`, or behind a `finding`."""
        moment, reply = self._now(), {}
        board, number = moment.board, None
        if form is not None:
            with self._working("try"):
                draft = self._rule_of(form, board)
                board = moment.trials.of(draft)
            number = len(board.casts) - 1
            reply["draft"] = {
                "name": draft.name,
                "code": draft.code,
                "figures": without_nan(board.figures(number)),
                "faults": list(map(str, board.casts[number].ballot.faults)),
                "sample": board.drawn if board.drawn < moment.board.drawn else None,
            }
        elif rule is not None:
            number = board.number_of(rule)
        if finding is not None:
            places = next((f.places for f in moment.findings if f.text == finding), board.rows[:0])
        else:
            places = board.uncovered() if number is None else board.places(figure, number)
        shown: np.ndarray = places[page * _PAGE : (page + 1) * _PAGE]
        return reply | {"rows": Painter(board, number).paint(shown), "total": len(places)}

    @slow
    def op_suggest(self, rejected: list[str], **about: Any) -> Message:
        """`about` may hold a `phrase`, its `column`, and the `label` to vote."""
        moment, found = self._now(), []
        with self._working("suggest"):
            rules, notes = offers(self._state, moment.board, rejected, **about)
            for rule in rules:
                board = moment.trials.of(rule)
                shown = {"name": rule.name, "code": rule.code, "stored": rule.to_json()}
                figures, votes = without_nan(board.figures(-1)), votes_of(board, -1)
                found.append(shown | {"gist": gist(rule), "figures": figures, "votes": votes})
        return {"offers": found, "notes": notes}

    @slow
    def op_add(self, form: Form) -> Message:
        with self._adding, self._working("add"):
            add_rules(self._state, self._rule_of(form, self._now().board), None, quiet=True)
        return self._changed()

    def _rule_of(self, form: Form, board: Board) -> Template:
        self._state.trust.require(named_by(rule := rule_of(form, board)))
        return rule

    def op_remove(self, name: str) -> Message:
        self._task.remove_lf(name)
        return self._changed()

    def op_undo(self) -> Message:
        undo_change(self._state)
        return self._changed()

    def op_measure(self) -> None:
        self._score_soon(now=True)

    def _now(self) -> Moment:
        with self._lock:
            if self._moment.version != self._state.version:
                self._moment = Moment(self._state, self._variable or "task")
            return self._moment

    def _overview(self) -> Message:
        moment = self._now()
        if moment.version != self._told:
            self._told = moment.version
            self._tell_score(self._score["benefit"], stale=True)
            self._score_soon()
        return moment.overview

    def _changed(self) -> Message:
        task_changed()
        return self._overview()

    def _notice(self) -> None:
        """Catch up with what a cell or another view did to the task."""
        with suppress(InputError, StorageError):  # the view's next request reports these
            if self._told not in (None, self._state.version):
                self.push({"overview": self._overview()})

    def _measure(self) -> None:
        version = self._state.version
        try:
            with self._working("score"):
                benefit = benefit_of(self._state.study)
            self._tell_score(benefit and without_nan(benefit), stale=version != self._state.version)
        except Exception as error:  # nobody would see a thread's traceback
            self._tell_score(None, stale=False, error=explain(error))

    def _tell_score(self, benefit: Message | None, **state: Any) -> None:
        self._score = {"benefit": benefit, **state}
        self.push({"score": self._score})

    @contextmanager
    def _working(self, job: str) -> Iterator[None]:
        """Show the progress of the work inside, and let `op_stop` end it."""
        shown = Event()

        def tell(what: str, done: int, total: int) -> None:
            shown.set()
            self.push({"job": job, "activity": {"what": what, "share": done / total}})

        try:
            with self._work.running(tell):
                yield
        finally:
            if shown.is_set():
                self.push({"job": job, "activity": None})
