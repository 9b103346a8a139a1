"""A value typed at the end of the cell next to its own, which is left blank: "Austin TX"."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

import numpy as np

from datacollect.improvement.clean.columns import BLANK, Column, Table
from datacollect.improvement.clean.findings import Finding, of_cells
from datacollect.improvement.clean.lookups import stored
from datacollect.models.prediction import objects

_MOST_VALUES = 500
_LEAST_CELLS = 3


def split(full: Column, empty: Column, values: list[str]) -> tuple[np.ndarray, ...]:
    """The rows where `empty` is blank and `full` ends with one of `values`, and both parts."""
    rows = np.flatnonzero((empty.codes == BLANK) & (full.codes != BLANK))
    known = set(values)
    parts = {code: _parts(full.texts[code], known) for code in np.unique(full.codes[rows])}
    rows = rows[[parts[code] is not None for code in full.codes[rows]]]
    found = [part for code in full.codes[rows] if (part := parts[code])]
    return rows, objects(head for head, _ in found), objects(tail for _, tail in found)


def _parts(text: str, known: set[str]) -> tuple[str, str] | None:
    for gap in re.finditer(r"(?<=\S),? +", text):
        if text[gap.end() :] in known:
            return text[: gap.start()], text[gap.end() :]
    return None


def spills(table: Table) -> Iterator[Finding]:
    for full, empty in pairwise(table.values()):
        blanks = len(empty.codes) - empty.filled
        if not (full.is_text and empty.is_text and len(empty.values) <= _MOST_VALUES and blanks):
            continue
        values = list(empty.strings())
        rows, heads, tails = split(full, empty, values)
        if len(rows) < max(_LEAST_CELLS, 0.5 * blanks):
            continue
        # Where the neighbour is filled, such endings must be rare, and the heads must be known.
        elsewhere = [full.texts[c] for c in full.codes[empty.codes != BLANK][:500] if c != BLANK]
        if sum(_parts(text, set(values)) is not None for text in elsewhere) > 0.02 * len(elsewhere):
            continue
        confidence = 0.96 if (full.values.get_indexer(heads) >= 0).mean() >= 0.5 else 0.7
        reason = f"The end of {full.name} belongs in {empty.name}, which is blank."
        rule = {"op": "spill", "into": stored(empty.name), "values": values}
        title = f"{empty.name} at the end"
        yield replace(
            of_cells(full.name, "format", title, rows, heads, confidence, reason),
            rule=rule,
            given=empty.name,
        )
        title = f"moved from {full.name}"
        moved = of_cells(empty.name, "format", title, rows, tails, confidence, reason)
        yield replace(moved, given=full.name)
