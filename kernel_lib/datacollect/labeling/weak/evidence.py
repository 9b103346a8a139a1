"""What a method of `dc.combine_lfs` is given and what it returns, as plain arrays."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from datacollect.labeling.weak.dependence import Dependence, find_dependence
from datacollect.labeling.weak.tally import Tally, fitted_on, tally_of
from datacollect.labeling.weak.view import View, view_of
from datacollect.labeling.weak.votes import ABSTAIN, OUTSIDE, Votes

_MEASURED = 20_000


@dataclass(frozen=True, eq=False)
class Evidence:
    votes: Votes
    features: np.ndarray | None = None  # rows x columns; a row of zeros has no features
    gold: np.ndarray | None = None  # a class code per row; negative or NaN where there is none
    balance: np.ndarray | None = None  # each class's share of the rows, if the caller knows it
    seed: int = 0
    drawn: np.ndarray | None = None  # the `sample`, where it was drawn from a larger table
    seen: View | None = None  # the `view`, in place of `features`, if it was learned on other rows
    studied: np.ndarray | None = None  # per row, whether its features are learned from; else all

    def take(self, rows: np.ndarray, *, viewed: bool = False) -> "Evidence":
        """Some rows, for a `Scorer`. They come with their `view` only if `viewed`."""
        codes = self.votes.codes.T.take(rows, axis=1).T
        votes = replace(self.votes, codes=codes, index=self.votes.index[rows])
        view = self.view.take(rows) if viewed and self.view is not None else None
        return Evidence(votes, gold=None if self.gold is None else self.gold[rows], seen=view)

    @cached_property
    def sample(self) -> np.ndarray:
        return fitted_on(len(self.votes.codes), self.seed) if self.drawn is None else self.drawn

    @cached_property
    def measured(self) -> np.ndarray:
        """Evenly spaced rows of the sample, enough to measure a share."""
        return self.sample[:: 1 + len(self.sample) // (_MEASURED + 1)]

    @cached_property
    def tally(self) -> Tally:
        return tally_of(self.votes, self.seed, self.sample)

    @cached_property
    def dependence(self) -> Dependence:
        return find_dependence(self.tally)

    @cached_property
    def view(self) -> View | None:
        if self.features is None:
            return self.seen
        return view_of(self.features, self.seed, self.studied)

    @cached_property
    def covered(self) -> np.ndarray:
        """Per row, whether any rule votes."""
        return self.votes.codes.max(axis=1, initial=ABSTAIN) != ABSTAIN

    @cached_property
    def labeled(self) -> np.ndarray:
        """The positions that hold gold."""
        return np.flatnonzero([] if self.gold is None else self.gold >= 0)

    @cached_property
    def truth(self) -> np.ndarray:
        """The gold of the `labeled` rows, as rows x classes of 0 and 1."""
        codes = np.empty(0) if self.gold is None else self.gold[self.labeled]
        return (codes[:, None] == np.arange(len(self.votes.classes))).astype(float)

    @cached_property
    def unheard(self) -> np.ndarray:
        """Per class, whether no vote, gold or stated share speaks for it, while two others compete.

        A row with votes is in no such class. Else it would take the rows on which rules conflict.
        """
        heard = self.tally.right.any(axis=0)
        if heard.sum() < 2 or self.balance is not None:
            return np.zeros(self.tally.n_classes, bool)
        return ~(heard | self.truth.any(axis=0) | self.votes.classes.isin([OUTSIDE]))

    @cached_property
    def share(self) -> np.ndarray:
        """Per ballot, how much of an independent vote it is worth."""
        return self.dependence.share[self.tally.rule]

    @cached_property
    def independent(self) -> np.ndarray:
        """Ballots x ballots: whether they come from rules that are neither the same nor linked."""
        return self.dependence.strength[np.ix_(self.tally.rule, self.tally.rule)] == 0


# Rows x classes for any rows of the same rules, as a new array. It may be sent to other machines,
# so it holds no reference to the evidence that it was learned from.
Scorer = Callable[[Evidence], np.ndarray]


@dataclass(frozen=True, eq=False)
class Fit:
    proba: Scorer
    weights: np.ndarray  # per rule: how far its vote moves the log-odds
    notes: tuple[str, ...] = ()
    trust: float | None = None  # in the features, from 0 to 1; None if they were not consulted
    blind: np.ndarray | None = None  # `proba` of the gold rows before their labels were seen
