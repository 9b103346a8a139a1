"""The figures of a workbench, and the rows behind each, on arrays. Rules go by position."""

from collections.abc import Iterable
from functools import cached_property

import numpy as np

from datacollect.core.errors import unknown
from datacollect.labeling.weak.agreement import rule_model
from datacollect.labeling.weak.evidence import Evidence
from datacollect.labeling.weak.votes import ABSTAIN, Votes

# Each names some of a rule's votes: all, those beside another rule's, those that another rule
# contradicts, those that stand alone, and those that gold can check, confirms and refutes.
FIGURES = ("coverage", "overlap", "conflict", "alone", "checked", "right", "mistakes")
_ON_GOLD = FIGURES[-3:]


class Inspection:
    """`gold` has a class code for each row, and -1 or NaN where there is none.

    >>> from datacollect.labeling.weak.votes import read_votes
    >>> seen = Inspection(read_votes([["s"], ["s"], [None], ["h"]]), np.array([1, 0, 1, 0]))
    >>> seen.positions("mistakes", 0).tolist(), seen.uncovered().tolist()
    ([1], [2])
    >>> seen.positions("coverage", -1).tolist()
    [0, 1, 3]
    """

    def __init__(self, votes: Votes, gold: np.ndarray | None = None) -> None:
        self.votes, self.evidence = votes, Evidence(votes, gold=gold)
        self._labeled = self.evidence.labeled
        self._truth = np.empty(0, np.intp) if gold is None else gold[self._labeled].astype(np.intp)

    def positions(self, figure: str, rule: int) -> np.ndarray:
        """The rows that one of `FIGURES` counts for a rule."""
        rule %= len(self.votes.names)  # -1 is the last
        found = np.flatnonzero(_unpacked(self._marks(figure, range(rule, rule + 1))[0]))
        return self._labeled[found] if figure in _ON_GOLD else found

    def counts(self, figure: str) -> np.ndarray:
        """For each rule, the number of its `positions`."""
        marks = self._marks(figure, range(len(self.votes.names)))
        return np.bitwise_count(marks).sum(axis=1, dtype=int)

    def uncovered(self) -> np.ndarray:
        """The rows on which no rule votes."""
        return np.flatnonzero(~self.evidence.covered)

    def estimated_accuracy(self) -> np.ndarray:
        """For each rule, the share of right votes that agreement alone suggests."""
        tally = self.evidence.tally
        if not len(tally.rule):
            return np.full(tally.n_rules, np.nan)
        model, _ = rule_model(self.evidence, wary=True)
        mass = model.on_patterns(tally) * tally.counts[:, None]
        return tally.accuracy(tally.cast, mass)

    def accuracy_gain(self) -> np.ndarray:
        """For each rule, the accuracy on gold of all rules combined, less that without it.

        The other rules keep their weights, which gold has no part in. A row with no vote gets a
        class at random. A rule that has a duplicate adds nothing. NaN without gold.
        """
        tally = self.evidence.tally
        if not len(tally.rule) or not len(self._labeled):
            return np.full(tally.n_rules, np.nan)
        model, _ = rule_model(self.evidence)
        table = np.zeros((tally.n_rules, len(self.votes.meaning) + 1, tally.n_classes))
        table[tally.rule, tally.code] = model.scores
        voted = [np.flatnonzero(codes != ABSTAIN) for codes in self._on_gold]
        scores = np.tile(model.bias, (len(self._labeled), 1))
        for rule, rows in enumerate(voted):
            scores[rows] += table[rule, self._on_gold[rule][rows]]
        credit, gains = _credit(scores, self._truth), np.zeros(tally.n_rules)
        crowded = _unpacked(self._crowded)[self._labeled]
        for rule, rows in enumerate(voted):
            without = scores[rows] - table[rule, self._on_gold[rule][rows]]
            without *= crowded[rows, None]
            gains[rule] = (credit[rows] - _credit(without, self._truth[rows])).sum()
        for copies in self.evidence.dependence.duplicates:
            gains[copies] = 0
        return gains / len(self._labeled)

    def _marks(self, figure: str, rules: range) -> np.ndarray:
        """Rules x words: a bit for each row, or each labeled row, that is set if it counts."""
        if figure not in FIGURES:
            raise unknown("figure", figure, FIGURES)
        if figure in _ON_GOLD:
            judged = (self._judged(figure, rule) for rule in rules if len(self._labeled))
            return _packed(judged, len(rules), len(self._labeled))
        cast = self._cast[rules.start : rules.stop]
        if figure == "coverage":
            return cast
        if figure != "conflict":
            return cast & (self._crowded if figure == "overlap" else ~self._crowded)
        if self.votes.coarse:
            return _packed(map(self._contradicted, rules), len(rules), len(self._disputed))
        return cast & _packed([self._disputed], 1, len(self._disputed))

    def _judged(self, figure: str, rule: int) -> np.ndarray:
        codes = self._on_gold[rule]
        checked = codes != ABSTAIN
        if figure == "checked":
            return checked
        right = codes == self._truth
        if self.votes.coarse:
            right = self.votes.meaning[codes, self._truth]
        return checked & (right == (figure == "right"))

    def _contradicted(self, rule: int) -> np.ndarray:
        """Per row, whether another vote allows no class that the rule's vote allows."""
        codes, meaning = self.votes.codes[:, rule], self.votes.meaning
        rows = np.flatnonzero((codes != ABSTAIN) & self._disputed)
        opposed = np.pad(~(meaning @ meaning.T), (0, 1))  # the padding answers for ABSTAIN
        conflict = np.zeros(len(codes), dtype=bool)
        conflict[rows] = opposed[codes[rows, None], self.votes.codes[rows]].any(axis=1)
        return conflict

    @cached_property
    def _cast(self) -> np.ndarray:
        codes = self.votes.codes.T
        return _packed((column != ABSTAIN for column in codes), *codes.shape)

    @cached_property
    def _on_gold(self) -> np.ndarray:
        """Rules x labeled rows."""
        codes = self.votes.codes.T
        return codes if len(self._labeled) == codes.shape[1] else codes.take(self._labeled, axis=1)

    @cached_property
    def _crowded(self) -> np.ndarray:
        """A bit per row: whether several rules vote."""
        earlier = np.bitwise_or.accumulate(self._cast[:-1])
        return np.bitwise_or.reduce(self._cast[1:] & earlier)

    @cached_property
    def _disputed(self) -> np.ndarray:
        """Per row, whether its votes differ. Without its sign, ABSTAIN is the largest code."""
        codes = self.votes.codes
        unsigned = np.dtype(f"u{codes.itemsize}")
        return codes.view(unsigned).min(axis=1) != codes.max(axis=1).view(unsigned)


def _packed(masks: Iterable[np.ndarray], count: int, length: int) -> np.ndarray:
    """Masks as rows of 64-bit words."""
    words = np.zeros((count, -(-length // 64)), dtype=np.uint64)
    for row, mask in zip(words.view(np.uint8), masks, strict=False):
        row[: -(-length // 8)] = np.packbits(mask)
    return words


def _unpacked(words: np.ndarray) -> np.ndarray:
    return np.unpackbits(words.view(np.uint8)).view(bool)


def _credit(scores: np.ndarray, truth: np.ndarray) -> np.ndarray:
    """1 where the true class scores best, shared evenly in a tie."""
    by_class = np.ascontiguousarray(scores.T)
    best = by_class >= by_class.max(axis=0) - 1e-9
    return best[truth, np.arange(len(truth))] / best.sum(axis=0)
