"""One moment of a task as the view takes it. Its types are in widgets/src/lf/types.ts."""

from functools import cached_property

import numpy as np

from datacollect.core.frames import without_nan
from datacollect.labeling.weak.rules.templates.template import brief
from datacollect.notebook.labeler.rows import text_of
from datacollect.notebook.service import Message
from datacollect.task.state import State
from datacollect.task.workbench import forms
from datacollect.task.workbench.board import Board
from datacollect.task.workbench.changes import last_change
from datacollect.task.workbench.findings import Finding, findings
from datacollect.task.workbench.source import python_for
from datacollect.task.workbench.trial import Trials


def votes_of(board: Board, rule: int) -> list[str]:
    """The classes that a rule votes, or the range of its numbers."""
    ballot, kind = board.casts[rule].ballot, board.ledger.codec.kind
    cast = np.flatnonzero(np.bincount(ballot.codes[ballot.codes >= 0]))
    values = [ballot.values[code] for code in cast]
    if kind == "spans":
        values = [name for spans in values for _, _, name in spans]
    elif kind == "number" and len(values) > 1:
        return [" to ".join(text_of(float(f"{end:.3g}")) for end in (min(values), max(values)))]
    return sorted(set(map(text_of, values)))


class Moment:
    """`variable` is the task's name in the notebook."""

    def __init__(self, state: State, variable: str) -> None:
        with state.locked():
            self.version, self.board = state.version, Board.of(state)
            self._undo = last_change(state)
        self._variable = variable
        self.trials = Trials(self.board)

    @cached_property
    def findings(self) -> list[Finding]:
        return findings(self.board)

    @cached_property
    def overview(self) -> Message:
        board, hierarchy = self.board, self.board.poll.hierarchy
        rules = [
            {
                "name": cast.rule.name,
                "votes": votes_of(board, number),
                "code": brief(cast.rule.code) if cast.rule.template else cast.rule.code,
                "python": python_for(cast.rule, hierarchy, self._variable),
                "form": cast.rule.template and forms.form_of(cast.rule.template, board),
                "figures": without_nan(figures),
            }
            for number, (cast, figures) in enumerate(
                zip(board.casts, board.all_figures(), strict=True)
            )
        ]
        return {
            "version": self.version,
            "labels": [*map(str, board.ledger.codec.classes), *hierarchy],
            "templates": forms.templates(board, forms.column_kinds(board)),
            "total": len(board.rows),
            "uncovered": len(board.uncovered()),
            "labeled": len(board.labeled),
            "rules": rules,
            "findings": [{"kind": f.kind, "rules": f.rules, "text": f.text} for f in self.findings],
            "undo": self._undo,
        }
