"""Finding a version, and the task as it was then."""

from numbers import Integral
from pathlib import Path
from typing import Any

import pandas as pd

from datacollect.core.errors import InputError, listing, unknown
from datacollect.core.frames import private_copy
from datacollect.core.kinds import kind_of
from datacollect.task.history.standing import KINDS
from datacollect.task.history.timeline import Timeline, Version
from datacollect.task.identity import Identity, Register
from datacollect.task.record import Record
from datacollect.task.rows import Rows
from datacollect.task.settings import Settings
from datacollect.task.state import State
from datacollect.task.table import labeled_table


def timeline_of(state: State) -> Timeline:
    with state.locked() as record:
        logged, noted = list(record.events.values()), state.journal.all()
    return state.reading.timeline(logged, noted)


def find(timeline: Timeline, name: Any) -> Version:
    """By its number, or the latest on a branch. None is the current one."""
    if name is None:
        return timeline.head
    if isinstance(name, str):
        if name not in timeline.tips:
            raise unknown("branch", name, timeline.tips, "Or pass a version's number.")
        return timeline.tips[name]
    count = len(timeline.versions)
    if isinstance(name, bool) or not isinstance(name, Integral) or not 1 <= int(name) <= count:
        raise InputError(f"There is no version {name!r}. Pass 1 to {count}, as in task.versions().")
    return timeline.versions[int(name) - 1]


def record_at(record: Record, version: Version) -> Record:
    """What the version holds, beside today's classes, team and register of rows."""
    held = version.standing().events
    first = next(event for event in record.events.values() if event.action == "settings")
    return record.only(
        event
        for event in record.events.values()
        if event.id in held
        or event is first
        or not (event.action in (*KINDS, "retract", "restore") or event.id in record.retracted)
    )


def identity_at(state: State, table: str | None, settings: Settings) -> Identity:
    if table == state.table:
        return Identity(state.rows.frame, settings)
    if refusal := state.journal.kept_back(table):
        raise InputError(refusal)
    tables = state.journal.tables
    frame = tables.read(table)
    known_by = settings.identity if settings.id is None else [settings.id]
    spared = set(state.record.ever_sensitive) - set(known_by)
    if lacking := [name for name in tables.withheld(table) if name not in spared]:
        raise InputError(
            f"This version's table was shared without {listing(lacking)}, which it needs. "
            "Whoever made it can call task.share_tables(sensitive=True)."
        )
    if table not in state.journal.private and _names_images(frame, settings):
        raise InputError(
            "This version's table is someone else's and names image files, so it is not opened. "
            "Ask for the table, and pass it to task.update."
        )
    return Identity(frame, settings)


def _names_images(frame: pd.DataFrame, settings: Settings) -> bool:
    images = [*settings.images, *(name for name, kind in settings.features if kind == "image")]
    images += [name for name, cells in frame.items() if kind_of(cells) == "image"]
    return any(isinstance(cell, str | Path) for name in images for cell in frame.get(name, []))


def state_at(state: State, version: Version) -> State:
    with state.locked() as record:
        then, rows = record_at(record, version), state.rows
        settings = Settings(**then.settings)
        if version.table == state.table and settings == state.settings:
            return state.then(then, rows)
    identity = identity_at(state, version.table, settings)
    return state.then(then, Rows(identity, Register.unpack(then.registers)))


def data_of(state: State) -> pd.DataFrame:
    """The table with its labels, and with what the steps repair in it or join to it."""
    study, table = state.study, labeled_table(state)
    if not study.recipe.inputs.repairs:
        return table
    repaired = private_copy(study.trainer.reader.repaired(study.bench.frame))
    repaired[state.settings.target] = table[state.settings.target].array
    return repaired
