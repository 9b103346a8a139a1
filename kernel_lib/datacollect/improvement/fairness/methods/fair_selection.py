from typing import Any

import numpy as np
import pandas as pd

from datacollect.core.errors import require_between
from datacollect.core.registry import register
from datacollect.improvement.fairness.batching import Batches
from datacollect.improvement.fairness.neural import EPOCHS, WARM_UP, fit_net
from datacollect.improvement.fairness.problem import Fit, Problem, traits
from datacollect.models.loop import Run

_STEP = 0.12


class _Selection(Batches):
    def __init__(self, problem: Problem, clean: float) -> None:
        super().__init__(problem, _STEP)
        self.clean = clean

    def kept(self, run: Run) -> np.ndarray:
        """Each cell has its own quota, or a group that is hard to learn would be left out."""
        if run.epoch < WARM_UP * run.epochs:
            return super().kept(run)
        cells = self.problem.cells
        ranks = pd.Series(run.losses).groupby(cells.groups * 2 + cells.y).rank(method="first")
        return ranks.to_numpy() <= np.ceil(self.clean * cells.sums())[cells.groups, cells.y]


@register(paper="Roh et al., 2021")
@traits("noisy", cost=15, neural=True)
def fair_selection(
    problem: Problem, *, seed: int, clean: float = 0.9, epochs: int = EPOCHS, module: Any = None
) -> Fit:
    """Train on the share `clean` of rows with the lowest loss, in batches mixed for fairness."""
    require_between("clean", clean, 0.1, 1)
    return fit_net(_Selection(problem, clean), module, epochs, seed)
