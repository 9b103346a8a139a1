import numpy as np
from scipy.sparse import csr_array, diags_array, vstack

from datacollect.core.errors import require_count, require_share
from datacollect.core.progress import chunks
from datacollect.core.registry import register
from datacollect.labeling.partly_labeled import PartlyLabeled
from datacollect.labeling.semi.guesses import (
    KEPT_CLASSES,
    MANY_CLASSES,
    Guesses,
    from_proba,
    normalized,
    strongest,
    truncation_note,
)
from datacollect.labeling.traits import handles

_MOST_HOPS = 200
_SETTLING = 10  # further hops once the labels have reached all that they can
_BLOCK = 5000  # rows whose unpruned label lists are held at once


@register(paper="Zhou, Bousquet, Lal, Weston and Schölkopf, 2004; Ravi and Diao, 2016")
@handles("class", "number")
def label_propagation(
    data: PartlyLabeled, *, seed: int, k: int = 10, alpha: float = 0.9, keep: int | None = None
) -> Guesses:
    """Labels spread along a sparse neighbor graph; rows that none reaches stay blank.

    Each row holds its `keep` strongest classes: by default all of up to 100, or else 10.
    """
    require_count("k", k)
    require_share("alpha", alpha)
    if keep is None:
        keep = KEPT_CLASSES if data.n_classes > MANY_CLASSES else MANY_CLASSES
    require_count("keep", keep)
    graph = data.graph(k)
    scale = diags_array(graph.sum(axis=1) ** -0.5)
    step = (alpha * scale @ graph @ scale).tocsr()
    rows, y = data.labeled, data.examples[1]
    if data.n_classes:
        seeds = csr_array((np.ones(len(y)), (rows, y)), shape=(len(data.y), data.n_classes))
        if data.n_classes <= keep:
            guesses = from_proba(normalized(_spread(step, seeds.toarray(), keep)))
        else:
            guesses = from_proba(normalized(_spread(step, seeds, keep)), (truncation_note(keep),))
    else:
        # A number is a mix of the lowest and the highest, so it spreads as two classes do.
        seeds = np.zeros((len(data.y), 2))
        seeds[rows] = np.column_stack([y.max() - y, y - y.min()]) / np.ptp(y)
        mix = normalized(_spread(step, seeds, keep))
        guesses = Guesses(np.where(mix.any(axis=1), y.min() + mix[:, 1] * np.ptp(y), np.nan))
    if unreached := int(np.isnan(guesses.y).sum()):
        note = f"No label reaches {unreached:,} rows, which stay blank. Label one, or raise k."
        return Guesses(guesses.y, guesses.proba, (*guesses.notes, note))
    return guesses


def _spread(step: csr_array, seeds: np.ndarray | csr_array, keep: int) -> np.ndarray | csr_array:
    starts = range(0, step.shape[0], _BLOCK)
    blocks = [(step[at : at + _BLOCK], seeds[at : at + _BLOCK]) for at in starts]
    weights, reached, calm = seeds, 0, 0
    for _ in chunks(_MOST_HOPS, 1, "Spreading labels"):
        if isinstance(seeds, np.ndarray):
            weights = step @ weights + seeds
        else:
            pruned = [strongest(edges @ weights + own, keep) for edges, own in blocks]
            weights = vstack(pruned, format="csr")
        before, reached = reached, int(np.count_nonzero(weights.sum(axis=1)))
        calm += reached == before
        if calm == _SETTLING:
            break
    return weights
