"""Joins as a part of a model's recipe, and as the JSON of a step."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from hashlib import blake2b
from pathlib import Path
from typing import Any

import pandas as pd

from datacollect.acquisition.enrich.joining.joiner import Joiner
from datacollect.acquisition.enrich.joining.plan import Join
from datacollect.acquisition.enrich.joining.table import Table, Tables
from datacollect.acquisition.lake.files import read_origin
from datacollect.core.canon import spell_all
from datacollect.core.errors import InputError
from datacollect.core.writing import write_whole
from datacollect.models.recipe import Recipe
from datacollect.store.vectors import cache_folder


@dataclass(frozen=True)
class Joined:
    """Makes its joins on any frame. They use no label, so there is nothing to learn."""

    joiners: tuple[Joiner, ...]

    def __call__(self, frame: pd.DataFrame) -> pd.DataFrame:
        for joiner in self.joiners:
            frame = joiner(frame)
        return frame


@dataclass(frozen=True)
class Joining:
    """Reads its tables whenever it is fitted, unless they are `held`."""

    joins: tuple[Join, ...]
    files: Mapping[str, Sequence[Any]] = field(default_factory=dict, hash=False)  # path and sheet
    held: Mapping[str, Table] | None = field(default=None, repr=False, hash=False)

    def __call__(self, training: pd.DataFrame) -> Joined:
        tables = Tables(self._read) if self.held is None else self.held
        return Joined(tuple(Joiner(join, tables) for join in self.joins))

    def _read(self, table: str) -> pd.DataFrame:
        try:
            return read_origin(*self.files[table])
        except InputError as error:
            raise InputError(
                f"The model joins {table!r}. {error} Or join anew with %dc join, or do without "
                'joins: task.apply("join").'
            ) from None


def joins_in(recipe: Recipe) -> tuple[Join, ...]:
    repairs = recipe.inputs.repairs
    return next((repair.joins for repair in repairs if isinstance(repair, Joining)), ())


def with_joins(recipe: Recipe, joining: Joining) -> Recipe:
    """The recipe with these joins in place of any that it has."""
    gone = {feature.name for join in joins_in(recipe) for feature in join.features}
    columns = {name: kind for name, kind in recipe.inputs.columns.items() if name not in gone}
    columns |= {feature.name: feature.kind for join in joining.joins for feature in join.features}
    others = [repair for repair in recipe.inputs.repairs if not isinstance(repair, Joining)]
    repairs = (joining, *others) if joining.joins else tuple(others)
    return replace(recipe, inputs=replace(recipe.inputs, columns=columns, repairs=repairs))


def step_of(joins: Iterable[Join], lake: Any, tables: Mapping[str, Table]) -> dict[str, Any]:
    """What `task.apply` takes. A table that has no file is given one in the user's cache."""
    joins, files = list(joins), {}
    for name in dict.fromkeys(hop.table for join in joins for hop in join.hops):
        path, part = lake.origin(name) or (_saved(tables[name].frame), None)
        files[name] = [Path(path).resolve().as_posix(), part or None]
    return {"step": "join", "options": {"joins": [j.to_dict() for j in joins], "files": files}}


def _saved(frame: pd.DataFrame) -> Path:
    mixed = [name for name in frame.columns if frame[name].dtype == object]
    frame = frame.reset_index(drop=True)
    for name in mixed:
        frame[name] = pd.Series(spell_all(frame[name]), dtype="string").replace("", None)
    content = frame.to_parquet()
    path = cache_folder() / "joined" / f"{blake2b(content, digest_size=12).hexdigest()}.parquet"
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    if not path.exists() or path.stat().st_size != len(content):
        write_whole(path, content)
    return path
