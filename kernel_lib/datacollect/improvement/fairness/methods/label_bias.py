from dataclasses import replace

import numpy as np
from scipy.special import expit

from datacollect.core.errors import require_between, require_count
from datacollect.core.progress import chunks
from datacollect.core.registry import register
from datacollect.improvement.fairness.problem import Fit, Problem, Repaired, aimed, traits


@register(paper="Jiang and Nachum, 2020")
@traits("before", cost=8)
def label_bias(problem: Problem, *, seed: int, rounds: int = 15, rate: float = 4.0) -> Fit:
    """Learn the weights that undo a bias in the labels, from the gaps of successive models."""
    require_count("rounds", rounds)
    require_between("rate", rate, 0, 100)
    cells, y, groups = problem.cells, problem.y, problem.rows.groups
    bias = earlier = np.zeros(cells.sizes.shape)
    steps, best = np.full(bias.shape, float(rate)), None
    for part in chunks(rounds, 1, "Reweighting"):
        weights = 2 * expit(bias[groups, y] * (2 * y - 1))
        model = problem.train(weights) if part.start else problem.plain
        yes = model(problem.rows) > 0.5
        if best is None or cells.gap(yes) < best[0]:
            best = cells.gap(yes), model, weights
        if best[0] <= problem.tolerance:
            break
        deviations = cells.deviations(yes)
        steps *= np.select([deviations * earlier < 0, deviations * earlier > 0], [0.5, 1.3], 1)
        bias, earlier = (bias - steps * deviations).clip(-10, 10), deviations
    assert best is not None
    gap, model, weights = best
    return replace(aimed(model, gap, problem), repaired=Repaired(weights / weights.mean()))
