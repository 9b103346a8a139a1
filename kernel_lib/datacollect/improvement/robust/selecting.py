"""What the neural methods for wrong labels share."""

from collections import deque
from copy import deepcopy
from dataclasses import replace
from typing import Any

import numpy as np
from sklearn.mixture import GaussianMixture

from datacollect.core.errors import require_between
from datacollect.improvement.robust.denoise.infer import infer
from datacollect.improvement.robust.neural import Plain
from datacollect.improvement.robust.problem import Problem
from datacollect.models.loop import Run, Tensor, cross_entropy, logits_of

_WARM_UP = 0.05  # the share of the epochs that pass before a net's losses tell anything
_REMEMBERED = 10  # epochs
_STAND_INS = 0.2  # the share of the rows that stand in for verified ones


def noise_of(problem: Problem, noise: float | None, seed: int) -> float:
    """The caller's share of wrong labels, or else the one that "auto" finds."""
    if noise is not None:
        require_between("noise", noise, 0, 0.99)
        return noise
    return deque(infer(problem, seed), maxlen=1)[0].noise


def with_verified(problem: Problem, seed: int) -> tuple[Problem, tuple[str, ...]]:
    """If no row is verified, a random few get the class that "auto" infers, with a note."""
    if problem.clean.any():
        return problem, ()
    truth = deque(infer(problem, seed), maxlen=1)[0].truth
    clean = np.random.default_rng(seed).permutation(len(truth)) < _STAND_INS * len(truth)
    y = np.where(clean, truth.argmax(axis=1), problem.y)
    note = 'No row is verified, so the classes that "auto" infers for a fifth stood in.'
    return replace(problem, y=y, clean=clean), (note,)


def warm_up(run: Run) -> int:
    return max(round(_WARM_UP * run.epochs), 1)


def losses_of(run: Run, net: Any, rows: np.ndarray) -> Tensor:
    return cross_entropy(logits_of(net, run.tensor(run.x[rows])), run.tensor(run.y[rows]))


def smallest(losses: Tensor, share: float, clean: np.ndarray) -> np.ndarray:
    """Flags the `share` of a batch with the smallest losses, verified rows first."""
    order = np.where(clean, -1, losses.detach().cpu().numpy()).argsort()
    return order.argsort() < share * len(order)


def chance_of_clean(losses: np.ndarray) -> np.ndarray:
    """Each row's chance of lying in the lower of two Gaussians fitted to the losses."""
    if np.ptp(losses) == 0:
        return np.ones(len(losses))
    scaled = ((losses - losses.min()) / np.ptp(losses))[:, None]
    mixture = GaussianMixture(2, tol=1e-2, reg_covar=5e-4, random_state=0).fit(scaled)
    return mixture.predict_proba(scaled)[:, mixture.means_.argmin()]


class Twins(Plain):
    """Trains a second net beside the first. A module of the caller's may be pretrained, so its
    twin gets a new start in the last layer only."""

    def __init__(self, problem: Problem, module: Any) -> None:
        super().__init__(problem)
        self.renewed = slice(None) if module is None else slice(-1, None)

    def start(self, run: Run) -> list[Any]:
        twin = deepcopy(run.net).train()
        layers = [layer for layer in twin.modules() if hasattr(layer, "reset_parameters")]
        for layer in layers[self.renewed]:
            layer.reset_parameters()
        self.nets = run.net, twin
        return [twin]


class Remembering(Plain):
    """Keeps each row's answers of the last epochs."""

    def __init__(self, problem: Problem) -> None:
        super().__init__(problem)
        self.answers: deque[np.ndarray] = deque(maxlen=_REMEMBERED)

    def merit(self, run: Run) -> float:
        self.answers.append(run.proba.argmax(axis=1))
        return 0.0

    def votes(self) -> np.ndarray:
        """Rows x classes: the share of the remembered answers."""
        counts = np.zeros((len(self.problem.y), self.problem.n_classes))
        for answers in self.answers:
            counts[np.arange(len(counts)), answers] += 1
        return counts / len(self.answers)

    def memorized(self) -> np.ndarray:
        """Flags the rows whose commonest answer is their label, and the verified ones."""
        return (self.votes().argmax(axis=1) == self.problem.y) | self.problem.clean
