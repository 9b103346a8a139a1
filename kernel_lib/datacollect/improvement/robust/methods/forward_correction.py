from typing import Any

import numpy as np

from datacollect.core.errors import InputError
from datacollect.core.registry import register
from datacollect.improvement.robust.neural import EPOCHS, Plain, fit_net
from datacollect.improvement.robust.problem import Fit, Problem, traits
from datacollect.models.loop import Run, Tensor

_SUREST = 0.25  # of the rows that are given a class


def anchored(proba: np.ndarray, y: np.ndarray) -> np.ndarray:
    """The labels of each class's anchors, which are taken to belong to it."""
    k = proba.shape[1]
    counts = np.eye(k) + 0.1 / k
    for true, size in enumerate(np.bincount(y, minlength=k)):
        anchors = np.argsort(-proba[:, true])[: int(_SUREST * size)]
        counts[true] += np.bincount(y[anchors], minlength=k)
    return counts / counts.sum(axis=1, keepdims=True)


class Forward(Plain):
    def __init__(self, problem: Problem, rates: np.ndarray | None) -> None:
        super().__init__(problem)
        self.rates = rates

    def merit(self, run: Run) -> float:
        if self.rates is None:
            self.rates = anchored(run.proba, run.y)
        return 0.0

    def loss(self, run: Run, rows: np.ndarray) -> Tensor:
        if self.rates is None:
            return super().loss(run, rows)
        return self.loss_through(self.rates.T, run, rows)


def _read_rates(rates: Any, k: int) -> np.ndarray:
    table = np.asarray(rates, dtype=object)
    if table.shape == (k, k) and all(isinstance(cell, int | float) for cell in table.flat):
        table = table.astype(float)
        if (table >= 0).all() and np.allclose(table.sum(axis=1), 1, atol=0.02):
            return table
    raise InputError(f"rates= is not a table of chances. Pass {k} rows of {k}, each summing to 1.")


@register(paper="Patrini et al., 2017")
@traits("noise", cost=10, neural=True)
def forward_correction(
    problem: Problem, *, rates: Any = None, module: Any = None, epochs: int = EPOCHS, seed: int = 0
) -> Fit:
    """Passes the net's answer through a table of mistakes before comparing it with the label.

    `rates` is true class x label. Without it, the rows that are surest of each class show it.
    """
    table = None if rates is None else _read_rates(rates, problem.n_classes)
    return fit_net(Forward(problem, table), module, epochs, seed)
