import numpy as np

from datacollect.core.errors import listing, require_share
from datacollect.core.registry import register
from datacollect.labeling.crowd.crowd import Crowd, Fit
from datacollect.labeling.crowd.features import out_of_fold
from datacollect.labeling.crowd.methods.auto import auto
from datacollect.labeling.crowd.methods.majority import majority
from datacollect.labeling.crowd.pruning import pruning
from datacollect.labeling.traits import handles


@register(paper="Dekel and Shamir, 2009")
@handles("class")
def vox_populi(crowd: Crowd, *, threshold: float | None = None) -> Fit:
    """Drop the workers who contradict a classifier of all answers, and let the others vote."""
    if threshold is not None:
        require_share("threshold", threshold)
    error, pruned = pruning(crowd, auto(crowd).matrices, threshold)
    kept = crowd.keeping(~pruned[crowd.worker])
    shares = majority(kept).belief
    # An item that only pruned workers answered takes the retrained classifier's word, or theirs.
    spare = majority(crowd).belief if crowd.view is None else out_of_fold(kept, crowd.view, shares)
    notes = (f"Pruned: {listing(crowd.workers[pruned])}.",) if pruned.any() else ()
    belief = np.where(kept.sizes[:, None] > 0, shares, spare)
    return Fit(belief, workers={"disagreement": error, "pruned": pruned}, notes=notes)
