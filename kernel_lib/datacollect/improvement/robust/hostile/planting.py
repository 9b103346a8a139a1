"""Copies of a study's table with poison in their training rows, and their sanitization."""

from collections.abc import Hashable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from datacollect.core.frames import picked
from datacollect.improvement.noise.find import find_label_errors
from datacollect.improvement.noise.outliers.find import find_outliers
from datacollect.improvement.robust.hostile.numbers import NumberColumns
from datacollect.improvement.robust.hostile.poisons import Ground, Poison
from datacollect.models.features import Featurizer
from datacollect.models.study import Study


@dataclass(frozen=True, eq=False)
class Planted:
    """The whole table. `order` has the position that each row was copied from."""

    frame: pd.DataFrame
    y: np.ndarray
    order: np.ndarray
    poisoned: np.ndarray


@dataclass(frozen=True, eq=False)
class Plot:
    """`rows` are the training positions in play. Poison takes the place of some of them."""

    study: Study
    rows: np.ndarray
    groups: np.ndarray | None  # of every row of the table, as text

    @cached_property
    def columns(self) -> list[Hashable]:
        """The model's own, apart from any that a step adds."""
        return [name for name in self.study.recipe.inputs.columns if name in self.study.bench.frame]

    @cached_property
    def numbers(self) -> NumberColumns:
        kinds = self.study.recipe.inputs.columns
        among = [name for name in self.columns if kinds[name] == "number"]
        return NumberColumns.of(self.study.bench.frame, among)

    @cached_property
    def _scales(self) -> tuple[np.ndarray, np.ndarray]:
        known = pd.DataFrame(self.numbers.values[self.rows])
        return known.mean().to_numpy(), known.std().fillna(0).replace(0, 1).to_numpy()

    def ground(self, count: int) -> Ground:
        study, inputs, known = self.study, self.study.recipe.inputs, len(self.rows)
        seen, (center, scale) = np.concatenate([self.rows, study.scored]), self._scales
        x = np.nan_to_num((self.numbers.values[seen] - center) / scale).astype(np.float32)
        if others := {n: inputs.columns[n] for n in self.columns if n not in self.numbers.names}:
            frame = study.bench.frame.iloc[seen]
            dense = Featurizer(frame.iloc[:known], others, inputs.encoders).dense(frame)
            x = np.hstack([x, dense * np.float32(len(others) ** 0.5)])
        groups = None if self.groups is None else pd.factorize(self.groups[self.rows])[0]
        y, classes = study.y[self.rows].astype(int), len(study.recipe.classes)
        return Ground(x[:known], y, classes, len(scale), x[known:], groups, count)

    def plant(self, poison: Poison) -> Planted:
        frame, y = self.study.bench.frame, self.study.y.copy()
        order, places = np.arange(len(y)), self.rows[poison.places]
        order[places], y[places] = self.rows[poison.sources], poison.labels
        if poison.moves is not None:
            values = self.numbers.values[order]
            values[places] += poison.moves * self._scales[1]
            frame = self.numbers.put(frame, order, values).set_axis(frame.index)
        return Planted(frame, y, order, np.isin(np.arange(len(y)), places))

    def sanitized(self, planted: Planted) -> tuple[np.ndarray, bool]:
        """The rows that pass the checks that a user would run, and whether labels could be judged.

        Flags that are only leads drop no row: where outcomes are partly chance, most are right.
        """
        data = picked(planted.frame, self.columns).iloc[self.rows].reset_index(drop=True)
        names = np.array(self.study.recipe.classes, dtype=object)
        labels, seed = names[planted.y[self.rows].astype(int)], self.study.recipe.seed
        groups = None if self.groups is None else self.groups[planted.order[self.rows]]
        found = find_label_errors(data, labels, kind="class", seed=seed)
        wrong = found.rows["is_error"] & (judged := found.reliability == "good")
        stray = find_outliers(data, labels, sensitive=groups, seed=seed).rows["is_flagged"]
        return self.rows[~(wrong.to_numpy(dtype=bool) | stray.to_numpy(dtype=bool))], judged
