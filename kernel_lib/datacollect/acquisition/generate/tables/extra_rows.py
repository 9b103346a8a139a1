"""Synthetic rows as a step in training a task's model. They exist only inside each fit."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from datacollect.acquisition.generate.tables.plan import Plan
from datacollect.acquisition.generate.tables.rules import Slice
from datacollect.core.constraints import Constraint, parse_all
from datacollect.core.errors import InputError, require_positive, unknown
from datacollect.core.frames import picked
from datacollect.core.registry import names
from datacollect.models.recipe import Maker, Recipe

_FEWEST, _MOST_MADE, _LARGEST_SHARE = 20, 100_000, 100
_TARGET = "\0target"


@dataclass(frozen=True)
class ExtraRows:
    method: str = "auto"
    share: float = 1.0
    label: int | None = None  # a class's code
    where: Any = None
    rules: tuple[Constraint, ...] = ()

    def __call__(
        self, frame: pd.DataFrame, y: np.ndarray, recipe: Recipe
    ) -> tuple[pd.DataFrame, np.ndarray]:
        """A fit whose rows are too few to learn from goes without."""
        wanted = Slice(self.where)
        named = [*wanted.columns(frame), *(n for rule in self.rules for n in rule.columns(frame))]
        inside = wanted.holds(frame) & (self.label is None or y == self.label)
        if len(y) < _FEWEST or inside.sum() < 2:
            return frame.iloc[:0], y[:0]
        real = picked(frame, dict.fromkeys([*recipe.inputs.columns, *named])).reset_index(drop=True)
        real[_TARGET] = pd.Categorical(y) if recipe.kind == "class" else y
        if self.label is not None:
            wanted = Slice({**(self.where or {}), _TARGET: self.label})
        keep = tuple(real.columns)  # nothing leaves the model, so nothing needs hiding
        plan = Plan(self.method, _TARGET, wanted, self.rules, None, keep, (), True, recipe.seed)
        made = plan.run(real, int(np.clip(self.share * inside.sum(), 1, _MOST_MADE)))[0]
        return made, made[_TARGET].to_numpy(float)


def suits(recipe: Recipe) -> bool:
    """Whether the model reads a plain table, and gives a class or a number."""
    kinds = set(recipe.inputs.columns.values())
    return recipe.kind in ("class", "number") and not kinds & {"text", "image"}


def with_extra_rows(
    recipe: Recipe, method: str, share: float, label: Any, where: Any, constraints: Any
) -> tuple[Maker, ...]:
    if not suits(recipe):
        raise InputError(
            "Synthetic rows suit a class or a number that is predicted from a plain table. "
            "For text and images, use dc.augment."
        )
    if method not in (learned := [name for name in names("synthesize") if name != "simulator"]):
        raise unknown("method", method, learned)
    require_positive("share", share, _LARGEST_SHARE)
    if label is not None and label not in recipe.classes:
        raise unknown("class", label, recipe.classes)
    if label is not None and isinstance(where, str):
        raise InputError('With label=, write the slice as where={"column": value}.')
    code = None if label is None else recipe.classes.index(label)
    others = [maker for maker in recipe.makers if not isinstance(maker, ExtraRows)]
    return (*others, ExtraRows(method, share, code, where, tuple(parse_all(constraints))))
