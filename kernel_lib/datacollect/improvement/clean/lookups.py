"""A dependency as a step of the recipe: the value that each known key calls for."""

from typing import Any

import numpy as np
import pandas as pd

from datacollect.core.frames import plain
from datacollect.improvement.clean.columns import BLANK, Column, Table, text_of
from datacollect.improvement.clean.evidence import Link
from datacollect.improvement.clean.findings import Rule
from datacollect.improvement.clean.likeness import coincidence, folded, is_near
from datacollect.models.prediction import objects

_MOST_KEYS = 50_000


def stored(value: Any) -> Any:
    """A cell, or a column's name, as JSON."""
    value = tuple(map(plain, value)) if isinstance(value, tuple) else plain(value)
    finite = isinstance(value, float) and np.isfinite(value)
    return value if finite or value is None or isinstance(value, str | int) else str(value)


def keys_of(table: Table, names: list[Any], rows: np.ndarray) -> list[tuple[str, ...]]:
    sides = [map(text_of, table[name].at(table[name].codes[rows])) for name in names]
    return list(zip(*sides, strict=True))


def lookup_rule(link: Link, table: Table) -> Rule | None:
    """A declared dependency is enforced. A discovered one only mends typos."""
    column, tally = link.column, link.tally
    if not (link.declared or column.is_text):
        return None
    groups, rows = np.unique(tally.groups, return_index=True)
    support, size = tally.top[1][groups], tally.size[groups]
    clear = (support >= (1 if link.declared else 3)) & (support >= 0.8 * size)
    rows = rows[(link.expected[rows] != BLANK) & (clear | (link.listed is not None))][:_MOST_KEYS]
    keys = keys_of(table, list(link.by), rows)
    values = map(stored, column.at(link.expected[rows]))
    return {
        "op": "lookup",
        "by": [stored(name) for name in link.by],
        "rows": [[*key, value] for key, value in zip(keys, values, strict=True)],
        "fills": link.declared,
        "enforced": link.declared,
    }


def looked_up(rule: Rule, column: Column, table: Table) -> tuple[np.ndarray, np.ndarray]:
    """The positions that a lookup changes, and their new values as JSON has them."""
    rows, new = matches(table, rule["by"], rule["rows"])
    known = {text_of(row[-1]) for row in rule["rows"]}
    wanted, values = pd.factorize(new)
    cases, first = combinations([column.codes[rows], wanted])

    def changes(code: int, value: Any) -> bool:
        if code == BLANK:
            return bool(rule["fills"])
        old, usual = column.texts[code], text_of(value)
        if old == usual or rule["enforced"]:
            return old != usual
        mistyped = is_near(old, usual) and coincidence(old, usual) < 0.5
        return old not in known and (mistyped or folded(old) == folded(usual))

    verdicts = map(changes, column.codes[rows[first]], values[wanted[first]])
    changed = np.fromiter(verdicts, bool)[cases]
    return rows[changed], new[changed]


def matches(table: Table, names: list[Any], entries: list[list[Any]]) -> tuple[np.ndarray, ...]:
    """The rows whose cells in `names` are the start of an entry, and that entry's last item."""
    known = {tuple(entry[:-1]): entry[-1] for entry in entries}
    heads = {key[0] for key in known}
    lead = table[names[0]]
    rows = lead.where(
        [code for code, text in enumerate(lead.texts) if text in heads] + [BLANK] * ("" in heads)
    )
    cases, first = combinations([table[name].codes[rows] for name in names])
    keys = keys_of(table, names, rows[first])
    hit = np.array([key in known for key in keys], bool)[cases]
    return rows[hit], objects(map(known.get, keys))[cases[hit]]


def combinations(codes: list[np.ndarray]) -> tuple[np.ndarray, np.ndarray]:
    """A number for each distinct combination of codes, and where each is first seen."""
    cases = np.zeros(len(codes[0]), np.int64)
    for each in codes:
        cases = pd.factorize(cases * (int(each.max(initial=0)) + 2) + each + 1)[0]
    return cases, np.unique(cases, return_index=True)[1]
