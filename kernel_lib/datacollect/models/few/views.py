"""Views of rows, each learned from unlabeled ones. A kernel compares rows in each view."""

import re
from collections.abc import Sequence
from contextlib import suppress
from itertools import pairwise
from typing import Any

import numpy as np
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.preprocessing import normalize

from datacollect.models.linear import unit

Views = dict[str, Any]  # by name, a dense or sparse matrix with a row per row

_NEIGHBORS = 10
_ROWS_AT_ONCE = 500
_TOKEN = re.compile(r"\w+|[^\w\s]")
_MOST_CHARACTERS = 2000
_MOST_SHAPED = 100  # numeric columns; beyond, each is only a score and a rank
_MOST_STRESSED = 1500


class Meaning:
    """An embedding centered on the pool, and drawn toward each row's neighbors in it."""

    def __init__(self, vectors: np.ndarray, smooth: bool) -> None:
        self.center = vectors.mean(axis=0)
        self.anchors = rows = unit(vectors - self.center)
        self.smooth = smooth
        # The linear map nearest to averaging neighbors stresses the directions that have clusters.
        gram = rows.T @ rows + np.eye(rows.shape[1], dtype="f4") * len(rows) / 800
        self.metric = np.linalg.solve(gram, rows.T @ self._around(rows))

    def _around(self, rows: np.ndarray) -> np.ndarray:
        means, k = np.empty_like(rows), min(_NEIGHBORS, len(self.anchors))
        for start in range(0, len(rows), _ROWS_AT_ONCE):
            likeness = rows[start : start + _ROWS_AT_ONCE] @ self.anchors.T
            likeness[likeness > 0.9999] = -1  # neither the row itself nor its copies
            nearest = np.argpartition(likeness, -k, axis=1)[:, -k:]
            means[start : start + _ROWS_AT_ONCE] = self.anchors[nearest].mean(axis=1)
        return means

    def __call__(self, vectors: np.ndarray) -> Views:
        rows = unit(vectors - self.center)
        views = {"centered": rows, "linear": unit(rows + rows @ self.metric)}
        return views | {"smooth": unit(rows + self._around(rows))} if self.smooth else views


def words_of(text: str) -> list[str]:
    """Words, marks and pairs of them.

    >>> words_of("Who won?")
    ['who', 'won', '?', 'who won', 'won ?']
    """
    tokens = _TOKEN.findall(text[:_MOST_CHARACTERS].lower())
    return tokens + list(map(" ".join, pairwise(tokens)))


def _opening_of(text: str) -> list[str]:
    tokens = _TOKEN.findall(text[:100].lower())
    return [f"{length} {' '.join(tokens[:length])}" for length in (1, 2, 3)]


class Wording:
    """Which words a text uses, and how it opens. An embedding of its meaning loses both."""

    def __init__(self, texts: Sequence[str]) -> None:
        self.counters = {}
        for name, analyzer in (("words", words_of), ("opening", _opening_of)):
            counter = CountVectorizer(analyzer=analyzer, min_df=2, binary=True, dtype=np.float32)
            with suppress(ValueError):  # no term occurs twice
                self.counters[name] = counter.fit(texts)

    def __call__(self, texts: Sequence[str]) -> Views:
        counts = {name: counter.transform(texts) for name, counter in self.counters.items()}
        return {
            name: normalize(rows) if name == "words" else rows * np.float32(3**-0.5)
            for name, rows in counts.items()
        }


class Shapes:
    """Each number as a score, a rank and smooth bumps over both, beside the flags."""

    def __init__(self, table: np.ndarray) -> None:
        ordered = np.sort(table, axis=0)
        self.numeric = (np.diff(ordered, axis=0) > 0).sum(axis=0) > 1
        self.seen = ordered[:, self.numeric].T.copy()
        self.between = (ordered[0] + ordered[-1])[~self.numeric] / 2
        basis = self._basis(table)
        self.center = basis.mean(axis=0)
        basis -= self.center
        self.stress = None
        if basis.shape[1] <= _MOST_STRESSED:
            # The opposite of whitening: directions that several columns share are trusted more.
            sizes, axes = np.linalg.eigh(basis.T @ basis / len(basis))
            self.stress = axes * sizes.clip(0) ** 0.3
            basis = basis @ self.stress
        self.length = np.float32(np.sqrt(np.square(basis).sum(axis=1).mean()) or 1)

    def _basis(self, table: np.ndarray) -> np.ndarray:
        parts = [0.33 * (table[:, ~self.numeric] > self.between)]
        for values, seen in zip(table[:, self.numeric].T[:, :, None], self.seen, strict=True):
            score = ((values - seen.mean()) / (seen.std() + 1e-12)).clip(-8, 8)
            places = np.searchsorted(seen, values) + np.searchsorted(seen, values, "right")
            rank = (places / len(seen) - 1) * 3**0.5
            parts += [0.2 * score, 0.28 * rank]
            if len(self.seen) <= _MOST_SHAPED:
                parts.append(0.4 * _bumps(score, [-1.5, -0.5, 0.5, 1.5, 3, 4.5]))
                parts.append(0.3 * _bumps(rank, [-1.5, -0.5, 0.5, 1.5]))
        return np.hstack(parts, dtype="f4")

    def __call__(self, table: np.ndarray) -> Views:
        basis = self._basis(table) - self.center
        additive = basis if self.stress is None else basis @ self.stress
        return {"additive": additive / self.length, "joint": unit(basis)}


def _bumps(values: np.ndarray, centers: list[float]) -> np.ndarray:
    return np.exp(-np.minimum((values - centers) ** 2, 30))
