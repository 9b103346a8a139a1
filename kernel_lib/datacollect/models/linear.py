"""The quick linear learner: ridge and logistic regression that refit in milliseconds.

The penalty is relative to the spread of the rows, so the features' unit does not matter.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

CURVATURE = 0.5  # no softmax loss bends more than this (Böhning, 1992)
_MOST_STEPS = 200
_ABSENT = -1e4  # the score of a class that has no example


@dataclass(frozen=True, eq=False)
class Linear:
    """A fitted model with a column of `coef` per output."""

    coef: np.ndarray
    intercept: np.ndarray

    def scores(self, x: np.ndarray) -> np.ndarray:
        """Rows x outputs. Columns are contiguous, which makes reductions across them quick."""
        scores = self.coef.T @ x.T
        scores += self.intercept[:, None]
        return scores.T

    def proba(self, x: np.ndarray) -> np.ndarray:
        return softmax(self.scores(x))

    def predict(self, x: np.ndarray) -> np.ndarray:
        """The likeliest class's code."""
        return self.scores(x).argmax(axis=1)


def softmax(scores: np.ndarray, axis: int = -1) -> np.ndarray:
    """
    >>> softmax(np.array([[1000.0, 1000.0]])).tolist()
    [[0.5, 0.5]]
    """
    # The floor keeps results clear of subnormal numbers, on which arithmetic is very slow.
    shifted = np.maximum(scores - scores.max(axis=axis, keepdims=True), -30)
    np.exp(shifted, out=shifted)
    shifted /= shifted.sum(axis=axis, keepdims=True)
    return shifted


def unit(rows: np.ndarray) -> np.ndarray:
    """Each row at length 1. Zeros stay zeros."""
    return rows / np.linalg.norm(rows, axis=-1, keepdims=True).clip(1e-9)


def side_by_side(models: Sequence[Linear]) -> Linear:
    """One model with the outputs of all, so that they share a pass over the rows."""
    return Linear(np.hstack([m.coef for m in models]), np.hstack([m.intercept for m in models]))


def penalty_for(x: np.ndarray, c: float = 10.0) -> float:
    """The L2 penalty that is scikit-learn's `C=c` on centered rows of unit length."""
    spread = float(x[:: 1 + len(x) // 2000].var(axis=0, dtype=np.float64).sum())
    return (spread or 1.0) / c


class Ridge:
    """A weighted ridge problem, factored once for any targets.

    It is also the Gaussian posterior over linear functions, given rows observed with precision
    `weights` and coefficients of prior precision `penalty`. The one square matrix has the side
    of the rows or of the columns, whichever are fewer.
    """

    def __init__(self, x: np.ndarray, weights: np.ndarray | None, penalty: float) -> None:
        weights = np.ones(len(x)) if weights is None else weights
        self.penalty = float(penalty)
        self._total = float(weights.sum())
        self._share = (weights / self._total).astype(np.float32)
        self._root = np.sqrt(weights, dtype=np.float32)[:, None]
        self._center = self._share @ x
        self._rows = rows = (x - self._center) * self._root
        self._wide = len(x) < x.shape[1]
        gram = (rows @ rows.T if self._wide else rows.T @ rows).astype(np.float64)
        gram.flat[:: len(gram) + 1] += penalty
        self._inverse = np.linalg.inv(gram).astype(np.float32)

    def solve(self, targets: np.ndarray) -> Linear:
        """The model for `targets`, rows x outputs."""
        mean = self._share @ targets
        coef = self._coef(((targets - mean) * self._root).astype(np.float32, copy=False))
        return Linear(coef, mean - self._center @ coef)

    def covariance(self, points: np.ndarray) -> Linear:
        """The posterior covariance of any row's prediction with that of each of `points`."""
        offsets = (points - self._center).T
        if self._wide:
            coef = (offsets - self._coef(self._rows @ offsets)) / self.penalty
        else:
            coef = self._inverse @ offsets
        return Linear(coef, 1 / self._total - self._center @ coef)

    def variance(self, points: np.ndarray) -> np.ndarray:
        """The posterior variance of each point's prediction."""
        offsets = points - self._center
        seen = offsets @ self._rows.T if self._wide else offsets
        spread = np.einsum("ij,ij->i", seen @ self._inverse, seen)
        if self._wide:
            spread = (np.einsum("ij,ij->i", offsets, offsets) - spread) / self.penalty
        return np.maximum(spread, 0) + 1 / self._total

    def deviations(self, count: int, rng: np.random.Generator) -> Linear:
        """`count` draws from the posterior, less its mean."""
        rows, width = self._rows.shape
        prior = rng.standard_normal((width, count), dtype=np.float32) / self.penalty**0.5
        noise = rng.standard_normal((rows, count), dtype=np.float32)
        coef = prior - self._coef(self._rows @ prior + noise)
        level = rng.standard_normal(count, dtype=np.float32) / self._total**0.5
        return Linear(coef, level - self._center @ coef)

    def _coef(self, scaled: np.ndarray) -> np.ndarray:
        if self._wide:
            return self._rows.T @ (self._inverse @ scaled)
        return self._inverse @ (self._rows.T @ scaled)


def fit_ridge(
    x: np.ndarray, y: np.ndarray, weights: np.ndarray | None = None, *, c: float = 10.0
) -> Linear:
    """Ridge regression on one target or a column per target.

    >>> x = np.arange(100, dtype=np.float32)[:, None]
    >>> round(float(fit_ridge(x, 2 * x[:, 0]).coef[0, 0]), 2)
    2.0
    """
    return Ridge(x, weights, penalty_for(x, c)).solve(y.reshape(len(x), -1))


def fit_logistic(
    x: np.ndarray,
    y: np.ndarray,
    n_classes: int,
    weights: np.ndarray | None = None,
    *,
    c: float = 10.0,
    tolerance: float = 3e-3,
    start: Linear | None = None,
) -> Linear:
    """Softmax regression on class codes, or on a row of probabilities per example.

    Each step is a ridge fit against a fixed bound on the curvature, with Nesterov's momentum,
    until no score moves by `tolerance`. A class with no example is never predicted. A model of
    the same classes and like examples, as `start`, saves steps.

    >>> x = np.array([[0], [1], [4], [5]], dtype=np.float32)
    >>> fit_logistic(x, np.array([0, 0, 2, 2]), 3).predict(x).tolist()
    [0, 0, 2, 2]
    """
    if weights is not None and not weights.all():
        x, y, weights = x[weights > 0], y[weights > 0], weights[weights > 0]
    targets = y if y.ndim == 2 else y[:, None] == np.arange(n_classes)
    present = targets.any(axis=0)
    targets = np.asfortranarray(targets[:, present], dtype=np.float32)
    ridge = Ridge(x, weights, penalty_for(x, c) / CURVATURE)
    scores = ahead = np.zeros_like(targets) if start is None else start.scores(x)[:, present]
    run = 0
    for _ in range(_MOST_STEPS):
        model = ridge.solve(ahead + (targets - softmax(ahead)) / CURVATURE)
        fitted = model.scores(x)
        step, moved = fitted - ahead, fitted - scores
        if np.abs(step).max() < tolerance:
            break
        run = run + 1 if (step * moved).sum() > 0 else 0  # momentum restarts once it overshoots
        scores, ahead = fitted, fitted + run / (run + 3) * moved
    coef = np.zeros((x.shape[1], n_classes), dtype=np.float32)
    intercept = np.full(n_classes, _ABSENT, dtype=np.float32)
    coef[:, present], intercept[present] = model.coef, model.intercept
    return Linear(coef, intercept)


def laplace(model: Linear, x: np.ndarray) -> Ridge:
    """The posterior around a logistic `model` fitted to `x`; all classes share one covariance."""
    others = max(int((model.intercept != _ABSENT).sum()) - 1, 1)
    curvature = (1 - np.square(model.proba(x)).sum(axis=1)) / others
    return Ridge(x, np.maximum(curvature, 1e-3), penalty_for(x))
