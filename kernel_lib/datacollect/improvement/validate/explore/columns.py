"""A column as something to group by or to measure, with the pandas code for each of its groups."""

from collections.abc import Hashable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from datacollect.core.frames import plain
from datacollect.core.images import SUFFIXES
from datacollect.core.kinds import Kind, kind_of
from datacollect.core.lots import shuffled

Rows = slice | np.ndarray

_SAMPLE = 10_000
_READ_AT_ONCE = 60_000  # rows; up to here, one reading of all is quicker than several of samples
_JUDGED = 1000
_REPEATS = 20
_MOST_LEVELS = 12
_BINS = 8
_DAY = 86_400
_LITERAL = ("string", "integer", "floating", "boolean", "mixed-integer-float", "empty")
_AS_DATES = "pd.to_datetime({}, errors='coerce', utc=True, format='ISO8601').dt.tz_localize(None)"


def sample_of(count: int, seed: int) -> np.ndarray:
    """The rows, in a random order, from which kinds, levels and bins are taken."""
    return shuffled(count, _SAMPLE, seed)


@dataclass(frozen=True, eq=False)
class Column:
    """Its groups are bins or its commonest levels, then "other" (levels only), then blanks."""

    name: Hashable  # as shown; a text is known by its length
    source: Hashable
    place: int  # among the table's columns
    kind: str  # "number", "date" or "category"
    values: pd.Series
    template: str  # the code that makes `values` from the column in place of {}
    sample: np.ndarray

    @cached_property
    def numbers(self) -> np.ndarray:
        """Floats, with NaN for blanks. Dates are seconds on their own clock."""
        values = self.values
        if self.kind == "date":
            values = (values.dt.as_unit("us") - pd.Timestamp(0).as_unit("us")).dt.total_seconds()
        return values.array.to_numpy(dtype=float, na_value=np.nan)

    @cached_property
    def levels(self) -> list[Any] | None:
        """None for a column that is cut into bins."""
        if self.kind == "date":
            return None
        if self.kind == "number":
            some = pd.unique(self.numbers[self.sample[:_JUDGED]])
            if np.count_nonzero(~np.isnan(some)) > _MOST_LEVELS:
                return None
        found, distinct = self._factorized(self.sample)
        counts = np.bincount(found + 1)[1:]
        seen = np.flatnonzero(counts).tolist()
        if self.kind == "number" and len(seen) > _MOST_LEVELS:
            return None
        common = sorted(seen, key=lambda at: (-counts[at], str(distinct[at])))
        chosen = [plain(distinct[at]) for at in common[:_MOST_LEVELS]]
        if getattr(self.values.dtype, "ordered", False):
            return sorted(chosen, key=self.values.cat.categories.get_loc)
        return sorted(chosen) if self.values.dtype.kind in "biuf" else chosen

    @cached_property
    def edges(self) -> list[float]:
        """The upper ends, at round numbers, of bins with about as many rows each."""
        known = self.numbers[self.sample]
        known = np.sort(known[np.isfinite(known)])
        if not len(known) or known[0] == known[-1]:
            return known[:1].tolist() or [0.0]
        cuts = known[np.arange(1, _BINS) * (len(known) - 1) // _BINS]
        cuts = np.unique(np.minimum(cuts, known[np.searchsorted(known, known[-1]) - 1]))
        gap = np.diff([*cuts, known[known > cuts[-1]].min()] if len(cuts) < 2 else cuts).min()
        if self.kind == "date":
            step = next((unit for unit in (_DAY, 3600, 60) if gap >= unit), 1)
            return np.unique(cuts // step * step).tolist()
        digits = int(np.ceil(-np.log10(gap) + 0.5))
        return sorted({round(cut, digits) + 0.0 for cut in cuts.tolist()})

    @cached_property
    def labels(self) -> list[str]:
        if self.levels is None:
            return [*(self.span(at, at) for at in range(len(self.edges) + 1)), "(blank)"]
        return [*(_shown(level) or "(empty)" for level in self.levels), "(other)", "(blank)"]

    def codes(self, rows: Rows = slice(None)) -> np.ndarray:
        """Each row's place in `labels`."""
        blank = len(self.labels) - 1
        if self.levels is None:
            numbers = self.numbers[rows]
            codes = np.isnan(numbers).view(np.uint8) * np.uint8(blank)
            for edge in self.edges:
                codes += numbers > edge
            return codes
        found, distinct = self._factorized(rows)
        known = {level: place for place, level in enumerate(self.levels)}
        places = [known.get(value, blank - 1) for value in distinct]
        return np.array([*places, blank], dtype=np.uint8)[found]

    def _factorized(self, rows: Rows) -> tuple[np.ndarray, list[Any]]:
        if len(self.values) <= _READ_AT_ONCE:
            return self._every[0][rows], self._every[1]
        return _factorize(self.values.values[rows])

    @cached_property
    def _every(self) -> tuple[np.ndarray, list[Any]]:
        return _factorize(self.values.values)

    def span(self, first: int, last: int) -> str:
        """A run of bins, or any one group, in words."""
        if self.levels is not None or first > len(self.edges):
            return self.labels[first]
        low, high = (None if end is None else _shown(end) for end in self._ends(first, last))
        if low and high and self._is_whole:
            low = _shown(int(self.edges[first - 1] // 1) + 1)
            return low if low == high else f"{low} to {high}"
        return f"{low} to {high}" if low and high else f"> {low}" if low else f"≤ {high}"

    @cached_property
    def _is_whole(self) -> bool:
        some = self.numbers[self.sample]
        return self.kind == "number" and not (some > np.floor(some)).any()

    def code(self, table: str) -> str:
        return self.template.format(f"{table}[{name_code(table, self.source, self.place)}]")

    def condition(self, table: str, first: int, last: int) -> str:
        """The code that marks the rows of those groups, in the variable `table`."""
        column = self.code(table)
        if first == len(self.labels) - 1:
            return f"{column}.isna()"
        if self.levels is None:
            ends = zip((">", "<="), self._ends(first, last), strict=True)
            return " & ".join(f"({column} {op} {end!r})" for op, end in ends if end is not None)
        if first == len(self.levels):
            listed = ", ".join(map(_literal, self.levels))
            return f"~{column}.isin([{listed}]) & {column}.notna()"
        return f"({column} == {_literal(self.levels[first])})"

    def _ends(self, first: int, last: int) -> list[Any]:
        ends: list[Any] = [None, *self.edges, None]
        spell = _date if self.kind == "date" else _whole
        return [None if end is None else spell(end) for end in (ends[first], ends[last + 1])]


def name_code(table: str, name: Hashable, place: int) -> str:
    """A column's name as code. A date or a tuple is looked up, since its repr may not run."""
    return repr(plain(name)) if type(plain(name)) in (str, int) else f"{table}.columns[{place}]"


def read_column(frame: pd.DataFrame, name: Hashable, sample: np.ndarray) -> Column | None:
    """None for ids and images, which are neither grouped nor measured."""
    column, place = frame[name], frame.columns.get_loc(name)
    dtype, kind = column.dtype, judge(column, sample)
    if kind in ("id", "image"):
        return None
    values, template = column, "{}"
    if dtype.kind == "m":
        values, template = column.dt.total_seconds(), "{}.dt.total_seconds()"
    elif dtype.kind == "f" and dtype not in (np.float64, pd.Float64Dtype()):
        values, template = column.astype(float), "{}.astype(float)"
    elif kind == "number" and dtype.kind not in "iuf":
        values, template = pd.to_numeric(column, errors="coerce"), "pd.to_numeric({}, 'coerce')"
    elif kind == "date" and isinstance(dtype, pd.DatetimeTZDtype):
        values, template = column.dt.tz_localize(None), "{}.dt.tz_localize(None)"
    elif kind == "date" and not pd.api.types.is_datetime64_dtype(dtype):
        dates = pd.to_datetime(column, errors="coerce", utc=True, format="ISO8601")
        values, template = dates.dt.tz_localize(None), _AS_DATES
    elif kind in ("category", "text") and not _is_literal(column):
        values, template = column.map(str, na_action="ignore"), "{}.map(str, na_action='ignore')"
    if kind == "text":
        lengths, template = values.str.len(), f"{template}.str.len()"
        return Column(f"length of {name}", name, place, "number", lengths, template, sample)
    return Column(name, name, place, kind, values, template, sample)


def judge(column: pd.Series, sample: np.ndarray) -> Kind:
    """A column's kind. A few words over and over are categories, with no patterns to match."""
    rows, types = sample[:_JUDGED], pd.api.types
    some = column.values[rows] if types.is_string_dtype(column.dtype) else ()
    if types.infer_dtype(some) == "string":
        words = [word for word in pd.unique(some).tolist() if isinstance(word, str)]
        worded = any(word[:1].isalpha() for word in words) and len(words) * _REPEATS <= len(some)
        if worded and not any(word.lower().endswith(SUFFIXES) for word in words):
            return "category"
    return kind_of(column.iloc[rows])


def _factorize(values: Any) -> tuple[np.ndarray, list[Any]]:
    found, distinct = pd.factorize(values)
    return found.astype(np.min_scalar_type(-len(distinct) - 1)), distinct.tolist()


def _is_literal(column: pd.Series) -> bool:
    """Whether each value can be counted, and written in code as it is."""
    declared = isinstance(column.dtype, pd.CategoricalDtype)
    return pd.api.types.infer_dtype(column.cat.categories if declared else column) in _LITERAL


def _literal(value: Any) -> str:
    return f"float('{value}')" if value in (np.inf, -np.inf) else repr(value)


def _whole(number: float) -> float:
    return int(number) if number.is_integer() and abs(number) < 1e15 else number


def _date(seconds: float) -> str:
    return str(np.datetime64(int(seconds), "s")).replace("T", " ").removesuffix(" 00:00:00")


def _shown(value: Any) -> str:
    if isinstance(value, bool) or not isinstance(value, int | float):
        return str(value).encode(errors="replace").decode().strip()
    return f"{value:,.15g}" if abs(value) >= 10_000 else f"{value:.15g}"
