from datacollect.acquisition.generate.augmenting.blending import blend
from datacollect.acquisition.generate.augmenting.source import Made, Source
from datacollect.core.errors import require_positive
from datacollect.core.registry import register


@register(paper="Zhang et al., 2018")
def mixup(source: Source, *, alpha: float = 0.2) -> Made:
    """Mix random pairs of rows, of any class, and mix their labels in the same proportion.

    A cell holds one class, so a parent's is drawn by its share. `soft_labels` has the shares.
    """
    require_positive("alpha", alpha)
    origins, rng = source.draw(), source.rng
    partners = rng.integers(len(source.y), size=len(origins))
    # Given that the origin's label was drawn, this is how Beta(alpha, alpha) is distributed.
    share = rng.beta(alpha, alpha + 1, len(origins))
    cells = blend(source, origins, partners, share, together=False)
    return Made(origins, cells, mixed=(partners, share))
