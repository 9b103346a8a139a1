"""What a dashboard looks at, a task or a table: its audit, its comparison, and their code."""

from collections.abc import Hashable, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, ClassVar, Protocol

import pandas as pd

from datacollect.core.frames import plain
from datacollect.improvement.fairness.auditing.audit import audit
from datacollect.improvement.fairness.auditing.result import Audit
from datacollect.notebook.tables import variable_holding

if TYPE_CHECKING:
    from datacollect.improvement.fairness.tradeoff import Outcome
    from datacollect.task.task import Task


class Source(Protocol):
    own_methods: ClassVar[list[str]]  # what `compare` yields before the registered methods

    @property
    def outcomes(self) -> list[Hashable]:
        """The columns that hold the truth and the predictions."""

    def audit(self, **options: Any) -> Audit: ...

    def code(self, by: list[Hashable], **options: Any) -> str: ...

    def compare(self, found: Audit, **goal: Any) -> "Iterator[Outcome]":
        """Each method's outcome, with code that runs as it stands."""


@dataclass(frozen=True, eq=False)
class TableSource:
    table: pd.DataFrame
    variable: str
    target: Hashable
    pred: Hashable
    by: list[Hashable]
    features: list[Hashable] | None
    own_methods: ClassVar[list[str]] = []

    @property
    def outcomes(self) -> list[Hashable]:
        return [self.target, self.pred]

    def audit(self, **options: Any) -> Audit:
        groups = {name: name for name in self.by}
        given = {"data": self.table, "features": self.features}
        return audit(self.target, self.pred, groups, **given, **options)

    def code(self, by: list[Hashable], **options: Any) -> str:
        named = [f"{self.target!r}, {self.pred!r}, {by!r}", f"data={self.variable}"]
        call = _call("dc.audit", named, {"features": self.features, **options})
        return f"import datacollect as dc\n\naudit = {call}\naudit"

    def compare(self, found: Audit, **goal: Any) -> "Iterator[Outcome]":
        from datacollect.improvement.fairness.tradeoff import compare_methods

        sensitive = list(found.groups.index.names)
        columns = [*found.sample.kinds(), *sensitive]
        X, y = self.table[columns], self.table[self.target]
        lead = f"X = {self.variable}[{columns!r}]\ny = {self.variable}[{self.target!r}]\n"
        for one in compare_methods(X, y, sensitive=sensitive, **goal):
            yield replace(one, code=one.code.replace("model = ", f"{lead}model = ", 1))


@dataclass(frozen=True, eq=False)
class TaskSource:
    task: "Task"
    namespace: Mapping[str, Any]
    by: list[Hashable]
    labels: bool
    own_methods: ClassVar[list[str]] = ["task"]

    @property
    def outcomes(self) -> list[Hashable]:
        from datacollect.task.auditing import PREDICTION, SCORE

        return [self.task.target, SCORE, PREDICTION]

    def audit(self, **options: Any) -> Audit:
        from datacollect.task.auditing import audit_task

        return audit_task(self.task._state, self.by, labels=self.labels, **options)

    def code(self, by: list[Hashable], **options: Any) -> str:
        call = _call("task.audit", [repr(by)], {"labels": self.labels or None, **options})
        return f"{self._lead}audit = {call}\naudit"

    def compare(self, found: Audit, **goal: Any) -> "Iterator[Outcome]":
        from datacollect.task.mitigating import compare_on_task

        sensitive = list(found.groups.index.names)
        for one in compare_on_task(self.task._state, sensitive=sensitive, **goal):
            yield replace(one, code=one.code.replace("task = %dc task\n", self._lead, 1))

    @property
    def _lead(self) -> str:
        """The line that makes `task` mean this task."""
        if self.namespace.get("task") is self.task:
            return ""
        return f"task = {variable_holding(self.namespace, self.task) or '%dc task'}\n"


def _call(function: str, first: list[str], options: dict[str, Any]) -> str:
    named = (f"{name}={_literal(value)!r}" for name, value in options.items() if value is not None)
    parts = [*first, *named]
    line = f"{function}({', '.join(parts)})"
    return (
        line
        if len(line) < 80
        else "".join([f"{function}(\n", *(f"    {p},\n" for p in parts), ")"])
    )


def _literal(value: Any) -> Any:
    """A value whose repr needs no import. Groups and classes may also be given by their text."""
    if isinstance(value, tuple | list):
        return type(value)(map(_literal, value))
    return plain(value) if isinstance(plain(value), str | int | float) else str(value)
