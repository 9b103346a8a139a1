from typing import Any

import numpy as np

from datacollect.core.errors import require_between, require_count
from datacollect.core.registry import register
from datacollect.improvement.robust.neural import EPOCHS, HIDDEN
from datacollect.improvement.robust.problem import Fit, Problem, traits
from datacollect.improvement.robust.unlabeled import Pretext, all_inputs, last_layer, learn_labels
from datacollect.models.loop import Run, Tensor, require_torch, train

_VALUE_WEIGHT = 2.0


class Masked(Pretext):
    def __init__(self, share: float) -> None:
        self.share = share

    def start(self, run: Run) -> list[Any]:
        self.center, self.spread = run.tensor(run.x.mean(axis=0)), float(run.x.std(0).mean()) or 1
        self.head = require_torch().nn.Linear(last_layer(run.net).in_features, 2 * run.x[0].size)
        return [self.head]

    def loss(self, run: Run, rows: np.ndarray) -> Tensor:
        torch, x = require_torch(), run.tensor(run.x[rows])
        donors = x.gather(0, torch.randint(len(x), x.shape, device=x.device))
        masked = torch.where(torch.rand_like(x) < self.share, donors, x)
        where, values = self.head(self.hidden(run, masked)).chunk(2, dim=1)
        swapped, scaled = (masked != x).flatten(1).float(), (x - self.center) / self.spread
        missed = torch.nn.functional.binary_cross_entropy_with_logits(where, swapped)
        return missed + _VALUE_WEIGHT * (values - scaled.flatten(1)).square().mean()


@register(paper="Yoon et al., 2020")
@traits("unlabeled", cost=25, neural=True)
def masked_features(
    problem: Problem,
    *,
    share: float = 0.6,
    pretraining: int = EPOCHS,
    module: Any = None,
    epochs: int = EPOCHS,
    seed: int = 0,
) -> Fit:
    """Pretrains a net to find and restore values swapped in from other rows, then freezes it."""
    require_between("share", share, 0.01, 0.99)
    require_count("pretraining", pretraining)
    x = all_inputs(problem, module is not None)
    pretrained = train(
        x,
        np.zeros(len(x), dtype=int),
        problem.n_classes,
        Masked(share),
        module=module,
        epochs=pretraining,
        decay=0,
        hidden=HIDDEN,
        seed=seed,
    )
    return learn_labels(problem, pretrained, module, epochs, seed, frozen=True)
