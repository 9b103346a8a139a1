"""Cleaning and filling as parts of a model's recipe, learned from its training rows alone."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from datacollect.core.canon import spell_all
from datacollect.core.constraints import parse_all
from datacollect.core.errors import unknown
from datacollect.core.frames import picked, private_copy, require_columns
from datacollect.core.kinds import Kind
from datacollect.core.registry import Method
from datacollect.improvement.clean.clean import clean
from datacollect.improvement.clean.columns import names_things
from datacollect.improvement.clean.recipe import CleaningRecipe
from datacollect.improvement.clean.result import Cleaning
from datacollect.improvement.clean.units import amount
from datacollect.improvement.impute.impute import FILLABLE, Imputer, flag_name
from datacollect.models.recipe import Recipe, Repair

MOST_ROWS = 20_000  # to learn a cleaning from
_LONGEST_CELL = 40  # beyond, a column is prose
_NUMERIC = 0.95
_FEWEST_NUMBERS = 10


def cleanable(frame: pd.DataFrame, kinds: dict[Hashable, Kind]) -> list[Hashable]:
    def is_short(name: Hashable) -> bool:
        return np.median([*map(len, spell_all(frame[name][:200])), 0]) <= _LONGEST_CELL

    own = (name for name in kinds if name in frame and kinds[name] != "image")
    return [name for name in own if kinds[name] != "text" or is_short(name)]


def _usual_unit(column: pd.Series) -> str:
    found = [each.unit for each in map(amount, spell_all(column[:1000])) if each]
    return max(sorted(set(found)), key=found.count, default="")


def _numbers(column: pd.Series, unit: str) -> pd.Series:
    """Bare numbers, and amounts in `unit`, such as "12 oz"."""
    codes, texts = pd.factorize(spell_all(column))
    plain = pd.to_numeric(pd.Series(texts, dtype=object), errors="coerce").to_numpy(float).copy()
    for at in np.flatnonzero(np.isnan(plain)):
        if (found := amount(texts[at])) and found.unit == unit:
            plain[at] = found.value
    return pd.Series(plain[codes], column.index)


def hidden_numbers(cleaning: Cleaning, kinds: dict[Hashable, Kind]) -> list[Hashable]:
    """The columns that were read as text or categories, and are quantities once cleaned."""
    found = []
    for name in cleaning.data:
        if kinds[name] not in ("category", "text") or names_things(cleaning.data[name]):
            continue
        texts = pd.Series(spell_all(cleaning.data[name]), dtype=object)
        texts = texts[texts != ""]
        numbers, coded = _numbers(texts, _usual_unit(texts)), texts.str.match(r"0\d").any()
        if numbers.nunique() >= _FEWEST_NUMBERS and numbers.count() >= _NUMERIC * len(texts):
            found += [] if coded else [name]
    return found


@dataclass(frozen=True)
class Cleaned:
    kinds: tuple[tuple[Hashable, Kind], ...]
    suspects: bool
    numbers: tuple[Hashable, ...]
    constraints: tuple[str, ...]
    seed: int

    def cleaning(self, training: pd.DataFrame) -> Cleaning:
        kinds = dict(self.kinds)
        kinds |= dict.fromkeys(self.numbers, "number")
        rows = picked(training, cleanable(training, kinds))[:MOST_ROWS].reset_index(drop=True)
        # A rule that names the target, or another column that the model lacks, has no say.
        usable = [r for r in self.constraints if set(parse_all(r)[0].names) <= set(map(str, rows))]
        found = clean(rows, constraints=usable, seed=self.seed)
        return found.accept(found.suspects) if self.suspects and len(found.suspects) else found

    def __call__(self, training: pd.DataFrame) -> "Replay":
        found = self.cleaning(training)
        numbers = [name for name in self.numbers if name in found.data]
        return Replay(found.recipe, {name: _usual_unit(found.data[name]) for name in numbers})


@dataclass(frozen=True)
class Replay:
    recipe: CleaningRecipe
    units: dict[Hashable, str]  # of the columns to read as numbers

    def __call__(self, frame: pd.DataFrame) -> pd.DataFrame:
        require_columns(frame, self.units)
        frame = self.recipe.transform(frame) if self.recipe.steps else private_copy(frame)
        for name, unit in self.units.items():
            frame[name] = _numbers(frame[name], unit).to_numpy()
        return frame


@dataclass(frozen=True)
class Filled:
    kinds: tuple[tuple[Hashable, Kind], ...]
    columns: tuple[Hashable, ...]
    flags: tuple[Hashable, ...]
    how: str
    seed: int

    def __call__(self, training: pd.DataFrame) -> Imputer:
        how = (
            Method("simple", {"average": self.how}) if self.how in ("median", "mean") else self.how
        )
        kinds = {name: kind for name, kind in self.kinds if name in training}  # a join may be gone
        return Imputer(training, kinds, self.columns, self.flags, how, self.seed)


def with_cleaning(
    recipe: Recipe,
    suspects: bool = False,
    numbers: Sequence[Hashable] = (),
    constraints: Sequence[str] = (),
) -> Recipe:
    """It replaces an earlier cleaning, and comes after joins and before filling."""
    _require_features(recipe, numbers)
    first = [one for one in recipe.inputs.repairs if not isinstance(one, Cleaned | Filled)]
    last = [one for one in recipe.inputs.repairs if isinstance(one, Filled)]
    earlier = next((one for one in recipe.inputs.repairs if isinstance(one, Cleaned)), None)
    kinds = tuple({**recipe.inputs.columns, **dict(earlier.kinds if earlier else ())}.items())
    repair = Cleaned(kinds, suspects, tuple(numbers), tuple(constraints), recipe.seed)
    restored = {name: kind for name, kind in kinds if name in recipe.inputs.columns}
    return _with(recipe, [*first, repair, *last], restored | dict.fromkeys(numbers, "number"))


def with_filling(
    recipe: Recipe, how: str, columns: Sequence[Hashable], flags: Sequence[Hashable]
) -> Recipe:
    _require_features(recipe, flags)
    earlier = [one for one in recipe.inputs.repairs if isinstance(one, Filled)]
    marks = {flag_name(name) for one in earlier for name in one.flags}
    kinds = {
        c: kind for c, kind in recipe.inputs.columns.items() if kind in FILLABLE and c not in marks
    }
    repair = Filled(tuple(kinds.items()), tuple(columns or kinds), tuple(flags), how, recipe.seed)
    repairs = dict.fromkeys([*recipe.inputs.repairs, repair])
    return _with(recipe, [*repairs], dict.fromkeys(map(flag_name, flags), "category"))


def narrowed(recipe: Recipe) -> Recipe:
    """With repairs that neither need nor learn from columns that the model has dropped."""
    kept = recipe.inputs.columns

    def narrow(repair: Repair) -> Repair:
        if not isinstance(repair, Cleaned | Filled):
            return repair
        kinds = tuple(pair for pair in repair.kinds if pair[0] in kept)
        if isinstance(repair, Cleaned):
            return replace(
                repair, kinds=kinds, numbers=tuple(filter(kept.__contains__, repair.numbers))
            )
        flags = tuple(name for name in repair.flags if flag_name(name) in kept)
        return replace(repair, kinds=kinds, flags=flags)

    return _with(recipe, [*map(narrow, recipe.inputs.repairs)], {})


def _require_features(recipe: Recipe, names: Sequence[Hashable]) -> None:
    """Any other column, such as the target, would become a feature."""
    for name in names:
        if name not in recipe.inputs.columns:
            raise unknown("feature", name, recipe.inputs.columns)


def _with(recipe: Recipe, repairs: Sequence[Repair], kinds: dict[Hashable, Kind]) -> Recipe:
    columns = {**recipe.inputs.columns, **kinds}
    encoders = {
        kind: name for kind, name in recipe.inputs.encoders.items() if kind in columns.values()
    }
    inputs = replace(recipe.inputs, columns=columns, encoders=encoders, repairs=tuple(repairs))
    return replace(recipe, inputs=inputs)
