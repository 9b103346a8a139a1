from typing import Any

import numpy as np

from datacollect.core.errors import require_between
from datacollect.core.registry import register
from datacollect.improvement.fairness.adversary import Discriminated
from datacollect.improvement.fairness.neural import EPOCHS, fit_net
from datacollect.improvement.fairness.problem import Fit, Problem, traits
from datacollect.models.loop import Run, Tensor, cross_entropy, require_torch


class _Debiasing(Discriminated):
    def __init__(self, problem: Problem, strength: float) -> None:
        super().__init__(problem)
        self.strength = strength

    def loss(self, run: Run, rows: np.ndarray) -> Tensor:
        """Its gradient is the paper's: learn, but never along what helps the adversary."""
        torch, logits = require_torch(), run.logits(rows)
        weights = [weight for weight in run.net.parameters() if weight.requires_grad]
        learning, helping = (
            torch.cat([part.flatten() for part in torch.autograd.grad(loss, weights, **_KEEP)])
            for loss in (
                cross_entropy(logits, run.tensor(run.y[rows])).mean(),
                self.exposure(run, rows, logits),
            )
        )
        unit = helping / helping.norm().clamp(min=1e-12)
        strength = self.strength * (run.epoch + 1) / run.epochs
        step = learning - (learning @ unit) * unit - strength * helping
        flat = torch.cat([weight.flatten() for weight in weights])
        return flat @ step + self.exposure(run, rows, logits.detach())


_KEEP = {"retain_graph": True, "materialize_grads": True}


@register(paper="Zhang et al., 2018")
@traits("during", cost=18, neural=True)
def adversarial(
    problem: Problem, *, seed: int, strength: float = 2, epochs: int = EPOCHS, module: Any = None
) -> Fit:
    """Train a network against an adversary that tells the group from its predictions."""
    require_between("strength", strength, 0, 100)
    return fit_net(_Debiasing(problem, strength), module, epochs, seed)
