from collections.abc import Mapping
from typing import Any

import numpy as np

from datacollect.core.canon import spell
from datacollect.core.errors import InputError, require_between, unknown
from datacollect.core.registry import register
from datacollect.improvement.fairness.auditing.grouping import group_name
from datacollect.improvement.fairness.groups import FEWEST, LINEAR
from datacollect.improvement.fairness.neural import EPOCHS, Fair, fit_net, margin
from datacollect.improvement.fairness.problem import Fit, Problem, traits
from datacollect.models.loop import Run, Tensor, require_torch

_LOSSES = ("surrogate", "peer")
_SUREST = 0.03  # the share of a group at each end of the scores that reveals its noise
_MOST_NOISE = 0.45
_PEER = 0.3  # the weight of the loss on a mismatched pair
_BOUND = 5  # on log-odds, since both losses fall without end beyond
_STEP = 1.0


class _Corrected(Fair):
    """A noisy label is replaced by a number whose mean is the true label."""

    def __init__(self, problem: Problem, noise: np.ndarray, peer: bool) -> None:
        super().__init__(problem)
        cells, (up, down) = problem.cells, noise[problem.rows.groups].T
        self.peer, self.signal = peer, 1 - up - down
        self.truth = (problem.y - up) / self.signal
        labels = np.column_stack([1 - self.truth, self.truth])
        conditions = LINEAR[problem.criterion]
        # Rows x rates: how much of each row counts in each of its group's true rates.
        self.among = np.column_stack([labels[:, one].sum(axis=1) for one in conditions])
        self.sizes = self._sums(self.among).clip(1)
        self.steers = cells.sizes[:, [one[0] for one in conditions]] > 0
        self.multipliers = np.zeros(self.sizes.shape)

    def _sums(self, values: np.ndarray) -> np.ndarray:
        cells = self.problem.cells
        return np.column_stack([np.bincount(cells.groups, v, cells.count) for v in values.T])

    def _deviations(self, yes: np.ndarray) -> np.ndarray:
        hits = self._sums(self.among * yes[:, None]) * self.steers
        overall = hits.sum(axis=0) / (self.sizes * self.steers).sum(axis=0).clip(1)
        return (hits / self.sizes - overall) * self.steers

    def gap(self, yes: np.ndarray) -> float:
        return float(np.ptp(self._deviations(yes), axis=0).max())

    def accuracy(self, yes: np.ndarray) -> float:
        return float(np.mean(np.where(yes, self.truth, 1 - self.truth)))

    def rows(self, run: Run) -> np.ndarray:
        if run.epoch:
            self.multipliers += _STEP * self._deviations(run.proba[:, 1] > 0.5)
        return super().rows(run)

    def loss(self, run: Run, rows: np.ndarray) -> Tensor:
        softplus, groups = require_torch().nn.functional.softplus, self.problem.rows.groups[rows]
        raw = margin(run.logits(rows))[:, 0]
        scores = _BOUND * (raw / _BOUND).tanh()
        if self.peer:  # a peer's label is, on average, the group's share of 1
            counts = self.problem.cells.sums()
            usual = run.tensor((counts[:, 1] / counts.sum(axis=1))[groups])
            losses = (1 - _PEER) * softplus(scores) - (
                run.tensor(run.y[rows]) - _PEER * usual
            ) * scores
            losses = losses / run.tensor(self.signal[rows])
        else:
            losses = softplus(scores) - run.tensor(self.truth[rows]) * scores
        prices = (self.multipliers[groups] * self.among[rows]).sum(axis=1)
        return (losses + run.tensor(4 * prices) * scores.sigmoid()).mean()


@register(paper="Wang, Liu and Levy, 2021")
@traits("noisy", cost=17, neural=True)
def group_noise(
    problem: Problem,
    *,
    seed: int,
    noise: Any = None,
    loss: str = "surrogate",
    epochs: int = EPOCHS,
    module: Any = None,
) -> Fit:
    """Correct the loss and the constraint for labels that are wrong at each group's own rate.

    `noise` maps a group to its share of wrong labels, or to {class: the share of its true rows
    that are labeled as the other}. Without it, the rows that a model is surest of give the shares.
    """
    if loss not in _LOSSES:
        raise unknown("loss", loss, _LOSSES)
    rates, notes = _estimated(problem) if noise is None else _given(problem, noise), []
    if noise is None:
        shares = (
            f"{n}: {a:.0%} and {b:.0%}" for n, (a, b) in zip(problem.names, rates, strict=True)
        )
        first, second = problem.learner.labels
        notes.append(
            f"Labels taken as wrong, of true {first!r} and {second!r}. {'; '.join(shares)}."
        )
    return fit_net(_Corrected(problem, rates, loss == "peer"), module, epochs, seed, *notes)


def _estimated(problem: Problem) -> np.ndarray:
    """Groups x true labels. Where classes overlap everywhere, that is taken for noise too."""
    rates = np.zeros((len(problem.names), 2))
    for group in range(len(rates)):
        at = problem.rows.groups == group
        ranked = problem.y[at][np.argsort(problem.unseen[at], kind="stable")]
        if len(ranked) >= 4 * FEWEST:
            ends = max(int(_SUREST * len(ranked)), FEWEST)
            rates[group] = ranked[:ends].mean(), 1 - ranked[-ends:].mean()
    return rates.clip(0, _MOST_NOISE - 0.1)


def _given(problem: Problem, noise: Any) -> np.ndarray:
    if not isinstance(noise, Mapping):
        raise InputError(f"noise={noise!r} names no group. Pass {{group: share of wrong labels}}.")
    rates, labels = np.zeros((len(problem.names), 2)), list(map(spell, problem.learner.labels))
    for group, given in noise.items():
        if (name := group_name(group)) not in problem.names:
            raise unknown("group", group, problem.names)
        shares = given if isinstance(given, Mapping) else dict.fromkeys(labels, given)
        for label, share in shares.items():
            if spell(label) not in labels:
                raise unknown("class", label, problem.learner.labels)
            require_between("noise", share, 0, _MOST_NOISE)
            rates[problem.names.index(name), labels.index(spell(label))] = share
    return rates
