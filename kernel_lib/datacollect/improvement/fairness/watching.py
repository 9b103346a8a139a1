"""The gaps of a task's model on its held-out rows, and a warning if a step widens one."""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from datacollect.core.errors import InputError, listing
from datacollect.core.frames import picked
from datacollect.improvement.fairness.adjusting import FairCuts
from datacollect.improvement.fairness.auditing import measures
from datacollect.improvement.fairness.auditing.grouping import grouping_of
from datacollect.improvement.fairness.gaps import gap_of
from datacollect.improvement.fairness.groups import FEWEST
from datacollect.improvement.fairness.posing import class_in_focus
from datacollect.models.recipe import Recipe
from datacollect.models.study import Study

_USUAL = ("equalized_odds", "demographic_parity")
_DRAWS = 1000
_SURE = 0.95
_NOTICEABLE = 0.01


@dataclass(frozen=True, eq=False)
class Watch:
    """One gap among the scored rows."""

    columns: tuple[Hashable, ...]
    criterion: str
    one: int  # the class that counts as yes
    y: np.ndarray
    groups: np.ndarray

    @staticmethod
    def of(study: Study, columns: Sequence[Hashable], criterion: str, one: int) -> "Watch":
        groups = grouping_of(picked(study.bench.frame, columns).iloc[study.scored]).codes
        y = study.y[study.scored] == one
        return Watch(tuple(columns), criterion, one, y, pd.factorize(groups)[0])

    def __str__(self) -> str:
        return f"{self.criterion.replace('_', ' ')} gap by {listing(self.columns)}"

    def gap(self, answers: np.ndarray) -> tuple[float, float, float]:
        """Its value and its 95% interval."""
        return gap_of(self.y, answers == self.one, self.groups, self.criterion)

    def widened(self, before: np.ndarray, after: np.ndarray) -> tuple[float, float] | None:
        """The gap before and after, if a paired Bayesian bootstrap is sure that it has grown.

        Rates over a few rows are left out, since their luck would drown the others.
        """
        count = self.groups.max() + 1
        places = ((self.groups * 2 + self.y) * 2 + (before == self.one)) * 2 + (after == self.one)
        counts = np.bincount(places, minlength=count * 8).reshape(count, 2, 2, 2)
        draws = np.random.default_rng(0).gamma(counts, size=(_DRAWS, *counts.shape))
        joint = np.concatenate([counts[None], draws])
        cells = np.zeros((2, *joint.shape[:2], 3, 3))
        cells[..., :2, :2] = joint.sum(axis=-1), joint.sum(axis=-2)
        spreads = [np.zeros(cells.shape[:2])]
        for name in measures.rates_of(self.criterion):
            large = np.sum(measures.sides(cells[:, 0], name), axis=0).min(axis=0) >= FEWEST
            if large.any():
                spreads.append(np.ptp(measures.rate(cells[:, :, large], name), axis=-1))
        old, new = np.max(spreads, axis=0)
        sure = np.mean(new > old) >= _SURE and new[0] - old[0] >= _NOTICEABLE
        return (old[0], new[0]) if sure else None


def watches(
    study: Study, sensitive: Sequence[Hashable], positive: Any, favorable: Any
) -> Iterator[Watch]:
    """The gap that the model's step is to close, then the usual ones for each sensitive column."""
    recipe, present = study.recipe, set(study.bench.frame.columns)
    if recipe.kind != "class" or not study.learnable or not len(study.scored):
        return
    goals = []
    if isinstance(step := recipe.adjuster, FairCuts):
        goals.append((step.sensitive, step.criterion, step.one))
    for name in sensitive:
        for criterion in _USUAL:
            try:
                one = class_in_focus(recipe.classes, criterion, positive, favorable)[0]
            except InputError:  # of many classes, none is named
                continue
            goals.append(((name,), criterion, one))
    for columns, criterion, one in dict.fromkeys(goals):
        if present.issuperset(columns):
            try:
                yield Watch.of(study, columns, criterion, one)
            except InputError:  # such as names, which are sensitive but form no groups
                continue


def widenings(study: Study, watched: Iterator[Watch], changed: Recipe) -> tuple[str, ...]:
    """A sentence on each gap that the recipe `changed` makes wider than the study's own."""
    if not (listed := list(watched)):
        return ()
    before, after = study.predict(study.scored).values, study.answers(changed)
    return tuple(
        f"This step widens the {watch} from {gaps[0]:.3f} to {gaps[1]:.3f}."
        for watch in listed
        if (gaps := watch.widened(before, after))
    )
