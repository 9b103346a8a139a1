"""The operations that the cleaning's view calls. Each answers with what to show next."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from html import escape
from threading import Lock

import pandas as pd

from datacollect.core.progress import Cancelled
from datacollect.core.results import summary_html
from datacollect.notebook.clean.goal import Goal, described
from datacollect.notebook.clean.session import CleaningReview
from datacollect.notebook.clean.sheets import PAGE, Sheets
from datacollect.notebook.service import Message, slow
from datacollect.notebook.work import Stoppable, Work


class Cleaner(Stoppable):
    bundle = "clean"

    def __init__(self, review: CleaningReview, goal: Goal | None = None) -> None:
        self._review, self._goal, self._sheets = review, goal, Sheets(review.result, goal)
        self._outcome: Message | None = None
        self._lock, self._work = Lock(), Work()

    def summary(self) -> tuple[str, pd.DataFrame | None]:
        return self._review.result._headline(), self._review.result._table()

    def drawing(self) -> str:
        """With the code, so that a notebook has every decision even without its workspace."""
        hint = "Run the cell to review again. This code repeats the decisions made here:"
        html = summary_html(*self.summary(), (*self._review.result.notes, hint))
        return f"{html}<pre>{escape(self._review.code)}</pre>"

    @slow
    def op_open(self) -> Message:
        return self.op_show({"tab": None, "pattern": None, "page": 0})

    @slow
    def op_show(self, at: Message) -> Message:
        with self._lock:
            return self._screen(at)

    @slow
    def op_decide(self, at: Message, accepted: bool, target: Message) -> Message:
        with self._lock:
            if "pattern" in target:
                targets = self._sheets.targets(target["tab"], target["pattern"])
                self._review.decide(accepted, *targets)
            else:
                name = self._sheets.frame.columns[target["place"]]
                self._review.decide(accepted, (target["position"], name))
            return self._changed(at)

    @slow
    def op_correct(self, at: Message, position: int, place: int, text: str) -> Message:
        with self._lock:
            with self._stoppable():
                self._review.correct((position, self._sheets.frame.columns[place]), text)
            return self._changed(at)

    @slow
    def op_measure(self, at: Message) -> Message:
        with self._lock:
            if self._goal:
                with self._stoppable():
                    self._outcome = described(self._goal.trial())
            return self._screen(at)

    @contextmanager
    def _stoppable(self) -> Iterator[None]:
        with self._work.running(self.push_progress), suppress(Cancelled):
            yield

    @slow
    def op_undo(self, at: Message) -> Message:
        with self._lock:
            with self._stoppable():
                self._review.undo()
            return self._changed(at)

    def _changed(self, at: Message) -> Message:
        self._sheets = Sheets(self._review.result, self._goal)
        return self._screen(at)

    def _screen(self, at: Message) -> Message:
        """The place asked for, or the nearest that still exists."""
        sheets, result = self._sheets, self._review.result
        groups = sheets.groups()
        filled = {group["tab"] for group in groups}
        tab = at["tab"] or next((t for t in ("changes", "suspects") if t in filled), "table")
        listed = [group for group in groups if group["tab"] == tab]
        group = next((g for g in listed if g["pattern"] == at["pattern"]), next(iter(listed), None))
        size = len(sheets.frame) if tab == "table" else group["size"] if group else 0
        page = max(0, min(at["page"], (size - 1) // PAGE))
        cells, goal = sheets.cells(tab, group["pattern"], page) if group else [], self._goal
        return {
            "goal": goal and {"target": str(goal.target), "outcome": self._outcome},
            "at": {"tab": tab, "pattern": group and group["pattern"], "page": page},
            "variable": self._review.variable,
            "headline": result._headline(),
            "notes": [*result.notes, *sheets.notes, *self._review.notes],
            "columns": sheets.columns(),
            "groups": groups,
            "cells": cells,
            "rows": sheets.rows(page) if tab == "table" else [],
            "size": size,
            "pageSize": PAGE,
            "canUndo": self._review.can_undo,
            "code": goal.code if goal and tab == "model" else self._review.code,
        }
