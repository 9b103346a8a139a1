"""The operations that the crowd's dashboard calls."""

from collections.abc import Hashable
from contextlib import AbstractContextManager
from math import isfinite
from threading import RLock
from typing import Any

import pandas as pd

from datacollect.core.errors import InputError, counted
from datacollect.core.frames import without_nan
from datacollect.core.words import quote
from datacollect.labeling.crowd.disputes import MOST_GROUPED
from datacollect.notebook.crowd import cards
from datacollect.notebook.crowd.sources import FrameAnswers, TaskAnswers
from datacollect.notebook.current import task_changed
from datacollect.notebook.labeler.rows import text_of
from datacollect.notebook.paths import typed_path
from datacollect.notebook.service import Message, slow
from datacollect.notebook.work import Stoppable, Work
from datacollect.task.task import Task

_MOST_PAINTED = 50


class Dashboard(Stoppable):
    """Items, workers and classes travel as numbers that keep their meaning as answers arrive."""

    bundle = "crowd"

    def __init__(self, source: TaskAnswers | FrameAnswers) -> None:
        self._source, self._lock, self._revision = source, RLock(), 0
        self._work = Work("Stopped. Press Refresh to go on.")
        self._ids: dict[tuple[type, Hashable], int] = {}
        self._names: list[Any] = []
        self.result = source.aggregate()

    def summary(self) -> tuple[str, pd.DataFrame | None]:
        result = self.result
        workers = result.workers if len(result.workers) else None
        return f"{result._headline()}. {result.agreement._headline()}", workers

    @slow
    def op_open(self) -> Message:
        with self._lock:
            return self._report()

    @slow
    def op_refresh(self) -> Message:
        with self._watched():
            return self._recount()

    @slow
    def op_matrix(self, worker: int) -> Message:
        return cards.matrix(self.result, self._names[worker])

    @slow
    def op_shares(self) -> list[Message]:
        with self._watched():
            shares = self.result.shares
        return cards.records(shares.assign(name=shares.index), "name")

    @slow
    def op_groups(self) -> list[Message]:
        result = self.result
        with self._watched():
            groups = result.disputes(self._source.contents(result.disputed.index[:MOST_GROUPED])[0])
        return [
            {
                "id": number,
                "title": text_of(group["title"]),
                "items": [self._id(item) for item in group["items"]],
                "suggested": text_of(group["suggested"]),
                "reasons": cards.tally(group["reasons"]),
            }
            for number, group in groups.iterrows()
        ]

    @slow
    def op_members(self, items: list[int]) -> list[Message]:
        result, names = self.result, [self._names[item] for item in items]
        index = pd.Index(names, name=result.labels.index.name, tupleize_cols=False)
        unsure = result.unsure
        shown = cards.cells(*self._source.contents(index), len(names))
        return [
            {
                "id": item,
                "name": text_of(name),
                "cells": cells,
                "votes": cards.tally(result.answers_to(name).value_counts()),
                "unsure": [
                    (text_of(worker), text_of(reason))
                    for _, worker, reason in unsure[unsure.iloc[:, 0].isin([name])].to_numpy()
                ],
            }
            for item, name, cells in zip(items, names, shown, strict=True)
        ]

    @slow
    def op_settle(self, items: list[int], label: int | float, guideline: str) -> Message:
        """`label` is a class's number, or the number itself."""
        with self._lock:
            if len(self.result.proba.columns):
                label = self._names[int(label)]
            elif not isinstance(label, int | float) or not isfinite(label):
                raise InputError("The answer is not a number. Type one, as 3.5.")
            self._source.settle([self._names[item] for item in items], label, guideline.strip())
            return self._recount()

    @slow
    def op_undo(self) -> Message:
        with self._lock:
            self._source.undo()
            return self._recount()

    @slow
    def op_plan(self, n: int, confidence: float, stop: str) -> Message:
        terms: dict[str, Any] = {"confidence": confidence, "stop": stop}
        if self._source.price is not None:
            terms["price"] = self._source.price
        with self._watched():
            plan = self.result.plan(n, **terms)
        asks = plan.asks.set_axis(["name", "worker", "answers", "confidence"], axis=1)
        first = pd.Index(asks["name"][:_MOST_PAINTED], name=plan.status.index.name)
        data, kinds = self._source.contents(first)
        words = {name: kind for name, kind in kinds.items() if kind != "image"}
        rows = cards.records(asks.head(_MOST_PAINTED), "name", "worker")
        shown = cards.cells(data, words, len(rows))
        call = ", ".join([str(n), *(f"{name}={value!r}" for name, value in terms.items())])
        return {
            "asks": [row | {"cells": cells} for row, cells in zip(rows, shown, strict=True)],
            "items": [self._id(item) for item in asks["name"].unique()],
            "count": len(asks),
            "cost": without_nan(plan.cost),
            "status": dict(cards.tally(plan.status.value_counts())),
            "code": f"{self._source.code()}result.plan({call})",
        }

    @slow
    def op_write(self, folder: str, platform: str, n: int, items: Any, images_at: str) -> Message:
        rows = None if items is None else [self._names[item] for item in items]
        with self._watched():
            batch = self._task().write_batch(
                typed_path(folder, "the batch's folder"),
                platform,
                n,
                rows=rows,
                images_at=images_at.strip() or None,
            )
        return {"said": " ".join([f"Wrote {batch._headline()}.", *batch.notes])}

    @slow
    def op_read(self, path: str) -> Message:
        with self._lock:
            new = self._task().read_results(typed_path(path, "the results"))
            task_changed()
            said = f"Read {counted(new, 'new answer')} from {quote(path.strip())}."
            return {"said": said, "report": self._recount()}

    def _task(self) -> Task:
        if self._source.task is None:
            raise InputError("Batches belong to a task. Start one with %dc task.")
        return self._source.task

    def _recount(self) -> Message:
        with self._lock:
            self.result = self._source.aggregate()
            self._revision += 1
            return self._report()

    def _report(self) -> Message:
        result, source = self.result, self._source
        workers = cards.listed_workers(result)
        workers = workers.assign(id=[self._id(name) for name in workers.index])
        return cards.overview(result) | {
            "revision": self._revision,
            "listed": cards.records(workers, "name"),
            "classIds": [self._id(name) for name in result.proba.columns],
            "guidelines": [(text, text_of(label), n) for text, label, n in source.guidelines()],
            "task": source.task is not None,
            "images": source.task is not None and "image" in source.task.column_kinds.values(),
            "code": source.code(),
            "unsaved": source.unsaved,
        }

    def _id(self, name: Hashable) -> int:
        with self._lock:
            if (key := (type(name), name)) not in self._ids:  # 1 and True are different names
                self._ids[key] = len(self._names)
                self._names.append(name)
            return self._ids[key]

    def _watched(self) -> AbstractContextManager[object]:
        return self._work.running(self.push_progress)
