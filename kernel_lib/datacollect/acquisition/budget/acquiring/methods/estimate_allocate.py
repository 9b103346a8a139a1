import numpy as np

from datacollect.acquisition.budget.acquiring.market import Market
from datacollect.acquisition.budget.acquiring.novelty import order_novel
from datacollect.acquisition.budget.acquiring.planning import follow, in_proportion
from datacollect.core.errors import require_share, unknown
from datacollect.core.progress import chunks
from datacollect.core.registry import register

_POWERS = {"linear": 1, "sqrt": 0.5}


@register(paper="Li, Yu and Koudas, 2021")
def estimate_allocate(market: Market, *, shares: str = "sqrt", probe: float = 0.3) -> None:
    """Spend `probe` of the budget to estimate each slice's novelty, and share the rest by it."""
    if shares not in _POWERS:
        raise unknown("shares", shares, _POWERS)
    require_share("probe", probe)
    slices, novelty = market.open, np.zeros(len(market.prices))
    each = max(int(probe * market.left / (market.prices[slices].sum() or 1)), 2)
    for part in chunks(len(slices), 1, "Estimating novelty"):
        novel = order_novel(market, int(slices[part.start]), each)
        novelty[slices[part]] = novel.sum() / max(len(novel), 1)
    follow(market, lambda offer: in_proportion(offer, novelty ** _POWERS[shares] / offer.prices))
