"""What one pass over a column finds. The facts of chunks add up to those of the table."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property
from math import nan

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from datacollect.core.chunked import stacked
from datacollect.improvement.validate.schemas.cells import (
    ORDERED,
    SAMPLE,
    Cells,
    Draw,
    seconds,
    type_of,
)
from datacollect.improvement.validate.schemas.column import Column, matches

MOST_TALLIED = 1000


@dataclass(frozen=True, eq=False)
class Breach:
    """The cells that break a check, and the commonest of their values."""

    positions: np.ndarray
    tally: pd.Series = field(default_factory=lambda: pd.Series(dtype=int))

    @staticmethod
    def of(cells: Cells, broken: np.ndarray, start: int) -> "Breach":
        rows = np.flatnonzero(broken)
        return Breach(rows + start, _commonest(cells.tally(rows))) if len(rows) else Breach(rows)

    @staticmethod
    def merged(parts: list["Breach"]) -> "Breach":
        tally = stacked([part.tally for part in parts]).groupby(level=0).sum()
        return Breach(np.sort(np.concatenate([p.positions for p in parts])), _commonest(tally))


@dataclass(frozen=True, eq=False)
class Facts:
    type: str
    stored: str | None  # None where every cell is blank
    rows: int
    known: int
    blanks: int
    blank_bits: list[tuple[int, np.ndarray]]  # from a position on, eight cells to a byte
    breaches: dict[str, Breach]  # by rule, or "unreadable"
    unreadable: str | None  # the first such cell
    extremes: tuple[float, float]
    drawn: pd.Series  # some usable cells, indexed by their lots
    flat: bool  # whether no chunk has two different values

    @cached_property
    def blank_positions(self) -> np.ndarray:
        return np.concatenate([np.flatnonzero(np.unpackbits(b)) + at for at, b in self.blank_bits])

    @cached_property
    def sample(self) -> pd.Series:
        """How often each value occurs among about 20,000 cells."""
        return Cells(self.drawn, self.type).tally()


def facts_of(values: pd.Series, column: Column, draw: Draw) -> Facts:
    cells, rules, start = Cells(values, column.type), column.settings(), draw.start
    blanks, breaches, unreadable = int(np.count_nonzero(cells.blank)), {}, None
    if cells.unreadable.any():
        breaches["unreadable"] = Breach(np.flatnonzero(cells.unreadable) + start)
        unreadable = str(values.iloc[cells.unreadable.argmax()])[:40]
    if cells.type not in (cells.stored, "any"):
        breaches["type"] = Breach(np.flatnonzero(_stored_otherwise(cells)) + start)
    extremes = cells.extremes if cells.known and ("min" in rules or "max" in rules) else (nan, nan)
    for rule, sign in (("min", -1), ("max", 1)):
        if rule in rules and sign * extremes[sign > 0] > sign * (bound := column.bound(rule)):
            broken = cells.numbers > bound if sign > 0 else cells.numbers < bound
            breaches[rule] = Breach(np.flatnonzero(broken) + start)
    for rule, find in _FINDERS.items():
        if rule in rules and cells.known and (broken := find(cells, column)).any():
            breaches[rule] = Breach.of(cells, broken, start)
    rows = cells.drawn(draw) if "drift" in rules else np.empty(0, int)
    stored = values.to_numpy() if isinstance(values.dtype, np.dtype) else values.array
    drawn = pd.Series(stored.take(rows), draw.lots[rows], values.dtype, copy=False)
    return Facts(
        cells.type,
        cells.stored if blanks < len(cells) else None,
        len(cells),
        cells.known,
        blanks,
        [(start, np.packbits(cells.blank))] if blanks else [],
        breaches,
        unreadable,
        extremes,
        drawn,
        not len(rows) or (_is_flat(cells, rows) and _is_flat(cells, cells.usable)),
    )


def merged(parts: list[Facts]) -> Facts:
    known, stored = sum(p.known for p in parts), {p.stored for p in parts} - {None}
    rules = dict.fromkeys(rule for part in parts for rule in part.breaches)
    lows, highs = zip(*(part.extremes for part in parts), strict=True)
    drawn = stacked([p.drawn[p.drawn.index < SAMPLE / max(known, 1)] for p in parts])
    return replace(
        parts[0],
        stored="any" if len(stored) > 1 else next(iter(stored), None),
        rows=sum(part.rows for part in parts),
        known=known,
        blanks=sum(part.blanks for part in parts),
        blank_bits=[bits for part in parts for bits in part.blank_bits],
        breaches={
            rule: Breach.merged([p.breaches[rule] for p in parts if rule in p.breaches])
            for rule in rules
        },
        unreadable=next((p.unreadable for p in parts if p.unreadable is not None), None),
        extremes=(
            min((low for low in lows if low == low), default=nan),
            max((high for high in highs if high == high), default=nan),
        ),
        drawn=drawn,
        flat=all(part.flat for part in parts),
    )


def repeats(piece: pd.DataFrame, column: Column) -> Breach:
    """The repeated cells of a one-column frame that is indexed by position."""
    cells = Cells(piece.iloc[:, 0], column.type)
    found = Breach.of(cells, _repeated(cells, column), 0)
    return replace(found, positions=piece.index.to_numpy()[found.positions])


def _commonest(tally: pd.Series) -> pd.Series:
    return tally.sort_index().sort_values(ascending=False, kind="stable").head(MOST_TALLIED)


def _is_flat(cells: Cells, rows: np.ndarray) -> bool:
    as_numbers = cells.type in (*ORDERED, "boolean") and cells.stored != "boolean"
    values = (cells.numbers if as_numbers else cells.encoded[0])[rows]
    return bool((values == values[0]).all())


def _stored_otherwise(cells: Cells) -> np.ndarray:
    if cells.stored == "any" and cells.type == "text":
        return ~cells.blank & [not isinstance(value, str) for value in cells.column]
    return ~cells.blank


def _fractional(cells: Cells, _: Column) -> np.ndarray:
    numbers = cells.numbers
    return numbers > np.floor(numbers) if numbers.dtype.kind == "f" else np.zeros(0, bool)


def _unlisted(cells: Cells, column: Column) -> np.ndarray:
    values = list(column.values or ())
    if cells.type not in ORDERED:
        listed = pc.is_in(cells.encoded[1], pa.array(values, pa.large_string()))
        return cells.where(pc.invert(listed))
    allowed = np.array(seconds(values) if cells.type == "date" else values)
    allowed = allowed.astype(cells.numbers.dtype) if cells.numbers.dtype.kind == "f" else allowed
    return ~np.isin(cells.numbers, allowed) & cells.usable


def _unlike(cells: Cells, column: Column) -> np.ndarray:
    return cells.where(pc.invert(matches(cells.encoded[1], str(column.pattern)))) & cells.usable


def _repeated(cells: Cells, _: Column) -> np.ndarray:
    ordered = type_of(cells.column.iloc[:0]) in ORDERED
    if not ordered and len(cells.encoded[1]) > len(cells):
        return np.zeros(0, bool)
    values = pd.Index(cells.column if ordered else cells.encoded[0])
    return np.zeros(0, bool) if values.is_unique else values.duplicated() & cells.usable


_FINDERS: dict[str, Callable[[Cells, Column], np.ndarray]] = {
    "whole": _fractional,
    "values": _unlisted,
    "pattern": _unlike,
    "unique": _repeated,
}
