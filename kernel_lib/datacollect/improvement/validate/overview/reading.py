"""One pass over the tables: each chunk's columns are tallied, and the tallies are merged."""

from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cache, partial
from typing import Any

from datacollect.core.errors import InputError
from datacollect.core.kinds import Kind
from datacollect.improvement.validate.overview.sketches import Sketch
from datacollect.improvement.validate.overview.sources import Source, sources_of
from datacollect.improvement.validate.overview.summaries import scan
from datacollect.improvement.validate.overview.tables import Sources, Tables
from datacollect.improvement.validate.overview.tallies import Tally
from datacollect.improvement.validate.overview.texts import Texts
from datacollect.improvement.validate.overview.twins import id_twins

Scan = Callable[[Source, Kind], Tally]
Plan = Mapping[Hashable, tuple[Kind, Callable[[Source, Kind], Tally | Sketch]]]


@dataclass(eq=False)
class Reading:
    """A column's kind, and its source in the sample and its tally, for each table that has it."""

    kind: Kind
    sources: dict[str, Source]
    tallies: dict[str, Tally] = field(default_factory=dict)
    is_estimated: bool = False


def read(tables: Tables, names: Sequence[Hashable]) -> dict[Hashable, Reading]:
    scanned = cache(scan)  # a sample may be asked about, and then be its table's one chunk
    readings = {name: _judged(name, tables, scanned) for name in names}
    for table in tables.chunks:
        own = {name: one for name, one in readings.items() if table in one.sources}
        plan: Plan = {
            name: (one.kind, scanned if tables.exact else _sketcher(name, one, table, scanned))
            for name, one in own.items()
        }
        chunks = tables.read_like(table, {name: one.sources[table] for name, one in own.items()})
        merged = chunks.fold(partial(_tallied, plan), _merged, f"Reading {table}")
        for name, found in merged.items():
            reading = own[name]
            if isinstance(found, Sketch):
                reading.is_estimated |= found.is_estimated
                sampled = scanned(reading.sources[table], reading.kind)
                found = found.tally(sampled, _id_twins(tables, name, reading, table))
            reading.tallies[table] = found
    return readings


def _judged(name: Hashable, tables: Tables, scanned: Scan) -> Reading:
    cells = tables.cells(name)
    with _as_unicode(name):
        kind, sources = sources_of(list(cells.values()))
        if kind in ("text", "id") and _is_large_category(kind, scanned(sources[0], kind)):
            kind = "category"
    return Reading(kind, dict(zip(cells, sources, strict=True)))


def _is_large_category(kind: Kind, found: Tally) -> bool:
    """In a sample, the values of a large category all look different."""
    if kind == "text":
        return found.distinct < found.known / 20 and bool(found.ordered.mean() < 25)
    return found.distinct < found.known / 2


def _tallied(plan: Plan, sources: Sources, _: int) -> dict[Hashable, Any]:
    found = {}
    for name, (kind, work) in plan.items():
        with _as_unicode(name):
            found[name] = work(sources[name], kind)
    return found


def _merged(parts: list[dict[Hashable, Any]]) -> dict[Hashable, Any]:
    return {name: Sketch.merged([part[name] for part in parts]) for name in parts[0]}


def _sketcher(name: Hashable, reading: Reading, table: str, scanned: Scan) -> partial[Sketch]:
    """Of texts, a sketch counts only the one that is commonest in the sample."""
    with _as_unicode(name):
        sampled = scanned(reading.sources[table], reading.kind)
    asked = list(sampled.sampled.commonest(1)) if isinstance(sampled, Texts) else []
    return partial(Sketch.of, asked=asked)


def _id_twins(
    tables: Tables, name: Hashable, reading: Reading, table: str
) -> tuple[int, int] | None:
    if reading.kind != "id":
        return None
    sides = {one: {name: reading.sources[one]} for one in (next(iter(reading.sources)), table)}
    return id_twins(tables, sides)


@contextmanager
def _as_unicode(name: Hashable) -> Iterator[None]:
    try:
        yield
    except UnicodeEncodeError as error:
        raise InputError(
            f"Column {name!r} has text that is not valid Unicode: {error.object[:40]!r}. "
            "Read the file again with its own encoding."
        ) from None
