from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize_scalar
from scipy.special import log_softmax

from datacollect.core.errors import require_count
from datacollect.core.registry import register
from datacollect.improvement.robust.problem import Fit, Problem, Rows, traits
from datacollect.models.linear import softmax, unit

_USUAL_SHARPNESS = 20
_POOL, _POOL_WORTH = 5000, 3


@dataclass(frozen=True, eq=False)
class Nearest:
    center: np.ndarray
    means: np.ndarray
    sharpness: float

    def __call__(self, rows: Rows) -> np.ndarray:
        likeness = unit(rows.x - self.center) @ unit(self.means).T
        return softmax(self.sharpness * likeness.astype(float))


@register(paper="Snell, Swersky and Zemel, 2017")
@traits("few")
def prototypes(problem: Problem, *, rounds: int = 2, seed: int = 0) -> Fit:
    """The nearest class mean, for a few labels a class. Unlabeled rows refine it for `rounds`."""
    require_count("rounds", rounds, least=0)
    pool = problem.unlabeled.x[np.random.default_rng(seed).permutation(len(problem.unlabeled))]
    center = np.vstack([problem.rows.x, pool[:_POOL]]).mean(axis=0)
    x, pool, y = unit(problem.rows.x - center), unit(pool[:_POOL] - center), problem.y
    members = (y[:, None] == np.arange(problem.n_classes)) * problem.weights[:, None]
    means = sums = members.T @ x
    sharpness = _sharpness(x, y, sums, problem.weights)
    # The pool as a whole counts as a few labels, so it cannot carry a class away.
    pull = np.linalg.norm(sums, axis=1) * (_POOL_WORTH / np.bincount(y)).clip(max=1)
    for _ in range(rounds if len(pool) else 0):
        means = sums + pull[:, None] * unit(softmax(sharpness * pool @ unit(means).T).T @ pool)
    return Fit(Nearest(center, means, sharpness))


def _sharpness(x: np.ndarray, y: np.ndarray, sums: np.ndarray, weights: np.ndarray) -> float:
    """By how well each row is told when it is left out of its own class's mean."""
    likeness, every = x @ unit(sums).T, np.arange(len(y))
    likeness[every, y] = (x * unit(sums[y] - x * weights[:, None])).sum(axis=1)
    judged = np.bincount(y)[y] > 1

    def loss(log: float) -> float:
        fit = log_softmax(np.exp(log) * likeness, axis=1)[every, y][judged].sum()
        return float((log - np.log(_USUAL_SHARPNESS)) ** 2 - fit)

    return float(np.exp(minimize_scalar(loss, bounds=(-2, 6)).x))
