"""The bins of a chart, shared by all tables. A run of bins is also a filter."""

import sys
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from itertools import pairwise
from math import ceil, floor
from typing import Any

import numpy as np
import pandas as pd

from datacollect.improvement.validate.overview.sources import Form
from datacollect.improvement.validate.overview.spelling import figure, literal, moment, spelled
from datacollect.improvement.validate.overview.tallies import Tally, quantile

_BINS = 32
_TICKS = 5
_BARS = 6
_TAIL = 0.005
_CALENDAR: list[tuple[Any, int]] = [
    *((unit, size) for unit in "sm" for size in (1, 2, 5, 15, 30)),
    *(("h", size) for size in (1, 3, 6, 12)),
    *(("D", size) for size in (1, 2, 4, 7, 14)),
    *(("M", size) for size in (1, 3, 6)),
    *(("Y", size) for size in (1, 2, 5, 10, 25, 100, 500, 20_000)),
]


@dataclass(frozen=True)
class Ranges:
    """A bin runs from its edge to just below the next. The last one includes its end."""

    edges: list[Any]
    axis: list[tuple[float, str]]
    form: Form
    whole: bool = False

    @property
    def labels(self) -> list[str]:
        return [self.describe(at, at) for at in range(len(self.edges) - 1)]

    def counts(self, tally: Tally) -> list[int]:
        below = [tally.below(edge) for edge in [*self.edges[1:-1], np.inf]]
        return [b - a for a, b in pairwise([0, *below])]

    def describe(self, first: int, last: int) -> str:
        low, high = self.edges[first], self.edges[last + 1] - self.whole
        ends = dict.fromkeys(spelled(end, self.form) for end in (low, high))
        word = " character" if low == high == 1 else " characters"
        return " to ".join(ends) + {"word": word, "duration": " s"}.get(self.form, "")

    def select(self, cells: pd.Series, code: str, first: int, last: int) -> tuple[pd.Series, str]:
        """Which cells lie in these bins, and the condition as code."""
        low, high = self.edges[first], self.edges[last + 1]
        if self.form == "word":  # white space alone is a blank, whatever its length
            filled, filled_code = cells.str.strip().ne(""), f'{code}.str.strip().ne("")'
            chosen = filled & cells.str.len().between(low, high - 1)
            return chosen, f"{filled_code} & {code}.str.len().between({low}, {high - 1})"
        if self.form == "date":
            low, high = moment(low), moment(high)
        if self.whole or last + 2 == len(self.edges):
            high = high - 1 if self.whole else high
            return cells.between(low, high), f"{code}.between({literal(low)}, {literal(high)})"
        condition = f'{code}.between({literal(low)}, {literal(high)}, inclusive="left")'
        return cells.between(low, high, inclusive="left"), condition


@dataclass(frozen=True)
class Values:
    """A bin per value, and one for all the others if there are any."""

    values: list[Any]
    others: bool
    form: Form
    axis = None

    @property
    def labels(self) -> list[str]:
        return [spelled(value, self.form) for value in self.values] + ["(other)"] * self.others

    def counts(self, tally: Tally) -> list[int]:
        counts = tally.counts_of(self.values) if self.values else []
        return counts + [tally.known - sum(counts)] * self.others

    def describe(self, first: int, last: int) -> str:
        return ", ".join(self.labels[first : last + 1])

    def select(self, cells: pd.Series, code: str, first: int, last: int) -> tuple[pd.Series, str]:
        if last < len(self.values):
            wanted = self.values[first : last + 1]
            return cells.isin(wanted), f"{code}.isin([{', '.join(map(literal, wanted))}])"
        if self.form == "word":
            known = cells.notna() & cells.str.strip().ne("")
            known_code = f'{code}.notna() & {code}.str.strip().ne("")'
        else:
            known, known_code = cells.abs() < np.inf, f'({code}.abs() < float("inf"))'
        unwanted = self.values[:first]
        listed = ", ".join(map(literal, unwanted))
        return known & ~cells.isin(unwanted), f"{known_code} & ~{code}.isin([{listed}])"


Scale = Ranges | Values


def every_value(tallies: Sequence[Tally], form: Form) -> Values:
    values = {value for tally in tallies for value in tally.counted[0].to_pylist()}
    return Values(sorted(values), False, form)


def commonest(tallies: Sequence[Tally], form: Form, most: int = _BARS) -> Values:
    """The values with the largest share of any one table."""
    shares: dict[Any, float] = {}
    for tally in tallies:
        for value, count in tally.commonest(most + 2).items():
            shares[value] = max(shares.get(value, 0), count / tally.known)
    ranked = sorted(shares, key=lambda value: -shares[value])
    others = len(ranked) > most + 1
    return Values(ranked[:most] if others else ranked, others, form)


def ranges(tallies: Sequence[Tally], form: Form) -> Ranges:
    """Round bins over the bulk of the values. Far outliers share a bin at either end."""
    filled = [tally for tally in tallies if len(tally.ordered)]
    least = min(tally.ordered[0].item() for tally in filled)
    most = max(tally.ordered[-1].item() for tally in filled)
    low, high = _bulk(filled)
    if form == "word" and high - low < _TICKS:  # ids of one length would be one slab
        low, high = max(low - _TICKS, 0), high + _TICKS
    if form == "date":
        edges, ticks = _calendar_edges(low, high)
        whole = False
    else:
        whole = max(-least, most) < 2**64 and all(_is_whole(tally.ordered) for tally in filled)
        edges, ticks = _round_edges(low, high, whole)
    middle = 0.5 if whole and edges[1] - edges[0] == 1 else 0  # a bin per number has its label
    axis = [(at + middle, ticks[edge]) for at, edge in enumerate(edges) if edge in ticks]
    axis = [(at, text) for at, text in axis if at < len(edges) - 0.5]
    room = len(edges) / _TICKS

    def far(value: Any) -> str:
        return moment(value)[:10] if form == "date" else figure(value)

    if least < edges[0]:
        edges.insert(0, int(least) if whole else least)
        axis = [(0, f"{far(least)}…"), *((at + 1, text) for at, text in axis if at + 1 >= room)]
    if most > edges[-1] - whole:
        edges.append(int(most) + 1 if whole else most)
        end = len(edges) - 1
        axis = [*((at, text) for at, text in axis if end - at >= room), (end, f"…{far(most)}")]
    return Ranges(edges, axis, form, whole)


def _bulk(tallies: Sequence[Tally]) -> tuple[Any, Any]:
    """The range without disguised blanks, and without a tail that would squeeze the rest."""
    ends = []
    for tally in tallies:
        values = tally.ordered
        for code in (code for code in tally.disguised if not isinstance(code, str)):
            is_low = values[0] == code
            start, stop = bisect_right(values, code), bisect_left(values, code)
            values = values[start:] if is_low else values[:stop]
        ends.append([quantile(values, level) for level in (0, _TAIL, 1 - _TAIL, 1)])
    least, low = (min(end[at] for end in ends) for at in (0, 1))
    high, most = (max(end[at] for end in ends) for at in (2, 3))
    reach = (high - low) / 2 or np.inf
    return (least if low - least <= reach else low), (most if most - high <= reach else high)


def _is_whole(ordered: np.ndarray) -> bool:
    if ordered.dtype.kind != "f":
        return True
    return all((some == np.floor(some)).all() for some in (ordered[::997], ordered))


def _round_edges(low: Any, high: Any, whole: bool) -> tuple[list[Any], dict[Any, str]]:
    start, stop = Decimal(str(low)), Decimal(str(high)) + whole
    rough = max((stop - start) / _BINS, Decimal(whole)) or Decimal(1)
    sizes = (Decimal(size).scaleb(rough.adjusted()) for size in ("1", "2", "2.5", "5", "10"))
    step = next(size for size in sizes if size >= rough and not (whole and size % 1))
    first = floor(start / step)
    places = range(first, max(ceil(stop / step), first + 1) + 1)
    limit = sys.float_info.max
    edges = {
        k: int(k * step) if whole else min(max(float(k * step), -limit), limit) for k in places
    }
    stride = next(size for size in (1, 2, 4, 5, 10) if len(places) <= size * _TICKS + 1)
    ticks = {edge: figure(edge) for k, edge in edges.items() if k % stride == 0}
    if len(set(ticks.values())) < len(ticks):  # they differ in late digits only
        ticks = {edges[k]: repr(edges[k]) for k in (places[0], places[-1])}
    distinct = sorted(set(edges.values()))
    return distinct * (1 if len(distinct) > 1 else 2), ticks


def _calendar_edges(low: float, high: float) -> tuple[list[Any], dict[Any, str]]:
    ends = np.array([int(low), int(high)], "M8[us]")
    for unit, size in _CALENDAR:
        first, last = ends.astype(f"M8[{unit}]").astype(np.int64) // size
        if last - first < _BINS:
            break
    moments = (np.arange(first, last + 2) * size).astype(f"M8[{unit}]")
    edges = moments.astype("M8[us]").astype(np.int64).tolist()
    texts = [moment(edge)[: {"Y": 4, "M": 7}.get(unit)] for edge in edges]
    if unit in "sm":
        texts = [text[11:] or "00:00" for text in texts]
    stride = ceil(len(edges) / (_TICKS if unit == "Y" else 3))
    return edges, dict(list(zip(edges, texts, strict=True))[::stride])
