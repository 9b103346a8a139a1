"""Learn to combine class votes that are already checked, and label rows: all on arrays."""

from dataclasses import dataclass, replace

import numpy as np

from datacollect.core.errors import listing, require_count, unknown
from datacollect.core.registry import Method, name_of, resolve
from datacollect.labeling.weak.evidence import Evidence, Fit, Scorer
from datacollect.labeling.weak.label_model import without
from datacollect.labeling.weak.verdict import about_rules, against_majority
from datacollect.labeling.weak.view import Lens
from datacollect.labeling.weak.votes import Votes

FAMILY = "combine_lfs"
_METRICS = ("accuracy", "f1")
_RARE = 0.3


@dataclass(frozen=True, eq=False)
class _Threshold:
    """The probability from which a row gets the rarer of two classes."""

    rare: int
    cut: float
    unvoted: bool  # whether a row with no vote may get it

    def tipped(self, rows: Evidence, proba: np.ndarray, y: np.ndarray) -> np.ndarray:
        close = np.flatnonzero((proba[:, self.rare] > self.cut) & (y != self.rare))
        backs = np.append(rows.votes.meaning[:, self.rare], False)
        backed = backs[rows.votes.codes[close]].any(axis=1)
        return close[backed | (self.unvoted & ~rows.covered[close])]


@dataclass(frozen=True, eq=False)
class Combiner:
    """What was learned from the votes. It labels any rows of the same rules."""

    believed: Scorer
    lens: Lens | None  # which gives rows the view that `believed` needs, if it needs one
    threshold: _Threshold | None
    weights: np.ndarray  # per rule: how far its vote moves the log-odds; NaN if it never votes
    accuracy: np.ndarray  # per rule: the share of its votes that are expected to be right
    balance: np.ndarray  # per class: its expected share of the rows that have a label
    favor: np.ndarray  # per class: a close call goes to the class with the most `proba * favor`
    trust: float | None  # in the features, from 0 to 1; None if they were not consulted
    notes: tuple[str, ...]

    def label(self, rows: Evidence) -> tuple[np.ndarray, np.ndarray]:
        """The `y` and `proba` of `Combined`."""
        proba = _settled(self.believed(rows), rows, self.trust)
        y = _likeliest(proba, _ties(self.balance))
        if self.threshold is not None:
            y[self.threshold.tipped(rows, proba, y)] = self.threshold.rare
        return y, proba


@dataclass(frozen=True, eq=False)
class Combined(Combiner):
    y: np.ndarray  # a class code per row, as a float; NaN where nothing is known
    proba: np.ndarray  # rows x classes; all zero where `y` is NaN
    evidence: Evidence


def combine(
    votes: Votes,
    *,
    features: np.ndarray | None = None,
    gold: np.ndarray | None = None,
    balance: np.ndarray | None = None,
    method: str | Method = "auto",
    metric: str | None = None,
    seed: int = 0,
) -> Combined:
    """`dc.combine_lfs` on arrays. `gold` has a class code per row, and -1 or NaN for none."""
    require_count("seed", seed, least=0)
    evidence = Evidence(votes, features, gold, balance, seed)
    combiner = learned(evidence, method, metric)
    y, proba = combiner.label(evidence)
    return Combined(**vars(combiner), y=y, proba=proba, evidence=evidence)


def learned(evidence: Evidence, method: str | Method, metric: str | None) -> Combiner:
    if metric is not None and metric not in _METRICS:
        raise unknown("metric", metric, _METRICS)
    name, fit = name_of(method), _fit(evidence, method)
    tally, unheard = evidence.tally, evidence.unheard

    def believed(rows: Evidence) -> np.ndarray:
        proba = fit.proba(rows)
        return without(proba, np.outer(rows.covered, unheard)) if unheard.any() else proba

    some = _judged(evidence, viewed=fit.trust is not None)
    proba, part, weighed = believed(some), some.measured, name != "majority"
    notes = [*about_rules(evidence, weighed), *fit.notes]
    if weighed:
        blind = proba[some.labeled] if fit.blind is None else fit.blind
        notes += against_majority(tally, some, proba, blind)
    if fit.trust is None and evidence.features is not None and name != "auto":
        notes.append(f'{name} does not use data. Pass method="auto" to label every row.')
    proba = _settled(proba, some, fit.trust)
    sizes = proba[part].sum(axis=0)
    shares = sizes / (sizes.sum() or np.nan)
    favor, threshold = _ties(shares), None
    by_f1 = metric == "f1" or (metric is None and name == "auto" and (shares < _RARE).any())
    if by_f1 and len(shares) == 2 and sizes.any():
        rare = int(shares.argmin())
        cut = _best_cut(proba[part, rare])
        taught = bool(fit.trust or (fit.trust is not None and len(some.labeled)))
        threshold = _Threshold(rare, cut, taught)
        if len(threshold.tipped(some, proba, _likeliest(proba, favor))):
            notes.append(
                f"{listing(some.votes.classes[[rare]])} is the rarer class ({shares[rare]:.0%}), "
                f"so a row gets it from a probability of {cut:.2f}, which suits F1, unless all its "
                'votes are against. Pass metric="accuracy" for the likeliest class.'
            )
        favor[rare] = (1 - cut) / cut
    accuracy = tally.accuracy(tally.ballots_in(some.votes.codes[part]), proba[part])
    lens = None if some.view is None else some.view.lens
    return Combiner(
        believed, lens, threshold, fit.weights, accuracy, shares, favor, fit.trust, tuple(notes)
    )


def _judged(evidence: Evidence, viewed: bool) -> Evidence:
    """The rows by which a fit is judged: those that are `measured`, and those with gold."""
    chosen = np.zeros(len(evidence.votes.codes), dtype=bool)
    chosen[evidence.measured] = chosen[evidence.labeled] = True
    rows = np.flatnonzero(chosen)
    return replace(evidence.take(rows, viewed=viewed), drawn=rows.searchsorted(evidence.measured))


def _settled(proba: np.ndarray, rows: Evidence, trust: float | None) -> np.ndarray:
    """Gold stands, and without features a row with no vote has no label."""
    if trust is None:
        proba *= rows.covered[:, None]
    proba[rows.labeled] = rows.truth
    return proba


def _ties(shares: np.ndarray) -> np.ndarray:
    """The favor by which a tie goes to the commoner class."""
    return 1 + 1e-9 * np.nan_to_num(shares)


def _fit(evidence: Evidence, method: str | Method) -> Fit:
    run, tally = resolve(FAMILY, method), evidence.tally
    learnable = (
        len(evidence.labeled) and evidence.features is not None and name_of(method) == "auto"
    )
    if tally.n_classes > 1 and (len(tally.rule) or learnable):
        return run(evidence)
    note = "There is only one class to give. Name the others in classes=."
    notes = (note,) if tally.n_classes == 1 else ()
    weights = np.full(tally.n_rules, np.nan)
    return Fit(lambda rows: np.ones((len(rows.covered), tally.n_classes)), weights, notes)


def _best_cut(chances: np.ndarray) -> float:
    """The threshold with the best expected F1 is half of that F1 (Lipton et al., 2014)."""
    found = np.sort(chances)[::-1].cumsum()
    return float((found / (np.arange(1, len(found) + 1) + found[-1])).max().clip(0.05, 0.499))


def _likeliest(proba: np.ndarray, favor: np.ndarray) -> np.ndarray:
    """Per row, the class with the most probability times `favor`; NaN for a row of zeros."""
    y, best = np.full(len(proba), np.nan), np.zeros(len(proba))
    for code, column in enumerate(proba.T):
        score = column * favor[code]
        y = np.where(score > best, code, y)
        np.maximum(best, score, out=best)
    return y
