"""Rows that are far from all others, or from their own class, in robust standard scores."""

import numpy as np
from scipy.stats import rankdata

from datacollect.models.linear import unit
from datacollect.models.neighbors import neighbors

_FAR, _FAR_EMBEDDED = 3.5, 2.5  # distances between unit vectors have a short tail
_FEWEST_IN_A_CLASS = 10
_NORMAL = 1.036  # from the median to the 85th percentile, in normal deviations
_LEAST_SPREAD = 0.02
_ODD = 0.1  # the share of a class that may be off its topic together


def far(embedded: bool) -> float:
    """The score from which a row is flagged."""
    return _FAR_EMBEDDED if embedded else _FAR


def _standard(values: np.ndarray) -> np.ndarray:
    """Scaled by the upper side, where a long tail of ordinary rows would otherwise stand out."""
    middle, upper = np.quantile(values, [0.5, 0.85])
    return (values - middle) / max((upper - middle) / _NORMAL, _LEAST_SPREAD)


def remoteness(squared: np.ndarray, embedded: bool) -> np.ndarray:
    """By the distances to a row's neighbors. Outside embeddings, their logarithm is the normal."""
    mean = np.sqrt(squared).mean(axis=1)
    return _standard(mean if embedded else np.log(mean + 0.5 * mean.mean() + 1e-9))


def unlike_class(x: np.ndarray, y: np.ndarray) -> np.ndarray:
    """By the distance to classmates, of whom it takes more than a handful to vouch for a row."""
    scores = np.zeros(len(x))
    for label in np.flatnonzero(np.bincount(y[y >= 0]) >= _FEWEST_IN_A_CLASS):
        rows = np.flatnonzero(y == label)
        k = int(np.clip(2 * _ODD * len(rows), 5, 100))
        scores[rows] = _standard(np.sqrt(neighbors(unit(x[rows]), k)[1][:, -1]))
    return scores


def balanced(scores: np.ndarray, count: int, groups: np.ndarray) -> np.ndarray:
    """`count` flags, shared among the groups by their size, on each group's highest scores.

    >>> balanced(np.array([9, 8, 1, 2]), 2, np.array([0, 0, 1, 1])).tolist()
    [True, False, False, True]
    """
    places = np.empty(len(scores))
    for group in np.unique(groups):
        rows = np.flatnonzero(groups == group)
        places[rows] = (rankdata(-scores[rows], "ordinal") - 0.5) / len(rows)
    flags = np.zeros(len(scores), dtype=bool)
    flags[np.lexsort((-scores, places))[:count]] = True
    return flags
