"""All that an audit needs of the rows: sums for each group, which add up over chunks."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from datacollect.core.errors import InputError
from datacollect.core.progress import chunks
from datacollect.improvement.fairness.auditing.basis import Basis
from datacollect.improvement.fairness.auditing.cases import Cases
from datacollect.improvement.fairness.auditing.intervals import Means, Proportions
from datacollect.improvement.fairness.auditing.measures import NO, UNKNOWN, YES, cells_of, share

BINS = 10
_ROWS_AT_ONCE = 1 << 18
_LAYERS = ("rows", "weights", "squares")

Sums = dict[str, np.ndarray]


@dataclass(frozen=True, eq=False)
class Counts:
    """Each array in `sums` has a first axis of groups.

    For classes, `rows`, `weights` and `squares` are cells. With scores, the same three for each
    range of scores are under `binned_rows` and so on, beside `binned_scores`. For a quantity,
    `rows` is still cells, of known and unknown values, and each mean has its sums of powers.
    """

    basis: Basis
    index: pd.Index
    sums: Sums

    @property
    def sizes(self) -> np.ndarray:
        return self.sums["rows"].sum(axis=(1, 2)).astype(np.int64)

    def estimate(self, name: str) -> Proportions | Means:
        if self.basis.outcomes is not None:
            return Proportions.of(self.sums["weights"], self.sums["squares"], name)
        weight, squares, *powers = self.sums[name].T
        mean, second, third = (share(power, weight) for power in powers)
        rows, variance = share(weight**2, squares), np.maximum(second - mean**2, 0)
        skewness = share(third - 3 * mean * second + 2 * mean**3, variance**1.5)
        center = self.basis.center if name in ("mean_outcome", "mean_prediction") else 0
        deviation = np.sqrt(share(variance * rows, rows - 1))
        return Means(mean + center, deviation, np.nan_to_num(skewness), rows)


def count(cases: Cases) -> Counts:
    add = _sum_quantities if cases.basis.outcomes is None else _sum_classes
    total: Sums = {}
    for rows in chunks(len(cases), _ROWS_AT_ONCE, "Counting"):
        total = {name: total.get(name, 0) + part for name, part in add(cases[rows]).items()}
    return Counts(cases.basis, cases.grouping.index, total)


def merge(groups: pd.Index, parts: Sequence[Counts]) -> Counts:
    """The counts of several chunks together. Each may have met only some of the `groups`."""
    if any(part.basis != parts[0].basis for part in parts):
        raise InputError("The chunks were counted on different bases. Count them all on one.")
    listed = groups.append([part.index for part in parts])
    index = listed.unique()  # a chunk may also list combinations that no row has
    places, sums = index.get_indexer(listed)[len(groups) :], {}
    for name, first in parts[0].sums.items():
        total = np.zeros((len(index), *first.shape[1:]))
        np.add.at(total, places, np.concatenate([part.sums[name] for part in parts]))
        sums[name] = total[: len(groups)]
    return Counts(parts[0].basis, groups, sums)


def sweep(cases: Cases, thresholds: np.ndarray) -> list[Counts]:
    """The cells at each of the rising thresholds, from one pass over the rows."""
    groups, steps = len(cases.grouping.index), len(thresholds) + 1
    passed = np.searchsorted(thresholds.astype(cases.predicted.dtype), cases.predicted, "right")
    scored = np.where(np.isnan(cases.predicted), UNKNOWN, YES)
    layers = _layers(cases, scored, cases.grouping.codes * steps + passed, (groups, steps))
    for name, cells in layers.items():
        at = np.zeros((steps - 1, groups, 3, 3))
        ours = cells[..., YES].swapaxes(0, 1)
        at[..., NO], at[..., YES] = ours.cumsum(axis=0)[:-1], ours[::-1].cumsum(axis=0)[-2::-1]
        at[..., UNKNOWN] = cells[..., UNKNOWN].sum(axis=1)
        layers[name] = at
    return [
        Counts(cases.basis, cases.grouping.index, {name: at[step] for name, at in layers.items()})
        for step in range(steps - 1)
    ]


def _layers(cases: Cases, decisions: np.ndarray, codes: np.ndarray, shape: tuple[int, ...]) -> Sums:
    def total(weights: np.ndarray | None) -> np.ndarray:
        cells = cells_of(cases.truth, decisions, codes, int(np.prod(shape)), weights)
        return cells.reshape(*shape, 3, 3)

    rows = total(None)
    if cases.weights is None:
        return dict.fromkeys(_LAYERS, rows)
    return {"rows": rows, "weights": total(cases.weights), "squares": total(cases.squares)}


def _sum_classes(cases: Cases) -> Sums:
    codes, groups = cases.grouping.codes, len(cases.grouping.index)
    if cases.basis.threshold is None:
        return _layers(cases, cases.decisions, codes, (groups,))
    (low, high), decisions = cases.basis.span, cases.decisions
    scores = np.where(decisions == UNKNOWN, low, cases.predicted)
    bins = ((scores - low) * (BINS / (high - low or 1))).clip(0, BINS - 1).astype(np.int32)
    binned = _layers(cases, decisions, codes * BINS + bins, (groups, BINS))
    judged = (cases.truth != UNKNOWN) & (decisions != UNKNOWN)
    total = np.bincount(codes * BINS + bins, scores * judged * cases.mass, groups * BINS)
    return {
        **{name: cells.sum(axis=1) for name, cells in binned.items()},
        **{f"binned_{name}": cells for name, cells in binned.items()},
        "binned_scores": total.reshape(groups, BINS),
    }


def _sum_quantities(cases: Cases) -> Sums:
    codes, groups = cases.grouping.codes, len(cases.grouping.index)
    truth, predicted = cases.truth - cases.basis.center, cases.predicted - cases.basis.center
    means = {
        "mean_outcome": truth,
        "mean_prediction": predicted,
        "mean_error": predicted - truth,
        "mean_absolute_error": abs(predicted - truth),
    }
    known = (np.where(np.isnan(values), UNKNOWN, NO) for values in (truth, predicted))
    sums = {"rows": cells_of(next(known), next(known), codes, groups)}
    for name, values in means.items():
        present = ~np.isnan(values)
        values, weights = np.where(present, values, 0), cases.mass * present
        terms = [weights, weights if cases.squares is None else cases.squares * present]
        for _ in range(3):
            terms.append(weights := weights * values)
        sums[name] = np.column_stack([np.bincount(codes, term, groups) for term in terms])
    return sums
