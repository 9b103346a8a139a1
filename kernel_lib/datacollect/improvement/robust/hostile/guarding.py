"""What the defenses that flag altered rows share: their threshold, and their scorer."""

from dataclasses import replace
from typing import Any

import numpy as np

from datacollect.core.errors import require_between
from datacollect.improvement.robust.hostile.probing import Probe
from datacollect.improvement.robust.neural import Net, fit_of, inputs_of
from datacollect.improvement.robust.problem import Fit, Problem, Rows

FALSE_ALARMS = 0.05
_EVERY, _MOST_ASIDE = 7, 1000
_LEAST_LIMIT = 1e-6


class Guarded(Net):
    def altered(self, rows: Rows) -> np.ndarray:
        return Probe(self.network.module).alarms(inputs_of(rows, self.raw)) > 1


def set_aside(problem: Problem, false_alarms: float, seed: int) -> tuple[Problem, Rows]:
    """A net is too sure of its own rows, so thresholds are set on others. No class is used up."""
    require_between("false_alarms", false_alarms, 0, 0.5)
    order = np.random.default_rng(seed).permutation(len(problem.y))
    spare = np.delete(order, np.unique(problem.y[order], return_index=True)[1])
    aside = spare[::_EVERY][:_MOST_ASIDE]
    return problem[np.setdiff1d(order, aside)], problem.rows[aside if len(aside) else order]


def guarded(net: Net, defense: Any, aside: Rows, false_alarms: float) -> Fit:
    """Each of the defense's detectors gets an equal part of the false alarms."""
    probe = Probe(defense)
    signs = probe.each(inputs_of(aside, net.raw), lambda x, _: probe.module.signs(x))
    limits = np.quantile(signs, 1 - false_alarms / signs.shape[1], axis=0, method="weibull")
    defense.limits = probe.torch.tensor(limits.clip(_LEAST_LIMIT), dtype=probe.torch.float32)
    return fit_of(Guarded(replace(net.network, module=defense.eval()), net.raw))
