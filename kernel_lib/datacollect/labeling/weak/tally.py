"""Votes in the form that models are fitted on: distinct rows of votes, with their counts.

A *ballot* is one rule casting one code. Models give each ballot a score per class, so a rule
that only ever votes one class costs no more than it says.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from datacollect.core.limits import require_within
from datacollect.core.lots import drawn, shuffled
from datacollect.core.progress import chunks
from datacollect.labeling.weak.votes import ABSTAIN, Votes, codes_in

_MOST_BALLOTS = 20_000  # every pair of them is counted
_FITTED_ON = 25_000  # distinct rows; beyond this a sample fixes the weights as well
_SEARCHED = 100_000
_ONE_SIDED = 0.98
_BLOCK = 1 << 15  # scores added up at once
_BYTE = 127
_LOOKUP = 4096  # joint votes of several rules that share one table of scores


@dataclass(frozen=True, eq=False)
class Tally:
    votes: Votes
    codes: np.ndarray  # patterns x rules
    counts: np.ndarray  # rows with each pattern
    rule: np.ndarray  # of each ballot
    code: np.ndarray  # of each ballot

    @cached_property
    def cast(self) -> csr_array:
        """Patterns x ballots."""
        return self.ballots_in(self.codes)

    @cached_property
    def right(self) -> np.ndarray:
        """Ballots x classes: 1 where the ballot is right."""
        return self.votes.meaning[self.code].astype(float)

    @cached_property
    def total(self) -> float:
        return max(float(self.counts.sum()), 1.0)

    @cached_property
    def times(self) -> np.ndarray:
        """How often each ballot was cast."""
        return self.counts @ self.cast

    @cached_property
    def rate(self) -> np.ndarray:
        """The share of rows on which each ballot was cast; never quite 0."""
        return self.times.clip(0.5) / self.total

    @cached_property
    def choosing(self) -> np.ndarray:
        """Per rule, whether it chooses between classes, rather than nearly always voting one."""
        commonest = np.zeros(self.n_rules)
        np.maximum.at(commonest, self.rule, self.times)
        return commonest < _ONE_SIDED * self.per_rule(self.times)

    @cached_property
    def together(self) -> np.ndarray:
        """Ballots x ballots: the share of rows on which both were cast."""
        cast = self.cast
        counted = np.repeat(self.counts, np.diff(cast.indptr)), cast.indices, cast.indptr
        return (cast.T @ csr_array(counted, shape=cast.shape)).toarray() / self.total

    @property
    def n_rules(self) -> int:
        return self.codes.shape[1]

    @property
    def n_classes(self) -> int:
        return len(self.votes.classes)

    def per_rule(self, values: np.ndarray) -> np.ndarray:
        """Sums over each rule's ballots, along the first axis."""
        sums = np.zeros((self.n_rules, *values.shape[1:]))
        np.add.at(sums, self.rule, values)
        return sums

    def rule_mean(self, values: np.ndarray) -> np.ndarray:
        """The mean over each rule's votes of a value per ballot; NaN if it never voted."""
        with np.errstate(invalid="ignore"):
            return self.per_rule(values * self.times) / self.per_rule(self.times)

    def accuracy(self, cast: csr_array, mass: np.ndarray) -> np.ndarray:
        """Per rule, the share of its ballots in `cast` that are right if classes have `mass`."""
        hits = cast.T @ mass
        with np.errstate(invalid="ignore"):
            return self.per_rule(hits * self.right).sum(axis=1) / self.per_rule(hits).sum(axis=1)

    def ballots_in(self, codes: np.ndarray) -> csr_array:
        """Rows x ballots, for any rows of the votes."""
        place = np.zeros((self.n_rules, len(self.votes.meaning)), dtype=np.int32)
        place[self.rule, self.code] = np.arange(len(self.rule))
        codes = np.ascontiguousarray(codes)
        cells = np.flatnonzero(codes != ABSTAIN)
        starts = np.searchsorted(cells, np.arange(len(codes) + 1) * self.n_rules)
        firsts = np.tile(np.arange(self.n_rules, dtype=np.int32) * place.shape[1], (len(codes), 1))
        parts = np.ones(len(cells)), place.take((firsts + codes).take(cells)), starts
        return csr_array(parts, shape=(len(codes), len(self.rule)))

    def add_up(self, scores: np.ndarray, codes: np.ndarray) -> np.ndarray:
        """Rows x classes: for each row of `codes`, the sum of its ballots' `scores`."""
        base = len(self.votes.meaning) + 1
        table = np.zeros((self.n_rules, base, scores.shape[1]))
        table[self.rule, self.code + 1] = scores
        width = max(int(np.log(_LOOKUP) / np.log(max(base, 2))), 1)
        groups = [range(self.n_rules)[at : at + width] for at in range(0, self.n_rules, width)]
        joint = [_joint(table[group]) for group in groups]
        sums = np.empty((len(codes), scores.shape[1]), order="F")
        for rows in chunks(len(codes), max(_BLOCK // scores.shape[1], 256), "Combining votes"):
            block = np.zeros((rows.stop - rows.start, scores.shape[1]))
            for group, lookup in zip(groups, joint, strict=True):
                keys = _joint_codes(codes[rows, group.start : group.stop], base, np.int16)
                block += lookup.take(keys, axis=0)
            sums[rows] = block
        return sums


def fitted_on(rows: int, seed: int) -> np.ndarray:
    """The positions that a label model learns from: all, or a sample where they are very many."""
    return drawn(rows, _SEARCHED, seed)


def tally_of(votes: Votes, seed: int = 0, sample: np.ndarray | None = None) -> Tally:
    """Count the distinct rows of `votes` at the positions of `sample`, by default `fitted_on`.

    >>> from datacollect.labeling.weak.votes import read_votes
    >>> tally_of(read_votes([["a", "b"], ["a", None], ["a", "b"]])).counts.tolist()
    [2.0, 1.0]
    """
    codes, base = votes.codes, len(votes.meaning) + 1
    sample = fitted_on(len(codes), seed) if sample is None else sample
    if len(sample) < len(codes):
        codes = codes.T.take(sample, axis=1).T
    ids = pattern_ids(codes, base)
    if ids.max(initial=0) >= _FITTED_ON:
        rows = shuffled(len(codes), _FITTED_ON, seed)
        codes, ids = codes[rows], pd.factorize(ids[rows])[0]
    counts = np.bincount(ids)
    example = np.empty(len(counts), dtype=np.intp)
    example[ids] = np.arange(len(ids))
    patterns = codes[example]
    every = patterns if len(codes) == len(votes.codes) else votes.codes
    seen = [codes_in(column, range(base - 1)) for column in every.T]
    rule = np.repeat(np.arange(len(seen)), [len(cast) for cast in seen])
    kinds = "different votes, counting each class of each rule"
    require_within(len(rule), _MOST_BALLOTS, kinds, "Merge rules that vote the same class.")
    return Tally(votes, patterns, counts.astype(float), rule, np.concatenate(seen))


def pattern_ids(codes: np.ndarray, base: int) -> np.ndarray:
    """Equal rows get equal numbers, counting from 0. Every code is less than `base` - 1."""
    keys, span = np.zeros(len(codes), dtype=np.int64), 1
    width = max(int(np.log(_BYTE) / np.log(max(base, 2))), 1)  # rules that are joined in one byte
    for at in range(0, codes.shape[1], width):
        size = base**width
        if span * size >= 2**63:
            keys, span = pd.factorize(keys)[0], len(keys)
        keys *= size
        keys += _joint_codes(codes[:, at : at + width], base, np.int8)
        span *= size
    return pd.factorize(keys, size_hint=_LOOKUP)[0]


def _joint_codes(codes: np.ndarray, base: int, dtype: type) -> np.ndarray:
    """Each row's place in `_joint`."""
    keys = np.add(codes[:, 0], 1, dtype=np.promote_types(dtype, codes.dtype))
    for column in codes.T[1:]:
        keys *= base
        keys += column + 1
    return keys


def _joint(tables: np.ndarray) -> np.ndarray:
    """The summed scores of every combination of some rules' votes, the last rule varying first."""
    joint = tables[0]
    for table in tables[1:]:
        joint = (joint[:, None] + table).reshape(-1, table.shape[1])
    return joint
