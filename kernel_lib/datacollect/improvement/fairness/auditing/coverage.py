"""Regions that the data does not cover: DeepDiver (Asudeh, Jin and Jagadish, 2019).

A pattern fixes some columns' values, and is uncovered if too few rows match it. It is maximal if
freeing any one column makes it covered. The search dives until it is in an uncovered region,
climbs from there to a maximal pattern, and never again enters what that pattern takes in.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from functools import reduce
from math import prod
from operator import and_
from typing import Any

import numpy as np
import pandas as pd

from datacollect.core.canon import spell
from datacollect.core.errors import InputError, counted, listing, require_count
from datacollect.core.frames import as_list, picked, require_columns
from datacollect.core.progress import chunks
from datacollect.core.results import Result
from datacollect.improvement.fairness.auditing.grouping import (
    Levels,
    combinations,
    grouping_of,
)
from datacollect.improvement.fairness.auditing.sample import Sample, coarse

_RANGES = 4
_DEFAULT_COLUMNS, _DEFAULT_VALUES = 6, 12
_MOST_VISITS, _MOST_VALUES = 300_000, 1000

Pattern = tuple[tuple[int, int], ...]  # pairs of a column and its value, in the columns' order


@dataclass(frozen=True, eq=False, repr=False)
class Coverage(Result):
    patterns: pd.DataFrame  # `pattern`, `level`, `rows`, `expected`, `values`; most general first
    columns: tuple[Hashable, ...]
    min_rows: int

    def _headline(self) -> str:
        regions = counted(len(self.patterns), "region") if len(self.patterns) else "No region"
        verb = "have" if len(self.patterns) > 1 else "has"
        return f"{regions} of {listing(self.columns)} {verb} under {self.min_rows:,} rows."

    def _table(self) -> pd.DataFrame | None:
        shown = self.patterns.set_index("pattern")[["rows", "expected"]]
        return shown if len(shown) else None


def find_uncovered(sample: Sample, columns: Any, min_rows: int, max_level: int) -> Coverage:
    require_count("min_rows", min_rows)
    require_count("max_level", max_level)
    parts = _columns(sample, as_list(columns))
    names, codes = list(parts), [own for own, _ in parts.values()]
    labels = [values for _, values in parts.values()]
    shares = [np.bincount(own, None, len(values)) / len(own) for own, values in parts.values()]
    found = []
    for pattern, rows in _Diver(codes, list(map(len, labels)), min_rows).search(max_level):
        values = {names[column]: labels[column][value] for column, value in pattern}
        text = ", ".join(f"{name} = {spell(value)}" for name, value in values.items())
        expected = len(codes[0]) * prod(shares[column][value] for column, value in pattern)
        found.append((text or "all rows", len(pattern), rows, expected, values))
    table = pd.DataFrame(found, columns=["pattern", "level", "rows", "expected", "values"])
    table = table.sort_values(["level", "expected"], ascending=[True, False], ignore_index=True)
    notes = ["Expected is the count if the columns were unrelated. Some regions cannot exist."]
    if max_level < len(names):
        notes.append(f"Regions that need more than {counted(max_level, 'column')} are not listed.")
    return Coverage(table, tuple(names), min_rows, notes=tuple(notes))


def _columns(sample: Sample, named: list[Hashable]) -> dict[Hashable, Levels]:
    """Those named; else the sensitive ones, and the first features that have few values."""
    table = sample.data if sample.whole is None else sample.whole
    grouping = sample.cases.grouping
    if sample.whole is not None:
        grouping = grouping_of(picked(table, grouping.index.names))
    parts: dict[Hashable, Levels] = {}
    for level, name in enumerate(grouping.index.names):
        places, values = pd.factorize(grouping.index.get_level_values(level))
        parts[name] = places[grouping.codes], values.tolist()
    if named:
        require_columns(table, [name for name in named if name not in parts])
        parts = {name: parts.get(name) or coarse(table[name], _RANGES) for name in named}
        if wide := [name for name, (_, values) in parts.items() if len(values) > _MOST_VALUES]:
            raise InputError(f"{listing(wide)} has over {_MOST_VALUES:,} values. Leave it out.")
        return parts
    for name in sample.plain_features():
        if len(parts) < _DEFAULT_COLUMNS:
            part = coarse(table[name], _RANGES)
            parts |= {name: part} if 1 < len(part[1]) <= _DEFAULT_VALUES else {}
    return parts


class _Diver:
    """Sets of rows, and of the patterns found so far, are the bits of whole numbers."""

    def __init__(self, codes: list[np.ndarray], sizes: list[int], min_rows: int) -> None:
        self.sizes, self.min_rows = sizes, min_rows
        # Copies of a row beyond `min_rows` change no answer.
        joint, holders = combinations(codes)
        kept = np.repeat(holders, np.minimum(np.bincount(joint), min_rows))
        self.all_rows = (1 << len(kept)) - 1
        self.rows_with = [
            [
                int.from_bytes(np.packbits(own == value, bitorder="little").tobytes(), "little")
                for value in range(size)
            ]
            for own, size in zip((own[kept] for own in codes), sizes, strict=True)
        ]
        self.found: list[tuple[Pattern, int]] = []
        self.fixing: dict[tuple[int, int | None], int] = defaultdict(int)  # None for a free column
        self.visits = 0

    def search(self, max_level: int) -> list[tuple[Pattern, int]]:
        if (rows := self.count(())) < self.min_rows:
            return [((), rows)]
        starts = list(self.children(()))
        for step in chunks(len(starts), 1, "Looking for uncovered regions"):
            stack = starts[step]
            while stack:
                if self.is_taken_in(pattern := stack.pop()):
                    continue
                if self.count(pattern) < self.min_rows:
                    self.keep(self.climb(pattern))
                elif len(pattern) < max_level:
                    stack += self.children(pattern)
        return self.found

    def count(self, pattern: Pattern) -> int:
        self.visits += 1
        if self.visits > _MOST_VISITS:
            raise InputError(
                f"There are over {_MOST_VISITS:,} regions to check. "
                "Name fewer columns, or lower max_level."
            )
        return reduce(and_, (self.rows_with[c][v] for c, v in pattern), self.all_rows).bit_count()

    def children(self, pattern: Pattern) -> Iterator[Pattern]:
        """Only later columns are fixed, so each pattern is reached once."""
        for column in range(pattern[-1][0] + 1 if pattern else 0, len(self.sizes)):
            yield from ((*pattern, (column, value)) for value in range(self.sizes[column]))

    def climb(self, pattern: Pattern) -> Pattern:
        parents = (pattern[:at] + pattern[at + 1 :] for at in range(len(pattern)))
        uncovered = next((one for one in parents if self.count(one) < self.min_rows), None)
        return pattern if uncovered is None else self.climb(uncovered)

    def keep(self, pattern: Pattern) -> None:
        fixed = dict(pattern)
        for column in range(len(self.sizes)):
            self.fixing[column, fixed.get(column)] |= 1 << len(self.found)
        self.found.append((pattern, self.count(pattern)))

    def is_taken_in(self, pattern: Pattern) -> bool:
        fixed, fixing = dict(pattern), self.fixing
        fits = (fixing[c, None] | fixing[c, fixed.get(c)] for c in range(len(self.sizes)))
        return bool(reduce(and_, fits))
