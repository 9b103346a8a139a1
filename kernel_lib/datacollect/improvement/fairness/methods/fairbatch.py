from typing import Any

from datacollect.core.errors import require_between
from datacollect.core.registry import register
from datacollect.improvement.fairness.batching import Batches
from datacollect.improvement.fairness.neural import EPOCHS, fit_net
from datacollect.improvement.fairness.problem import Fit, Problem, traits


@register(paper="Roh et al., 2021")
@traits("during", cost=14, neural=True)
def fairbatch(
    problem: Problem, *, seed: int, step: float = 0.12, epochs: int = EPOCHS, module: Any = None
) -> Fit:
    """Train as usual, on batches whose mix of groups and labels follows the gap so far."""
    require_between("step", step, 0, 1)
    return fit_net(Batches(problem, step), module, epochs, seed)
