"""Nearest neighbors by Euclidean distance: exact for few rows, through an index for many.

The index sorts the points into k-means cells of a few hundred rows and searches only the cells
nearest to each query, so the work per query barely grows with the number of points.
"""

from typing import TYPE_CHECKING

import numpy as np

from datacollect.core.progress import chunks

if TYPE_CHECKING:
    from scipy.sparse import csr_array

_BLOCK = 1 << 20  # distances held at once
_EXACT_UP_TO = 5000  # queries or points, whichever are fewer
_CELL = 300
_LARGEST_CELL = 10 * _CELL
_PROBES = 8
_GROUP = 12  # distances that are sifted by their least
_WHAT = "Finding neighbors"

Found = tuple[np.ndarray, np.ndarray]


def squared_distances(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """Every row of `a` to every row of `b`. Callers keep one of the two small."""
    center = b.mean(axis=0)  # far from the origin, the expansion below would cancel to noise
    a, b = a - center, b - center
    distances = a @ (-2 * b).T
    distances += _squares(a)[:, None]
    distances += _squares(b)
    return np.maximum(distances, 0, out=distances)


def nearest(queries: np.ndarray, points: np.ndarray, k: int) -> Found:
    """Positions in `points` and squared distances, queries x min(k, points), nearest first.

    >>> nearest(np.array([[2.5]]), np.array([[0.0], [2.0], [4.0]]), 2)[0].tolist()
    [[1, 2]]
    """
    k = min(k, len(points))
    if min(len(queries), len(points)) <= _EXACT_UP_TO or k > _CELL:
        return _exact(queries, points, k, report=True)
    return _indexed(queries, points, k)


def neighbors(points: np.ndarray, k: int) -> Found:
    """Like `nearest(points, points, k)`, but no row is its own neighbor.

    >>> neighbors(np.array([[0.0], [2.0], [3.0]]), 1)[0].tolist()
    [[1], [2], [1]]
    """
    found, distances = nearest(points, points, k + 1)
    others = found != np.arange(len(points))[:, None]
    others[others.all(axis=1), -1] = False  # among copies, a row may not have found itself
    shape = len(points), found.shape[1] - 1
    return found[others].reshape(shape), distances[others].reshape(shape)


def neighbor_graph(points: np.ndarray, k: int = 10) -> "csr_array":
    """Symmetric sparse similarities, each row's kernel as wide as its own neighborhood."""
    from scipy.sparse import csr_array

    found, distances = neighbors(points, k)
    reach = np.maximum(distances[:, -1:], np.finfo(np.float32).tiny)
    weights = np.exp(-4 * (distances / reach), dtype=np.float64)
    starts = np.arange(len(points) + 1) * found.shape[1]
    graph = csr_array((weights.ravel(), found.ravel(), starts), shape=(len(points),) * 2)
    return (graph + graph.T) / 2


def _squares(rows: np.ndarray) -> np.ndarray:
    return np.einsum("ij,ij->i", rows, rows)


def _smallest(values: np.ndarray, k: int) -> Found:
    if k == 1:
        columns = values.argmin(axis=1)[:, None]
    else:
        columns = np.argpartition(values, k - 1, axis=1)[:, :k]
        order = np.take_along_axis(values, columns, axis=1).argsort(axis=1)
        columns = np.take_along_axis(columns, order, axis=1)
    return columns, np.take_along_axis(values, columns, axis=1)


def _sifted(values: np.ndarray, k: int) -> Found:
    """`_smallest`, among the `k` groups of columns with the lowest minima, which must hold them."""
    groups, rest = divmod(values.shape[1], _GROUP)
    if k == 1 or groups < 4 * k:
        return _smallest(values, k)
    least = values[:, : groups * _GROUP].reshape(len(values), _GROUP, groups).min(axis=1)
    best = np.argpartition(least, k - 1, axis=1)[:, None, :k]
    members = (best + groups * np.arange(_GROUP)[:, None]).reshape(len(values), -1)
    loose = np.broadcast_to(groups * _GROUP + np.arange(rest), (len(values), rest))
    columns = np.hstack([members, loose])
    kept, found = _smallest(np.take_along_axis(values, columns, axis=1), k)
    return np.take_along_axis(columns, kept, axis=1), found


def _exact(queries: np.ndarray, points: np.ndarray, k: int, report: bool = False) -> Found:
    center = points.mean(axis=0)
    points = points - center
    lengths = _squares(points)
    points *= -2
    found = np.empty((len(queries), k), dtype=np.intp)
    distances = np.empty((len(queries), k), dtype=np.float32)
    size = max(_BLOCK // max(points.shape), 16)
    quiet = (slice(start, start + size) for start in range(0, len(queries), size))
    for rows in chunks(len(queries), size, _WHAT) if report else quiet:
        block = queries[rows] - center
        partial = block @ points.T
        partial += lengths
        found[rows], best = _sifted(partial, k)
        distances[rows] = np.maximum(best + _squares(block)[:, None], 0)
    return found, distances


def _members(cells: np.ndarray, count: int) -> list[np.ndarray]:
    """The positions that hold each cell number."""
    ends = np.bincount(cells, minlength=count).cumsum()
    return np.split(np.argsort(cells, kind="stable"), ends[:-1])


def _centers(points: np.ndarray) -> np.ndarray:
    """A few rounds of k-means on a sample."""
    count = len(points) // _CELL
    sample = points[np.random.default_rng(0).choice(len(points), 30 * count, replace=False)]
    centers = sample[:count]
    for _ in chunks(4, 1, "Indexing rows"):
        cells = _members(_exact(sample, centers, 1)[0][:, 0], len(centers))
        centers = np.stack([sample[rows].mean(axis=0) for rows in cells if len(rows)])
    return centers


def _thinned(crowd: np.ndarray, k: int) -> np.ndarray:
    """Positions that bound an overfull cell: `k` copies of any one row, then an even sample."""
    marks = crowd @ np.random.default_rng(0).standard_normal(crowd.shape[1])
    order = np.argsort(marks)
    kept = order[np.arange(len(order)) - np.searchsorted(marks[order], marks[order]) < k]
    return kept[:: 1 + len(kept) // _LARGEST_CELL]


def _indexed(queries: np.ndarray, points: np.ndarray, k: int) -> Found:
    centers = _centers(points)
    probes = min(_PROBES, len(centers))
    visits = _exact(queries, centers, probes, report=True)[0]
    homes = visits if queries is points else _exact(points, centers, 1, report=True)[0]
    residents = _members(homes[:, 0], len(centers))
    visitors = _members(visits.ravel(), len(centers))
    found = np.zeros((len(queries), k), dtype=np.intp)
    distances = np.full((len(queries), k), np.inf, dtype=np.float32)
    for cell in chunks(len(centers), 1, _WHAT):
        inside, rows = residents[cell.start], visitors[cell.start] // probes
        if len(inside) > _LARGEST_CELL:
            inside = inside[_thinned(points[inside], k)]
        if len(inside) and len(rows):
            local, near = _exact(queries[rows], points[inside], min(k, len(inside)))
            kept, distances[rows] = _smallest(np.hstack([distances[rows], near]), k)
            found[rows] = np.take_along_axis(np.hstack([found[rows], inside[local]]), kept, axis=1)
    short = np.flatnonzero(np.isinf(distances[:, -1]))  # their cells held fewer than k points
    if len(short):
        found[short], distances[short] = _exact(queries[short], points, k, report=True)
    return found, distances
