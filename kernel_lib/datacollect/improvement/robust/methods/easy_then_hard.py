from typing import Any

import numpy as np

from datacollect.core.registry import register
from datacollect.improvement.robust.neural import EPOCHS, Plain, fit_of, train_net
from datacollect.improvement.robust.problem import Fit, Problem, traits
from datacollect.improvement.robust.selecting import with_verified
from datacollect.models.loop import Run, Tensor

_RELATED = 5  # classes that a label may stand for


class Adapting(Plain):
    graph: np.ndarray | None = None  # label x the class that it stands for

    def rows(self, run: Run) -> np.ndarray:
        easy, k = self.problem.clean, self.problem.n_classes
        if run.epoch < run.epochs / 2:
            return run.rng.choice(np.flatnonzero(easy), len(run.y))
        if self.graph is None:
            graph = np.eye(k)
            np.add.at(graph, run.y[~easy], run.proba[~easy])
            graph[graph < np.sort(graph)[:, [-min(_RELATED, k)]]] = 0
            self.graph = graph / graph.sum(axis=1, keepdims=True)
        return super().rows(run)

    def loss(self, run: Run, rows: np.ndarray) -> Tensor:
        if self.graph is None:
            return super().loss(run, rows)
        return self.loss_through(self.graph, run, rows)


@register(paper="Chen and Gupta, 2015")
@traits("noise", cost=10, neural=True)
def easy_then_hard(
    problem: Problem, *, module: Any = None, epochs: int = EPOCHS, seed: int = 0
) -> Fit:
    """Learns the verified rows first, then the rest through the classes that it confuses."""
    problem, notes = with_verified(problem, seed)
    return fit_of(train_net(Adapting(problem), module, epochs, seed), *notes)
