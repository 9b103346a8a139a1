"""What the neural methods share on top of the training loop."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from datacollect.core.errors import InputError
from datacollect.improvement.robust.problem import Fit, Problem, Rows
from datacollect.models.loop import Network, Objective, Run, Tensor, cross_entropy, train

EPOCHS = 40
HIDDEN = 128
_BATCH, _FEWEST_BATCHES = 128, 8


class Plain(Objective):
    """Cross-entropy under the rows' weights. A method overrides what it changes."""

    def __init__(self, problem: Problem) -> None:
        self.problem = problem

    def loss(self, run: Run, rows: np.ndarray) -> Tensor:
        return self.mean(run, cross_entropy(run.logits(rows), run.tensor(run.y[rows])), rows)

    def loss_through(self, table: np.ndarray, run: Run, rows: np.ndarray) -> Tensor:
        """Each unverified label counts for the classes in its row of `table`."""
        y = run.y[rows]
        chances = np.where(self.problem.clean[rows, None], np.eye(len(table))[y], table[y])
        joint = run.logits(rows).log_softmax(dim=1) + run.tensor(np.log(chances.clip(1e-9)))
        return self.mean(run, -joint.logsumexp(dim=1), rows)

    def mean(self, run: Run, losses: Tensor, rows: np.ndarray) -> Tensor:
        return (losses * run.tensor(self.problem.weights[rows])).sum() / max(len(rows), 1)


def inputs_of(rows: Rows, raw: bool) -> np.ndarray:
    """What a net reads: the caller's own module reads `raw`, and the default one `x`."""
    if raw and not np.isfinite(rows.raw).all():
        raise InputError("X has blanks, which a module cannot read. Fill them, or drop module=.")
    return rows.raw if raw else rows.x


@dataclass(frozen=True, eq=False)
class Net:
    network: Network
    raw: bool

    def __call__(self, rows: Rows) -> np.ndarray:
        return self.network.proba(inputs_of(rows, self.raw))


def train_net(objective: Plain, module: Any, epochs: int, seed: int, **options: Any) -> Net:
    """Train a copy of `module`, or a perceptron. `options` are those of the loop."""
    problem, raw = objective.problem, module is not None
    batch = int(np.clip(len(problem.y) // _FEWEST_BATCHES, 16, _BATCH))
    options = {"batch": batch, "rate": 0.003, "decay": 1e-4, "hidden": HIDDEN} | options
    x, k = inputs_of(problem.rows, raw), problem.n_classes
    return Net(
        train(x, problem.y, k, objective, module=module, epochs=epochs, seed=seed, **options), raw
    )


def fit_of(net: Net, *notes: str) -> Fit:
    return Fit(net, (*notes, *net.network.notes), net.network.stopped_by)


def fit_net(objective: Plain, module: Any, epochs: int, seed: int, **options: Any) -> Fit:
    return fit_of(train_net(objective, module, epochs, seed, **options))
