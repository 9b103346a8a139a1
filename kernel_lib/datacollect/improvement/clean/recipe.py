"""A cleaning as JSON, to replay on new rows."""

import json
from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from datacollect.core.errors import InputError, counted, listing
from datacollect.core.frames import as_frame
from datacollect.core.writing import write_whole
from datacollect.improvement.clean.cells import cast, edited
from datacollect.improvement.clean.columns import Column, Table, columns_of
from datacollect.improvement.clean.conversions import converted
from datacollect.improvement.clean.detectors.spills import split
from datacollect.improvement.clean.findings import Rule
from datacollect.improvement.clean.lookups import combinations, keys_of, looked_up, matches, stored
from datacollect.improvement.clean.rewrites import OPS, rewritten
from datacollect.models.prediction import objects

_FORMAT = 1
_OPS = {*OPS, "spill", "lookup", "cells", "convert"}


@dataclass(frozen=True, repr=False)
class CleaningRecipe:
    """The steps of a cleaning. They depend on no other row, and never drop or reorder rows."""

    steps: list[Rule]
    blank: str | None = None

    def transform(self, df: Any) -> pd.DataFrame:
        """A cleaned copy. Steps are skipped for columns that `df` lacks."""
        frame = as_frame(df)
        try:
            return self._transformed(frame)
        except InputError:
            raise
        except (ArithmeticError, AttributeError, LookupError, TypeError, ValueError) as error:
            raise InputError(
                f"A step of the recipe cannot be run ({error!r}). If its file was edited, "
                "save it again with recipe.save()."
            ) from error

    def _transformed(self, frame: pd.DataFrame) -> pd.DataFrame:
        raw = columns_of(frame, frame.columns)
        if self.steps and not any(step["column"] in map(stored, frame) for step in self.steps):
            names = listing(dict.fromkeys(step["column"] for step in self.steps))
            raise InputError(f"The recipe cleans {names}, none of which df has. Check the names.")
        table = replayed(self.steps, frame, raw)
        edits = {}
        for name, column in table.items():
            rows = np.flatnonzero(column.codes != raw[name].codes)
            edits[name] = (rows, column.at(column.codes[rows]))
        return with_conversions(edited(frame, edits, self.blank), self.steps)

    def to_dict(self) -> dict[str, Any]:
        return {"format": _FORMAT, "blank": self.blank, "steps": self.steps}

    def save(self, path: str | Path) -> None:
        write_whole(Path(path).expanduser().resolve(), json.dumps(self.to_dict(), allow_nan=False))

    @staticmethod
    def load(source: str | Path | Mapping[str, Any]) -> "CleaningRecipe":
        """Read a saved file, or what `to_dict` gave."""
        try:
            found: Any = source
            if not isinstance(source, Mapping):
                found = json.loads(Path(source).expanduser().read_bytes())
            known = all(
                step["op"] in _OPS and not isinstance(step["column"], list | dict)
                for step in found["steps"]
            )
            if found["format"] != _FORMAT or not known:
                raise ValueError("another format")
            return CleaningRecipe(list(found["steps"]), found["blank"])
        except (OSError, KeyError, TypeError, ValueError) as error:
            raise InputError(
                f"Cannot read a cleaning recipe ({error}). Pass a file that recipe.save() wrote."
            ) from None

    def __repr__(self) -> str:
        columns = counted(len({step["column"] for step in self.steps}), "column")
        return f"A cleaning recipe with {counted(len(self.steps), 'step')} on {columns}"


def with_conversions(frame: pd.DataFrame, steps: list[Rule]) -> pd.DataFrame:
    """Convert the columns of a frame that nobody else holds."""
    places = {stored(name): place for place, name in enumerate(frame.columns)}
    for step in steps:
        if step["op"] == "convert" and (place := places.get(step["column"])) is not None:
            frame.isetitem(place, converted(frame.iloc[:, place], step))
    return frame


def replayed(steps: list[Rule], frame: pd.DataFrame, raw: Table) -> Table:
    """The columns after the steps. Their codes extend those of `raw`."""
    names = {stored(name): name for name in raw}
    before = {key: raw[name] for key, name in names.items()}
    table = dict(before)

    def write(key: Any, rows: np.ndarray, new: np.ndarray) -> None:
        column = table[key]
        if not column.is_text:
            cells = frame[names[key]]
            typed = {value: cast(cells, value) for value in set(new)}
            new = objects(map(typed.get, new))
        table[key] = column.with_cells(rows, new)

    for step in steps:
        key, op = step["column"], step["op"]
        if not {key, *step.get("by", []), step.get("into", key)} <= set(table):
            continue
        column = table[key]
        if op == "cells":
            write(key, *matches(before, [key, *step["by"]], step["rows"]))
        elif op == "lookup":
            write(key, *looked_up(step, column, table))
        elif op == "spill":
            rows, heads, tails = split(column, table[step["into"]], step["values"])
            write(key, rows, heads)
            write(step["into"], rows, tails)
        elif op in OPS and column.is_text:
            changed = rewritten(step, list(column.strings()))
            rows = column.where(column.coded(objects(changed))[1])
            write(key, rows, objects(map(changed.get, column.at(column.codes[rows]))))
    return {name: table[key] for key, name in names.items()}


def remembered(
    raw: Table, ruled: Column, wanted: Column, hints: list[Hashable], checked: np.ndarray
) -> list[Rule]:
    """Steps for the cells where the rules' result is not the wanted one.

    Each is keyed by the cell's own value and the fewest other columns that tell it apart from
    cells with another outcome. A cell that a person `checked` is keyed by its whole row, since
    the same value may be right elsewhere. One of several identical rows cannot be told apart.
    """
    name = wanted.name
    outcome = wanted.codes
    left = ruled.coded(wanted.at(np.arange(-1, len(wanted.values))))[1][outcome + 1] != ruled.codes
    others = [other for other in raw if other != name]
    contexts = [[hint] for hint in hints if hint in others]
    blank = raw[name].codes < 0
    steps = []
    for by in [*contexts, others] if hints else [[], others]:
        if not left.any():
            break
        cases, first = combinations([raw[each].codes for each in [name, *by]])
        mixed = np.bincount(cases, outcome != outcome[first][cases]) > 0
        covered = left & ~mixed[cases] & (bool(by) | ~blank)
        covered[checked] &= by is others
        rows = first[np.unique(cases[covered])]
        keys, values = keys_of(raw, [name, *by], rows), map(stored, wanted.at(outcome[rows]))
        entries = [[*key, value] for key, value in zip(keys, values, strict=True)]
        if entries:
            step = {"column": stored(name), "op": "cells", "by": [stored(each) for each in by]}
            steps.append(step | {"rows": entries})
        left &= ~covered
    return steps
