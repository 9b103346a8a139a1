"""The operations of the validation view. Each change answers with the whole new state."""

from collections.abc import Callable
from pathlib import Path
from threading import Lock
from typing import Any

import pandas as pd

from datacollect.core.errors import InputError
from datacollect.improvement.validate.schemas.checks import Check
from datacollect.improvement.validate.schemas.schema import Schema
from datacollect.notebook.paths import typed_path
from datacollect.notebook.service import Message, slow
from datacollect.notebook.validate import cards, charts
from datacollect.notebook.validate.session import Session
from datacollect.notebook.work import Stoppable, Work

_MOST_PROBLEMS = 500


class Validator(Stoppable):
    """Problems are named by their place in the list of a `version`, so a stale click is refused."""

    bundle = "validate"

    def __init__(self, session: Session, path: str | None, checking: bool) -> None:
        self._session, self._path, self._checking = session, path, checking
        self._saved: Schema | None = session.schema if path else None
        self._batch = list(session.tracking.reports)[-1]
        self._version = 0
        self._work, self._busy = Work("Stopped. Nothing was changed."), Lock()

    def op_open(self) -> Message:
        session = self._session
        schema, tracking = session.schema, session.tracking
        report = tracking.reports[self._batch]
        rules = [(rule, False) for rule in schema.rules] + [
            (r, True) for r in schema.inferred_rules
        ]
        return {
            "version": self._version,
            "checking": self._checking,
            "batch": self._batch,
            "headline": report._headline(),
            "rows": len(report.data),
            "passed": len(report.having("passed")),
            "skipped": len(report.having("skipped")),
            "failed": len(report.having("failed")),
            "problems": [cards.problem(check) for check in self._listed()],
            "environment": report.environment,
            "environments": schema.environments,
            "columns": [cards.column(name, column) for name, column in schema.columns.items()],
            "rules": [{"text": rule.text, "inferred": inferred} for rule, inferred in rules],
            "extra": schema.extra_columns,
            "batches": cards.batches(tracking) if len(tracking.reports) > 1 else None,
            "code": session.code,
            "undo": session.can_undo,
            "path": self._path,
            "saved": self._saved == schema,
        }

    @slow
    def op_detail(self, version: int, place: int) -> Message | None:
        with self._busy:
            if version != self._version:
                return None
            report, check = self._session.tracking.reports[self._batch], self._listed()[place]
        return {"sample": cards.sample(report, check), "chart": charts.chart(report, check)}

    @slow
    def op_resolve(self, version: int, place: int | None, fix: bool) -> Message:
        def resolve() -> None:
            if version != self._version:
                raise InputError("The list has changed on another page. Run the cell again.")
            check = None if place is None else self._listed()[place]
            act = self._session.fix if fix else self._session.accept
            act(self._batch, *((check.column, check.rule) if check else ()))

        return self._changing(resolve)

    @slow
    def op_edit(self, column: str, settings: dict[str, Any]) -> Message:
        def edit() -> None:
            edited = self._session.schema.edit(column, **settings).columns[column]
            # The code gets numbers for the text that was typed.
            read = edited.settings() | ({"type": edited.type} if "type" in settings else {})
            self._session.change("edit", column, **{name: read.get(name) for name in settings})

        return self._changing(edit)

    @slow
    def op_remove_column(self, column: str) -> Message:
        return self._changing(lambda: self._session.change("without_column", column))

    @slow
    def op_add_rule(self, rule: str) -> Message:
        def add() -> None:
            added = Schema(rules=rule).rules[0]
            added.violations(self._session.tracking.reports[self._batch].data.head(100))
            self._session.change("with_rules", added.text)

        return self._changing(add)

    @slow
    def op_remove_rule(self, rule: str) -> Message:
        return self._changing(lambda: self._session.change("without_rules", rule))

    @slow
    def op_extra(self, allowed: bool) -> Message:
        return self._changing(lambda: self._session.change("with_extra_columns", allowed))

    @slow
    def op_environment(self, environment: str | None) -> Message:
        return self._changing(lambda: self._session.use_environment(environment))

    @slow
    def op_undo(self) -> Message:
        return self._changing(self._session.undo)

    @slow
    def op_batch(self, batch: str) -> Message:
        def choose() -> None:
            if batch in self._session.tracking.reports:
                self._batch = batch

        return self._changing(choose)

    @slow
    def op_save(self, path: str) -> Message:
        def save() -> None:
            given = path if path == self._path else typed_path(path, "the schema")
            file = Path(given).expanduser()
            if file.suffix.lower() not in (".yaml", ".yml"):
                raise InputError(f"{path!r} is no name for a schema. End it with .yaml.")
            if file.exists() and Schema.load(file) not in (self._saved, self._session.schema):
                raise InputError(f"{path} holds another schema. Choose a new name, or delete it.")
            self._session.schema.save(file)
            self._path, self._saved = path, self._session.schema

        return self._changing(save)

    def summary(self) -> tuple[str, pd.DataFrame | None]:
        tracking, report = self._session.tracking, self._session.report
        if len(tracking.reports) > 1:
            return tracking._headline(), tracking._table()
        if self._checking or not report.ok:
            return report._headline(), report._table()
        return report.schema._headline(), report.schema._table()

    def _listed(self) -> list[Check]:
        report = self._session.tracking.reports[self._batch]
        return [*report.having("failed"), *report.having("tolerated")][:_MOST_PROBLEMS]

    def _changing(self, change: Callable[[], None]) -> Message:
        with self._busy:
            with self._work.running(self.push_progress):
                change()
            self._version += 1
            return self.op_open()
