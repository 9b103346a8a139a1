"""How well one table serves a purpose: each measure gives a score and says why."""

from collections.abc import Hashable
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from datacollect.acquisition.lake import keys
from datacollect.core.canon import spell_all
from datacollect.core.errors import counted, listing

_SHOWN = 4
_FEWEST_IDS = 20
_SAME_COLUMN = 0.8  # of joined rows agree
_SAME_SCHEMA = 0.75
_SAME_ROWS = 0.5  # of the query's rows are in a version of it
Verdict = tuple[float, str] | None


def _cells(column: pd.Series) -> np.ndarray:
    """Cells in a form that compares across tables. Zero is a blank."""
    coded = keys.coded(column)
    if coded.holds == "number":
        return keys.hash_words(spell_all(column))
    return np.append(keys.hashed(coded.values), np.uint64(0))[coded.codes]


def cells_of(frame: pd.DataFrame) -> dict[Hashable, np.ndarray]:
    return {name: _cells(column) for name, column in frame.items()}


@dataclass(frozen=True, eq=False)
class Comparison:
    """The query and another table, as frames and as `cells_of` them."""

    frames: tuple[pd.DataFrame, pd.DataFrame]
    query: dict[Hashable, np.ndarray]
    other: dict[Hashable, np.ndarray]
    score: float  # from the search that found the table
    columns: dict[Hashable, str] = field(default_factory=dict)
    key: tuple[Hashable, str] = ("", "")

    def partners(self) -> np.ndarray:
        """For each row of the query, the table's first row with its key, or -1."""
        own, other = self.key
        values, firsts = np.unique(self.other[other], return_index=True)
        places = pd.Index(values).get_indexer(self.query[own])
        return np.where((places >= 0) & (self.query[own] != 0), firsts[places], -1)

    def twins(self) -> np.ndarray:
        """Like `partners`, but only rows that are surely the same.

        Where a key repeats, the columns that the query has in full must tell its rows apart.
        """
        full = {own: other for own, other in self.columns.items() if self.query[own].all()}
        found = np.full(len(self.frames[0]), -1)
        for columns in ([self.key], [self.key, *full.items()]):
            ours = pd.MultiIndex.from_arrays([self.query[own] for own, _ in columns])
            theirs = pd.MultiIndex.from_arrays([self.other[other] for _, other in columns])
            single = np.flatnonzero(~theirs.duplicated(keep=False))
            places = np.append(single, -1)[theirs[single].get_indexer(ours)]
            found = np.where(found < 0, places, found)
        return np.where(self.query[self.key[0]] != 0, found, -1)

    def agreement(self, own: Hashable, other: Hashable, partners: np.ndarray) -> float:
        """The share of joined rows, filled on both sides, that agree; NaN if there are none."""
        ours, theirs = self.query[own][partners >= 0], self.other[other][partners[partners >= 0]]
        both = (ours != 0) & (theirs != 0)
        return float((ours == theirs)[both].mean()) if both.any() else np.nan


def more_rows(pair: Comparison) -> Verdict:
    """Much of the schema in common, and few of the rows."""
    columns = pair.columns
    if len(columns) < max(len(pair.query) / 3, min(len(pair.query), 2)):
        return None
    # A row under a known id is no new row, whatever its other cells say.
    telling = [name for name in columns if _identifies(pair.frames[0][name])] or list(columns)
    ours = pd.MultiIndex.from_arrays([pair.query[name] for name in telling])
    theirs = pd.MultiIndex.from_arrays([pair.other[columns[name]] for name in telling])
    whole = pd.MultiIndex.from_arrays([pair.other[name] for name in columns.values()])
    new = int((~theirs.isin(ours) & ~whole.duplicated()).sum())
    why = f"Has {counted(new, 'new row')}, with {len(columns)} of {len(pair.query)} columns."
    share = len(columns) / len(pair.query)
    return pair.score * share**0.5 * (0.5 + 0.5 * new / len(theirs)) * bool(new), why


def _identifies(column: pd.Series) -> bool:
    """Not a counter or a date, which the same kind of table may start afresh."""
    coded = keys.coded(column)
    distinct = len(coded.values) == len(column) >= _FEWEST_IDS
    return distinct and coded.holds in ("text", "whole") and not coded.common


def more_columns(pair: Comparison) -> Verdict:
    """Many of the rows in common, and few of the columns."""
    key = pair.key
    partners, known = pair.partners(), {keys.readable(name) for name in pair.query} - {""}
    sample = partners.copy()
    sample[np.flatnonzero(partners >= 0)[1000:]] = -1
    new = [
        name
        for name, cells in pair.other.items()
        if name != key[1]
        and keys.readable(name) not in known
        and len(np.unique(cells[partners[partners >= 0]])) > ((partners >= 0).sum() > 1)
        and not any(pair.agreement(own, name, sample) > 0.99 for own in pair.query)
    ]
    why = (
        f"Adds {counted(len(new), 'column')} to {(partners >= 0).mean():.0%} of the rows, "
        f"by {key[0]!r}: {listing(new, _SHOWN, str)}."
    )
    return pair.score * len(new) / (len(new) + 1), why


def values_for_blanks(pair: Comparison) -> Verdict:
    """The same rows and columns, filled where the query is blank, and agreeing elsewhere."""
    key = pair.key
    partners, filled, trust = pair.twins(), {}, 0.0
    for own, other in pair.columns.items():
        wanted = partners[(pair.query[own] == 0) & (partners >= 0)]
        agreement = np.nan_to_num(pair.agreement(own, other, partners), nan=_SAME_COLUMN)
        if (count := np.count_nonzero(pair.other[other][wanted])) and agreement >= _SAME_COLUMN:
            filled[own] = count
            trust += count * agreement
    blanks = sum(int((cells == 0).sum()) for cells in pair.query.values())
    names = listing(filled, _SHOWN, str)
    why = f"Fills {sum(filled.values()):,} of {blanks:,} blanks, by {key[0]!r}: {names}."
    return trust / max(blanks, 1), why


def flaws(frame: pd.DataFrame) -> dict[str, int]:
    cells = pd.DataFrame(dict(enumerate(cells_of(frame).values())))
    counts = {
        "blanks": int((cells.to_numpy() == 0).sum()),
        "repeated rows": cells.duplicated().sum(),
    }
    counts |= {"stray spellings": 0, "words among numbers": 0}
    for _, column in frame.items():
        coded = keys.coded(column)
        if coded.holds == "text" and len(coded.values):
            uses = pd.Series(np.bincount(coded.codes[coded.codes >= 0]))
            usual = uses.groupby(keys.hashed(coded.values)).max().sum()
            counts["stray spellings"] += int(uses.sum() - usual)
            texts = coded.values.to_pandas()
            numbers = pd.to_numeric(texts, errors="coerce").notna()
            if uses[numbers | texts.str.fullmatch(r"[\d.]+ ?\D{1,8}")].sum() > uses.sum() / 2:
                counts["words among numbers"] += int(uses[~numbers].sum())
    return counts


def cleaner_version(pair: Comparison) -> Verdict:
    """Nearly the same rows and columns, with fewer flaws."""
    columns, (query, table) = pair.columns, pair.frames
    if len(columns) < _SAME_SCHEMA * len(pair.query):
        return None
    # The column with the most values tells rows apart best.
    telling = max(columns, key=lambda name: len(pd.unique(pair.query[name])))
    kept = [np.isin(pair.query[own], pair.other[other]).mean() for own, other in columns.items()]
    if np.isin(pair.query[telling], pair.other[columns[telling]]).mean() < _SAME_ROWS:
        return None
    before, after = flaws(query[list(columns)]), flaws(table[list(columns.values())])
    rates = sum(before.values()) / len(query), sum(after.values()) / len(table)
    if rates[1] >= rates[0]:
        return None
    fewer = [
        f"{flaw} from {n:,} to {after[flaw]:,}" for flaw, n in before.items() if after[flaw] < n
    ]
    share = float(np.sum(kept)) / len(pair.query)
    why = f"Has much the same rows, and cuts {', '.join(fewer)}."
    return share * (1 - rates[1] / rates[0] / 2), why
