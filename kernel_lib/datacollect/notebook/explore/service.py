"""The operations that the view of recommended charts calls. It gets aggregates only."""

import pandas as pd

from datacollect.core.words import quote
from datacollect.improvement.validate.explore.result import Exploration, title_of
from datacollect.improvement.validate.explore.search import View
from datacollect.notebook.dive.source import Source
from datacollect.notebook.labeler.rows import text_of
from datacollect.notebook.service import Message, Service


class Explorer(Service):
    """`sides` is code for the table with a column "side" that tells its two parts apart."""

    bundle = "explore"

    def __init__(self, result: Exploration, source: Source, sides: str | None = None) -> None:
        self._result, self._source, self._sides = result, source, sides

    def summary(self) -> tuple[str, pd.DataFrame | None]:
        return self._result._headline(), self._result.views

    def drawing(self) -> str:
        return self._result._repr_html_()

    def op_open(self) -> Message:
        result = self._result
        return {
            "sides": [text_of(side) for side in result.sides],
            "rows": result.rows,
            "considered": result.considered,
            "level": result.level,
            "wealth": result.wealth,
            "notes": [text_of(note) for note in result.notes],
            "views": [self._view(at, view) for at, view in enumerate(result._views)],
            "slices": self._slices(),
        }

    def _view(self, at: int, view: View) -> Message:
        table = self._result.table(at)
        bars = table.iloc[:, :2]
        return {
            "title": text_of(title_of(view)),
            "shares": view.aggregate != "mean",
            "distance": view.distance,
            "p": view.p_value,
            "found": view.p_value < self._result.level,
            "groups": list(table.index),
            "values": bars.astype(object).where(bars.notna(), None).to_numpy().tolist(),
            "rows": table.iloc[:, 2:].to_numpy().tolist(),
            "dive": text_of("\n".join([*self._source.setup, *self._dive(view)])),
        }

    def _dive(self, view: View) -> list[str]:
        down = f" --down {quote(view.measure.source)}" if view.measure else ""
        facets = f"--across {quote(view.by.source)}{down}"
        if self._sides is None or "side" in self._source.frame:
            return [f"%dc dive {self._source.variable} {facets}"]
        return [f"compared = {self._sides}", f"%dc dive compared {facets} --color side"]

    def _slices(self) -> list[Message] | None:
        if (table := self._result.slices) is None:
            return None
        rows = table.drop(columns=["slice", "code"]).to_dict("records")
        return [
            {
                **row,
                "conditions": [text_of(str(condition)) for condition in one.conditions],
                "cells": self._source.cells(one.code(self._source.variable)),
            }
            for row, one in zip(rows, self._result._slices, strict=True)
        ]
