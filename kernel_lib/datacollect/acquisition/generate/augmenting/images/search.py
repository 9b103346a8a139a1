"""Parts of a policy search: small images, a model that fits in a moment, and a controller."""

from collections.abc import Callable, Hashable, Sequence

import numpy as np
from PIL import Image

from datacollect.acquisition.generate.augmenting.source import Source
from datacollect.core.errors import InputError
from datacollect.core.images import open_image
from datacollect.models.linear import softmax
from datacollect.models.neighbors import squared_distances

_SIDE, _GRID = 32, 8
_FEWEST, _TRIES = 6, 8
_RIDGE = 0.1


def sample(source: Source, column: Hashable, most: int) -> tuple[np.ndarray, list[Image.Image]]:
    """Random rows, and small copies of their images."""
    rows = source.rng.permutation(source.filled(column))[:most]
    if len(rows) < _FEWEST:
        raise InputError(f"A search needs {_FEWEST} labeled images, not {len(rows)}. Label more.")
    images = [open_image(value, _SIDE) for value in source.frame[column].iloc[rows]]
    return rows, [image.resize(np.minimum(image.size, _SIDE).tolist()) for image in images]


def anew(image: Image.Image, change: Callable[[Image.Image], Image.Image]) -> Image.Image:
    """Tries again after a plain copy, as from two mirrorings, or more color in a gray image."""
    for _ in range(_TRIES):
        if (new := change(image)).tobytes() != image.tobytes():
            break
    return new


def described(images: Sequence[Image.Image]) -> np.ndarray:
    """Colors on a coarse grid, and the texture in each quarter."""
    pixels = np.array([image.resize((_SIDE, _SIDE)) for image in images]) / np.float32(255)
    n, cell, half = len(pixels), _SIDE // _GRID, _SIDE // 2
    colors = pixels.reshape(n, _GRID, cell, -1).mean(axis=2).reshape(n, _GRID, _GRID, cell, 3)
    gray = pixels @ np.full(3, 1 / 3, dtype=np.float32)
    edges = np.abs(np.stack([np.gradient(gray, axis=axis) for axis in (1, 2)], axis=1))
    texture = edges.reshape(n, 2, 2, half, 2, half).mean(axis=(3, 5)) ** 0.5
    return np.hstack([colors.mean(axis=3).reshape(n, -1), 8 * texture.reshape(n, -1)])


def spread_of(x: np.ndarray) -> float:
    """The mean squared distance between two rows."""
    return 2 * float(x.var(axis=0).sum()) or 1.0


def regress(x: np.ndarray, y: np.ndarray, asked: np.ndarray, spread: float) -> np.ndarray:
    """Kernel ridge regression."""
    own, other = (np.exp(-squared_distances(rows, x) / spread) for rows in (x, asked))
    return other @ np.linalg.solve(own + _RIDGE * np.eye(len(x)), y)


class Controller:
    """A distribution over choices, which rewards move by policy gradient (REINFORCE)."""

    def __init__(self, choices: int, rng: np.random.Generator) -> None:
        self.logits, self.rng = np.zeros(choices), rng

    @property
    def proba(self) -> np.ndarray:
        return softmax(self.logits)

    def draw(self, *shape: int) -> np.ndarray:
        return self.rng.choice(len(self.logits), shape, p=self.proba)

    def learn(self, choices: np.ndarray, rewards: np.ndarray, rate: float) -> None:
        """Rewards count by rank, or one ruinous choice would make all others look alike."""
        from scipy.stats import rankdata

        advantages = 2 * (rankdata(rewards) - 0.5) / rewards.size - 1
        self.logits += rate * np.bincount(choices.ravel(), advantages, len(self.logits))
