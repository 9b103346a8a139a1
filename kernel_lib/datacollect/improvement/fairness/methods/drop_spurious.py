from collections.abc import Hashable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from datacollect.core.errors import InputError, listing
from datacollect.core.frames import as_list, picked, require_columns
from datacollect.core.registry import register
from datacollect.improvement.fairness.problem import (
    Encoder,
    Fit,
    Problem,
    Repaired,
    Rows,
    Scorer,
    traits,
)
from datacollect.models.linear import fit_ridge

_MOST_SEARCHED = 5000


@dataclass(frozen=True, eq=False)
class _Without:
    """The dropped columns hold one value, so that a pipeline which names them still runs."""

    fixed: pd.DataFrame  # one row, of the commonest values
    order: list[Hashable]
    model: Scorer | None = None

    def rows(self, rows: Rows) -> Rows:
        frame = rows.frame.copy()
        for name, value in self.fixed.items():
            frame[name] = value.array.take(np.zeros(len(frame), dtype=int))
        return replace(rows, frame=frame[self.order])

    def __call__(self, rows: Rows) -> np.ndarray:
        assert self.model is not None
        return self.model(self.rows(rows))


@register(paper="Khani and Liang, 2021")
@traits("before", cost=3)
def drop_spurious(problem: Problem, *, seed: int, columns: Any = None) -> Fit:
    """Drop a feature, and regain accuracy by learning from what the full model says of other rows.

    Those are the rows with a blank label. Without `columns`, the group's best proxy is dropped.
    """
    frame, notes = problem.rows.frame, []
    dropped = as_list(columns)
    require_columns(frame, dropped)
    if len(problem.rows.encoder.kinds) <= max(len(set(dropped)), 1):
        raise InputError("That would leave nothing to learn from. Drop fewer columns.")
    if not dropped:
        dropped = [_best_proxy(problem)]
        notes.append(f"{listing(dropped)} tells the most about the group, so it is dropped.")
    pool = problem.unlabeled
    if not len(pool.frame):
        pool = problem.rows
        notes.append("No row has a blank label, so the full model labels the training rows again.")
    usual = {name: frame[name].mode(dropna=False).iloc[:1] for name in dropped}
    without = _Without(pd.DataFrame(usual), list(frame.columns))
    groups = np.concatenate([problem.rows.groups, pool.groups])
    both = Rows(pd.concat([frame, pool.frame], ignore_index=True), groups, pool.encoder)
    y = np.concatenate([problem.y, problem.plain(pool) > 0.5])
    model = problem.train_on(without.rows(both).read_by(problem.learner), y)
    return Fit(replace(without, model=model), tuple(notes), repaired=Repaired(), dropped=dropped)


def _best_proxy(problem: Problem) -> Hashable:
    """The column from which a linear model best tells the group of rows that it has not seen."""
    some = np.arange(len(problem.y))[:: 1 + len(problem.y) // _MOST_SEARCHED]
    frame, test = problem.rows.frame.iloc[some], problem.folds[some] == 0
    flags = problem.rows.groups[some, None] == np.arange(len(problem.names))

    def error(name: Hashable) -> float:
        x = Encoder(picked(frame, [name]))(frame)
        return np.square(fit_ridge(x[~test], flags[~test]).scores(x[test]) - flags[test]).sum()

    return min(problem.rows.encoder.kinds, key=error)
