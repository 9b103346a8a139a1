"""Notes on what combining the votes did and did not achieve."""

from collections.abc import Iterator

import numpy as np

from datacollect.core.errors import listing
from datacollect.labeling.weak.agreement import ENOUGH_RULES
from datacollect.labeling.weak.evidence import Evidence
from datacollect.labeling.weak.tally import Tally
from datacollect.labeling.weak.votes import OUTSIDE

_FEWEST_GOLD = 20
_SAME = 0.01  # the share of rows on which a model may beat majority vote and still be no better


def vote_shares(tally: Tally) -> np.ndarray:
    """Ballots x classes: one vote each, split evenly among the classes that it allows."""
    return tally.right / tally.right.sum(axis=1, keepdims=True)


def about_rules(evidence: Evidence, weighed: bool) -> Iterator[str]:
    """Silent rules and classes, copies, and whether there were rules enough to be `weighed`."""
    tally, dependence = evidence.tally, evidence.dependence
    names, classes = evidence.votes.names, evidence.votes.classes
    if len(idle := names.delete(np.unique(tally.rule))):
        yield f"These rules never vote: {listing(idle)}."
    if len(unvoted := classes[~tally.right.any(axis=0)].difference([OUTSIDE], sort=False)):
        yield f"No rule votes for {listing(unvoted)}. Write one, or label some such rows."
    for rules in dependence.duplicates:
        yield f"The rules {listing(names[rules])} are duplicates: their votes are identical."
    if pairs := dependence.correlated:
        shown = "; ".join(f"{listing(names[[a, b]])} ({s:.2f})" for a, b, s in pairs[:3])
        more = f"; and {len(pairs) - 3} more pairs" if len(pairs) > 3 else ""
        yield f"Some rules are correlated beyond what the classes explain: {shown}{more}."
    distinct = len(np.unique(dependence.original[tally.rule]))
    if weighed and 0 < distinct < ENOUGH_RULES:
        count = "One rule is" if distinct == 1 else "Two rules are"
        yield f"{count} too few to learn weights from agreement, which takes {ENOUGH_RULES}."


def against_majority(
    tally: Tally, evidence: Evidence, proba: np.ndarray, blind: np.ndarray
) -> Iterator[str]:
    """Whether `proba` beats majority vote: by gold if there is enough, and by its own estimate."""
    voted, codes = evidence.covered[evidence.labeled], evidence.votes.codes
    if voted.sum() >= _FEWEST_GOLD:
        truth = evidence.truth[voted]
        ours = (_winners(blind[voted]) * truth).sum(axis=1).mean()
        theirs = (_majority(tally, codes[evidence.labeled[voted]]) * truth).sum(axis=1).mean()
        outcome = "beat" if ours > theirs else "were no better than"
        yield (
            f"On the {len(truth):,} gold rows with a vote, the learned weights {outcome} majority "
            f"vote: right on {ours:.0%} against {theirs:.0%}."
        )
        return
    rows = evidence.measured[evidence.covered[evidence.measured]]
    if len(rows):
        gains = (_winners(proba[rows]) - _majority(tally, codes[rows])) * proba[rows]
        if gains.sum() / len(rows) < _SAME:
            yield "On rows with a vote, the model expects to be no better than majority vote."


def _majority(tally: Tally, codes: np.ndarray) -> np.ndarray:
    return _winners(tally.ballots_in(codes) @ vote_shares(tally))


def _winners(scores: np.ndarray) -> np.ndarray:
    """Each row's best class as 1, shared evenly in a tie."""
    best = scores >= scores.max(axis=1, keepdims=True) - 1e-9
    return best / best.sum(axis=1, keepdims=True)
