from dataclasses import replace

from datacollect.core.errors import InputError, require_between
from datacollect.core.registry import register
from datacollect.improvement.fairness.multipliers import tune
from datacollect.improvement.fairness.problem import Fit, Problem, aimed, traits

_ROUNDS = 4


@register(paper="Wang et al., 2020; Lamy et al., 2019")
@traits("noisy", cost=13)
def noisy_groups(problem: Problem, *, seed: int, noise: float = 0.1, targeted: float = 0.0) -> Fit:
    """Meet the tolerance for the worst true groups that the recorded ones could stand for.

    Up to a share `noise` of each recorded group is wrong at random, which shrinks a gap by up to
    twice that share. A further share `targeted` may be wrong in any way, moving a rate by as much.
    """
    require_between("noise", noise, 0, 0.45)
    require_between("targeted", targeted, 0, 0.5)
    shrink = 1 - 2 * noise
    if (bound := (problem.tolerance - 2 * targeted) * shrink) <= 0:
        raise InputError(
            f"With targeted={targeted}, no gap under {2 * targeted:.3g} can be assured. "
            "Pass a larger tolerance or a smaller share."
        )
    model, gap = tune(problem, bound, _ROUNDS)
    worst = gap / shrink + 2 * targeted
    fit = aimed(model, worst, problem, "worst grouping of the validation")
    note = f"Up to {noise + targeted:.0%} of each group is taken to be recorded wrongly."
    return replace(fit, notes=(*fit.notes, note))
