"""Rows that repeat within a table, and rows that two tables share. Both counts are exact."""

from collections.abc import Sequence
from math import prod

import numpy as np
import pandas as pd

from datacollect.core.images import content_of
from datacollect.improvement.validate.overview.columns import Column
from datacollect.improvement.validate.overview.sources import Source
from datacollect.improvement.validate.overview.tables import Tables
from datacollect.improvement.validate.overview.twins import twins

MOST_FILES = 5000  # beyond this many, image files are compared by path
_ROOM = 20  # possible rows per actual row, below which equal rows are no surprise

Studied = tuple[Column, list[Source | None]]


def duplicates(tables: Tables, studied: Sequence[Studied], at: int) -> int:
    """How many rows repeat an earlier one, as `DataFrame.duplicated` counts."""
    table, rows = list(tables.sizes.items())[at]
    present = [
        (summary.distinct, column, source)
        for column, sources in studied
        if (summary := column.summaries[at]) and (source := sources[at])
    ]
    present.sort(key=lambda item: -item[0])
    counted = (distinct for distinct, column, _ in present if tables.exact or column.kind == "id")
    if not present or rows in counted:
        return 0
    sources = {column.name: source for _, column, source in present}
    return twins(tables, {table: sources}, Source.cells)[0]


def shared(tables: Tables, studied: Sequence[Studied], at: int) -> tuple[int, bool]:
    """How many of a table's rows are in the first table too, and whether chance explains that."""
    names, sizes = list(tables.sizes), list(tables.sizes.values())
    columns, by_chance = _compared(studied, at, sizes[0])
    if not columns:
        return 0, False
    sides = {
        table: {column.name: pair[side] for column, pair in columns}
        for side, table in enumerate([names[0], names[at]])
    }
    by_content = sizes[0] + sizes[at] <= MOST_FILES and tables.exact
    return twins(tables, sides, _contents if by_content else Source.read)[1], by_chance


def _compared(
    studied: Sequence[Studied], table: int, rows: int
) -> tuple[list[tuple[Column, tuple[Source, Source]]], bool]:
    """The columns that show a row to be in the first table too, and whether chance could.

    Ids and the target are left out, since a copy may have a new id or lack its label. Where
    the other columns leave too few possible rows to tell a copy by, they count as well.
    """
    common = [
        (column, summary.distinct + bool(summary.missing), (first, other))
        for column, sources in studied
        if (summary := column.summaries[0]) and (first := sources[0]) and (other := sources[table])
    ]
    common.sort(key=lambda item: -item[1])
    content = [item for item in common if item[0].kind != "id" and not item[0].role]

    def is_roomy(items: list[tuple[Column, int, tuple[Source, Source]]]) -> bool:
        unique = any(distinct > 0.9 * rows for _, distinct, _ in items)
        return unique or prod(distinct for _, distinct, _ in items) >= _ROOM * rows

    chosen = content if is_roomy(content) else common
    return [(column, pair) for column, _, pair in chosen], not is_roomy(chosen)


def _contents(source: Source, rows: np.ndarray | None) -> pd.Series:
    cells = source.read(rows)
    return cells.map(content_of, na_action="ignore") if source.form == "image" else cells
