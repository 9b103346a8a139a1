"""Which rules copy each other, and which agree more than the classes can explain.

If rules are independent given the class, the correlations between their ballots have a rank of
one less than the number of classes. What is left over is sparse, and marks the dependent pairs
(Varma et al., 2019).
"""

from dataclasses import dataclass

import numpy as np
from scipy.sparse.csgraph import connected_components

from datacollect.labeling.weak.tally import Tally, tally_of
from datacollect.labeling.weak.votes import Votes

_ALIKE = 0.8  # ballots this correlated are not used to tell what the classes explain
_LEAST = 0.25  # weaker dependence is not worth modeling
_Z = 4.0
_FEWEST = 8  # rows that two ballots must share
_ROUNDS = 4
_STEPS = 30


@dataclass(frozen=True, eq=False)
class Dependence:
    original: np.ndarray  # per rule: the first rule with exactly its votes, mostly itself
    strength: np.ndarray  # rules x rules: correlation within a class; 0 if none is evident

    @property
    def duplicates(self) -> list[list[int]]:
        """Each set of rules with identical votes."""
        sets = (np.flatnonzero(self.original == rule).tolist() for rule in np.unique(self.original))
        return [rules for rules in sets if len(rules) > 1]

    @property
    def correlated(self) -> list[tuple[int, int, float]]:
        """Dependent pairs of distinct original rules with their strength, strongest first."""
        own = self.original == np.arange(len(self.original))
        pairs = np.argwhere(np.triu(self.strength * np.outer(own, own), 1)).tolist()
        return sorted(((a, b, float(self.strength[a, b])) for a, b in pairs), key=lambda p: -p[2])

    @property
    def share(self) -> np.ndarray:
        """How much of an independent vote each rule is worth: a fifth for each of five copies."""
        return 1 / self.strength.sum(axis=1)

    @property
    def group(self) -> np.ndarray:
        """A number per rule, equal for rules that are linked by any chain of dependence."""
        return connected_components(self.strength > 0, directed=False)[1]


def find_dependence(votes: Votes | Tally) -> Dependence:
    """Find duplicate and correlated rules from the votes alone.

    >>> from datacollect.labeling.weak.votes import read_votes
    >>> find_dependence(read_votes([["a", "b", "a"], ["b", None, "b"]])).duplicates
    [[0, 2]]
    """
    tally = votes if isinstance(votes, Tally) else tally_of(votes)
    original = _originals(tally)
    rate = tally.times / tally.total
    kept = np.flatnonzero((original[tally.rule] == tally.rule) & (rate > 0) & (rate < 1))
    strength = np.eye(tally.n_rules)
    if len(kept):
        rule = tally.rule[kept]
        np.maximum.at(strength, (rule[:, None], rule), _excess(tally, kept))
    return Dependence(original, strength[np.ix_(original, original)])


def _originals(tally: Tally) -> np.ndarray:
    codes = tally.votes.codes
    original = np.arange(tally.n_rules)
    alike: dict[bytes, list[int]] = {}
    for rule in np.unique(tally.rule):
        rivals = alike.setdefault(tally.codes[:, rule].tobytes(), [])
        twins = (other for other in rivals if np.array_equal(codes[:, other], codes[:, rule]))
        original[rule] = next(twins, rule)
        if original[rule] == rule:
            rivals.append(rule)
    return original


def _excess(tally: Tally, kept: np.ndarray) -> np.ndarray:
    """For pairs of the `kept` ballots that agree, the correlation that no class explains."""
    both = tally.together[np.ix_(kept, kept)]
    rate, rule, code = both.diagonal(), tally.rule[kept], tally.code[kept]
    spread = np.sqrt(rate * (1 - rate))
    correlation = (both - np.outer(rate, rate)) / np.outer(spread, spread)
    own = rule[:, None] == rule
    testable = (code[:, None] == code) & ~own & (both * tally.total >= _FEWEST)
    least = max(_LEAST, _Z / np.sqrt(tally.total))
    close = testable & (correlation > least)
    if not close.any():
        return np.zeros_like(both)
    suspect = testable & (correlation > _ALIKE)
    member = (rule[:, None] == np.arange(tally.n_rules)).astype(float)
    for _ in range(_ROUNDS):
        hidden = own | (member @ (member.T @ suspect @ member) @ member.T > 0)
        factors = complete(correlation, ~hidden, tally.right[kept] - 1 / tally.n_classes)
        explained = factors @ factors.T
        rest = np.sqrt(1 - explained.diagonal().clip(max=_ALIKE))
        excess = ((correlation - explained) / np.outer(rest, rest)).clip(max=1)
        excess *= close & (excess > least)
        if not (excess > 0)[~suspect].any():
            break
        suspect |= excess >= 0.7 * excess[~suspect].max()  # the clearest first: they bend the fit
    return excess


def complete(matrix: np.ndarray, seen: np.ndarray, start: np.ndarray) -> np.ndarray:
    """Factors `f` shaped like `start`, for which `f @ f.T` matches `matrix` where it is `seen`."""
    factors = 0.3 * start
    ridge = 1e-2 * np.eye(start.shape[1])
    for _ in range(_STEPS):
        filled = np.where(seen, matrix, factors @ factors.T)
        solved = np.linalg.solve(factors.T @ factors + ridge, factors.T @ filled).T
        factors = (factors + solved) / 2
    return factors
