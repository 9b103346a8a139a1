"""The views that deviate most, after SeeDB (Vartak et al., 2015).

A scan reads each column once for all views. The first scans read growing samples, and drop the
views whose interval lies below those of `k` others; the last reads every row for what is left.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy import sparse

from datacollect.core.progress import chunks
from datacollect.improvement.validate.explore.columns import Column, Rows
from datacollect.improvement.validate.explore.deviation import (
    Deviation,
    Moments,
    of_means,
    of_shares,
)

AGGREGATES = ("count", "mean", "sum")
_FIRST_SAMPLE = 4000  # rows of each side
_GROWTH = 4
_CELLS_AT_ONCE = 2**20
_MOST_PAIRED = 100


class Measure(NamedTuple):
    column: Column | None  # None counts rows
    center: float
    scale: float
    summable: bool


@dataclass(frozen=True, eq=False)
class View:
    by: Column
    measure: Column | None
    aggregate: str
    distance: float
    p_value: float
    bars: np.ndarray  # side x group
    rows: np.ndarray


class Search:
    def __init__(self, columns: list[Column], subset: np.ndarray, aggregates: Sequence[str]):
        self._columns, self._subset = columns, subset
        numeric = (_measure(column) for column in columns if column.kind == "number")
        self._measures = [Measure(None, 1, 0, False), *filter(None, numeric)]
        # Whether each view is still in the running: aggregate x column x measure.
        self._live = np.zeros((len(AGGREGATES), len(columns), len(self._measures)), dtype=bool)
        self._live[0, :, 0] = "count" in aggregates
        apart = np.array([[m.column is not c for m in self._measures[1:]] for c in columns], bool)
        self._live[1, :, 1:] = apart & ("mean" in aggregates)
        summable = np.array([measure.summable for measure in self._measures[1:]], dtype=bool)
        self._live[2, :, 1:] = apart & summable & ("sum" in aggregates)
        self.considered = int(self._live.sum())
        self.narrowed = len(columns) > _MOST_PAIRED and bool(self._live[1:].any())

    @property
    def remaining(self) -> int:
        return int(self._live.sum())

    def best(self, k: int, seed: int) -> list[View]:
        if self.narrowed:
            self._narrow()
        for rows, unseen in self._samples(seed):
            if self.remaining > k:
                low, high = np.full((2, *self._live.shape), -np.inf)
                for at, _, found in self._scan(self._live, rows, unseen):
                    low[at], high[at] = found.low, found.high
                self._live &= high >= np.sort(low[self._live])[-k]
        views = [
            View(
                self._columns[by],
                self._measures[measure].column,
                AGGREGATES[aggregate],
                float(found.distance[place]),
                float(found.p_value[place]),
                found.bars[:, : len(self._columns[by].labels), place],
                moments.n[:, : len(self._columns[by].labels), place],
            )
            for (aggregate, *pairs), moments, found in self._scan(self._live)
            for place, (by, measure) in enumerate(zip(*pairs, strict=True))
        ]
        return sorted(views, key=lambda view: -view.distance)[:k]

    def _narrow(self) -> None:
        """Pair only the columns whose own distributions differ most, since pairs grow fast."""
        counts = np.zeros_like(self._live)
        counts[0, :, 0] = True
        ((*_, found),) = self._scan(counts)
        rest = np.argsort(found.p_value, kind="stable")[_MOST_PAIRED:]
        dropped = {self._columns[at] for at in rest}
        self._live[1:, rest] = False
        self._live[1:, :, [measure.column in dropped for measure in self._measures]] = False

    def _samples(self, seed: int) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        """As many rows of each side, so that a small subset is soon read in full."""
        random, size = np.random.default_rng(seed), _FIRST_SAMPLE
        sides = np.flatnonzero(self._subset), np.flatnonzero(~self._subset)
        while size * _GROWTH <= len(self._subset):
            drawn = [random.choice(side, min(size, len(side)), replace=False) for side in sides]
            unseen = [max(1 - size / len(side), 0) for side in sides]
            yield np.sort(np.concatenate(drawn)), np.array(unseen)
            size *= _GROWTH

    def _scan(
        self, live: np.ndarray, rows: np.ndarray | None = None, unseen: np.ndarray | None = None
    ) -> Iterator[tuple[tuple[int, np.ndarray, np.ndarray], Moments, Deviation]]:
        """For each aggregate, the places of its views in `live`, and their figures."""
        groupings = np.flatnonzero(live.any(axis=(0, 2)))
        wanted = np.flatnonzero(live.any(axis=(0, 1)))
        measures = [self._measures[at] for at in wanted]
        size = max(len(column.labels) for column in self._columns)
        totals = np.zeros((len(groupings), 2, size, 3, len(measures)))
        count = len(self._subset if rows is None else rows)
        for block in chunks(count, _CELLS_AT_ONCE // max(len(measures), 8), "Comparing views"):
            part = block if rows is None else rows[block]
            other = (~self._subset[part]).astype(np.int32) * size
            powers = _powers(measures, part, len(other))
            ones, starts = np.ones(len(other)), np.arange(len(other) + 1, dtype=np.int32)
            members = sparse.csc_array((ones, other.copy(), starts), shape=(2 * size, len(other)))
            for total, at in zip(totals, groupings, strict=True):
                np.add(other, self._columns[at].codes(part), out=members.indices)
                total += (members @ powers).reshape(total.shape)
        center, scale = (np.array([measure[at] for measure in measures]) for at in (1, 2))
        left = np.zeros(2) if unseen is None else unseen
        for aggregate in np.flatnonzero(live.any(axis=(1, 2))).tolist():
            by, of = np.nonzero(live[aggregate][np.ix_(groupings, wanted)])
            n, sums, squares = totals[by, ..., of].transpose(3, 1, 2, 0)
            moments = Moments(n, sums, squares, center[of], scale[of])
            deviation = of_means if AGGREGATES[aggregate] == "mean" else of_shares
            places = aggregate, groupings[by], wanted[of]
            yield places, moments, deviation(moments, left[:, None, None])


def _measure(column: Column) -> Measure | None:
    numbers = column.numbers
    if not (finite := np.isfinite(numbers)).all():
        numbers = numbers[finite]
    if not len(numbers) or not (least := numbers.min()) < numbers.max():
        return None
    with np.errstate(over="ignore", invalid="ignore"):
        center = numbers.mean()
        offsets = numbers - center
        scale = np.sqrt(offsets @ offsets / len(offsets))
    return Measure(column, center, scale, least >= 0) if 0 < scale < 1e100 else None


def _powers(measures: list[Measure], rows: Rows, count: int) -> np.ndarray:
    """For each row and measure: 1, its standard score and that squared; zeros for a blank."""
    powers = np.zeros((3, len(measures), count))
    for at, (column, center, scale, _) in enumerate(measures):
        if column is None:
            powers[0, at] = 1
        else:
            numbers = column.numbers[rows]
            powers[0, at] = known = np.isfinite(numbers)
            np.divide(numbers - center, scale, out=powers[1, at], where=known)
    np.square(powers[1], out=powers[2])
    return np.ascontiguousarray(powers.reshape(-1, count).T)
