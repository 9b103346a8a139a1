"""Rows that repeat another, exactly or nearly."""

import numpy as np
import pandas as pd

from datacollect.models.neighbors import Found
from datacollect.models.twins import huddles

_CLOSENESS = 0.35  # of the distance to the farthest neighbor
_SAMPLE, _FEW_REPEATS = 5000, 0.02
_FALSE_ALARMS = 0.05  # pairs that chance may bring so close, in the whole table


def distinct_rows(x: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The first position of each distinct row, and which of those each row is."""
    flat = np.ascontiguousarray(x + np.float32(0))  # adding zero makes -0.0 equal 0.0
    codes = pd.factorize(flat.view(f"V{flat.strides[0]}").ravel().astype(object))[0]
    return np.unique(codes, return_index=True)[1], codes


def equal_by_chance(distinct: np.ndarray, rows: int) -> bool:
    """Whether a table's columns are too coarse for its many equal rows to be copies."""
    some = np.sort(distinct[:_SAMPLE], axis=0)
    finest = ((np.diff(some, axis=0) != 0).sum(axis=0).max() + 1) / len(some)
    repeated = 1 - len(distinct) / rows
    return bool(repeated > max(finest, _FEW_REPEATS))


def near_copies(near: Found) -> np.ndarray:
    """A number that distinct rows share when they are far closer than their other neighbors.

    In few dimensions chance brings rows close too, so the bar falls with the rows' dimension.
    """
    found, distances = near[0], np.sqrt(near[1]).clip(1e-6)
    (n, k), reach = found.shape, distances[:, -1]
    dimension = np.log(k / (k // 2)) / max(
        np.median(np.log(reach / distances[:, k // 2 - 1])), 1e-3
    )
    bar = min(_CLOSENESS, (_FALSE_ALARMS / (n * k)) ** (1 / dimension))
    return huddles(found, distances, bar)
