"""Combine rules that vote numbers: each is the truth plus its own offset and noise.

The variance of the difference between two independent rules is the sum of their own, so three
rules reveal each one's noise without any label. Gold joins as a source with none.
"""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import combinations
from typing import cast

import numpy as np
import pandas as pd
from scipy.optimize import nnls

from datacollect.core.errors import listing
from datacollect.core.lots import at_most
from datacollect.labeling.weak.agreement import ENOUGH_RULES
from datacollect.labeling.weak.teaching import teachers
from datacollect.labeling.weak.view import View
from datacollect.models.linear import fit_ridge

_FITTED_ON = 50_000
_FEWEST = 10  # rows that two sources must share to be compared
_FOLDS = 5


@dataclass(frozen=True, eq=False)
class Readings:
    """Some rows of number votes."""

    values: np.ndarray  # rows x rules
    gold: np.ndarray  # NaN where there is none
    positions: pd.Index  # in the whole table
    view: View | None


@dataclass(frozen=True, eq=False)
class Estimate:
    y: Callable[[Readings], np.ndarray]  # for any rows; NaN where nothing is known
    rules: dict[str, np.ndarray]  # figures per rule
    notes: tuple[str, ...] = ()


def median_of(known: Readings) -> Estimate:
    weights = np.ones(known.values.shape[1])
    return Estimate(
        lambda rows: pd.DataFrame(rows.values).median(axis=1).to_numpy(), {"weight": weights}
    )


def weighted(known: Readings, names: pd.Index, sample: np.ndarray, seed: int) -> Estimate:
    """The mean of the votes less their offsets, weighted by precision."""
    values, gold = known.values, known.gold
    rng = np.random.default_rng(seed)
    given = at_most(np.flatnonzero(~np.isnan(gold)), _FITTED_ON, rng)
    rows = np.union1d(given, at_most(sample, _FITTED_ON, rng))
    group = pd.Series([column.tobytes() for column in values[rows].T]).factorize()[0]
    first, copies = np.unique(group, return_index=True)[1], np.bincount(group)
    offset, variance = _offsets_and_variances(values[rows][:, first], gold[rows])
    offset, variance = offset[group], variance[group]
    weights = 1 / (variance * copies[group])
    notes = [
        f"The rules {listing(names[group == g])} are duplicates: their votes are identical."
        for g in np.flatnonzero(copies > 1)
    ]
    if len(first) < ENOUGH_RULES and len(given) < _FEWEST:
        notes.append(
            f"Fewer than {ENOUGH_RULES} rules are too few to learn weights from agreement."
        )
    figures = {"weight": weights / weights.sum(), "offset": offset, "noise": np.sqrt(variance)}

    def pooled(some: Readings) -> tuple[np.ndarray, np.ndarray]:
        total, precision = np.zeros((2, len(some.values)))
        for column, shift, weight in zip(some.values.T, offset, weights, strict=True):
            total += weight * np.nan_to_num(column - shift)
            precision += weight * ~np.isnan(column)
        y = total / np.where(precision > 0, precision, np.nan)
        return np.where(np.isnan(some.gold), y, some.gold), precision

    return Estimate(_with_features(known, pooled, seed), figures, tuple(notes))


def _offsets_and_variances(values: np.ndarray, gold: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    sources, rules = np.column_stack([values, gold]), values.shape[1]
    pairs, means, spreads, sizes = [], [], [], []
    for a, b in combinations(range(rules + 1), 2):
        gaps = sources[:, a] - sources[:, b]
        if len(gaps := gaps[~np.isnan(gaps)]) >= _FEWEST:
            pairs.append(np.eye(rules + 1)[a, :rules] - np.eye(rules + 1)[b, :rules])
            means.append(gaps.mean())
            spreads.append(gaps.var(ddof=1))
            sizes.append(len(gaps))
    if not pairs:
        return np.zeros(rules), np.ones(rules)
    design, scale = np.array(pairs), np.mean(spreads) or 1.0
    spread = np.array(spreads) / scale + 1e-6
    # Each equation is weighted by its precision. Faint priors settle what the pairs leave open.
    sure = np.sqrt(sizes / spread)
    offset = _solve(design, np.array(means), sure, 0.0, signed=True)
    if not design.sum(axis=1).any():  # without gold, the middle rule is taken to be on target
        offset -= np.median(offset[design.any(axis=0)]) * design.any(axis=0)
    variance = _solve(np.abs(design), spread, np.sqrt(sizes) / spread, 0.5, signed=False)
    return offset, scale * variance.clip(1e-2 * spread.min())


def _solve(
    design: np.ndarray, targets: np.ndarray, sure: np.ndarray, prior: float, signed: bool
) -> np.ndarray:
    faint = 1e-2 * np.eye(design.shape[1])
    left = np.vstack([design * sure[:, None], faint])
    right = np.append(targets * sure, prior * faint.diagonal())
    return np.linalg.lstsq(left, right)[0] if signed else nnls(left, right)[0]


def _with_features(
    known: Readings, pooled: Callable[[Readings], tuple[np.ndarray, np.ndarray]], seed: int
) -> Callable[[Readings], np.ndarray]:
    """A regression on the features is one more source, weighted by its cross-validated error."""
    if known.view is None:
        return lambda some: pooled(some)[0]
    y, precision = pooled(known)
    rows = teachers(known.view, ~np.isnan(y), seed)
    if len(rows) < 2 * _FEWEST:
        return lambda some: pooled(some)[0]
    x, y, taught = known.view.x[rows], y[rows], known.positions[rows]
    center, folds = y.mean(), np.argsort(y).argsort() % _FOLDS
    model, unseen = fit_ridge(x, y - center, c=1), np.empty(len(y))
    for fold in range(_FOLDS):
        held = folds == fold
        unseen[held] = fit_ridge(x[~held], y[~held] - center, c=1).scores(x[held])[:, 0]
    unseen += center
    missed = np.square(unseen - y).mean()
    noise = (1 / np.where(precision > 0, precision, np.inf))[rows].mean()
    variance = max(missed - noise, missed / 4) or 1.0

    def estimate(some: Readings) -> np.ndarray:
        (y, precision), view = pooled(some), cast(View, some.view)
        guess, weight = model.scores(view.x)[:, 0] + center, view.present / variance
        places = some.positions.get_indexer(taught)  # these get the guess that did not see them
        guess[places[places >= 0]] = unseen[places >= 0]
        total = precision + weight
        return (precision * np.nan_to_num(y) + weight * guess) / np.where(total > 0, total, np.nan)

    return estimate
