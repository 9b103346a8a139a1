"""The rows' features in a standard form, so that one setting suits any of them."""

from dataclasses import dataclass, replace

import numpy as np

from datacollect.core.lots import at_most
from datacollect.core.progress import chunks

TAUGHT_ON = 6000  # the most rows that a model of the features learns from
_WIDEST = 384
_DECOMPOSED = 1024  # wider features are first projected at random


@dataclass(frozen=True, eq=False)
class View:
    x: np.ndarray  # centered principal components whose variances sum to 1; zeros if not present
    present: np.ndarray  # per row, whether it has features; a blank text has none
    lens: "Lens"
    studied: np.ndarray | bool = True  # per row, whether a model may learn from it

    @property
    def variance(self) -> np.ndarray:
        return self.lens.variance

    def take(self, rows: np.ndarray) -> "View":
        return View(self.x[rows], self.present[rows], self.lens)


@dataclass(frozen=True, eq=False)
class Lens:
    """What makes a `View` of any rows."""

    center: np.ndarray
    axes: np.ndarray  # columns x components
    variance: np.ndarray  # of each component
    zeros_count: bool  # among flags or counts, a row of zeros is a row like any other

    def on(self, features: np.ndarray) -> View:
        present = np.ones(len(features), bool)
        x = np.empty((len(features), len(self.variance)), dtype=np.float32)
        for rows in chunks(len(x), 20_000, "Reading features"):
            present[rows] = self.zeros_count or features[rows].any(axis=1)
            x[rows] = (features[rows] - self.center) @ self.axes * present[rows, None]
        return View(x, present, self)


def view_of(features: np.ndarray, seed: int, studied: np.ndarray | None = None) -> View | None:
    """None if the features do not vary. Only the rows marked `studied` are learned from."""
    lens = _lens_of(features if studied is None or studied.all() else features[studied], seed)
    if lens is None:
        return None
    return replace(lens.on(features), studied=True if studied is None else studied)


def _lens_of(features: np.ndarray, seed: int) -> Lens | None:
    rng = np.random.default_rng(seed)
    present = np.asarray(features.any(axis=1))
    zeros_count = not features[np.flatnonzero(present)[:TAUGHT_ON]].all(axis=1).any()
    present |= zeros_count
    sample = features[at_most(np.flatnonzero(present), TAUGHT_ON, rng)].astype(float)
    center = sample.mean(axis=0)
    sample -= center
    mixing = None
    if sample.shape[1] > _DECOMPOSED:
        mixing = rng.standard_normal((sample.shape[1], _DECOMPOSED))
        sample = sample @ mixing
    variance, axes = np.linalg.eigh(sample.T @ sample / len(sample))
    kept = np.flatnonzero(variance > 1e-9 * max(variance[-1], 1e-30))[-_WIDEST:]
    if not len(kept):
        return None
    total = variance[kept].sum()
    axes = axes[:, kept] / np.sqrt(total)
    axes = (axes if mixing is None else mixing @ axes).astype(np.float32)
    return Lens(center.astype(np.float32), axes, variance[kept] / total, zeros_count)
