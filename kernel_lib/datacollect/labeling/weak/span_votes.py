"""Combine rules that mark spans, as class votes on each span that any rule proposes.

A rule votes for the spans that it marks and against those that cut across them. Leaving a span
out of a row that it did read counts against the span only if the rule usually finds the others'
spans of that class; a short list of names says nothing about the names that it lacks.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from datacollect.core.errors import InputError
from datacollect.core.frames import plain
from datacollect.core.progress import chunks
from datacollect.labeling.weak.votes import ABSTAIN, OUTSIDE, Votes, read_votes
from datacollect.models.targets import spans_in

_THOROUGH = 0.3  # the share of others' spans that a rule must find for its omissions to count

Span = tuple[int, int, Any]
Marks = dict[tuple[int, int], Any]  # one cell: the class of each (start, end)


@dataclass(frozen=True, eq=False)
class Habits:
    """When each rule votes against a span."""

    thorough: np.ndarray  # codes x rules: whether it usually finds others' spans with that code
    opposes: np.ndarray  # per rule, whether it was ever seen to


@dataclass(frozen=True, eq=False)
class Candidates:
    votes: Votes  # a row per proposed span; the last class means that it is not one
    places: np.ndarray  # candidates x (row, start, end)
    read: np.ndarray  # per row, whether any rule's cell is not blank
    habits: Habits

    def gold(self, cells: list[Marks | None]) -> np.ndarray:
        """Class codes for the candidates in the rows that have gold spans."""
        named = [
            None if (marks := cells[row]) is None else marks.get((start, end), OUTSIDE)
            for row, start, end in self.places.tolist()
        ]
        return self.votes.classes.get_indexer(pd.Index(named, dtype=object))

    def decode(self, proba: np.ndarray) -> tuple[list[list[Span] | None], np.ndarray]:
        """Each row's likeliest spans that do not overlap, and its least certain decision."""
        found: list[list[Span] | None] = [[] if read else None for read in self.read]
        confidence = np.where(self.read, 1.0, np.nan)
        rows, starts, ends = self.places.T
        np.fmin.at(confidence, rows, proba.max(axis=1))
        best, classes = proba[:, :-1].max(axis=1, initial=0), self.votes.classes.tolist()
        for at in np.lexsort((starts - ends, -best.round(9))):
            row, start, end = self.places[at].tolist()
            kept = found[row] or []
            if proba[at, -1] <= 0.5 + 1e-9 and not _crosses(start, end, kept):
                found[row] = sorted([*kept, (start, end, classes[proba[at, :-1].argmax()])])
        return found, confidence


def read_marks(column: pd.Series) -> list[Marks | None]:
    """A column of lists of (start, end, class); None for a blank cell."""
    cells: list[Marks | None] = []
    for row, cell, blank in zip(column.index, column, column.isna(), strict=True):
        try:
            cells.append(None if blank else {(a, b): plain(name) for a, b, name in spans_in(cell)})
        except InputError as error:
            raise InputError(f"In {column.name!r}, row {plain(row)!r}: {error}") from error
    return cells


def candidates_of(
    frame: pd.DataFrame, classes: Any, hierarchy: Any, habits: Habits | np.ndarray
) -> Candidates:
    """`habits` are those that other rows showed, or the positions to learn them from."""
    cells = list(zip(*(read_marks(column) for _, column in frame.items()), strict=True))
    places, named, crossed = [], [], []
    for part in chunks(len(cells), 2000, "Lining up spans"):
        for row, marks in enumerate(cells[part], part.start):
            for start, end in sorted({span for own in marks for span in own or ()}):
                places.append((row, start, end))
                named.append([(own or {}).get((start, end)) for own in marks])
                crossed.append([_crosses(start, end, own or ()) for own in marks])
    where = np.array(places, dtype=np.intp).reshape(-1, 3)
    table = pd.DataFrame(named, frame.index[where[:, 0]], frame.columns, dtype=object)
    marked = read_votes(table, classes, hierarchy=hierarchy)
    read = frame.notna().to_numpy()
    against = np.array(crossed, dtype=bool).reshape(table.shape)
    proposed = dict(_proposed(marked, read[where[:, 0]]))
    if not isinstance(habits, Habits):
        habits = _habits(marked, proposed, against, np.isin(where[:, 0], habits))
    for code, by_others in proposed.items():
        against |= by_others & habits.thorough[code]
    against &= habits.opposes
    k, codes = len(marked.classes), marked.codes.astype(np.int16)
    codes = np.where(codes == ABSTAIN, np.where(against, k, ABSTAIN), codes + (codes >= k))
    named_classes = pd.Index([*marked.classes, OUTSIDE], tupleize_cols=False)
    votes = Votes(codes.astype(np.int16), named_classes, frame.columns, table.index, marked.coarse)
    return Candidates(votes, where, read.any(axis=1), habits)


def _crosses(start: int, end: int, spans: Any) -> bool:
    return any(span[0] < end and start < span[1] for span in spans)


def _proposed(marked: Votes, read: np.ndarray) -> Iterator[tuple[int, np.ndarray]]:
    """For each code, candidates x rules: whether another rule gave it in a row that this read."""
    for code in np.unique(marked.codes[marked.codes != ABSTAIN]):
        says = marked.codes == code
        yield code, read & (says.sum(axis=1, keepdims=True) > says)


def _habits(
    marked: Votes, proposed: dict[int, np.ndarray], crossed: np.ndarray, studied: np.ndarray
) -> Habits:
    silent, against = marked.codes[studied] == ABSTAIN, crossed[studied]
    thorough = np.zeros((len(marked.meaning), len(marked.names)), dtype=bool)
    for code, everywhere in proposed.items():
        by_others = everywhere[studied]
        thorough[code] = (by_others & ~silent).sum(axis=0) >= _THOROUGH * by_others.sum(axis=0)
        against |= by_others & thorough[code]
    return Habits(thorough, (against & silent).any(axis=0))
