"""What a method is given, and what it gives back."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd

from datacollect.core.canon import spell_all
from datacollect.core.errors import InputError, require_count, unknown
from datacollect.core.frames import is_blank
from datacollect.core.kinds import Kind
from datacollect.models.features import Featurizer
from datacollect.models.prediction import indicators
from datacollect.models.recipe import Recipe

FEWEST_WORDS = 3  # in a column of sentences; fewer are names or titles
_SAMPLE = 3000


@dataclass(frozen=True, eq=False)
class Made:
    """Each new row is its origin with other values in `cells`."""

    origins: np.ndarray
    cells: Mapping[Hashable, pd.Series]
    findings: pd.DataFrame | None = None  # the policy or the rules that were found
    mixed: tuple[np.ndarray, np.ndarray] | None = None  # a second parent, and its share
    notes: tuple[str, ...] = ()

    def rows(self, frame: pd.DataFrame) -> pd.DataFrame:
        rows = frame.iloc[self.origins].reset_index(drop=True)
        for name, values in self.cells.items():
            rows[name] = values.reset_index(drop=True)
        return rows


@dataclass(frozen=True, eq=False)
class Source:
    """Real labeled rows. `y` is `frame[target]` as the recipe's model reads it."""

    frame: pd.DataFrame
    target: Hashable
    y: np.ndarray
    recipe: Recipe
    n: int | None = None
    balance: bool | None = None
    rng: np.random.Generator = field(init=False)

    def __post_init__(self) -> None:
        if self.recipe.kind == "spans":
            raise InputError("A changed text would move its spans. Augment another kind of target.")
        vars(self)["rng"] = np.random.default_rng(self.recipe.seed)

    @cached_property
    def strata(self) -> np.ndarray:
        """A number for each distinct label. Numeric targets are all in one."""
        numeric = self.recipe.kind == "number"
        return np.zeros(len(self.y), dtype=int) if numeric else pd.factorize(self.y)[0]

    @cached_property
    def targets(self) -> np.ndarray:
        """The labels as a centered matrix to regress on."""
        kind, width = self.recipe.kind, len(self.recipe.classes)
        if kind == "set":
            matrix = indicators(self.y, width) * 1.0
        else:
            matrix = self.y[:, None] if kind == "number" else self.y[:, None] == np.arange(width)
        return matrix - matrix.mean(axis=0)

    def named(self, *kinds: Kind) -> list[Hashable]:
        return [name for name, kind in self.recipe.inputs.columns.items() if kind in kinds]

    def column(self, kind: Kind, name: Hashable | None) -> Hashable:
        """The column to change: the one named, the first of images, or the wordiest."""
        found = self.named(kind)
        if not found:
            raise InputError(f'No feature holds {kind} data. Choose another method, or "auto".')
        if name is not None and name not in found:
            raise unknown(f"{kind} column", name, found)
        if name is not None:
            return name
        return max(found, key=self.words_in) if kind == "text" else found[0]

    def words_in(self, name: Hashable) -> float:
        return float(np.mean([len(t.split()) for t in spell_all(self.frame[name].iloc[:_SAMPLE])]))

    def filled(self, name: Hashable) -> np.ndarray:
        rows = np.flatnonzero(~is_blank(self.frame[name]))
        if not len(rows):
            raise InputError(f"{name!r} is blank in every labeled row. Choose another column.")
        return rows

    def featurizer(self, names: list[Hashable]) -> Featurizer:
        inputs = self.recipe.inputs
        sample = self.frame.sample(min(len(self.frame), _SAMPLE), random_state=0)
        return Featurizer(sample, {name: inputs.columns[name] for name in names}, inputs.encoders)

    def draw(self, among: np.ndarray | None = None, balance: bool = False) -> np.ndarray:
        """Origins for the new rows, each used about as often as any other of its class."""
        among = np.arange(len(self.y)) if among is None else among
        if not len(among):
            return among
        if not (balance if self.balance is None else self.balance):
            return np.sort(np.resize(self.rng.permutation(among), self.n or len(among)))
        members = list(pd.Series(among).groupby(self.strata[among]).indices.values())
        counts = np.bincount(self.strata)[[self.strata[among[rows[0]]] for rows in members]]
        n = self.n or int((np.bincount(self.strata).max() - counts).sum()) or len(among)
        parts = zip(members, levelling(counts, n), strict=True)
        drawn = [np.resize(self.rng.permutation(among[rows]), size) for rows, size in parts]
        return np.sort(np.concatenate(drawn))


def levelling(counts: np.ndarray, n: int) -> np.ndarray:
    """Share out `n` so that the smallest counts rise first.

    >>> levelling(np.array([50, 3, 10]), 11).tolist()
    [0, 9, 2]
    """
    level = ((np.sort(counts).cumsum() + n) // np.arange(1, len(counts) + 1)).min()
    added = (level - counts).clip(0)
    added[np.flatnonzero(counts <= level)[: n - added.sum()]] += 1
    return added


def require_up_to(name: str, value: int, most: int) -> None:
    require_count(name, value)
    if value > most:
        raise InputError(f"{name}={value:,} would take too long. Pass at most {most:,}.")
