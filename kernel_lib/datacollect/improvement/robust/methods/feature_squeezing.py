from typing import Any

from datacollect.core.errors import require_between, require_count
from datacollect.core.registry import register
from datacollect.improvement.robust.hostile.guarding import FALSE_ALARMS, guarded, set_aside
from datacollect.improvement.robust.hostile.reach import Reach
from datacollect.improvement.robust.neural import EPOCHS, Plain, inputs_of, train_net
from datacollect.improvement.robust.problem import Fit, Problem, traits


@register(paper="Xu et al., 2018")
@traits("hostile", cost=10, neural=True)
def feature_squeezing(
    problem: Problem,
    *,
    bits: int = 3,
    false_alarms: float = FALSE_ALARMS,
    module: Any = None,
    epochs: int = EPOCHS,
    seed: int = 0,
) -> Fit:
    """Rounds inputs to few levels, and flags the rows whose answer that changes."""
    from datacollect.improvement.robust.hostile.defenses import Squeezed

    require_count("bits", bits)
    require_between("bits", bits, 1, 16)
    learned, aside = set_aside(problem, false_alarms, seed)
    reach = Reach.of(inputs_of(problem.rows, module is not None))
    net = train_net(Plain(learned), module, epochs, seed)
    return guarded(net, Squeezed(net.network.module, reach, bits), aside, false_alarms)
