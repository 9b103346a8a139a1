"""Tallies that add up over chunks, in a size that does not grow with the rows."""

from collections import Counter
from dataclasses import dataclass, replace
from functools import cached_property
from math import nan
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from datacollect.core.frames import is_blank
from datacollect.core.kinds import Kind
from datacollect.core.lots import hashed
from datacollect.improvement.validate.overview.pictures import Pictures
from datacollect.improvement.validate.overview.sources import Source
from datacollect.improvement.validate.overview.summaries import scan
from datacollect.improvement.validate.overview.tallies import (
    Numbers,
    Tally,
    Words,
    quantile_by_rank,
)
from datacollect.improvement.validate.overview.texts import Texts

_POINTS = 4096  # each of a sketch's two merges and its making moves a rank by one in so many
_ENDS = 32
_MARKS = 16_384  # the least hashes; their spacing gives the distinct values to about 0.8%
_RANKS = 100_000


@dataclass(frozen=True, eq=False)
class Runs:
    """Rising values with their counts. Where there are too many, some count for their neighbors."""

    values: np.ndarray
    counts: np.ndarray
    mean: float
    spread: float  # the root of the mean square about the mean

    @staticmethod
    def of(values: np.ndarray, counts: np.ndarray, mean: float, spread: float) -> "Runs":
        if len(values) <= 2 * _POINTS:
            return Runs(values, counts, mean, spread)
        ends = np.cumsum(counts)
        kept = np.searchsorted(ends, np.linspace(1, ends[-1], _POINTS))
        kept = np.r_[kept, np.searchsorted(values, 0), :_ENDS, len(values) - _ENDS : len(values)]
        # With the value before it kept too, a common value counts for itself alone.
        kept = np.unique(np.r_[kept, kept - 1].clip(0, len(values) - 1))
        return Runs(values[kept], np.diff(ends[kept], prepend=0), mean, spread)

    @staticmethod
    def merged(parts: list["Runs"]) -> "Runs":
        values, places = np.unique(np.concatenate([p.values for p in parts]), return_inverse=True)
        counts = np.bincount(places, np.concatenate([p.counts for p in parts])).astype(np.int64)
        shares = np.array([part.counts.sum() for part in parts]) / counts.sum()
        means, spreads = np.array([(part.mean, part.spread) for part in parts]).T
        mean = float(shares @ means)
        spread = np.hypot.reduce(np.sqrt(shares) * np.hypot(spreads, means - mean))
        return Runs.of(values, counts, mean, float(spread))

    @cached_property
    def ends(self) -> np.ndarray:
        return np.cumsum(np.r_[0, self.counts])

    def at(self, ranks: Any) -> np.ndarray:
        return self.values[np.searchsorted(self.ends, ranks, "right") - 1]


@dataclass(frozen=True, eq=False)
class Sketch:
    rows: int
    missing: int
    infinite: int
    strays: Counter[str]
    words: Counter[Any]  # all of a category's values; of texts, those that were asked about
    placeholders: list[str]
    runs: Runs | None
    marks: np.ndarray

    @staticmethod
    def of(source: Source, kind: Kind, asked: list[str]) -> "Sketch":
        found, cells = scan(source, kind), source.read()
        words, placeholders, runs = Counter[Any](), [], None
        if isinstance(found, Words):
            words.update(dict(zip(found.values.to_pylist(), found.counts.tolist(), strict=True)))
            cells = cells.iloc[:0]
        elif isinstance(found, Texts):
            asked, placeholders = [*asked, *found.placeholders], found.placeholders
            words.update(dict(zip(asked, found.counts_of(asked), strict=True)))
        if isinstance(found, Numbers | Texts) and (size := len(found.ordered)):
            values, counts = Numbers(size, 0, finite=found.ordered).counted
            mean, std = found.moments
            spread = std * ((size - 1) / size) ** 0.5 if size > 1 else 0
            runs = Runs.of(values.to_numpy(), counts, mean, spread)
        marks = _least(hashed(cells[~is_blank(cells)].to_frame()))
        strays = Counter(found.strays)
        return Sketch(
            found.rows, found.missing, found.infinite, strays, words, placeholders, runs, marks
        )

    @staticmethod
    def merged(parts: list["Sketch"]) -> "Sketch":
        words, strays = Counter[Any](), Counter[str]()
        for part in parts:
            words.update(part.words)
            strays.update(part.strays)
        runs = [part.runs for part in parts if part.runs]
        return Sketch(
            sum(part.rows for part in parts),
            sum(part.missing for part in parts),
            sum(part.infinite for part in parts),
            strays,
            words,
            list(dict.fromkeys(text for part in parts for text in part.placeholders)),
            Runs.merged(runs) if runs else None,
            _least(np.concatenate([part.marks for part in parts])),
        )

    @property
    def is_estimated(self) -> bool:
        return len(self.marks) == _MARKS or bool(self.runs and len(self.runs.values) > _POINTS)

    @property
    def distinct(self) -> int:
        exact = len(self.marks) < _MARKS
        count = len(self.marks) if exact else round((_MARKS - 1) * 2.0**64 / int(self.marks[-1]))
        return min(count + len(self.strays), self.rows - self.missing)

    def tally(self, sampled: Tally, twins: tuple[int, int] | None) -> Tally:
        """As a tally of the kind that a sample gave. Ids come with the counts of their twins."""
        totals: dict[str, Any] = {"rows": self.rows, "missing": self.missing}
        if isinstance(sampled, Pictures):
            return replace(sampled, different=self.distinct, **totals)
        if isinstance(sampled, Words):
            values = pa.array(list(self.words), sampled.values.type)
            return Words(values=values, counts=np.array([*self.words.values()], int), **totals)
        runs = self.runs or Runs(sampled.ordered[:0], np.empty(0, int), nan, nan)
        spaced = np.linspace(0, runs.ends[-1] - 1, min(runs.ends[-1], _RANKS)).round()
        distinct = self.rows - self.missing - twins[0] if twins else self.distinct
        totals |= {"runs": runs, "estimate": distinct, "shared": twins[1] if twins else 0}
        if isinstance(sampled, Texts):
            totals |= {"hashes": sampled.hashes, "sampled": sampled.sampled, "words": self.words}
            return _Texts(lengths=runs.at(spaced), placeholders=self.placeholders, **totals)
        dates, strays = getattr(sampled, "dates", False), dict(self.strays)
        finite = runs.at(spaced)
        return _Numbers(infinite=self.infinite, strays=strays, finite=finite, dates=dates, **totals)


@dataclass(frozen=True, eq=False, kw_only=True)
class _Sketched(Tally):
    """Its `ordered` values are only those at evenly spaced ranks."""

    runs: Runs
    estimate: int
    shared: int

    @property
    def distinct(self) -> int:
        return self.estimate

    @property
    def moments(self) -> tuple[float, float]:
        size = int(self.runs.ends[-1])
        return self.runs.mean, self.runs.spread * (size / (size - 1)) ** 0.5 if size > 1 else nan

    def below(self, edge: Any) -> int:
        return int(self.runs.ends[np.searchsorted(self.runs.values, edge)])

    def quantile(self, level: float) -> Any:
        return quantile_by_rank(self.runs.at, int(self.runs.ends[-1]), level)

    def shared_with(self, first: Tally) -> int:
        return self.shared


@dataclass(frozen=True, eq=False, kw_only=True)
class _Numbers(_Sketched, Numbers):
    @property
    def counted(self) -> tuple[pa.Array, np.ndarray]:
        return pa.array(self.runs.values), self.runs.counts

    def counts_of(self, wanted: list[Any]) -> list[int]:
        return [int(self.runs.counts[self.runs.values == value].sum()) for value in wanted]


@dataclass(frozen=True, eq=False, kw_only=True)
class _Texts(_Sketched, Texts):
    words: Counter[Any]

    def counts_of(self, wanted: list[Any]) -> list[int]:
        return [self.words[text] for text in wanted]


def _least(marks: np.ndarray) -> np.ndarray:
    marks = pd.unique(marks)
    return np.sort(np.partition(marks, _MARKS)[:_MARKS] if len(marks) > _MARKS else marks)
