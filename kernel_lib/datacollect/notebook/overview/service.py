"""Serves an overview: the cards of all rows, and of the rows under the brushes."""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from threading import Lock
from typing import Any

import pandas as pd

from datacollect.core.progress import Cancelled
from datacollect.improvement.validate.overview.brushing import Brush, Selection
from datacollect.improvement.validate.overview.survey import Survey
from datacollect.notebook.service import Service, slow
from datacollect.notebook.work import Work


class Overview(Service):
    bundle = "overview"

    def __init__(self, survey: Survey, origins: Sequence[str]) -> None:
        """`origins` has the code that gives each table."""
        self._survey, self._origins = survey, origins
        self._profile = survey.profile
        self._turns: dict[str, int] = {}  # the latest request of each page that shows the view
        self._work: dict[str, Work] = defaultdict(Work)
        self._lock = Lock()

    def op_open(self) -> dict[str, Any]:
        return self._profile.to_dict()

    @slow
    def op_filter(
        self, brushes: list[dict[str, int]], columns: list[int], page: str, turn: int
    ) -> dict[str, Any] | None:
        """Summarize `columns` on the brushed rows. A page's later turn ends its earlier ones."""
        self.op_stop(page, turn)
        selection = Selection(self._survey, [Brush(**brush) for brush in brushes], self._origins)
        parts = None
        with self._work[page].running(), suppress(Cancelled):
            if self._turns[page] == turn:  # a later turn's thread may have begun first
                parts = selection.parts(columns)
        if parts is None:
            return None
        return {
            "labels": {
                b["column"]: text for b, text in zip(brushes, selection.labels, strict=True)
            },
            "rows": [len(rows) for rows in selection.rows],
            "code": selection.code,
            "parts": dict(zip(columns, parts, strict=True)),
        }

    def op_stop(self, page: str, turn: int) -> None:
        with self._lock:
            if turn >= self._turns.get(page, turn):
                self._turns[page] = turn
                self._work[page].stop()

    def op_export(self) -> str:
        return self._profile.to_html()

    def summary(self) -> tuple[str, pd.DataFrame]:
        return self._profile._headline(), self._profile._table()

    def drawing(self) -> str:
        return self._drawing

    def close(self) -> None:
        for work in list(self._work.values()):
            work.stop()

    @cached_property
    def _drawing(self) -> str:
        return self._profile._repr_html_()
