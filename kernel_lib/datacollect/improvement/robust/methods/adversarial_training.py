from typing import Any

import numpy as np

from datacollect.core.errors import require_between, require_count
from datacollect.core.registry import register
from datacollect.improvement.robust.hostile.reach import Reach
from datacollect.improvement.robust.neural import EPOCHS, Plain, fit_net, inputs_of
from datacollect.improvement.robust.problem import Fit, Problem, traits
from datacollect.models.loop import Run, Tensor, cross_entropy, logits_of, require_torch

_OWN_SHARE = 0.5  # of the loss, for the rows as they are
_TRAVEL = 2  # all steps together may cover this many epsilons


class Hardened(Plain):
    def __init__(self, problem: Problem, reach: Reach, epsilon: float, steps: int) -> None:
        super().__init__(problem)
        self.reach, self.epsilon, self.steps = reach, epsilon, steps

    def altered(self, run: Run, rows: np.ndarray) -> Tensor:
        x, y = run.x[rows], run.tensor(run.y[rows])
        moves = np.zeros_like(x)
        for _ in range(self.steps):
            tried = run.tensor(self.reach.moved(x, self.epsilon * moves)).requires_grad_()
            loss = cross_entropy(logits_of(run.net, tried), y).sum()
            way = require_torch().autograd.grad(loss, tried)[0].sign().cpu().numpy()
            moves = (moves + way * _TRAVEL / self.steps).clip(-1, 1)
        return run.tensor(self.reach.moved(x, self.epsilon * moves))

    def loss(self, run: Run, rows: np.ndarray) -> Tensor:
        losses = cross_entropy(logits_of(run.net, self.altered(run, rows)), run.tensor(run.y[rows]))
        return _OWN_SHARE * super().loss(run, rows) + (1 - _OWN_SHARE) * self.mean(
            run, losses, rows
        )


@register(paper="Goodfellow et al., 2015")
@traits("hostile", cost=25, neural=True)
def adversarial_training(
    problem: Problem,
    *,
    epsilon: float | None = None,
    steps: int = 1,
    module: Any = None,
    epochs: int = EPOCHS,
    seed: int = 0,
) -> Fit:
    """Learns from each row, and from its worst change of up to `epsilon` along the gradient."""
    reach = Reach.of(inputs_of(problem.rows, module is not None))
    epsilon = reach.epsilons[1] if epsilon is None else epsilon
    require_between("epsilon", epsilon, 0, reach.most)
    require_count("steps", steps)
    return fit_net(Hardened(problem, reach, epsilon, steps), module, epochs, seed)
