"""From scores to the chances of true classes, and from those by a table of mistakes to labels."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit, logit

from datacollect.improvement.robust.problem import Problem
from datacollect.models.linear import softmax

# Precisions of the priors: classes are mislabeled about equally often, but each in its own way.
_ALIKE_RATES, _ALIKE_MISTAKES, _SMALL_BIAS = 100, 0.5, 0.5
_TRUSTED_ROWS = 2  # in favor of less noise, where the labels cannot tell
_STEPS = 25


@dataclass(frozen=True, eq=False)
class Channel:
    theta: np.ndarray  # sharpness, the log-odds of a right label, biases, and the table's offsets
    k: int

    @staticmethod
    def start(k: int) -> "Channel":
        return Channel(np.r_[1.0, 1.0, np.zeros(2 * k + k * k)], k)

    @property
    def sharpness(self) -> float:
        return float(self.theta[0])

    @property
    def bias(self) -> np.ndarray:
        return self.theta[2 : 2 + self.k]

    @property
    def offsets(self) -> tuple[np.ndarray, np.ndarray]:
        """Of each class's log-odds of a right label, and of the logits of its wrong ones."""
        k = self.k
        return self.theta[2 + k : 2 + 2 * k], self.theta[2 + 2 * k :].reshape(k, k)

    @cached_property
    def rates(self) -> np.ndarray:
        """True class x label."""
        own, others = self.offsets
        right = expit(self.theta[1] + own)
        return np.diag(right) + (1 - right)[:, None] * softmax(others - 99 * np.eye(self.k))

    def logits(self, scores: np.ndarray) -> np.ndarray:
        return scores * self.sharpness + self.bias.astype(scores.dtype)

    def evidence(self, problem: Problem) -> np.ndarray:
        """Rows x true classes: the chance of the row's label, and 0 against a verified class."""
        table = np.ones((self.k, self.k + 1), np.float32)  # the last is for a row with no label
        table[:, :-1] = self.rates
        chances = table.take(problem.given, axis=1).T
        verified = problem.clean.nonzero()[0]
        chances[verified] *= problem.y[verified, None] == np.arange(self.k)
        return chances


def weigh(logits: np.ndarray, evidence: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each row's true class before and after seeing its label, and that label's loss."""
    before = softmax(np.asfortranarray(logits))
    joint = before * np.asfortranarray(evidence)
    total = joint.sum(axis=1, keepdims=True)
    return before, joint / total, -np.log(total[:, 0], dtype=float)


def fit_channel(scores: np.ndarray, problem: Problem, start: Channel) -> Channel:
    """The likeliest channel, given scores that no row's own label has shaped."""
    n, k = scores.shape
    weights = problem.weights.astype(np.float32)
    labels = (problem.given[:, None] == np.arange(k)) * weights[:, None]
    scores, mistakes = np.asfortranarray(scores), 1 - np.eye(k)
    # Each step is scaled to the curvature that is to be expected, so a few steps suffice.
    curvature = [[n / 20, n / 10], [n / k / 10] * k, [n / k / 10 + _ALIKE_RATES] * k]
    unit = np.concatenate([*curvature, [n / k / k / 20 + _ALIKE_MISTAKES] * k * k]) ** -0.5

    def loss(steps: np.ndarray) -> tuple[float, np.ndarray]:
        channel = Channel(steps * unit, k)
        before, after, losses = weigh(channel.logits(scores), channel.evidence(problem))
        pull, counts, rates = before - after, after.T @ labels, channel.rates
        (own, others), bias, odds = channel.offsets, channel.bias, channel.theta[1]
        right, totals = rates.diagonal(), counts.sum(axis=1)
        wrong, to_right = totals - counts.diagonal(), totals * right - counts.diagonal()
        to_others = (rates * (wrong / (1 - right))[:, None] - counts) * mistakes
        squares = _SMALL_BIAS * bias @ bias + _ALIKE_RATES * own @ own
        squares += _ALIKE_MISTAKES * np.square(others).sum()
        slope = [
            [(weights @ (pull * scores)).sum(), to_right.sum() - _TRUSTED_ROWS * expit(-odds)],
            weights @ pull + _SMALL_BIAS * bias,
            to_right + _ALIKE_RATES * own,
            (to_others + _ALIKE_MISTAKES * others).ravel(),
        ]
        value = weights @ losses + squares / 2 - _TRUSTED_ROWS * np.log(expit(odds))
        return value, np.concatenate(slope) * unit

    least = logit(0.1 + 0.9 / k)  # a label is right more often than by chance
    bounds = [(0, None), (least / unit[1], 7 / unit[1])] + [(None, None)] * (len(unit) - 2)
    options = {"maxiter": _STEPS, "gtol": 0.05, "ftol": 1e-6}
    found = minimize(
        loss, start.theta / unit, jac=True, method="L-BFGS-B", bounds=bounds, options=options
    )
    return Channel(found.x * unit, k)
