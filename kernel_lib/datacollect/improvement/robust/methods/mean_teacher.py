from copy import deepcopy
from dataclasses import replace
from typing import Any

import numpy as np

from datacollect.core.errors import require_between
from datacollect.core.registry import register
from datacollect.improvement.robust.mixing import guess, jitter
from datacollect.improvement.robust.neural import EPOCHS, fit_of, train_net
from datacollect.improvement.robust.problem import Fit, Problem, traits
from datacollect.improvement.robust.unlabeled import BATCH, SemiSupervised, notes_of
from datacollect.models.loop import Run, Tensor, cross_entropy, logits_of


class Taught(SemiSupervised):
    def __init__(self, problem: Problem, module: Any, weight: float, memory: float) -> None:
        super().__init__(problem, module, weight)
        self.memory, self.steps = memory, 0

    def start(self, run: Run) -> list[Any]:
        self.teacher = deepcopy(run.net).requires_grad_(False).eval()
        return []

    def follow(self, student: Any) -> None:
        """At first a plain mean, so that the random start is soon forgotten."""
        self.steps += 1
        share = max(1 - self.memory, 2 / (1 + self.steps))
        pairs = zip(self.teacher.state_dict().values(), student.state_dict().values(), strict=True)
        for old, new in pairs:
            old.copy_(old.lerp(new, share) if old.is_floating_point() else new)

    def loss(self, run: Run, rows: np.ndarray) -> Tensor:
        self.follow(run.net)
        others = self.others(run, 2 * len(rows))
        said = logits_of(run.net, jitter(others)).softmax(dim=1)
        disagreement = (said - guess([self.teacher], [jitter(others)])).square().sum(dim=1)
        logits = logits_of(run.net, jitter(run.tensor(run.x[rows])))
        labeled = self.mean(run, cross_entropy(logits, run.tensor(run.y[rows])), rows)
        return labeled + self.ramped(run) * disagreement.mean()


@register(paper="Tarvainen and Valpola, 2017")
@traits("unlabeled", cost=25, neural=True)
def mean_teacher(
    problem: Problem,
    *,
    weight: float = 3,
    memory: float = 0.99,
    module: Any = None,
    epochs: int = EPOCHS,
    seed: int = 0,
) -> Fit:
    """A net learns to agree, on perturbed rows, with the moving average of its own weights."""
    require_between("weight", weight, 0, 1000)
    require_between("memory", memory, 0, 1)
    objective = Taught(problem, module, weight, memory)
    net = train_net(objective, module, epochs, seed, batch=BATCH)
    objective.teacher.cpu().requires_grad_()
    objective.follow(net.network.module)
    teacher = replace(net.network, module=objective.teacher)
    return fit_of(replace(net, network=teacher), *notes_of(problem))
