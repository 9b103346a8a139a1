"""Kernel ridge regression in its eigenbasis, where a refit and leaving each row out cost little."""

from dataclasses import dataclass

import numpy as np
from scipy import linalg
from sklearn.utils.extmath import randomized_svd

from datacollect.models.linear import Linear
from datacollect.models.neighbors import squared_distances

_WIDEST = 512
_FIRST_LANDMARKS = 64  # for each class but one
_ROWS_PER_LANDMARK, _FEWEST_LANDMARKS, _MOST_LANDMARKS = 8, 300, 1000
_CHEAP_ROWS = 1500  # up to here, fewer landmarks save little and can cost half a point
_LATEST = 16
_IN_USE = 0.06  # a fit that keeps this share of what the latest landmarks add gains from more
_FAINTEST = 1e-5  # an eigenvalue, beside the largest
_POWERS = np.array([0.25, 0.5, 0.75, 1, 1.5, 2])
_STRENGTHS = np.geomspace(0.003, 300, 26)
_ROWS_AT_ONCE = 4096


class Lift:
    """A row's own features, beside Nyström features of a Gaussian kernel."""

    def __init__(self, landmarks: np.ndarray, axes: np.ndarray | None) -> None:
        self.unit = np.float32(landmarks.shape[1] ** -0.5)
        self.landmarks, self.axes = landmarks * self.unit, axes
        kernel = self._kernel(self.landmarks).astype(float) + 1e-3 * np.eye(len(self.landmarks))
        inverse = linalg.lapack.dtrtri(linalg.cholesky(kernel))[0]
        self.root = (inverse * 1.3).astype(np.float32)  # so that both halves vary about alike

    def _kernel(self, x: np.ndarray) -> np.ndarray:
        logs = squared_distances(x, self.landmarks)
        logs *= -0.5
        return np.exp(logs.clip(-20, 0, out=logs), out=logs)

    def __call__(self, x: np.ndarray) -> np.ndarray:
        x = x * self.unit
        return np.hstack([x if self.axes is None else x @ self.axes, self._kernel(x) @ self.root])

    def scores(self, x: np.ndarray, model: Linear) -> np.ndarray:
        """What a model of lifted rows says, at far less than the cost of lifting them."""
        own, lifted = np.split(model.coef, [-len(self.root)])
        own, lifted = own if self.axes is None else self.axes @ own, self.root @ lifted
        parts = np.array_split(x * self.unit, 1 + len(x) // _ROWS_AT_ONCE)
        return (
            np.vstack([part @ own + self._kernel(part) @ lifted for part in parts])
            + model.intercept
        )


@dataclass(frozen=True, eq=False)
class Smoothed:
    unseen: np.ndarray  # each row's scores, from a fit without it
    model: Linear  # on lifted rows
    in_use: float  # how much it keeps of what the last features add to the others


class Smoother:
    def __init__(self, lifted: np.ndarray, weights: np.ndarray) -> None:
        """`lifted` is overwritten."""
        self.weights = (weights / weights.mean()).astype(np.float32)[:, None]
        self.center = self.weights[:, 0] @ lifted / len(lifted)
        lifted -= self.center
        lifted *= np.sqrt(self.weights)
        values, vectors = linalg.eigh(lifted.T @ lifted, driver="evd", check_finite=False)
        kept = values > max(values[-1] * _FAINTEST, 1e-6)
        self.axes = vectors[:, kept] / np.sqrt(values[kept])
        self.basis = lifted @ self.axes
        self.basis /= np.sqrt(self.weights)
        self.squares = np.square(self.basis)
        shapes = values[kept].astype(float) ** _POWERS[:, None]
        shapes *= len(lifted) / shapes.sum(axis=1, keepdims=True).clip(1e-30)
        self.priors = np.concatenate(shapes * _STRENGTHS[:, None, None])

    def __call__(self, targets: np.ndarray, boldness: float = 1) -> Smoothed:
        """The likeliest prior says how fast the signal fades along the eigenvalues, and how
        strong it is beside the noise. `boldness` multiplies that strength."""
        n, mean = len(targets), np.average(targets, axis=0, weights=self.weights[:, 0])
        z = (targets - mean).astype(np.float32)
        parts = self.basis.T @ (self.weights * z)
        energy = np.square(parts).sum(axis=1)
        rest = max(float((self.weights * z * z).sum() - energy.sum()), 1e-6)
        misfit = n * np.log(rest + (1 / (1 + self.priors)) @ energy)
        prior = boldness * self.priors[np.argmin(misfit + np.log1p(self.priors).sum(axis=1))]
        kept = (prior / (1 + prior)).astype(np.float32)[:, None]
        own = (self.weights * (self.squares @ kept + 1 / n)).clip(max=0.999)
        coef = self.axes @ (kept * parts)
        unseen = (self.basis @ (kept * parts) - own * z) / (1 - own)
        unseen += self.weights * z / n  # or the mean of the others would speak against each label
        latest = np.square(self.axes[-_LATEST:]).sum(axis=0)
        in_use = float(latest @ kept[:, 0] / (latest.sum() or 1))
        return Smoothed(unseen, Linear(coef, -self.center @ coef), in_use)


def smoother_for(
    x: np.ndarray, targets: np.ndarray, weights: np.ndarray, seed: int
) -> tuple[Lift, Smoother]:
    """Landmarks are most of the cost, so many are taken only if the fit uses up a few."""
    order, axes = np.random.default_rng(seed).permutation(len(x)), None
    if x.shape[1] > _WIDEST:
        axes = randomized_svd(x[order[:_ROWS_AT_ONCE]], _WIDEST, n_iter=1, random_state=0)[2].T
    many = np.clip(len(x) // _ROWS_PER_LANDMARK, _FEWEST_LANDMARKS, _MOST_LANDMARKS)
    few = _FIRST_LANDMARKS * (targets.shape[1] - 1)
    if 2 * few < many and len(x) > _CHEAP_ROWS:
        # A repeated landmark adds nothing, so the fit would seem to have no use for more.
        distinct = {row.tobytes(): row for row in x[order[:many]]}
        lift = Lift(np.array([*distinct.values()][:few]), axes)
        smoother = Smoother(lift(x), weights)
        if smoother(targets).in_use < _IN_USE:
            return lift, smoother
        del smoother  # it holds two matrices of all the rows
    lift = Lift(x[order[:many]], axes)
    return lift, Smoother(lift(x), weights)
