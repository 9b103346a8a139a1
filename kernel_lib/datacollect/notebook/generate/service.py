"""The operations that the view of generated rows calls."""

from html import escape

import pandas as pd

from datacollect.acquisition.generate.tables.synthesis import Synthesis
from datacollect.core import charts
from datacollect.core.frames import without_nan
from datacollect.core.kinds import GENERATED, infer_kinds
from datacollect.core.results import block, summary_html
from datacollect.notebook.generate import sides
from datacollect.notebook.generate.request import Outcome
from datacollect.notebook.labeler.rows import text_of
from datacollect.notebook.service import Message, slow
from datacollect.notebook.work import Stoppable, Work

_MOST_DRAWN, _MOST_FINDINGS = 6, 20


class Generator(Stoppable):
    bundle = "generate"

    def __init__(self, outcome: Outcome) -> None:
        self._outcome, self._work = outcome, Work()
        self._result = result = outcome.result
        self._real = result.reference if isinstance(result, Synthesis) else result.real
        made = result.generated.drop(columns=GENERATED)
        self._kinds = infer_kinds(made) | infer_kinds(result.real.filter(made.columns))
        shared = [name for name in self._kinds if name in result.real]
        compared = result.compared if isinstance(result, Synthesis) else shared
        kinds = {name: self._kinds[name] for name in compared if self._kinds[name] != "id"}
        self._charts = sides.charts(self._real, made, kinds)
        self._measured: Message | None = None
        self._report: pd.DataFrame | None = None

    def summary(self) -> tuple[str, pd.DataFrame | None]:
        gain = self._measured and self._measured["gain"]
        verdict = f". {gain['headline']}" if gain else ""
        return self._result._headline() + verdict, self._report

    def drawing(self) -> str:
        def card(chart: Message) -> str:
            drawn = charts.histogram(*chart["counts"], low=chart["bins"][0], high=chart["bins"][-1])
            style = "display:inline-block;margin:6px 18px 0 0"
            return f'<span style="{style}">{escape(chart["title"])}<br>{drawn}</span>'

        cards = "".join(card(one) for one in self._charts[:_MOST_DRAWN] if one["bins"])
        legend = charts.legend(["Real", "Generated"]) if cards else ""
        figures = block(f"{legend}<br>{cards}")
        return summary_html(*self.summary(), self._result.notes) + figures

    def op_open(self) -> Message:
        return {
            "rows": [len(self._real), len(self._result.generated)],
            "method": self._result.method,
            "notes": [text_of(note) for note in self._result.notes],
            "charts": self._charts,
            "page": self.op_page(0),
            "findings": self._findings(),
            "cells": self._outcome.cells,
        }

    def _findings(self) -> list[list[str]]:
        """What a search among augmentations found, under its headings."""
        if (found := getattr(self._result, "findings", None)) is None or found.empty:
            return []
        headings = [str(name).replace("_", " ").capitalize() for name in found.columns]
        lines = [headings, *found.head(_MOST_FINDINGS).round(3).to_numpy(object)]
        return [[text_of(cell) for cell in line] for line in lines]

    def op_page(self, number: int) -> Message:
        return sides.page(self._result, self._real, self._kinds, number)

    @slow
    def op_measure(self) -> Message:
        result, on_task = self._result, self._outcome.on_task
        with self._work.alone(self.push_progress):
            if self._measured is None:
                gain = on_task() if on_task else result.gain
                if on_task and isinstance(result, Synthesis):
                    self._report = report = result.likeness
                else:
                    self._report = report = result.report
                said = gain and without_nan(vars(gain)) | {"verdict": gain.verdict}
                lines = [
                    {
                        key: without_nan(row.get(key))
                        for key in ("aspect", "value", "real", "meaning")
                    }
                    for row in report.to_dict("records")
                ]
                self._measured = {"gain": said, "report": lines}
            return self._measured
