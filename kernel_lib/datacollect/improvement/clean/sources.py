"""Tables in which several sources report on the same things, and disagree.

A vote settles each value. A source counts by how often it is right, and sources that copy each
other share one vote.
"""

import re
from collections.abc import Hashable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from datacollect.improvement.clean.columns import BLANK, Column, Table
from datacollect.improvement.clean.dependencies import Dependence
from datacollect.improvement.clean.findings import DOUBTFUL, Finding, quoted
from datacollect.models.prediction import objects

_NAME = re.compile(r"(?i)(.*[\W_])?(src|source|feed|website|reporter|reported[\W_]by)([\W_]name)?")
_MOST_SOURCES = 200
_PAIRED_THINGS = 2000
_ROUNDS = 5
_LEAST_TAUGHT = 5  # things with a corrected row
_CONSENSUS = 0.75


@dataclass(frozen=True)
class Reports:
    source: Hashable
    thing: Hashable
    columns: list[Hashable]


def find_reports(table: Table, found: list[Dependence], source: Hashable | None) -> Reports | None:
    """Years also repeat for each thing, and then values may differ. So a source must be named."""
    names = [source] if source is not None else [n for n in table if _NAME.fullmatch(str(n))]
    options = []
    for name in names:
        if name not in table or not 3 <= len(table[name].values) <= _MOST_SOURCES:
            continue
        for thing in dict.fromkeys(each.by for each in found):
            columns = [
                each.column
                for each in found
                if each.by == thing and each.column != name and each.strength > 0.3
            ]
            keys = table[thing].codes.astype(np.int64) * (_MOST_SOURCES + 1) + table[name].codes
            if columns and len(pd.unique(keys)) >= 0.98 * len(keys):
                options.append(Reports(name, thing, columns))
    # Disagreement splits a thing into several values, so the thing is the column with the fewest.
    options.sort(key=lambda each: (-len(each.columns), len(table[each.thing].values)))
    return options[0] if options else None


@dataclass(frozen=True)
class Poll:
    """For each thing: its likeliest value, how likely that is, and its votes of how many."""

    winner: np.ndarray
    confidence: np.ndarray
    votes: np.ndarray
    size: np.ndarray


def vote(
    column: Column, thing: Column, source: Column, checked: np.ndarray, truth: np.ndarray
) -> list[Finding]:
    """`truth` holds the right values for the rows at the positions `checked`."""
    column, right = column.coded(truth)
    known = np.full(len(thing.values) + 1, BLANK)
    known[thing.codes[checked]] = right
    known[BLANK] = BLANK
    rows = (column.codes != BLANK) & (thing.codes != BLANK) & (source.codes != BLANK)
    poll = _poll(thing.codes[rows], source.codes[rows], column.codes[rows], known)
    winner = np.where(known == BLANK, poll.winner, known)
    sure = np.where(known == BLANK, poll.confidence, 0.99)

    def reason(at: int, value: object) -> str:
        if known[at] != BLANK:
            return f"A corrected row with the same {thing.name} has {quoted(value)}."
        return (
            f"For this {thing.name}, {poll.votes[at]} of {poll.size[at]} sources say "
            f"{quoted(value)}, which leads when each counts by its record."
        )

    found = []
    wrong = (winner[thing.codes] != column.codes) & (sure[thing.codes] >= DOUBTFUL)
    blank = column.codes == BLANK
    for title, cells in [("blank filled by other sources", blank), ("outvoted", ~blank)]:
        at = np.flatnonzero(wrong & cells)
        groups = thing.codes[at]
        new = column.at(winner[groups])
        parts = (at, new, sure[groups], objects(map(reason, groups, new)))
        found.append(Finding(column.name, "dependency", title, *parts, given=thing.name))
    return found


def _poll(things: np.ndarray, sources: np.ndarray, values: np.ndarray, known: np.ndarray) -> Poll:
    width, count = values.max(initial=0) + 1, sources.max(initial=0) + 1
    keys, claim = np.unique(things.astype(np.int64) * width + values, return_inverse=True)
    about, claimed = np.divmod(keys, width)
    own = _independence(things, sources, values, known)

    def record(cells: np.ndarray, hits: np.ndarray) -> np.ndarray:
        """Each source's odds of being right in these cells."""
        right = np.bincount(sources[cells], hits[cells], count)
        return (right + 1) / (np.bincount(sources[cells], minlength=count) - right + 1)

    tested = known[things] != BLANK
    taught = len(np.unique(things[tested])) >= _LEAST_TAUGHT
    if taught:  # a source that is often wrong tends to be wrong in the way that others are
        weight = 2 * np.log(record(tested, values == known[things]) / 1.5)
        score = np.bincount(claim, (own * np.maximum(weight, 0.05))[sources])
    else:
        score = np.bincount(claim, own[sources])
        for _ in range(_ROUNDS):
            share = score / np.bincount(about, score)[about]
            weight = np.log(3 * record(~tested, share[claim]))
            score = np.bincount(claim, (own * np.maximum(weight, 0.05))[sources])

    order = np.lexsort((-score, about))
    best = order[np.unique(about[order], return_index=True)[1]]
    votes, size = np.bincount(claim), np.bincount(things, minlength=len(known))
    rival, dissent = np.zeros(len(known)), np.zeros(len(known))
    np.maximum.at(rival, np.delete(about, best), np.delete(score, best))
    np.maximum.at(dissent, np.delete(about, best), np.delete(votes, best))
    polled = about[best]
    lead = score[best] - rival[polled]
    odds = lead + 1
    if not taught:
        # Where sources often differ they may measure different things, so then all must agree.
        united = votes[best].sum() >= _CONSENSUS * len(things)
        contested = dissent[polled] >= (np.maximum(2, size[polled] / 4) if united else 1)
        odds = np.minimum(lead, np.where(contested, 1.0, 6 * lead / score[best] - 1.5))
    poll = Poll(np.full(len(known), BLANK), np.zeros(len(known)), np.zeros_like(size), size)
    poll.winner[polled], poll.votes[polled] = claimed[best], votes[best]
    poll.confidence[polled] = 1 / (1 + np.exp(-odds))
    return poll


def _independence(
    things: np.ndarray, sources: np.ndarray, values: np.ndarray, known: np.ndarray
) -> np.ndarray:
    """One over the number of sources that say what this one says, even where that looks wrong."""
    count = sources.max(initial=0) + 1
    few = things < _PAIRED_THINGS
    said = np.full((min(things.max(initial=0) + 1, _PAIRED_THINGS), count), BLANK)
    said[things[few], sources[few]] = values[few]
    copies = np.ones(count)
    for source in range(count):
        mine = said[:, [source]]
        both = (mine != BLANK) & (said != BLANK)
        same = both & (said == mine)
        right = known[: len(said)]
        disputed = same.sum(axis=1) < 0.6 * both.sum(axis=1)
        disputed |= (right != BLANK) & (right != mine[:, 0])
        shared = both[disputed].sum(axis=0)
        copies[source] = max(
            1, ((shared >= 3) & (same[disputed].sum(axis=0) >= 0.9 * shared)).sum()
        )
    return 1 / copies
