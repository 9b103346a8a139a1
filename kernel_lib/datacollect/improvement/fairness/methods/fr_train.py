from typing import Any

import numpy as np

from datacollect.core.errors import InputError, listing, require_between
from datacollect.core.frames import as_list
from datacollect.core.registry import register
from datacollect.improvement.fairness.adversary import Discriminated, reversed_gradient
from datacollect.improvement.fairness.neural import EPOCHS, WARM_UP, fit_net
from datacollect.improvement.fairness.problem import Fit, Problem, traits
from datacollect.models.loop import Run, Tensor, cross_entropy, perceptron, require_torch

_STAND_IN = 0.1  # of the rows, when none is known to be clean


class _FairAndRobust(Discriminated):
    def __init__(self, problem: Problem, clean: np.ndarray, fair: float, robust: float) -> None:
        super().__init__(problem)
        self.clean, self.fair, self.robust = clean, fair, robust

    def start(self, run: Run) -> list:
        # It says which label a clean row with these features and this group would have.
        self.critic = perceptron(run.x.shape[1] + len(self.problem.names), 2, hidden=16)
        return [*super().start(run), self.critic]

    def accuracy(self, yes: np.ndarray) -> float:
        return float(np.mean((yes == self.problem.y)[self.clean]))

    def _realism(self, run: Run, rows: np.ndarray) -> Tensor:
        """The log-odds that a row is a clean one, were its label 0 and were it 1."""
        flags = self.problem.rows.groups[rows, None] == np.arange(len(self.problem.names))
        return self.critic(run.tensor(np.hstack([run.x[rows], flags])))

    def loss(self, run: Run, rows: np.ndarray) -> Tensor:
        softplus, ramp = require_torch().nn.functional.softplus, (run.epoch + 1) / run.epochs
        logits, y = run.logits(rows), run.tensor(run.y[rows])
        clean = run.rng.choice(self.clean, len(rows))
        real = self._realism(run, clean).gather(1, run.tensor(run.y[clean, None]))
        made = self._realism(run, rows)
        said = reversed_gradient(logits, self.robust).softmax(dim=1)
        critique = softplus(-real).mean() + (said * softplus(made)).sum(dim=1).mean()
        trust = made.detach().gather(1, y[:, None])[:, 0].sigmoid()
        trust = trust / trust.mean() if ramp > WARM_UP and self.robust else 1
        exposure = self.exposure(run, rows, reversed_gradient(logits, self.fair * ramp))
        return (trust * cross_entropy(logits, y)).mean() + exposure + critique


@register(paper="Roh et al., 2020")
@traits("during", cost=20, neural=True)
def fr_train(
    problem: Problem,
    *,
    seed: int,
    clean: Any = None,
    fairness: float = 4,
    robustness: float = 1,
    epochs: int = EPOCHS,
    module: Any = None,
) -> Fit:
    """Train against two discriminators: one tells the group, one tells answers from clean labels.

    `clean` lists the index labels of rows whose labels are trusted.
    """
    require_between("fairness", fairness, 0, 100)
    require_between("robustness", robustness, 0, 100)
    index, notes = problem.rows.frame.index, []
    if clean is None:
        trusted = np.random.default_rng(seed).permutation(len(index))
        trusted = trusted[: max(int(_STAND_IN * len(index)), 500)]
        notes.append("No row is listed as clean=, so a random sample stands in for clean rows.")
    else:
        names = as_list(clean)
        trusted = np.flatnonzero(index.isin(names))
        if not len(trusted) or isinstance(names[0], bool | np.bool_):
            raise InputError(
                f"clean=[{listing(names, most=3)}] names no labeled row. "
                "Pass index labels, such as X.index[is_clean]."
            )
    objective = _FairAndRobust(problem, trusted, fairness, robustness)
    return fit_net(objective, module, epochs, seed, *notes)
