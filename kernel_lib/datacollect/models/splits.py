"""Splitting rows so that a test says something about new data.

Rows that are copies of each other or share a group form a unit, which stays on one side. With
times, test rows come last; the rows that this would put on the wrong side are not used.
"""

from collections.abc import Hashable, Sequence

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from datacollect.core.canon import spell_all
from datacollect.core.errors import InputError

Split = tuple[np.ndarray, np.ndarray]

TRAIN, TEST, UNUSED, NEW = 0, 1, 2, 3
HELD_OUT = 0.2
_FEW_COMBINATIONS = 20  # rows per distinct content from which equal rows are no copies
_HELD_OUT_ACROSS_TIME = 1 / 3  # of the units with rows on both sides of the cutoff


def units_of(ties: Sequence[np.ndarray]) -> np.ndarray:
    """Number the rows so that those with an equal value in any of `ties` get one number.

    >>> units_of([np.array([1, 1, 2, 3]), np.array(["a", "b", "b", None])]).tolist()
    [0, 0, 0, 1]
    """
    rows, firsts = [], []
    for values in ties:
        codes = pd.factorize(values)[0]
        tied = np.flatnonzero(codes >= 0)
        rows.append(tied)
        firsts.append(tied[np.unique(codes[tied], return_index=True)[1]][codes[tied]])
    return linked(np.concatenate(rows), np.concatenate(firsts), len(ties[0]))


def ties_of(column: pd.Series) -> np.ndarray:
    """A column of groups, for `units_of`. Rows with a blank are tied to none."""
    spelled = spell_all(column)
    return np.where(spelled == "", np.nan, spelled)


def are_copies(contents: np.ndarray) -> bool:
    """Whether equal rows are copies, and not separate cases in columns of few combinations."""
    return len(contents) < _FEW_COMBINATIONS * len(pd.unique(contents))


def linked(first: np.ndarray, second: np.ndarray, count: int) -> np.ndarray:
    """Number `count` rows so that those which these pairs connect get one number."""
    links = sparse.coo_array((np.ones(len(first), dtype=bool), (first, second)), (count, count))
    return connected_components(links, directed=False)[1]


def cutoff_of(times: np.ndarray, column: Hashable) -> float:
    """The time from which rows are held out, which is later than the earliest."""
    if len(np.unique(times[~np.isnan(times)])) < 2:
        raise InputError(f"Column {column!r} has under two different times. Drop time=.")
    later = times[times > np.nanmin(times)]
    return float(max(np.nanquantile(times, 1 - HELD_OUT, method="higher"), later.min()))


def assign_roles(
    known: np.ndarray, units: np.ndarray, lots: np.ndarray, late: np.ndarray | None = None
) -> np.ndarray:
    """Give a role to each row that is NEW in `known`. The others keep theirs.

    `lots` are hashes: a new unit's side follows from the lowest among its rows. `late` is 1 from
    the cutoff on, 0 before it and NaN for a row with no time.
    """
    count = units.max() + 1

    def any_in_unit(flags: np.ndarray) -> np.ndarray:
        return np.bincount(units, flags, count) > 0

    lowest = np.full(count, np.iinfo(np.uint64).max, dtype=np.uint64)
    np.minimum.at(lowest, units, lots)
    luck = (lowest & np.uint64(2**24 - 1)) / 2**24  # a minimum's low bits are still uniform
    sizes = np.bincount(units) if (known == NEW).all() else None
    if late is None:
        held = _draw(luck, HELD_OUT, sizes)
    else:
        held = any_in_unit(late == 1)
        both = held & any_in_unit(late == 0)
        held[both] = _draw(
            luck[both], _HELD_OUT_ACROSS_TIME, sizes if sizes is None else sizes[both]
        )
    trained, tested = any_in_unit(known == TRAIN), any_in_unit(known == TEST)
    roles = np.where((tested | held & ~trained)[units], TEST, TRAIN)
    roles[(trained & tested)[units]] = UNUSED
    if late is not None:
        roles[late != (roles == TEST)] = UNUSED
    return np.where(known == NEW, roles, known).astype(np.uint8)


def _draw(luck: np.ndarray, share: float, sizes: np.ndarray | None) -> np.ndarray:
    """Units by their luck. A first draw that lands far from `share` is corrected, in that order."""
    held = luck < share
    if sizes is None or len(sizes) < 2 or 0.6 < sizes[held].sum() / sizes.sum() / share < 1.5:
        return held
    room = share * sizes.sum()
    for unit in np.argsort(luck):
        held[unit] = room >= sizes[unit] * 0.75
        room -= sizes[unit] * held[unit]
    if not held.any() and sizes.sum() >= 1 / share:
        held[np.lexsort((luck, sizes))[0]] = True
    return held


def folds(
    rows: np.ndarray, units: np.ndarray, times: np.ndarray | None, count: int = 3, seed: int = 0
) -> list[Split]:
    """Cross-validation over `rows`. With times, each fold is tested on the stretch after it."""
    if times is None:
        distinct, codes = np.unique(units[rows], return_inverse=True)
        fold = np.random.default_rng(seed).permutation(len(distinct))[codes] % count
        splits = [(rows[fold != place], rows[fold == place]) for place in range(count)]
    else:
        edges = np.quantile(times[rows], np.linspace(0.4, 1, count + 1)[:-1])
        fold = np.searchsorted(edges, times[rows], side="right") - 1
        splits = [(rows[fold < place], rows[fold == place]) for place in range(count)]
        splits = [(train, test[~np.isin(units[test], units[train])]) for train, test in splits]
    return [(train, test) for train, test in splits if len(train) and len(test)]
