import numpy as np

from datacollect.acquisition.budget.allocating.offer import Offer
from datacollect.core.errors import require_between
from datacollect.core.registry import register


@register(paper="Tae and Whang, 2021")
def slice_tuner(offer: Offer, *, fairness: float = 2.0) -> np.ndarray:
    """Minimize the slices' predicted losses, plus `fairness` times their excess over the mean."""
    require_between("fairness", fairness, 0)
    curves = offer.curves()
    mean = curves.levels.mean()

    def objective(plan: np.ndarray) -> np.ndarray:
        losses = curves.at(plan) / mean
        return losses + fairness * np.maximum(losses - 1, 0)

    return offer.fill(lambda plan: (objective(plan) - objective(plan + 1)) / offer.prices)
