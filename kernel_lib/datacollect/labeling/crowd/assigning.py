"""Match the items that want an answer with workers who have not given one."""

from collections import Counter
from collections.abc import Iterator
from itertools import chain

import numpy as np
import pandas as pd

from datacollect.labeling.crowd.crowd import Crowd

_WEIGHED = 10, 40  # the fewest and the most of the best workers that are weighed for each item
_PAIRS = 1_000_000
_FIRST_SORTED = 4096
_SHARED_BY = 5  # a batch is spread over this many workers, so that none decides it alone


def candidates(
    crowd: Crowd,
    need: np.ndarray,
    pool: np.ndarray,
    table: pd.DataFrame | None,
    unsure: pd.DataFrame,
) -> tuple[np.ndarray, np.ndarray]:
    """Pairs of item and worker that may be asked, in the order of `pool`, which is best first."""
    open_, w = np.flatnonzero(need), len(crowd.workers)
    if table is None:
        pool = pool[: np.clip(_PAIRS // max(len(open_), 1), *_WEIGHED)]
        item, worker = np.tile(open_, len(pool)), np.repeat(pool, len(open_))
    else:
        table = table[[crowd.items.name, crowd.workers.name]].drop_duplicates()
        item = crowd.items.get_indexer(table.iloc[:, 0])
        rank = pd.Index(crowd.workers[pool]).get_indexer(table.iloc[:, 1])
        rows = np.flatnonzero(np.isin(item, open_) & (rank >= 0))
        rows = rows[np.argsort(rank[rows], kind="stable")]
        item, worker = item[rows], pool[rank[rows]]
    passed = crowd.items.get_indexer(unsure.iloc[:, 0]) * w
    passed += crowd.workers.get_indexer(unsure.iloc[:, 1])
    theirs = np.isin(crowd.worker, pool)
    answered = crowd.item[theirs] * w + crowd.worker[theirs]
    new = ~pd.Index(item * w + worker, copy=False).isin(np.append(answered, passed))
    return item[new], worker[new]


def assign(
    item: np.ndarray,
    worker: np.ndarray,
    scores: np.ndarray,
    need: np.ndarray,
    count: int,
    anyone: np.ndarray,
) -> tuple[np.ndarray, np.ndarray]:
    """The best `count` pairs that fit. The items of `anyone` fill what is left, with worker -1."""
    share = -(-count // min(_SHARED_BY, max(len(np.flatnonzero(np.bincount(worker))), 1)))
    left, loads, asks = need.tolist(), Counter[int](), list[tuple[int, int]]()
    batches = (
        zip(item[at].tolist(), worker[at].tolist(), strict=True) for at in _best_first(scores)
    )
    for i, w in chain.from_iterable(batches):
        if len(asks) == count:
            break
        if left[i] and loads[w] < share:
            left[i] -= 1
            loads[w] += 1
            asks.append((i, w))
    rest = np.repeat(anyone, np.array(left, dtype=int)[anyone])[: count - len(asks)]
    chosen = np.array([*asks, *((i, -1) for i in rest)], dtype=np.intp).reshape(-1, 2)
    return chosen[:, 0], chosen[:, 1]


def _best_first(scores: np.ndarray) -> Iterator[np.ndarray]:
    """The positions in growing batches, since most are never needed. Ties keep their order."""
    keys, size, done = -1.0 * scores.round(12), _FIRST_SORTED, -np.inf
    keys[np.isnan(keys)] = np.inf
    while done < np.inf:
        edge = np.partition(keys, size)[size] if size < len(keys) else np.inf
        batch = np.flatnonzero((keys > done) & (keys <= edge))
        yield batch[np.argsort(keys[batch], kind="stable")]
        size, done = size * 8, edge
