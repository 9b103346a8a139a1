from typing import Any

import numpy as np

from datacollect.core.errors import require_between
from datacollect.core.registry import register
from datacollect.improvement.robust.neural import EPOCHS, Plain, fit_net
from datacollect.improvement.robust.problem import Fit, Problem, traits
from datacollect.improvement.robust.selecting import (
    warm_up,
)
from datacollect.models.loop import Run, Tensor, cross_entropy


class Bootstrapped(Plain):
    def __init__(self, problem: Problem, trust: float) -> None:
        super().__init__(problem)
        self.trust = trust

    def loss(self, run: Run, rows: np.ndarray) -> Tensor:
        logits, trust = run.logits(rows), self.trust if run.epoch >= warm_up(run) else 1
        given = cross_entropy(logits, run.tensor(run.y[rows]))
        own = cross_entropy(logits, logits.argmax(dim=1))
        return self.mean(run, trust * given + (1 - trust) * own, rows)


@register(paper="Reed et al., 2015")
@traits("noise", cost=10, neural=True)
def bootstrapping(
    problem: Problem, *, trust: float = 0.5, module: Any = None, epochs: int = EPOCHS, seed: int = 0
) -> Fit:
    """Learns from a mix of each label, by the share `trust`, and the net's own answer."""
    require_between("trust", trust, 0, 1)
    return fit_net(Bootstrapped(problem, trust), module, epochs, seed)
