"""A task's table, with each row's key, role and place in the random order."""

from collections.abc import Iterable
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from datacollect.core.canon import hash_all, spell
from datacollect.core.errors import InputError, listing
from datacollect.core.kinds import LEFT_OUT, is_generated
from datacollect.models.columns import as_times
from datacollect.models.splits import (
    NEW,
    TEST,
    TRAIN,
    UNUSED,
    are_copies,
    assign_roles,
    ties_of,
    units_of,
)
from datacollect.models.twins import image_twins
from datacollect.task.identity import Identity, Register


class Rows:
    """It never changes; a new table makes new Rows."""

    def __init__(self, identity: Identity, register: Register) -> None:
        self.frame, self.keys = frame, keys = identity.frame, identity.keys
        self.settings = settings = identity.settings
        self.notes: list[str] = []
        needed = [c for c in (*settings.columns, settings.group, settings.time) if c is not None]
        if lacking := [name for name in needed if name not in frame.columns]:
            raise InputError(
                f"The table lacks {listing(lacking)}, which the task {settings.name!r} uses. "
                "Restore it, or name the columns to learn from with features=."
            )
        if register.renumbered(identity):
            raise InputError(
                f"The ids in {settings.id!r} now name other rows than before, so labels would move "
                "to the wrong rows. Restore the ids, or start a task with another name=."
            )
        self.codes = pd.factorize(identity.lots)[0]  # identical rows have one code
        self._firsts = np.unique(self.codes, return_index=True)[1]
        self._distinct = pd.Index(keys[self._firsts], dtype=object)
        self.is_first = np.zeros(len(keys), dtype=bool)
        self.is_first[self._firsts] = True
        self.usable = np.ones(len(keys), dtype=bool)
        self.units = units_of([self.codes, *self._ties(identity)])
        self.times = None if settings.time is None else as_times(frame[settings.time])
        known = register.roles_of(identity)
        late = None if self.times is None else np.heaviside(self.times - settings.cutoff, 1)
        self.new = known == NEW
        if (generated := is_generated(frame)).any():
            known = np.where(self.new & generated, UNUSED, known).astype(known.dtype)
            self.usable &= ~generated
            self.notes.append(LEFT_OUT)
        self.roles = assign_roles(known, self.units, identity.lots, late)
        order = np.argsort(hash_all(keys, f"order {settings.seed}"[:16]), kind="stable")
        order = order[self.usable[order]]
        self.training = order[self.roles[order] == TRAIN]
        # A held-out row that has since become a copy of a training row can no longer be scored.
        held = order[self.roles[order] == TEST]
        self.held_out = held[~np.isin(self.units[held], self.units[self.training])]
        if aside := len(order) - len(self.training) - len(self.held_out):
            self.notes.append(
                f"{aside:,} rows are neither trained nor scored on: they have no time, or a copy "
                "or their group is on the other side of the split."
            )

    def _ties(self, identity: Identity) -> list[np.ndarray]:
        """What keeps rows on one side of a split. Also finds the rows with nothing to read."""
        settings, columns = self.settings, self.settings.columns
        spelled = [identity.spelled(name) for name in columns]
        ties, empty = [], np.logical_and.reduce([(texts == "")[at] for texts, at in spelled])
        for name in (name for name, kind in columns.items() if kind == "image"):
            twins, broken = image_twins(self.frame[name])
            ties.append(twins)
            self._set_aside(broken, f"an image in {name!r} that cannot be read")
        if "text" in columns.values():
            self._set_aside(empty, "no text")
        coded = pd.DataFrame(dict(enumerate(pd.factorize(texts)[0][at] for texts, at in spelled)))
        contents = coded.groupby(list(coded), sort=False).ngroup().to_numpy()
        described = any(kind in ("text", "image") for kind in columns.values())
        if described or are_copies(contents):
            ties.append(np.where(empty, np.nan, contents))
        elif not are_copies(self.codes):
            self.notes.append(
                f"Only {len(self._distinct):,} rows differ, and identical rows count as one. "
                "If they are separate cases, give each an id and pass id=."
            )
        if settings.group is not None:
            ties.append(ties_of(self.frame[settings.group]))
        return ties

    def _set_aside(self, flags: np.ndarray, fault: str) -> None:
        if flags.any():
            self.usable &= ~flags
            names = listing(self.names[flags], most=5)
            self.notes.append(f"Rows with {fault} are skipped ({flags.sum():,}): {names}.")

    @cached_property
    def names(self) -> pd.Index:
        """What the caller calls each row: its id, else its index label."""
        name = self.settings.id
        return self.frame.index if name is None else pd.Index(self.frame[name])

    def names_of(self, positions: np.ndarray) -> pd.Index:
        names = self.names[positions]
        self.find(names)  # a name that could mean two rows is of no use to the caller
        return names

    def find(self, names: Iterable[Any]) -> np.ndarray:
        """The positions of the rows with these names."""
        names = list(names)
        if self.settings.id is not None:
            positions = self.positions_of([spell(name) for name in names])
        elif self.names.is_unique:
            positions = self.names.get_indexer(names)
        else:
            raise InputError(
                f"The index repeats {listing(self.names[self.names.duplicated()].unique(), 3)}, "
                "so it cannot name rows. Pass df.reset_index(drop=True); labels are kept."
            )
        if len(lacking := np.flatnonzero(positions < 0)):
            by = "index" if self.settings.id is None else f"id {self.settings.id!r}"
            raise InputError(
                f"There is no row {listing(names[i] for i in lacking)}. "
                f"Name rows by the {by}, as task.next() does."
            )
        return positions

    def positions_of(self, keys: Iterable[str]) -> np.ndarray:
        """The first position of each key, or -1 if the table no longer has it."""
        codes = self._distinct.get_indexer(pd.Index(list(keys), dtype=object))
        return np.where(codes < 0, -1, self._firsts[codes])

    def first_of(self, row: int) -> int:
        """The first position with this row's key."""
        return int(self._firsts[self.codes[row]])

    def spread(self, values: np.ndarray) -> np.ndarray:
        """Give every row the value at the first position of its key."""
        return values[self._firsts[self.codes]]
