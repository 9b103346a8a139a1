from dataclasses import replace
from typing import Any

import numpy as np

from datacollect.core.errors import require_between
from datacollect.core.registry import register
from datacollect.improvement.robust.neural import EPOCHS, Plain, fit_of, train_net
from datacollect.improvement.robust.problem import Fit, Problem, traits
from datacollect.models.loop import Run, Tensor, cross_entropy

_OVERSURE = "Distillation pushes probabilities to 0 and 1, so they no longer tell confidence."


class Distilled(Plain):
    def __init__(self, problem: Problem, soft: np.ndarray) -> None:
        super().__init__(problem)
        self.soft = soft

    def loss(self, run: Run, rows: np.ndarray) -> Tensor:
        return self.mean(run, cross_entropy(run.logits(rows), run.tensor(self.soft[rows])), rows)


@register(paper="Papernot et al., 2016")
@traits("hostile", cost=20, neural=True)
def distillation(
    problem: Problem,
    *,
    temperature: float = 100,
    module: Any = None,
    epochs: int = EPOCHS,
    seed: int = 0,
) -> Fit:
    """A second net learns the first one's soft labels when hot, and then answers cold."""
    from datacollect.improvement.robust.hostile.defenses import Cooled

    require_between("temperature", temperature, 1, 1000)
    teacher = train_net(Plain(problem), module, epochs, seed)
    if teacher.network.interrupted:
        return fit_of(teacher)
    student = train_net(Distilled(problem, teacher(problem.rows)), module, epochs, seed + 1)
    if student.network.interrupted:
        return fit_of(
            replace(student, network=replace(student.network, module=teacher.network.module))
        )
    network = replace(student.network, module=Cooled(student.network.module, temperature))
    return fit_of(replace(student, network=network), *[_OVERSURE] * (temperature > 1))
