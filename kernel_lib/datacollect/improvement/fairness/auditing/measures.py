"""From rows to cells, from cells to rates, and from rates to gaps.

Cells are an array of groups x truth x decision. The last two axes are indexed by NO, YES (the
positive class) and UNKNOWN. Any leading axes, such as one of thresholds, are carried through.
"""

import numpy as np

from datacollect.core.errors import unknown

NO, YES, UNKNOWN = range(3)
TOLERANCE = 0.05

_ANY = [NO, YES, UNKNOWN]


def _block(truths: list[int], decisions: list[int]) -> np.ndarray:
    mask = np.zeros((3, 3))
    mask[np.ix_(truths, decisions)] = 1
    return mask


_TP, _FP = _block([YES], [YES]), _block([NO], [YES])
_TN, _FN = _block([NO], [NO]), _block([YES], [NO])

# Each rate is the cells that count for it and the cells that count against it.
RATES = {
    "selection_rate": (_block(_ANY, [YES]), _block(_ANY, [NO])),
    "negative_prediction_rate": (_block(_ANY, [NO]), _block(_ANY, [YES])),
    "base_rate": (_block([YES], _ANY), _block([NO], _ANY)),
    "negative_base_rate": (_block([NO], _ANY), _block([YES], _ANY)),
    "true_positive_rate": (_TP, _FN),
    "false_positive_rate": (_FP, _TN),
    "true_negative_rate": (_TN, _FP),
    "false_negative_rate": (_FN, _TP),
    "precision": (_TP, _FP),
    "negative_predictive_value": (_TN, _FN),
    "accuracy": (_TP + _TN, _FP + _FN),
}
CRITERIA = {
    "demographic_parity": ("selection_rate",),
    "equalized_odds": ("true_positive_rate", "false_positive_rate"),
    "equal_opportunity": ("true_positive_rate",),
    "predictive_parity": ("precision",),
    "false_positive_rate_parity": ("false_positive_rate",),
    "accuracy_parity": ("accuracy",),
}
_IF_NEGATIVE_IS_FAVORABLE = {
    "demographic_parity": ("negative_prediction_rate",),
    "equal_opportunity": ("true_negative_rate",),
}


def rates_of(criterion: str, favors_positive: bool = True) -> tuple[str, ...]:
    """The rates that a criterion wants equal across groups."""
    if criterion not in CRITERIA:
        raise unknown("criterion", criterion, CRITERIA)
    return (CRITERIA if favors_positive else CRITERIA | _IF_NEGATIVE_IS_FAVORABLE)[criterion]


def cells_of(
    truth: np.ndarray,
    decision: np.ndarray,
    group: np.ndarray,
    n_groups: int,
    weights: np.ndarray | None = None,
) -> np.ndarray:
    """The weight in each cell. Booleans serve as NO and YES; `group` counts from 0."""
    place = group.astype(np.intp) * 9 + (truth.astype(np.int8) * 3 + decision.astype(np.int8))
    return np.bincount(place, weights, n_groups * 9).reshape(n_groups, 3, 3).astype(float)


def sides(cells: np.ndarray, name: str) -> tuple[np.ndarray, np.ndarray]:
    """Each group's weight for and against a rate."""
    hits, misses = RATES[name]
    return (cells * hits).sum(axis=(-2, -1)), (cells * misses).sum(axis=(-2, -1))


def share(part: np.ndarray, whole: np.ndarray) -> np.ndarray:
    """A quotient that is NaN where there is nothing to divide by."""
    return part / np.where(whole > 0, whole, np.nan)


def rate(cells: np.ndarray, name: str) -> np.ndarray:
    """Each group's rate, NaN where it has no row that the rate is about."""
    hits, misses = sides(cells, name)
    return share(hits, hits + misses)


def gap(cells: np.ndarray, criterion: str, favors_positive: bool = True) -> np.ndarray:
    """The largest difference between two groups, NaN unless two groups have each rate.

    >>> yes = np.array([True, True, True, False])
    >>> float(gap(cells_of(yes, yes, np.array([0, 0, 1, 1]), 2), "demographic_parity"))
    0.5
    """
    spreads = []
    for name in rates_of(criterion, favors_positive):
        rates = rate(cells, name)
        spread = np.fmax.reduce(rates, axis=-1) - np.fmin.reduce(rates, axis=-1)
        spreads.append(np.where(np.isfinite(rates).sum(axis=-1) > 1, spread, np.nan))
    return np.max(spreads, axis=0)
