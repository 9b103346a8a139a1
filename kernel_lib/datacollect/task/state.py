"""The moving parts of a task behind one lock: its record, its table, and what follows."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from copy import copy, deepcopy
from dataclasses import replace
from pathlib import Path
from threading import RLock
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from datacollect.core.canon import spell
from datacollect.core.errors import InputError, StorageError, unknown
from datacollect.core.frames import as_list
from datacollect.models.columns import as_numbers, as_seconds
from datacollect.models.metrics import Metric
from datacollect.models.prediction import blank_targets
from datacollect.models.recipe import Inputs, Recipe
from datacollect.models.study import Bench, Study
from datacollect.models.targets import Codec, classes_in, require_distinct
from datacollect.models.trainer import CONTEXT
from datacollect.store.events import Event
from datacollect.task import crowd_labels
from datacollect.task.history.journal import Notes
from datacollect.task.history.reading import Reading
from datacollect.task.identity import Identity, Register
from datacollect.task.ledger import Ledger
from datacollect.task.poll import Cast, Poll, read_cast
from datacollect.task.record import Record
from datacollect.task.rows import Rows
from datacollect.task.scoring import choose_metric
from datacollect.task.settings import Request, Settings, completed, given_labels
from datacollect.task.sheets import Sheets
from datacollect.task.step import Step
from datacollect.task.trust import Trust, waiting_in
from datacollect.task.weak_labels import RuleTeacher

if TYPE_CHECKING:
    from datacollect.labeling.crowd.result import Aggregation


class State:
    """Slow work runs outside the lock, on a `Ledger` or `Study`, which never change."""

    def __init__(self, record: Record) -> None:
        self.record = record
        self._lock = RLock()
        self._tables = 0
        self._given: tuple[Any, np.ndarray] | None = None
        self._crowd: tuple[Any, Aggregation | None, tuple[np.ndarray, np.ndarray]] | None = None
        self._now: tuple[Any, Ledger, Study | None] | None = None
        self._poll: tuple[Any, Poll, RuleTeacher | None] | None = None
        self._casts: dict[Any, Cast] = {}
        self.journal = Notes(record)
        self.trust = Trust(record, self.journal.custody)
        self.listed: list[Any] = []  # the caller's classes=, in their order; not stored
        self.offered: dict[str, str] = {}  # how each row that `next` returned was chosen
        self.reading = Reading()
        self.table: str | None = None  # its name among the stored tables
        self.restored = False  # whether this object has restored a version
        self.advised: Any = None  # the last advice that was noted
        self.cluster: Any = None  # a `distributed.Client`; not stored
        self._past = False

    def load(
        self, identity: Identity, request: Request, notes: list[str], sources: Sequence[str] = ()
    ) -> None:
        """Take a table. Everything is checked before anything is stored."""
        frame = identity.frame
        identity.settings = settings = completed(identity.settings, frame, request, notes)
        with self.locked() as record:
            rows = Rows(identity, Register.unpack(record.registers))
            for name, kind in settings.columns.items():
                if kind in ("number", "date"):
                    (as_numbers if kind == "number" else as_seconds)(frame[name])
            events = self._class_events(frame, settings, request)
            if changes := settings.changes_from(record.settings):
                events.insert(0, Event("settings", changes))
            if rows.new.any():
                events.append(Event("rows", Register.pack(identity, rows.roles, rows.new)))
            record.write(events)
            try:
                self.journal.recognize(frame)
                self.table = self.journal.keep_table(
                    frame, identity.lots, sources=list(sources), settings=bool(changes)
                )
            except StorageError as error:
                self.table, notes = None, [*notes, f"This table is not kept as a version. {error}"]
            self._use(rows, notes)
            self.listed = as_list(request.classes) or self.listed

    def _use(self, rows: Rows, notes: list[str]) -> None:
        self.rows, self.settings, self.notes = rows, rows.settings, (*notes, *rows.notes)
        self._bench = Bench(rows.frame, rows.training, rows.units, rows.times)
        self.sheets = Sheets(rows)
        self._tables += 1

    def then(self, record: Record, rows: Rows) -> "State":
        """The state of an earlier version, to read from. On today's rows it shares their models."""
        past = copy(self)
        past.record, past._lock, past._past = record, RLock(), True
        past._given = past._crowd = past._now = past._poll = None
        if rows is not self.rows:
            past._use(rows, [])
        return past

    def _class_events(
        self, frame: pd.DataFrame, settings: Settings, request: Request
    ) -> list[Event]:
        classes, labels = deepcopy(self.record.classes), given_labels(frame, settings.target)
        names = as_list(request.classes)
        if request.classes is None:
            distinct = labels.unique() if settings.kind == "class" else labels
            names = classes_in(settings.kind, distinct)
            names.sort(key=lambda name: (isinstance(name, str), name))
            if any(spell(name) not in classes.ids for name in names):
                require_distinct(names, settings.target)
        events = classes.adding(
            names, request.classes if isinstance(request.classes, Mapping) else None
        )
        for event in events:
            classes.fold(event)
        codec = classes.codec(settings.kind)
        codec.encode_all(labels)
        for role in ("positive", "favorable"):
            if (name := getattr(settings, role)) is not None and classes.names:
                try:
                    codec.code(name)
                except InputError:
                    raise unknown(f"{role} class", name, codec.classes) from None
        return events

    @contextmanager
    def locked(self) -> Iterator[Record]:
        """The record, up to date with other writers, for this thread alone."""
        with self._lock:
            if not self._past:
                self.record.sync()
            yield self.record

    def write(self, events: Sequence[Event]) -> None:
        with self.locked() as record:
            record.write(events)

    @property
    def lake(self) -> Any:
        return self.trust.lake

    def reconsider(self) -> None:
        """Call it when the user has accepted more, so that a model that waited is made."""
        with self._lock:
            if self._now and self._now[2] and waiting_in(self._now[2].recipe):
                self._tables += 1

    @property
    def home(self) -> Path:
        """The folder that holds the workspace."""
        return self.record.log.folder.parents[2]

    @property
    def version(self) -> tuple[int, int]:
        with self.locked() as record:
            return self._tables, len(record.events)

    @property
    def ledger(self) -> Ledger:
        with self._lock:
            version = self.version
            if self._now is None or self._now[0] != version:
                given, crowd = self._column(), self._combined()[1]
                self._now = version, Ledger(self.rows, self.record, self._codec, given, crowd), None
            return self._now[1]

    def _column(self) -> np.ndarray:
        """The target column as targets, worked out again only for a new table or new classes."""
        classes, frame, target = self.record.classes, self.rows.frame, self.settings.target
        mark = self._tables, dict(classes.ids)
        if self._given is None or self._given[0] != mark:
            codec = classes.codec(self.settings.kind)
            blank = blank_targets(codec.kind, len(frame))
            self._given = mark, codec.encode_all(frame[target]) if target in frame else blank
        return self._given[1]

    def crowd_gold(self) -> pd.Series:
        return crowd_labels.gold_in(self.record, self.rows, self._codec, self._column())

    def aggregation(self) -> "Aggregation | None":
        return self._combined()[0]

    def _combined(self) -> "tuple[Aggregation | None, tuple[np.ndarray, np.ndarray]]":
        """Answers are aggregated again for new answers or decisions, and not for each label."""
        record = self.record
        decided = [event.id for event in crowd_labels.decisions(record)] if record.crowd else []
        mark = self._tables, dict(record.classes.ids), [e.id for e in record.crowd], decided
        if self._crowd is None or self._crowd[0] != mark:
            rows, codec = self.rows, self._codec
            found = crowd_labels.aggregated(record.crowd, rows, codec, self.crowd_gold())
            self._crowd = mark, found, crowd_labels.consensus(found, rows, codec)
        return self._crowd[1:]

    @property
    def _codec(self) -> Codec:
        return self.record.classes.codec(self.settings.kind)

    @property
    def poll(self) -> Poll:
        return self._polled()[0]

    def _polled(self) -> tuple[Poll, RuleTeacher | None]:
        """Labels change neither of these, and a new rule leaves the others' votes as read."""
        with self.locked() as record:
            book, classes = record.rulebook, record.classes
            naming = self._tables, tuple(classes.ids.items()), tuple(classes.names.values())
            if self._poll is None or self._poll[0] != (naming, book.version):
                codec, rows = classes.codec(self.settings.kind), self.rows
                self._casts = {
                    (naming, version): self._casts.get((naming, version))
                    or read_cast(rule, book, self.sheets, codec, rows.names)
                    for rule, version in zip(book.rules.values(), book.version, strict=True)
                }
                poll = Poll(list(self._casts.values()), codec, rows.frame.index)
                teaches = book.rules and poll.covered[rows.training[:CONTEXT]].any()
                teacher = RuleTeacher(poll, self.settings.seed) if teaches else None
                self._poll = (naming, book.version), poll, teacher
            return self._poll[1:]

    def now(self) -> tuple[Ledger, Study]:
        """The labels and the measurements of one and the same moment."""
        with self._lock:
            ledger = self.ledger
            assert self._now is not None
            version, _, study = self._now
            if study is None:
                metric = choose_metric(ledger, self.settings)
                steps = [event.value for event in self.record.steps]
                recipe = self.recipe_of(metric, self.settings.features, steps)
                study = Study(self._bench, recipe, metric, ledger.y, ledger.labeled, ledger.scored)
                self._now = version, ledger, study
            return ledger, study

    @property
    def study(self) -> Study:
        return self.now()[1]

    def metric(self, name: str) -> Metric:
        return choose_metric(self.ledger, replace(self.settings, metric=name))

    def recipe_of(self, metric: Metric, features: Any, steps: Iterable[Any]) -> Recipe:
        """With `features` and `steps` in their stored forms."""
        settings, classes = self.settings, self.record.classes
        recipe = Recipe(
            Inputs(dict(features), settings.encoders),
            settings.kind,
            tuple(classes.names.values()),
            tuple(classes.descriptions.get(i) or str(name) for i, name in classes.names.items()),
            metric.balance,
            teacher=self._polled()[1],
            seed=settings.seed,
        )
        for step in steps:
            recipe = Step.stored(step).at(self.home).change(recipe)
        return self.trust.checked(recipe)
