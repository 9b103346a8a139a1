"""Repair by weighing all the evidence on a cell at once, after HoloClean (Rekatsinas et al., 2017).

A doubtful cell is a random variable over a pruned domain: its own value, common values spelled
like it, and the values that its row's other cells call for. Each signal adds to the log-odds of a
candidate against the cell as it stands, and a softmax turns those into probabilities.
"""

from dataclasses import replace

import numpy as np
import pandas as pd

from datacollect.improvement.clean.columns import BLANK, Column, Table, names_things
from datacollect.improvement.clean.dependencies import Tally
from datacollect.improvement.clean.evidence import Link
from datacollect.improvement.clean.findings import DOUBTFUL, Finding, Kind, quoted
from datacollect.improvement.clean.likeness import coincidence, is_near
from datacollect.improvement.clean.names import reading
from datacollect.improvement.clean.spelling import Spelling
from datacollect.models.prediction import objects

# Log-odds. A rare value that is unlike the expected one may be valid, so it starts lowest.
_MISTYPED, _MISNUMBERED, _SWAPPED, _NOVEL, _EMPTY = 1.5, -1.0, -2.0, -3.0, 1.0
_WITNESS, _DECLARED, _OPPOSED = 2.0, 4.6, -6.0
_MOST_VOTES = 20
_MOST_MEMBERS = 200  # rows of a value that are looked at
_UNSURE = 1.5  # the most for a repair that nothing but a person can confirm


def repairs(
    column: Column,
    links: list[Link],
    dependents: list[Column],
    spelling: Spelling | None,
    table: Table,
) -> list[Finding]:
    """`links` decide the column, and it decides its `dependents`."""
    rows, new, by_spelling = _candidates(column, links, spelling)
    if not len(rows):
        return []
    old = column.codes[rows]
    near, chance = _likeness(column, old, new)
    odds, source = by_spelling.copy(), np.full(len(rows), -1)
    backers, critics = _testimony(column, links, dependents, rows, new)
    related = [*dependents, *(table[name] for link in links for name in link.by)]
    free = any(_mirrors(column, other) for other in related)
    for number, link in enumerate(links):
        by_link = _by_link(link, rows, new, near, chance, by_spelling, backers > 1)
        if not link.declared:
            # A value that is right in other rows may be so here, as when a customer changes plan.
            doubted = link.settled[old] | (free & ~(near & (chance < 0.5)))
            by_link[doubted] = np.minimum(by_link[doubted], _UNSURE)
        by_link[link.excused(table)[rows]] += _OPPOSED
        better = by_link > odds
        odds[better], source[better] = by_link[better], number
    odds += _OPPOSED * (critics >= np.maximum(backers, 1))
    alone = np.flatnonzero((source < 0) & (backers == 0) & (odds > _UNSURE))
    odds[alone[_has_own_facts(column, table, rows[alone], new[alone])]] = _UNSURE
    weight = np.exp(odds)
    probability = weight / (1 + np.bincount(rows, weight)[rows])
    order = np.lexsort((-probability, rows))
    best = order[np.unique(rows[order], return_index=True)[1]]
    best = best[probability[best] >= np.where(old[best] == BLANK, 0.5, DOUBTFUL)]
    if spelling:  # doubted only once chosen, or Austalia would go from Australia to Austria
        # One cell that agrees is no proof: towns of one region often look alike.
        thin = best[(source[best] < 0) & (backers[best] < 2) & (odds[best] > _UNSURE)]
        pairs = zip(column.at(old[thin]), column.at(new[thin]), strict=True)
        thin = thin[[reading(*pair) in spelling.doubted for pair in pairs]]
        probability[thin] = np.minimum(probability[thin], 1 / (1 + np.exp(-_UNSURE)))

    found = []
    sort = np.where(old == BLANK, 0, np.where(near, 1, 2))
    for (number, which), cells in pd.Series(best).groupby([source[best], sort[best]]):
        at = cells.to_numpy()
        by = links[number] if number >= 0 else None
        kind, title = _named(by, which)
        reasons = _reasons(column, by, rows[at], new[at])
        given = by.by[0] if by else None
        values, sure = column.at(new[at]), probability[at]
        found.append(
            Finding(column.name, kind, title, rows[at], values, sure, reasons, given=given)
        )
    return found


def _candidates(
    column: Column, links: list[Link], spelling: Spelling | None
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Rows, a candidate value for each, and its log-odds by spelling alone."""
    parts = []
    if spelling and spelling.odds:
        old, new = (column.coded(objects(side))[1] for side in zip(*spelling.odds, strict=True))
        pairs = pd.DataFrame({"old": old, "new": new, "odds": np.log(list(spelling.odds.values()))})
        pairs = pairs.sort_values("odds", ascending=False, kind="stable").groupby("old").head(4)
        rows = column.where(old)
        parts.append(pd.DataFrame({"row": rows, "old": column.codes[rows]}).merge(pairs))
    for link in links:
        rows = np.flatnonzero((link.expected != BLANK) & (link.expected != column.codes))
        parts.append(pd.DataFrame({"row": rows, "new": link.expected[rows], "odds": -np.inf}))
    if not parts:
        return np.empty(0, int), np.empty(0, int), np.empty(0)
    found = pd.concat(parts).drop_duplicates(["row", "new"])
    return found["row"].to_numpy(), found["new"].to_numpy(), found["odds"].to_numpy()


def _likeness(column: Column, old: np.ndarray, new: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Whether each cell could be its candidate mistyped, and the chance of a coincidence."""
    if not column.is_text and column.values.dtype.kind not in "iu":
        return np.zeros(len(old), bool), np.ones(len(old))
    width, texts = len(column.values), column.texts
    keys, places = np.unique((old.astype(np.int64) + 1) * width + new, return_inverse=True)
    pairs = [
        (texts[a - 1] if a else "", texts[b]) for a, b in zip(*divmod(keys, width), strict=True)
    ]
    near = np.array([bool(a) and is_near(a, b) for a, b in pairs])
    chance = [coincidence(*pair) if close else 1.0 for pair, close in zip(pairs, near, strict=True)]
    return near[places], np.array(chance)[places]


def _mirrors(column: Column, other: Column) -> bool:
    """Columns that mostly agree, like billing and shipping state, are two as they can differ."""
    step = max(1, len(column.codes) // 500)
    ours, theirs = (each.at(each.codes[::step]) for each in (column, other))
    both = pd.notna(ours) & pd.notna(theirs)
    return bool((ours[both] == theirs[both]).sum() > 0.7 * both.sum())


def _testimony(
    column: Column, links: list[Link], dependents: list[Column], rows: np.ndarray, new: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """How many of the row's other cells speak for the candidate, and how many against."""
    backers, critics = np.zeros(len(rows), int), np.zeros(len(rows), int)
    old = column.codes[rows]
    for link in links:
        pro, contra = link.votes(rows, new)
        backers += pro > 2 * contra
        critics += (contra > 0) & (contra >= pro) & (not link.declared or link.listed is not None)
    for other in dependents:
        tally = Tally(other.codes, column)
        pro, contra = tally.count(rows, new), tally.count(rows, old) - (old != BLANK)
        fits = pro >= np.maximum(0.5 * column.counts[new], 1)
        if not any(link.by == (other.name,) for link in links):
            rare = other.counts[other.codes[rows]] < 0.5 * other.filled
            backers += fits & rare & (contra < 0.5 * np.maximum(column.counts[old] - 1, 1))
        critics += ~fits & (other.codes[rows] != BLANK)
    return backers, critics


def _has_own_facts(column: Column, table: Table, rows: np.ndarray, new: np.ndarray) -> np.ndarray:
    """Whether a row lacks what its candidate's rows all share, as Pittsburg lies in another state.

    That holds also where the two columns have no dependency as a whole.
    """
    own = np.zeros(len(rows), bool)
    if not len(rows):
        return own
    members = pd.Series(column.where(new))
    members = members.groupby(column.codes[members]).head(_MOST_MEMBERS).to_numpy()
    for other in table.values():
        if other.name != column.name:
            tally = Tally(column.codes[members], replace(other, codes=other.codes[members]))
            value, support = (each[new] for each in tally.top)
            shared = (support >= 5) & (support >= 0.95 * tally.size[new])
            own |= shared & (other.codes[rows] != value) & (other.codes[rows] != BLANK)
    return own


def _by_link(
    link: Link,
    rows: np.ndarray,
    new: np.ndarray,
    near: np.ndarray,
    chance: np.ndarray,
    by_spelling: np.ndarray,
    witnessed: np.ndarray,
) -> np.ndarray:
    column, tally = link.column, link.tally
    old = column.codes[rows]
    pro, contra = link.votes(rows, new)
    size = tally.size[tally.groups[rows]]
    blank, stray = old == BLANK, ~link.settled[old]
    slip = near & stray
    # In a large group even a slip recurs, so the votes against count in proportion.
    telling = slip & (chance < np.where(witnessed, 1, 0.5))
    against = (1 + contra / np.maximum(1, size / 50)) ** np.where(telling, 1, 2)
    odds = np.log(np.clip(pro / against, 1e-3, _MOST_VOTES))
    odds += np.select(
        [blank, telling, slip, stray],
        [_EMPTY, np.maximum(_MISTYPED, by_spelling), _MISNUMBERED, _NOVEL],
        _SWAPPED,
    )
    if link.declared:
        odds = np.where(pro > contra + ~blank, odds + _DECLARED, 0.0)
    else:
        odds += _WITNESS * witnessed
        unexplained = ((link.expected[rows] == new) & ~blank & ~telling).sum()
        exceptions = unexplained / (link.expected != BLANK).sum()
        odds -= ~telling * (max(0.0, 3 * np.log(exceptions / 0.02 + 1e-9)) + 8 * link.repeated)
        # With nothing else to go by, the other cell may be the wrong one.
        unsure = ~telling & (_is_measure(column) | ~witnessed)
        unsure |= blank  # it may mean "none", as in a column of coupons
        odds = np.where(unsure, np.minimum(odds, _UNSURE), odds)
    return np.where(link.expected[rows] == new, odds, -np.inf)


def _is_measure(column: Column) -> bool:
    """Amounts, dates and flags change for good reasons, so a break in their run proves little."""
    if column.values.dtype.kind == "M" or (column.counts > 2).sum() <= 2:
        return True
    cells = pd.Series(column.sample, dtype=object)
    amounts = cells.str.fullmatch(r"\W?([\d,]*\.\d+|\d{1,4})\W?").mean() > 0.3
    return bool(amounts and not names_things(column))


def _named(link: Link | None, which: int) -> tuple[Kind, str]:
    if link is None or which == 1:
        return "typo", "typo"
    origin = link.name if link.listed is None else "the reference"
    title = f"blank filled from {origin}" if which == 0 else f"disagrees with {origin}"
    return "constraint" if link.declared else "dependency", title


def _reasons(column: Column, link: Link | None, rows: np.ndarray, new: np.ndarray) -> np.ndarray:
    if link is None:
        counts = zip(column.counts[column.codes[rows]], column.counts[new], strict=True)
        return objects(
            f"This spelling is in {a:,} of the rows, and {quoted(value)} is in {b:,}."
            for (a, b), value in zip(counts, column.at(new), strict=True)
        )
    if link.listed is not None:
        return objects([f"The reference table has this for the row's {link.name}."] * len(rows))
    sizes = link.tally.size[link.tally.groups[rows]]
    return objects(
        f"Of {size:,} filled rows with the same {link.name}, {votes:,} have {quoted(value)}."
        for size, votes, value in zip(sizes, link.votes(rows, new)[0], column.at(new), strict=True)
    )
