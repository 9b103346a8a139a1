"""Check the probabilities that a caller's own model gave."""

from typing import Any

import numpy as np
import pandas as pd

from datacollect.core.errors import InputError, listing
from datacollect.labeling.inputs import Target


def read_proba(
    proba: Any, target: Target, rows: int
) -> tuple[Target, np.ndarray, np.ndarray | None]:
    """The target coded by `proba`'s columns, the probabilities, and the members' if any.

    `target` holds the labeled rows only, and `proba` all `rows`.
    """
    if target.classes is None:
        raise InputError('proba= holds class probabilities. Leave it out with kind="number".')
    try:
        values = np.asarray(proba, dtype=float)
    except (TypeError, ValueError) as error:
        raise InputError(f"proba is not a table of numbers ({error}). Pass an array.") from error
    shape, least = values.shape, max(len(target.classes), 2)
    if values.ndim not in (2, 3) or not values.size or shape[-2] != rows or shape[-1] < least:
        raise InputError(
            f"proba has shape {shape}. Pass predict_proba's result for all {rows:,} rows, "
            f"labeled or not, with a column for each of at least {least} classes."
        )
    valid = (values >= 0).all(axis=-1) & (np.abs(values.sum(axis=-1) - 1) < 0.02)
    if not valid.all():
        bad = np.flatnonzero(~valid.reshape(-1, rows).all(axis=0))
        raise InputError(
            f"proba is missing, negative or does not sum to 1 at positions {listing(bad)}. "
            "Pass probabilities, not scores."
        )
    target = _recoded(target, target.classes, getattr(proba, "columns", None), shape[-1])
    return (target, values, None) if values.ndim == 2 else (target, values.mean(axis=0), values)


def _recoded(target: Target, seen: pd.Index, columns: Any, width: int) -> Target:
    """Columns are classes by name, else by sorted order, else by number."""
    numbers = pd.RangeIndex(width)
    named = pd.Index([] if columns is None else columns)
    if len(named) and named.is_unique and seen.isin(named).all():
        classes = named
    elif len(seen) == width:
        return target
    elif seen.isin(numbers).all():
        classes = numbers
    else:
        note = (
            f"proba has {width} columns but the labels show only {listing(seen)}, so classes go "
            "by column number. Pass a DataFrame with the classes as columns to name them."
        )
        return Target(target.y, numbers, (note,))
    return Target(classes.get_indexer(seen)[target.y.astype(np.intp)].astype(float), classes)
