"""What the user knows: constraints, reference tables and corrected cells."""

from collections.abc import Hashable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from datacollect.core import conditions
from datacollect.core.constraints import Condition, Constraint, Dependency
from datacollect.core.errors import InputError, listing
from datacollect.core.frames import as_frame, picked, require_columns
from datacollect.improvement.clean.cells import cast
from datacollect.improvement.clean.columns import BLANK, Column, Table
from datacollect.improvement.clean.dependencies import Tally
from datacollect.improvement.clean.evidence import Link
from datacollect.improvement.clean.findings import Finding, of_values, quoted
from datacollect.improvement.clean.likeness import UNLIKELY, coincidence, folded, neighbors
from datacollect.models.prediction import objects

Labels = Mapping[Hashable, Mapping[int, Any]]  # by column, then position


@dataclass(frozen=True, eq=False)
class Given:
    frame: pd.DataFrame
    constraints: list[Constraint]
    references: list[pd.DataFrame]
    labels: Labels
    source: Hashable | None
    dayfirst: bool | None
    seed: int

    def checked(self, name: Hashable) -> tuple[np.ndarray, np.ndarray]:
        """The positions of a column's corrected or confirmed cells, and their values."""
        cells = self.labels.get(name, {})
        return np.fromiter(cells, int), objects(cells.values())

    def allowed(self, column: Column) -> set[Any] | None:
        """The values that the reference tables list for a column."""
        listed = [table[column.name] for table in self.references if column.name in table]
        return {value for each in listed for value in each.dropna()} if listed else None


def read_labels(frame: pd.DataFrame, labels: Any) -> Labels:
    """Corrected rows, as a table or as `{row: {column: value}}`, under the frame's index."""
    if labels is None:
        return {}
    if isinstance(labels, Mapping):
        if not all(isinstance(cells, Mapping) for cells in labels.values()):
            raise InputError("Pass labels as corrected rows of df, or as {row: {column: value}}.")
        names, rows = list(labels), list(labels.values())
    else:
        table = as_frame(labels, "labels")
        names, rows = list(table.index), table.to_dict("records")
    if not frame.index.is_unique:
        raise InputError("df's index repeats, so labels cannot name rows. Call df.reset_index().")
    if absent := [name for name in names if name not in frame.index]:
        raise InputError(f"labels has rows that df lacks: {listing(absent)}. Keep df's index.")
    found: dict[Hashable, dict[int, Any]] = {}
    for name, row in zip(names, rows, strict=True):
        require_columns(frame, row)
        for column, value in row.items():
            if pd.api.types.is_scalar(value):
                found.setdefault(column, {})[frame.index.get_loc(name)] = cast(frame[column], value)
    return found


def read_references(frame: pd.DataFrame, reference: Any) -> list[pd.DataFrame]:
    """Each table's columns that the frame has too, in the frame's types."""
    if isinstance(reference, Mapping):
        reference = [pd.Series(list(values), name=name) for name, values in reference.items()]
    tables = []
    for each in reference if isinstance(reference, list | tuple) else [reference]:
        if each is None:
            continue
        table = as_frame(each, "reference")
        if not (shared := [name for name in table if name in frame]):
            raise InputError(
                f"The reference table has {listing(table.columns)}, none of which df has. "
                "Rename its columns as in df."
            )
        cells = {
            name: objects(cast(column, value) for value in table[name])
            for name, column in picked(frame, shared).items()
        }
        tables.append(pd.DataFrame(cells, dtype=object).drop_duplicates())
    return tables


def unlisted(column: Column, given: Given) -> Iterator[Finding]:
    """Values that a reference table or a rule such as `plan in ('a', 'b')` does not allow."""
    allowed, origin = given.allowed(column), "the reference"
    for rule in given.constraints:
        if isinstance(rule, Condition) and rule.names == (str(column.name),) and column.is_text:
            broken = rule.violations(pd.DataFrame({column.name: column.values}))
            passing = set(column.values.delete(broken))
            allowed, origin = passing if allowed is None else allowed & passing, rule.text
    if allowed is None or not column.is_text:
        return
    known = sorted(value for value in allowed if isinstance(value, str))
    counts = column.strings()
    odd = [text for text in counts if text not in allowed]
    options: dict[str, dict[str, float]] = {text: {} for text in odd}
    keys = {folded(text): text for text in known}
    for at, place in neighbors(odd, known):
        options[odd[at]][known[place]] = coincidence(odd[at], known[place])
    verdicts = {}
    for text, chances in options.items():
        if folded(text) in keys:
            chances = {keys[folded(text)]: 0.0}
        if close := [other for other, chance in chances.items() if chance < 1] or [*chances]:
            best = min(close, key=chances.__getitem__)
            rare = counts[text] <= max(3, counts.get(best, 0))  # else the list may be incomplete
            clear = len(close) == 1 and chances[best] < 5 * UNLIKELY
            confidence = 0.97 if clear and (rare or not chances[best]) else 0.6
            verdicts[text] = (best, confidence, f"It is not in {origin}, but {quoted(best)} is.")
    yield from of_values(column, "typo", "close to an allowed value", verdicts)


def declared_links(column: Column, table: Table, given: Given) -> tuple[Column, list[Link]]:
    """The user's dependencies for a column, which gains room for the reference tables' values."""
    lookups = []
    for reference in given.references:
        keys = [name for name in reference if name in table and reference[name].dropna().is_unique]
        if keys and column.name in reference and column.name != keys[0]:
            known = reference.dropna(subset=[keys[0]])
            column, codes = column.coded(known[column.name].to_numpy(object))
            places = pd.Index(known[keys[0]], dtype=object).get_indexer(table[keys[0]].values)
            lookups.append((keys[0], np.append(np.append(codes, BLANK)[places], BLANK)))
    links = [
        Link((key,), column, Tally(table[key].codes, column), True, listed)
        for key, listed in lookups
    ]
    for rule in given.constraints:
        *left, right = rule.columns(given.frame)
        if isinstance(rule, Dependency) and right == column.name and set(left) <= set(table):
            sides = [pd.Series(table[name].codes) for name in left]
            groups = conditions.groups([side.where(side != BLANK) for side in sides])
            links.append(Link(tuple(left), column, Tally(groups, column), True))
    return column, links
