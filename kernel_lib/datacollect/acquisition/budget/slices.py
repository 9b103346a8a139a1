"""Slices of a table, which also sort rows that arrive later, and what a row of each costs."""

from collections.abc import Hashable, Mapping
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from datacollect.core.canon import spell, spell_all
from datacollect.core.errors import InputError, listing, require_positive, unknown
from datacollect.core.frames import as_list, plain, require_columns
from datacollect.improvement.fairness.auditing.grouping import BLANK, combinations, group_name
from datacollect.models.columns import as_numbers

MOST_SLICES = 200
MOST_ROWS = 10**9
_MANY_NUMBERS = 20
ROUNDING = 1 + 1e-9  # so that 0.3 buys three rows at 0.1


class Slices:
    """The combinations of values that occur. Numbers with many values are cut into quarters."""

    def __init__(self, frame: pd.DataFrame, by: Any) -> None:
        self.by: list[Hashable] = list(dict.fromkeys(as_list(by)))
        if not self.by:
            raise InputError("by= names no column. Pass the column whose values are the slices.")
        require_columns(frame, self.by)
        self._ranges = {
            name: _quarters(frame[name])
            for name in self.by
            if frame[name].dtype.kind in "iuf" and frame[name].nunique() > _MANY_NUMBERS
        }
        keys = self._keys(frame)
        self.codes, holders = combinations([pd.factorize(key, sort=True)[0] for key in keys])
        if len(holders) > MOST_SLICES:
            raise InputError(
                f"{listing(self.by)} makes {len(holders):,} slices, and the limit is "
                f"{MOST_SLICES}. Merge rare values, or use fewer columns."
            )
        self._known = pd.MultiIndex.from_arrays([key[holders] for key in keys])
        self.predicates: list[dict[Hashable, Any]] = [
            {n: self._value(frame[n], key, row) for n, key in zip(self.by, keys, strict=True)}
            for row in holders
        ]
        labels = [tuple(map(_label, one.values())) for one in self.predicates]
        index = pd.MultiIndex.from_tuples(labels, names=self.by)
        self.index = index if len(self.by) > 1 else index.get_level_values(0)
        self.names = [group_name(label) for label in labels]

    def __len__(self) -> int:
        return len(self.names)

    def of(self, frame: pd.DataFrame) -> np.ndarray:
        """Each row's slice, or -1."""
        return self._known.get_indexer(pd.MultiIndex.from_arrays(self._keys(frame)))

    def prices(self, costs: Any) -> np.ndarray:
        """The cost of a row of each slice, from one number or a mapping from slices."""
        if not isinstance(costs, Mapping | pd.Series):
            return np.full(len(self), amount("costs", 1 if costs is None else costs))
        given = {group_name(name): amount(f"costs[{name!r}]", cost) for name, cost in costs.items()}
        for name in given:
            if name not in self.names:
                raise unknown("slice in costs:", name, self.names)
        if lacking := [name for name in self.names if name not in given]:
            raise InputError(f"costs= has no cost for {listing(lacking)}. Give one for each slice.")
        return np.array([given[name] for name in self.names])

    def _keys(self, frame: pd.DataFrame) -> list[np.ndarray]:
        return [
            self._ranges[name].get_indexer(as_numbers(frame[name]))
            if name in self._ranges
            else spell_all(frame[name])
            for name in self.by
        ]

    def _value(self, column: pd.Series, keys: np.ndarray, row: int) -> Any:
        if column.name in self._ranges:
            return None if keys[row] < 0 else self._ranges[column.name][keys[row]]
        return plain(column.iloc[row]) if keys[row] else None


def amount(name: str, value: Any) -> float:
    require_positive(name, value)
    return float(value)


def checked_budget(budget: Any, prices: np.ndarray, unit: str = "row") -> float:
    cheapest = float(prices.min())
    if isinstance(budget, Real) and 0 <= float(budget) * ROUNDING < cheapest:
        raise InputError(
            f"A budget of {float(budget):g} is below the cost of one {unit}: the cheapest costs "
            f"{cheapest:g}. Raise the budget, which is in the unit of costs=, by default {unit}s."
        )
    if amount("budget", budget) / cheapest > MOST_ROWS:
        raise InputError(f"A budget of {budget:g} buys over {MOST_ROWS:,} {unit}s. Check costs=.")
    return float(budget)


def _quarters(column: pd.Series) -> pd.IntervalIndex:
    cuts = np.nanquantile(as_numbers(column), [0.25, 0.5, 0.75], method="lower")
    return pd.IntervalIndex.from_breaks([-np.inf, *np.unique(cuts), np.inf])


def _label(value: Any) -> Any:
    if not isinstance(value, pd.Interval):
        return BLANK if value is None else value
    low, high = (spell(float(f"{end:.6g}")) for end in (value.left, value.right))
    parts = {f"over {low}": value.left, f"up to {high}": value.right}
    return ", ".join(words for words, end in parts.items() if np.isfinite(end))
