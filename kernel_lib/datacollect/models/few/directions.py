"""Linear guesses at the classes that cost no label: from their names, and from self-training."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from datacollect.models.embed import vectors_of
from datacollect.models.few.views import Views
from datacollect.models.linear import Linear, softmax, unit

_TEMPLATES = (
    "{}",
    "This is about {}.",
    "It was {}.",
    "{} news",
    "I feel {}.",
    "A question about {}",
    "a very {} example",
)
_VOCABULARY = 2000
_RELATED_WORDS = 20
_ROUNDS = 4
_SHARPNESS = 1.5


@dataclass(frozen=True)
class Guess:
    model: Linear

    def __call__(self, views: Views) -> np.ndarray:
        """Class probabilities, less those of knowing nothing."""
        proba = self.model.proba(views["linear"])
        return proba - 1 / proba.shape[1]


@dataclass(frozen=True)
class Named:
    guess: Guess
    literal: Linear  # before self-training, which takes the classes to be equally common


class Directions:
    """`rows` are the pool's embeddings. Only a pretrained `encoder` can read names."""

    def __init__(self, rows: np.ndarray, texts: Sequence[str], encoder: str | None) -> None:
        self._center = rows.mean(axis=0)
        self._rows = rows = rows - self._center
        ridge = np.eye(rows.shape[1], dtype="f4") * len(rows) / 120
        self._whiten = np.linalg.inv(rows.T @ rows + ridge)
        self._texts, self._encoder = texts, encoder
        self._named: dict[tuple[str, ...], Named | None] = {}

    def named(self, descriptions: tuple[str, ...]) -> Named | None:
        if descriptions not in self._named:
            self._named[descriptions] = self._read([d.replace("_", " ") for d in descriptions])
        return self._named[descriptions]

    def _read(self, names: list[str]) -> Named | None:
        """Put each name in a few phrases, add the pool's words nearest to it, and self-train."""
        counts = Counter(
            word for text in self._texts for word in re.findall(r"\w\w+", text.lower())
        )
        words = [word for word, count in counts.most_common(_VOCABULARY) if count > 1]
        telling = all(re.search(r"[^\W\d]{2}", name) for name in names)  # unlike 0, 1 or A, B
        if self._encoder is None or not words or not telling:
            return None
        phrases = [template.format(name) for template in _TEMPLATES for name in names]
        vectors = vectors_of(pd.Series([*phrases, *words]), self._encoder, images=False)
        meanings = vectors[: len(phrases)].reshape(len(_TEMPLATES), len(names), -1).mean(axis=0)
        meanings, vocabulary = _apart(meanings), _apart(vectors[len(phrases) :])
        related = vocabulary[np.argsort(-vocabulary @ meanings.T, axis=0)[:_RELATED_WORDS]]
        axes = np.zeros((self._rows.shape[1], len(names)), dtype="f4")
        axes[: vectors.shape[1]] = (meanings + _apart(related.mean(axis=0))).T
        axes = literal = self._standard(axes)
        for _ in range(_ROUNDS):
            axes = self._standard(self._distill(3 * self._rows @ axes) + 0.5 * literal)
        return Named(Guess(self._model(_SHARPNESS * axes)), self._model(literal))

    def self_trained(self, scores: np.ndarray, shares: np.ndarray) -> Guess:
        """A linear model of the pool's soft labels, held to the expected class `shares`."""
        scores = 2 * scores / (scores.std() + 1e-6)
        axes = _SHARPNESS * self._distill(scores + _offsets(scores, shares))
        return Guess(self._model(axes, _offsets(self._rows @ axes, shares)))

    def _model(self, axes: np.ndarray, offsets: np.ndarray | float = 0) -> Linear:
        return Linear(axes, offsets - self._center @ axes)

    def _distill(self, scores: np.ndarray) -> np.ndarray:
        return self._standard(self._whiten @ (self._rows.T @ softmax(scores)))

    def _standard(self, axes: np.ndarray) -> np.ndarray:
        """Rescale so that every class's score varies alike over the pool."""
        axes = axes / ((self._rows @ axes).std(axis=0) + 1e-6)
        axes -= axes.mean(axis=1, keepdims=True)
        return axes / ((self._rows @ axes).std() + 1e-6)


def _apart(vectors: np.ndarray) -> np.ndarray:
    return unit(vectors - vectors.mean(axis=0))


def _offsets(scores: np.ndarray, shares: np.ndarray) -> np.ndarray:
    """What to add to each class's score for the classes to get these shares (Sinkhorn scaling)."""
    proba, factors = softmax(scores), np.ones(len(shares), dtype="f4")
    for _ in range(10):
        factors = shares / (proba.T @ (1 / (proba @ factors)) / len(proba) + 1e-9)
    return np.log(factors).astype("f4")
