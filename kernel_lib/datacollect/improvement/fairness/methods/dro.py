from typing import Any

import numpy as np

from datacollect.core.errors import require_between
from datacollect.core.registry import register
from datacollect.improvement.fairness.auditing.measures import CRITERIA
from datacollect.improvement.fairness.neural import EPOCHS, WARM_UP, Fair, fit_net
from datacollect.improvement.fairness.problem import Fit, Problem, traits
from datacollect.models.loop import Run, Tensor, cross_entropy

_CUTOFFS = np.append(-np.geomspace(30, 0.05, 24), np.linspace(0, 1, 24))  # of the largest loss
_SHORT_OF_COLLAPSE = 0.5


class _WorstGroup(Fair):
    aims = False

    def __init__(self, problem: Problem, smallest: float | None) -> None:
        super().__init__(problem)
        self.radius = None if smallest is None else 2 * (1 / smallest - 1) ** 2

    def rows(self, run: Run) -> np.ndarray:
        if self.radius is None and run.epoch >= WARM_UP * run.epochs:
            # Where the worst group can be half errors, the best answer is a coin's.
            errors = np.clip(np.mean(run.proba.argmax(axis=1) != run.y), 0.01, 0.45)
            self.radius = _SHORT_OF_COLLAPSE * (0.5 - errors) ** 2 / (errors * (1 - errors))
        return super().rows(run)

    def loss(self, run: Run, rows: np.ndarray) -> Tensor:
        """The paper's dual bound, at its best cutoff: only losses above it count, squared."""
        losses = cross_entropy(run.logits(rows), run.tensor(run.y[rows]))
        if self.radius is None:
            return losses.mean()
        cutoffs = run.tensor(_CUTOFFS) * losses.detach().max()
        excess = (losses - cutoffs[:, None]).relu().square().mean(dim=1)
        return (((1 + self.radius) * excess + 1e-12).sqrt() + cutoffs).min()


@register(paper="Hashimoto et al., 2018")
@traits("noisy", criteria=tuple(CRITERIA), cost=16, neural=True, groupless=True)
def dro(
    problem: Problem,
    *,
    seed: int,
    smallest: float | None = None,
    epochs: int = EPOCHS,
    module: Any = None,
) -> Fit:
    """Lower the loss of whichever large enough group fares worst, without knowing the groups.

    `smallest` is the least share of the rows that such a group has. By default it is as small as
    the network's errors allow.
    """
    if smallest is not None:
        require_between("smallest", smallest, 0.01, 1)
    return fit_net(_WorstGroup(problem, smallest), module, epochs, seed)
