"""A large pool cut down, chunk by chunk, to the rows that a method could choose."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from datacollect.core.lots import lots
from datacollect.labeling.active.pool import Pool
from datacollect.labeling.active.uncertainty import closeness, nats, shortfall
from datacollect.labeling.inputs import Target
from datacollect.labeling.matrix import Matrix
from datacollect.models.linear import Linear

Doubt = Callable[[np.ndarray], np.ndarray]
# These methods look no further than the most doubtful rows and a few at random.
DOUBTS: dict[str, Doubt | None] = {
    "auto": closeness,
    "margin": closeness,
    "entropy": nats,
    "least_confident": shortfall,
    "random": None,
}
_KEPT_WHOLE = 2000
_FEW = 400
_MANY = 20_000  # for the methods that weigh the whole pool


@dataclass(frozen=True, eq=False)
class Kept:
    """The labeled rows and the candidates."""

    positions: np.ndarray  # rising
    features: np.ndarray
    free: np.ndarray  # per row, whether it has no label
    scores: np.ndarray  # a row for the lots, and one for the doubts if there are any


@dataclass(frozen=True, eq=False)
class Sieve:
    labeled: np.ndarray  # rising positions
    size: int  # how many candidates are kept for each score
    seed: int
    doubt: Doubt | None
    model: Linear | None

    def sift(self, features: np.ndarray, start: int) -> Kept:
        stop, free = start + len(features), np.ones(len(features), dtype=bool)
        free[self.labeled[slice(*self.labeled.searchsorted([start, stop]))] - start] = False
        scores = [lots(start, len(features), self.seed)]
        if self.model is not None and self.doubt is not None:
            scores.append(self.doubt(self.model.proba(features)))
        return self._best(Kept(np.arange(start, stop), features, free, np.array(scores)))

    def merge(self, parts: list[Kept]) -> Kept:
        rows = zip(*((part.positions, part.features, part.free) for part in parts), strict=True)
        positions, features, free = map(np.concatenate, rows)
        return self._best(Kept(positions, features, free, np.hstack([p.scores for p in parts])))

    def _best(self, rows: Kept) -> Kept:
        """The labeled rows, and the highest of each score. The lots settle ties."""
        free = np.flatnonzero(rows.free)
        if len(free) <= self.size:
            return rows
        kept, scores = ~rows.free, rows.scores.take(free, axis=1)
        for score in scores:
            close = np.flatnonzero(score >= np.partition(score, -self.size)[-self.size])
            kept[free[close[np.lexsort((scores[0][close], score[close]))[-self.size :]]]] = True
        at = np.flatnonzero(kept)
        return Kept(rows.positions[at], rows.features[at], rows.free[at], rows.scores[:, at])


def size_for(method: str, n: int, unlabeled: int, whole: bool) -> int:
    """How many candidates to keep for each score: all, if the `whole` pool is to be weighed."""
    if whole or unlabeled <= _KEPT_WHOLE:
        return unlabeled
    return max(_FEW if method in DOUBTS else _MANY, 2 * n)


def narrowed(
    matrix: Matrix, labeled: np.ndarray, target: Target, method: str, size: int, seed: int
) -> tuple[Pool, np.ndarray]:
    """The labeled rows and the candidates in the table's order, and their positions."""
    rows, doubt, model = len(matrix.table), DOUBTS.get(method, closeness), None
    if doubt and size < rows - len(labeled) and target.n_classes and len(set(target.y)) > 1:
        model = Pool(matrix.take(labeled), target.y, target.n_classes).model
    sieve, read = Sieve(labeled, size, seed, doubt, model), matrix.read
    kept = matrix.table.fold(
        lambda chunk, start: sieve.sift(read(chunk), start), sieve.merge, "Weighing rows"
    )
    y = np.full(len(kept.free), np.nan)
    y[~kept.free] = target.y
    pool = Pool(kept.features, y, target.n_classes, passed_over=rows - len(y))
    if model is not None:
        vars(pool)["model"] = model
    return pool, kept.positions
