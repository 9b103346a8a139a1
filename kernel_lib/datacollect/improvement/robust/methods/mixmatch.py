from typing import Any

import numpy as np

from datacollect.core.errors import require_between
from datacollect.core.registry import register
from datacollect.improvement.robust.mixing import guess, jitter, mixed_losses, sharpen
from datacollect.improvement.robust.neural import EPOCHS, fit_of, train_net
from datacollect.improvement.robust.problem import Fit, Problem, traits
from datacollect.improvement.robust.unlabeled import BATCH, SemiSupervised, notes_of
from datacollect.models.loop import Run, Tensor, require_torch

_VIEWS, _ALPHA = 2, 0.75
_PRIOR_LABELS = 10  # of each class, since few labels say little of the shares


class Matched(SemiSupervised):
    def __init__(self, problem: Problem, module: Any, weight: float, temperature: float) -> None:
        super().__init__(problem, module, weight)
        self.temperature = temperature
        self.shares = np.bincount(problem.y, problem.weights, problem.n_classes) + _PRIOR_LABELS

    def loss(self, run: Run, rows: np.ndarray) -> Tensor:
        torch, others = require_torch(), self.others(run, len(rows))
        views = [jitter(others) for _ in range(_VIEWS)]
        said = guess([run.net], views)
        # Or sharpening would let one class take over. This is from ReMixMatch.
        aligned = said * run.tensor(self.shares) / said.mean(dim=0).clamp(min=1e-6)
        guessed = sharpen(aligned, self.temperature)
        given = torch.nn.functional.one_hot(run.tensor(run.y[rows]), self.problem.n_classes)
        x = torch.cat([jitter(run.tensor(run.x[rows])), *views])
        targets = torch.cat([given.float(), *[guessed] * _VIEWS])
        labeled, errors = mixed_losses(run, run.net, x, targets, len(rows), _ALPHA)
        return self.mean(run, labeled, rows) + self.ramped(run) * errors.mean()


@register(paper="Berthelot et al., 2019")
@traits("unlabeled", cost=25, neural=True)
def mixmatch(
    problem: Problem,
    *,
    weight: float = 3,
    temperature: float = 0.5,
    module: Any = None,
    epochs: int = EPOCHS,
    seed: int = 0,
) -> Fit:
    """Guesses and sharpens labels for unlabeled rows, then learns from mixtures of all rows."""
    require_between("weight", weight, 0, 1000)
    require_between("temperature", temperature, 0.01, 1)
    objective = Matched(problem, module, weight, temperature)
    return fit_of(train_net(objective, module, epochs, seed, batch=BATCH), *notes_of(problem))
