"""A fitted label model: every ballot adds its scores to a row's log-probabilities."""

from dataclasses import dataclass

import numpy as np

from datacollect.labeling.weak.evidence import Evidence, Fit
from datacollect.labeling.weak.tally import Tally
from datacollect.models.linear import softmax

PRESUMED_SKILL = 0.6  # of a rule about which nothing is known: right 80% of the time on two classes
MOST_SKILL = 0.99


@dataclass(frozen=True, eq=False)
class LabelModel:
    scores: np.ndarray  # ballots x classes
    bias: np.ndarray  # the scores of a row with no vote

    def on_rows(self, tally: Tally, rows: Evidence) -> np.ndarray:
        scores = tally.add_up(self.scores, rows.votes.codes)
        scores += self.bias
        return scores

    def on_patterns(self, tally: Tally) -> np.ndarray:
        """Patterns x classes: probabilities."""
        return softmax(np.asfortranarray(tally.cast @ self.scores) + self.bias)

    def weights(self, tally: Tally) -> np.ndarray:
        """Per rule: by how much its vote raises the voted classes' log-odds over the others'."""
        right, wrong = tally.right, 1 - tally.right
        contrast = right / right.sum(axis=1)[:, None] - wrong / wrong.sum(axis=1).clip(1)[:, None]
        return tally.rule_mean((self.scores * contrast).sum(axis=1) * wrong.any(axis=1))

    def fit(self, tally: Tally) -> Fit:
        return Fit(lambda rows: softmax(self.on_rows(tally, rows)), self.weights(tally))


def without(proba: np.ndarray, barred: np.ndarray) -> np.ndarray:
    """The probabilities, given that no row is in a class that is `barred` for it."""
    if not barred.any():
        return proba
    left = np.where(barred, 0, proba + 1e-30)
    return left / left.sum(axis=1, keepdims=True)


def lifts(tally: Tally, skill: np.ndarray | float, balance: np.ndarray) -> np.ndarray:
    """Ballots x classes: how many times likelier a ballot is in a class than overall.

    A ballot's *skill* is the share of its votes that are right for a reason. The rest fall on
    rows at random, and so are right only by chance.
    """
    skill = np.reshape(skill, (-1, 1))
    return 1 - skill + skill * tally.right / (tally.right @ balance)[:, None]


def from_lifts(evidence: Evidence, lift: np.ndarray, balance: np.ndarray) -> LabelModel:
    """Naive Bayes over the ballots, in which dependent rules share one vote."""
    return LabelModel(np.log(lift) * evidence.share[:, None], np.log(balance))


def most_skill(tally: Tally, balance: np.ndarray) -> np.ndarray:
    """A ballot cast on more rows than its class has cannot be right on all of them."""
    rate, size = tally.rate, tally.right @ balance
    return (0.9 * size * (1 - rate) / (rate * (1 - size) + 1e-9)).clip(1e-4, MOST_SKILL)
