"""Reading a table for its checks: one pass, and one more for each check that compares rows."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import pandas as pd

from datacollect.core.chunked import Chunks
from datacollect.core.constraints import Constraint
from datacollect.core.errors import InputError
from datacollect.core.progress import chunks
from datacollect.improvement.validate.schemas import facts
from datacollect.improvement.validate.schemas.cells import Draw
from datacollect.improvement.validate.schemas.column import Column

Broken = np.ndarray | str  # positions, or why the rule could not be tried


@dataclass(frozen=True, eq=False)
class Scan:
    columns: dict[Hashable, facts.Facts]
    rules: dict[Constraint, Broken]
    filled: set[Hashable]  # the rules' columns that have a value


def scan(table: Chunks, columns: Mapping[Hashable, Column], rules: list[Constraint]) -> Scan:
    """The table has all of `columns`, and those of `rules`."""
    alone = [rule for rule in rules if rule.grouped_by is None]
    named = {label for rule in rules for label in rule.columns(table.head)}
    found = table.fold(partial(_scanned, columns, alone, named), _merged, "Checking rows")
    for label, column in columns.items():
        if table.spread and "unique" in column.settings():
            work = partial(facts.repeats, column=column)
            breach = facts.Breach.merged(table.regrouped([label], [label], work, "Finding repeats"))
            if len(breach.positions):
                found.columns[label].breaches["unique"] = breach
    together = [(rule, by) for rule in rules if (by := rule.grouped_by) is not None]
    for part in chunks(len(together), 1, "Checking rules"):
        rule, by = together[part.start]
        labels = rule.columns(table.head)
        pieces = table.regrouped(labels, labels[by], partial(_broken, rule), "Comparing rows")
        found.rules[rule] = _joined(pieces)
    return found


def _scanned(
    columns: Mapping[Hashable, Column],
    rules: list[Constraint],
    named: set[Hashable],
    chunk: pd.DataFrame,
    start: int,
) -> Scan:
    labels, chunk = list(columns), chunk.copy(deep=False)  # in pandas 2, set_axis copies every cell
    chunk.index = pd.RangeIndex(start, start + len(chunk))
    draw = Draw(start, len(chunk))
    steps = (labels[part.start] for part in chunks(len(labels), 1, "Checking columns"))
    return Scan(
        {label: facts.facts_of(chunk[label], columns[label], draw) for label in steps},
        {rule: _broken(rule, chunk) for rule in rules},
        {label for label in named if chunk[label].first_valid_index() is not None},
    )


def _merged(parts: list[Scan]) -> Scan:
    first = parts[0]
    return replace(
        first,
        columns={name: facts.merged([p.columns[name] for p in parts]) for name in first.columns},
        rules={rule: _joined([part.rules[rule] for part in parts]) for rule in first.rules},
        filled=set().union(*(part.filled for part in parts)),
    )


def _broken(rule: Constraint, rows: pd.DataFrame) -> Broken:
    """`rows` are indexed by position."""
    try:
        return rows.index.take(rule.violations(rows)).to_numpy()
    except InputError as error:
        return str(error)


def _joined(parts: list[Broken]) -> Broken:
    errors = (part for part in parts if isinstance(part, str))
    return next(errors, None) or np.sort(np.concatenate(parts))
