from collections.abc import Hashable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from datacollect.core.errors import InputError, listing, require_between
from datacollect.core.frames import as_list, picked, require_columns
from datacollect.core.registry import register
from datacollect.improvement.fairness.problem import Fit, Problem, Repaired, Rows, Scorer, traits
from datacollect.models.columns import as_numbers

_LEVELS = np.linspace(0, 1, 501)


class _Column:
    """Moves each value toward the median, over the groups, of the values at its percentile."""

    def __init__(self, values: np.ndarray, groups: np.ndarray) -> None:
        known = ~np.isnan(values)
        self.quantiles = {
            group: np.quantile(values[known & (groups == group)], _LEVELS)
            for group in np.unique(groups[known])
        }
        self.target = np.median(list(self.quantiles.values()), axis=0)

    def __call__(self, values: np.ndarray, groups: np.ndarray) -> np.ndarray:
        moved = values.copy()
        for group, quantiles in self.quantiles.items():
            distinct, first, ties = np.unique(quantiles, return_index=True, return_counts=True)
            at = (groups == group) & ~np.isnan(values)
            places = np.interp(values[at], distinct, first + (ties - 1) / 2)
            moved[at] = np.interp(places, np.arange(len(_LEVELS)), self.target)
        return moved


@dataclass(frozen=True, eq=False)
class _Repair:
    columns: dict[Hashable, _Column]
    amount: float

    def __call__(self, rows: Rows) -> pd.DataFrame:
        frame = rows.frame.copy()
        for name, column in self.columns.items():
            values = as_numbers(frame[name])
            frame[name] = values + self.amount * (column(values, rows.groups) - values)
        return frame


@dataclass(frozen=True, eq=False)
class _Repairing:
    repair: _Repair
    model: Scorer

    def __call__(self, rows: Rows) -> np.ndarray:
        return self.model(replace(rows, frame=self.repair(rows)))


@register(paper="Feldman et al., 2015")
@traits("before", criteria=("demographic_parity",), needs_sensitive=True)
def feldman(problem: Problem, *, seed: int, amount: float = 1.0, columns: Any = None) -> Fit:
    """Give each numeric column one distribution in all groups, keeping ranks within each."""
    require_between("amount", amount, 0, 1)
    rows, kinds = problem.rows, problem.rows.encoder.kinds
    chosen = as_list(columns) or [name for name, kind in kinds.items() if kind == "number"]
    require_columns(rows.frame, chosen)
    if not chosen:
        raise InputError("Feldman's repair needs a numeric column. Choose another method.")
    values = {name: as_numbers(rows.frame[name]) for name in chosen}
    fitted = {c: _Column(v, rows.groups) for c, v in values.items() if not np.isnan(v).all()}
    repair = _Repair(fitted, amount)
    frame = repair(rows)
    rest = [name for name in kinds if name not in fitted]
    notes = (f"Not repaired, and so free to tell the group: {listing(rest)}.",) if rest else ()
    model = problem.train(rows=problem.with_frame(frame))
    return Fit(_Repairing(repair, model), notes, repaired=Repaired(frame=picked(frame, fitted)))
