import numpy as np

from datacollect.core.registry import register
from datacollect.labeling.traits import handles
from datacollect.labeling.weak.evidence import Evidence, Fit
from datacollect.labeling.weak.verdict import vote_shares


@register()
@handles("class", "number", "spans")
def majority(evidence: Evidence) -> Fit:
    """One rule, one vote; the median for numbers. A coarse vote is split among its classes."""
    tally = evidence.tally

    def proba(rows: Evidence) -> np.ndarray:
        shares = tally.add_up(vote_shares(tally), rows.votes.codes)
        shares /= shares.sum(axis=1, keepdims=True).clip(1)
        return shares

    return Fit(proba, tally.rule_mean(np.ones(len(tally.rule))))
